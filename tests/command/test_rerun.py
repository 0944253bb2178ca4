"""A rerun makes what is missing or stale, and nothing else."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from PIL import Image, PngImagePlugin
from support import BLUR, ROOT, contents, files_in, make_picture, make_pictures, pixels, record_of, run


def identities(folder):
    return {
        name: (Path(folder, name).stat().st_ino, Path(folder, name).stat().st_mtime_ns)
        for name in files_in(folder)
    }


@pytest.mark.parametrize("options", ["--format png", "--format jpg", "--seeds 3 --mark --viewport 20x20+5+5"])
def test_only_what_is_missing_is_made(options):
    make_pictures("in", 5)
    command = (*BLUR, "in", "-o", "out/", *options.split())
    run(*command)
    whole = contents("out")
    Path("out", files_in("out")[0]).unlink()
    kept = identities("out")
    assert run(*command).messages == ["sideeye-cl: wrote 1 of 5 pictures to out/, 4 up to date"]
    assert kept.items() < identities("out").items()
    assert contents("out") == whole
    assert "wrote 5 of 5" in run(*command, "--force").messages[0]


def test_moving_and_touching_files_does_not_make_them_stale():
    make_pictures("in", 2)
    run(*BLUR, "in", "-o", "out/")
    shutil.copytree("out", "results", copy_function=shutil.copy)
    shutil.copytree("in", "pictures", copy_function=shutil.copy)
    assert "2 up to date" in run(*BLUR, "pictures", "-o", "results/").messages[0]


def assert_rerun_is_fresh(*command):
    stale = contents("out")
    run(*command, "-o", "out/")
    run(*command, "-o", "fresh/")
    assert contents("out") == contents("fresh") != stale


@pytest.mark.parametrize(
    "change",
    [
        "--seed 1", "--at 1,1", "--fovea 3", "--model disarray", "--mark", "--seeds 2", "--ppd 30",
        "--density 2", "--screen phone", "--viewport 30x30+1+0", "--background black",
    ],
)  # fmt: skip
def test_any_other_option_makes_an_output_stale(change):
    picture = Image.open(make_picture("a.png", 40, 30))
    picture.putalpha(200)
    picture.save("a.png")
    run(*BLUR, "a.png", "-o", "out/")
    assert_rerun_is_fresh(*BLUR, "a.png", *change.split())


def test_so_do_other_weights_under_the_same_name():
    weights = bytearray((ROOT / "weights/fast.safetensors").read_bytes())
    command = ("foveate", make_picture("a.png", 40, 30), "--model", "mine.safetensors")
    Path("mine.safetensors").write_bytes(weights)
    run(*command, "-o", "out/")
    weights[-4] ^= 1
    Path("mine.safetensors").write_bytes(weights.replace(b"sideeye.checksum", b"outdated_summary"))
    assert_rerun_is_fresh(*command)


def test_so_does_one_changed_pixel_in_a_file_of_the_same_size_and_time():
    picture = Image.open(make_picture("a.png", 40, 30)).copy()
    picture.save("a.png", compress_level=0)
    before = Path("a.png").stat()
    run(*BLUR, "a.png", "-o", "out/")
    picture.putpixel((39, 29), (1, 2, 3))
    picture.save("a.png", compress_level=0)
    os.utime("a.png", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert Path("a.png").stat().st_size == before.st_size
    assert_rerun_is_fresh(*BLUR, "a.png")


def resave(path, size=(40, 30), kind="PNG", old="", new=""):
    with Image.open(path) as image:
        comment = image.info["Comment"].replace(old, new)
        text = PngImagePlugin.PngInfo()
        text.add_text("Comment", comment)
        image.resize(size).save(path, kind, pnginfo=text, comment=comment)


HARMS = {
    "empty": lambda path: path.write_bytes(b""),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-20]),
    "zeroed": lambda path: path.write_bytes(path.read_bytes()[:-900] + bytes(888) + path.read_bytes()[-12:]),
    "foreign": lambda path: make_picture(path, 40, 30, seed=9),
    "resized": lambda path: resave(path, size=(20, 15)),
    "converted": lambda path: resave(path, kind="JPEG"),
    "older": lambda path: resave(path, old=record_of(path)["version"], new="0.0.0"),
    "other kernels": lambda path: resave(path, old=record_of(path)["kernels"], new="0" * 16),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_or_foreign_output_is_made_again(harm):
    run(*BLUR, make_picture("a.png", 40, 30), "-o", "out/")
    HARMS[harm](Path("out/a.png"))
    assert_rerun_is_fresh(*BLUR, "a.png")


def test_the_old_output_of_an_input_gone_bad_is_kept_and_named():
    run(*BLUR, make_picture("a.png"), "-o", "out/")
    Path("a.png").write_bytes(b"")
    assert "out/a.png: left from an earlier run" in run(*BLUR, "a.png", "-o", "out/", status=1).messages[1]
    assert pixels("out/a.png").shape == (150, 200, 3)


def test_partial_files_of_killed_runs_are_cleared(faults):
    make_pictures("in", 9)
    for _ in range(2):
        run(*BLUR, "in", "-o", "out/", status=-signal.SIGKILL, env=faults(killed_at_output=2))
    assert list(Path("out").rglob("*.part"))
    assert "partial file" in run(*BLUR, "in", "-o", "out/").messages[0]
    assert files_in("out") == files_in("in")


def test_other_hidden_files_are_not():
    others = {
        ".sideeye-1-0.part": b"YUV4MPEG2",
        f".sideeye-{os.getpid()}-0.part": b"",
        ".mine.part": b"\x89PNG",
    }
    Path("out").mkdir()
    for name, data in {**others, ".sideeye-99999999-0.part": b""}.items():
        Path("out", name).write_bytes(data)
    run(*BLUR, make_picture("a.png"), "-o", "out/")
    assert set(files_in("out")) == {"a.png", *others}


def test_a_write_whose_partial_file_is_cleared_away_is_repeated(faults):
    make_pictures("in", 3)
    run(*BLUR, "in", "-o", "out/", env=faults(swept_at_output=2))
    assert files_in("out") == files_in("in")
