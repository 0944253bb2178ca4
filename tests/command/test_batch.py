"""Several pictures, or folders, into a folder."""

import os
import pty
import re
import signal
import time
from pathlib import Path

import pytest
from support import (
    BLUR,
    files_in,
    format_of,
    make_picture,
    make_pictures,
    pixels,
    refusal,
    run,
    running,
    wait_until,
)


def test_a_folder_is_mirrored():
    for name in ("a.png", "B.JPG", "sub/deep/c.v2.jpeg", "sub/a.png", ".hidden.png", ".git/d.png"):
        make_picture(f"in/{name}")
    Path("in/notes.txt").touch()
    Path("in/sub/loop").symlink_to("..")
    result = run(*BLUR, "in", "-o", "new/out")
    assert files_in("new/out") == ["B.png", "a.png", "sub/a.png", "sub/deep/c.v2.png"]
    assert "skipped 1 file " in result.messages[0]
    assert "wrote 4 of 4" in result.messages[1]


def test_links_are_followed_but_never_back_up():
    for name in ("in/a.png", "in/._a.png", "in/__MACOSX/._a.png", "beside/b.png", "elsewhere/c.png"):
        make_picture(name)
    for link, target in {
        "in/up": "..",
        "in/self": ".",
        "in/more": "../elsewhere",
        "elsewhere/back": "../in",
    }.items():
        Path(link).symlink_to(target)
    Path("elsewhere/again").symlink_to(".")
    run(*BLUR, "in", "-o", "out/")
    assert files_in("out") == ["a.png", "more/c.png"]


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


def test_nor_does_a_file_land_on_a_folder():
    for name in ("in/a.jpg", "in/a.png-2.png", "in/a.png/b.png"):
        make_picture(name)
    assert "needs as a folder" in refusal(*BLUR, "in", "-o", "out/", status=2)


@pytest.mark.parametrize("names", [("A.png", "a.png"), ("Été/x.png", "été/x.png")])
def test_names_that_differ_in_case_clash_only_where_they_are_one(names, faults):
    for name in names:
        make_picture(f"in/{name}")
    assert "ignores case" in refusal(*BLUR, "in", "-o", "new/out/", status=2, env=faults(ignores_case=1))
    run(*BLUR, "in", "-o", "out/")
    assert files_in("out") == list(names)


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


def test_a_batch_stops_when_nothing_can_be_written():
    for i in range(60):
        make_picture(f"in/sub/{i}.png", 8, 8)
    Path("out").mkdir()
    Path("out/sub").touch()
    messages = run(*BLUR, "in", "-o", "out/", status=1).messages
    assert sum("stopping" in line for line in messages) == 1
    assert len(messages) < 40


def test_a_log_gets_whole_lines_of_progress_ever_more_rarely(faults):
    make_pictures("in", 100)
    result = run(*BLUR, "in", "-o", "out/", env=faults(seconds_an_output=10))
    *progress, summary = result.messages
    assert progress[0] == "sideeye-cl: 2 of 100 pictures (2%), 0.100 a second, 16 min 20 s left"
    assert [int(line.split()[1]) for line in progress] == [2, 4, 8, 16, 32, 62, 92]
    assert "wrote 100 of 100" in summary
    assert b"\r" not in result.stderr


def test_a_terminal_gets_progress_in_place(faults):
    make_pictures("in", 5)
    terminal, device = pty.openpty()
    with running(*BLUR, "in", "-o", "out/", stderr=device, env=faults(seconds_an_output=2)) as process:
        assert process.wait() == 0
    shown = b""
    while not shown.endswith(b"out/\r\n"):
        shown += os.read(terminal, 4096)
    os.close(device)
    os.close(terminal)
    assert b"\r\x1b[K4 of 5 pictures (80%), 0.500 a second, 2 s left\r\x1b[K" in shown


def settled_kb(process, folder, count):
    while len(list(Path(folder).glob("*.png"))) < count:
        assert process.poll() is None
        time.sleep(0.2)
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


def test_memory_is_flat_over_ten_thousand_files():
    """Pipes among the inputs hold every worker after the first thousand files, and after the last."""
    picture = Path(make_picture("tiny.png", 8, 8))
    inputs, stages = [], []
    for folder, count in (("first", 1_000), ("rest", 9_000)):
        Path(folder, folder).mkdir(parents=True)
        for i in range(count):
            os.link(picture, f"{folder}/{folder}/{i}.png")
        gates = [Path(f"{folder}-{i}.png") for i in range(8)]
        for gate in gates:
            os.mkfifo(gate)
        inputs += [folder, *gates]
        stages.append((f"out/{folder}", count, gates))
    sizes = []
    with running(*BLUR, *inputs, "-o", "out/", "--fovea", "1") as process:
        for folder, count, gates in stages:
            sizes.append(settled_kb(process, folder, count))
            for gate in gates:
                gate.write_bytes(picture.read_bytes())
        assert process.wait() == 0
    assert sizes[1] - sizes[0] < 512  # a leak of 60 bytes a file would show
