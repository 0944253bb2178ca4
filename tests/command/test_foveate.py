"""One picture in, one picture out."""

import io
import os
import pty
import resource
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import BLUR, ROOT, format_of, make_picture, pixels, refusal, run


def glance(*options, model="blur", picture="a.png"):
    return pixels(io.BytesIO(run("foveate", picture, "-o", "-", "--model", model, *options).stdout))


def assert_foveated_at(before, after, x, y, radius):
    rows, columns = np.indices(before.shape[:2]) + 0.5
    distance = np.hypot(columns - x, rows - y)
    changed = (before != after).any(axis=2)
    assert not changed[distance < radius].any()
    assert changed[distance > radius + 80].mean() > 0.5


def test_the_defaults_on_the_sample():
    sample = ROOT / "docs/images/sample.png"
    result = run("foveate", sample, "-o", "b.png")
    assert (result.stdout, result.messages) == (b"", [])
    before, after = pixels(sample)[..., :3].astype(int), pixels("b.png")
    assert (after[275:365, 467:557] == before[275:365, 467:557]).all()
    assert 2 < np.abs(after - before).mean() < 25


@pytest.mark.parametrize(
    ("options", "x", "y", "radius"),
    [
        ("", 200, 150, 64),
        ("--at 40,260 --fovea 30.5", 40, 260, 30.5),
        ("--at 75%,10%", 300, 30, 64),
        ("--at -10%,100 --fovea 90", -40, 100, 90),
        ("--at -20,-20 --kernels gpu --gemm builtin --device 0", -20, -20, 64),
    ],
)
def test_the_fovea_is_where_it_was_asked_for(options, x, y, radius):
    before = pixels(make_picture("a.png", 400, 300))
    assert_foveated_at(before, glance(*options.split()), x, y, radius)


def test_the_seed_decides_the_view():
    make_picture("a.png")
    first, again, other = (glance("--seed", seed, model="disarray") for seed in ("7", "7", str(2**64 - 1)))
    assert (first == again).all()
    assert (first != other).any()


def test_a_photo_is_turned_upright_first_and_loses_its_metadata():
    stored = pixels(make_picture("stored.png"))
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "a private name"})
    Image.fromarray(np.rot90(stored)).save("a.png", exif=exif.tobytes())
    assert (glance("--at", "20,30") == glance("--at", "20,30", picture="stored.png")).all()
    assert b"private" not in run(*BLUR, "a.png", "-o", "-").stdout


@pytest.mark.parametrize(
    ("output", "options", "expected"),
    [
        ("b.png", "", "PNG"),
        ("b.JPG", "", "JPEG"),
        ("b.jpeg", "--format jpg", "JPEG"),
        ("b", "--format jpg", "JPEG"),
    ],
)
def test_the_format_follows_the_extension(output, options, expected):
    run(*BLUR, make_picture("a.png"), "-o", output, *options.split())
    assert format_of(output) == expected


def test_pipes_give_what_files_give():
    picture = Path(make_picture("a.jpg"))
    run(*BLUR, picture, "-o", "b.jpg")
    assert (
        run(*BLUR, "-", "-o", "-", "--format", "jpg", input=picture.read_bytes()).stdout
        == Path("b.jpg").read_bytes()
    )


@pytest.mark.parametrize(("stream", "arguments"), [("stdout", "a.png -o -"), ("stdin", "- -o b.png")])
def test_a_terminal_is_not_a_picture(stream, arguments):
    make_picture("a.png")
    ends = pty.openpty()
    assert "terminal" in refusal(*BLUR, *arguments.split(), status=2, **{stream: ends[1]})
    for end in ends:
        os.close(end)


def test_a_closed_pipe_is_a_failure():
    reader, writer = os.pipe()
    os.close(reader)
    assert "standard output" in refusal(*BLUR, make_picture("a.png"), "-o", "-", status=1, stdout=writer)
    os.close(writer)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [(lambda data: data[:-100], "truncated"), (lambda data: b"", "empty"), (lambda data: b"GIF89a", "GIF")],
)
@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
def test_a_bad_input_leaves_the_old_output(name, damage, cause):
    picture = Path(make_picture(name))
    picture.write_bytes(damage(picture.read_bytes()))
    message = refusal(*BLUR, name, "-o", make_picture("b.png"), status=1)
    assert name in message
    assert cause in message


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("missing.png -o b.png", "missing.png: No such file"),
        ("a.png -o missing/b.png", "missing: No such file"),
        ("a.png -o a.png/out/", "a.png/out/: Not a directory"),
    ],
)
def test_paths_that_lead_nowhere(arguments, complaint):
    make_picture("a.png")
    assert complaint in refusal(*BLUR, *arguments.split(), status=1)


def test_a_damaged_model_is_named():
    Path("mine.safetensors").write_bytes(b"not weights")
    arguments = ("foveate", make_picture("a.png"), "-o", "b.png", "--model", "mine.safetensors")
    assert "mine.safetensors" in refusal(*arguments, status=1)


def test_a_write_that_fails_midway_leaves_the_old_output():
    limit = 2**21  # room for the driver's own files, and not for the picture
    arguments = (*BLUR, make_picture("a.png", 1000, 1000), "-o", "b.png", "--fovea", "1000")
    run(*arguments)
    message = refusal(
        *arguments, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert "b.png: File too large" in message


@pytest.mark.parametrize("output", ["a.png", "./a.png", "soft.png", "hard.png", "here/a.png", ".", "new/../"])
def test_an_input_is_never_overwritten(output):
    make_picture("a.png")
    Path("soft.png").symlink_to("a.png")
    os.link("a.png", "hard.png")
    Path("here").symlink_to(".")
    assert "overwrite the input a.png" in refusal(*BLUR, "a.png", "-o", output, status=2)


def test_redirected_files_and_weights_are_inputs_too():
    with Path(make_picture("a.png")).open("r+b") as file:
        assert "overwrite" in refusal(*BLUR, "-", "-o", "a.png", status=2, stdin=file)
        assert "overwrite" in refusal(*BLUR, "a.png", "-o", "-", status=2, stdout=file)
    Path("mine").touch()
    assert "overwrite" in refusal(
        "foveate", "a.png", "--model", "mine", "-o", "mine", "--format", "png", status=2
    )
