"""Training from the command line, at the smallest size that shows each promise."""

import os
import pty
import re
import signal
from pathlib import Path

import pytest
from support import make_picture, pixels, refusal, run, running

SMALL = ("--crop", "64", "--batch", "1")
STEPS = 200  # enough for a signal to arrive long before the end


def training(output, *options, folder="pictures", steps=STEPS):
    return ("train", folder, "-o", output, "--steps", str(steps), *SMALL, *options)


@pytest.fixture(autouse=True)
def _pictures():
    for i, name in enumerate(["a.png", "b.JPG", "sub/c.png"]):
        make_picture(f"pictures/{name}", 160, 160, seed=i)
    Path("pictures/notes.txt").touch()


def test_training_reports_progress_and_writes_usable_weights():
    result = run(*training("mine", "--checkpoint-steps", "2", steps=4))
    log = "\n".join(result.messages)
    assert "found 3 pictures" in log
    assert re.search(r"step 2/4: loss [\d.e+-]+, held-out loss [\d.e+-]+, \d+ s left, checkpoint saved", log)
    assert b"\r" not in result.stderr
    assert not Path("mine.checkpoint").exists()
    run("foveate", "pictures/a.png", "--model", "mine", "-o", "glance.png")
    assert (pixels("glance.png") != pixels("pictures/a.png")).any()


def interrupt_after_a_step(arguments, number):
    with running(*arguments) as process:
        assert any(b": step " in line for line in process.stderr)
        process.send_signal(number)
        last_words = process.stderr.read().decode().splitlines()[-1]
        assert process.wait() == 1
    return last_words


def test_stopping_and_resuming_changes_nothing():
    assert "--resume" in interrupt_after_a_step(training("stopped"), signal.SIGINT)
    assert not Path("stopped").exists()

    checkpoint = Path("stopped.checkpoint").read_bytes()
    assert "stopped.checkpoint" in run(*training("stopped"), status=1).messages[-1]
    assert Path("stopped.checkpoint").read_bytes() == checkpoint

    assert "--resume" in interrupt_after_a_step(training("stopped", "--resume"), signal.SIGTERM)
    run(*training("stopped", "--resume"))
    run(*training("straight"))
    assert Path("stopped").read_bytes() == Path("straight").read_bytes()


def test_a_terminal_gets_a_live_line():
    ours, theirs = pty.openpty()
    with running(*training("mine", "--checkpoint-steps", "1000000", steps=1000000), stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"\r\033[Kstep" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 1
    os.close(ours)


def test_resuming_needs_a_checkpoint():
    assert "mine.checkpoint" in run(*training("mine", "--resume"), status=1).messages[-1]


@pytest.mark.parametrize(
    ("output", "folder", "status", "complaint"),
    [
        ("mine", "missing", 1, "missing: No such file"),
        ("mine", "empty", 1, "no PNG, JPEG or WebP"),
        ("missing/mine", "pictures", 1, "missing: No such file"),
        ("empty", "pictures", 1, "is a folder"),
        ("pictures/a.png", "pictures", 2, "named as a picture"),
    ],
)
def test_mistakes_are_found_before_any_work(output, folder, status, complaint):
    Path("empty").mkdir()
    assert complaint in refusal(*training(output, folder=folder), status=status)


def test_a_damaged_picture_is_named_before_training():
    Path("pictures/sub/d.png").touch()
    messages = run(*training("mine"), status=1).messages
    assert messages[1:] == ["sideeye-cl: pictures/sub/d.png: the file is empty"]
