"""Several pictures, or folders, into a folder."""

import os
import signal
from pathlib import Path

import pytest
from support import BLUR, files_in, format_of, make_picture, pixels, refusal, run, running, wait_until


def test_a_folder_is_mirrored():
    for name in ("a.png", "B.JPG", "sub/deep/c.v2.jpeg", "sub/a.png", ".hidden.png", ".git/d.png"):
        make_picture(f"in/{name}")
    Path("in/notes.txt").touch()
    Path("in/sub/loop").symlink_to("..")
    result = run(*BLUR, "in", "-o", "new/out")
    assert files_in("new/out") == ["B.png", "a.png", "sub/a.png", "sub/deep/c.v2.png"]
    assert "skipped 1 file " in result.messages[0]
    assert "wrote 4 of 4" in result.messages[1]


def test_files_keep_their_stems_and_take_the_format():
    run(*BLUR, make_picture("x/a.png"), make_picture("y/b.jpg"), "-o", "out/", "--format", "jpg")
    assert files_in("out") == ["a.jpg", "b.jpg"]
    assert format_of("out/a.jpg") == "JPEG"


def test_one_file_goes_into_an_existing_folder():
    Path("out").mkdir()
    run(*BLUR, make_picture("a.jpg"), "-o", "out")
    assert files_in("out") == ["a.png"]


def test_a_batch_gives_what_single_runs_give():
    options = ("foveate", "--model", "disarray", "--at", "10%,80%", "--seed", "3")
    for i in range(6):
        make_picture(f"in/{i}.png", 100 + 50 * i, 300 - 40 * i, seed=i)
    run(*options, "in", "-o", "out/")
    for name in files_in("in"):
        run(*options, f"in/{name}", "-o", "single.png")
        assert Path("single.png").read_bytes() == Path("out", name).read_bytes()


def test_an_output_folder_inside_the_input_is_not_read():
    make_picture("in/a.png")
    for _ in range(2):
        run(*BLUR, "in/", "-o", "in/../in/out/")
    assert files_in("in") == ["a.png", "out/a.png"]


def test_bad_files_are_reported_and_the_rest_go_on():
    make_picture("in/b.png")
    make_picture("in/d.png")
    Path("in/a.png").touch()
    Path("in/c.png").symlink_to("nowhere")
    Path("in/e\nf.png").touch()
    *complaints, summary = run(*BLUR, "in", "-o", "out/", status=1).messages
    assert files_in("out") == ["b.png", "d.png"]
    assert sorted(line.split(": ")[1] for line in complaints) == ["in/a.png", "in/c.png", "in/e f.png"]
    assert "wrote 2 of 5" in summary


def test_a_folder_without_pictures_is_a_failure():
    Path("in").mkdir()
    assert "in: no PNG, JPEG or WebP" in refusal(*BLUR, "in", "-o", "out/", status=1)


def test_a_bad_model_is_reported_once():
    for i in range(5):
        make_picture(f"in/{i}.png")
    Path("mine").touch()
    assert "mine" in refusal("foveate", "in", "-o", "out/", "--model", "mine", status=1)


def test_a_view_that_the_model_refuses_is_reported_once():
    for i in range(5):
        make_picture(f"in/{i}.png")
    assert "needs a fixation" in refusal(*BLUR, "in", "-o", "out/", "--uniform", "99", status=2)


@pytest.mark.parametrize("inputs", ["x", "x/a.png y/a.png", "y x/a.jpg"])
def test_two_inputs_never_land_on_one_output(inputs):
    for name in ("x/0.png", "x/a.png", "x/a.jpg", "y/a.png"):
        make_picture(name)
    assert "both be written to out/a.png" in refusal(*BLUR, *inputs.split(), "-o", "out/", status=2)


def test_nor_through_a_link_among_the_outputs():
    for name in ("in/a.png", "in/b.png", "out/a.png"):
        make_picture(name)
    Path("out/b.png").symlink_to("a.png")
    assert "both be written" in refusal(*BLUR, "in", "-o", "out/", status=2)


def test_one_picture_never_lands_on_another_input():
    for name in ("a.jpg", "b.jpg", "out/b.png"):
        make_picture(name)
    Path("c.png").symlink_to("out/b.png")
    assert "overwrite the input c.png" in refusal(*BLUR, "a.jpg", "b.jpg", "c.png", "-o", "out/", status=2)


def test_a_slow_input_does_not_hold_up_the_next():
    os.mkfifo("slow.png")
    picture = Path(make_picture("quick.png"))
    with running(*BLUR, "slow.png", picture, "-o", "out/") as process:
        wait_until(Path("out/quick.png").exists, process)
        Path("slow.png").write_bytes(picture.read_bytes())
        assert process.wait() == 0
    assert files_in("out") == ["quick.png", "slow.png"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_write_leaves_only_whole_files(number):
    make_picture("big.png", 1500, 1500)
    Path("in").mkdir()
    Path("out").mkdir()
    for i in range(200):
        os.link("big.png", f"in/{i}.png")
    with running(*BLUR, "in", "-o", "out/", "--fovea", "2000") as process:
        wait_until(lambda: any(Path("out").glob(".*")), process)  # a file that is being written
        process.send_signal(number)
        assert process.wait() == -number
    assert 0 < len(files_in("out")) < 200
    for name in files_in("out"):
        assert not name.startswith(".")
        assert pixels(f"out/{name}").shape == (1500, 1500, 3)
