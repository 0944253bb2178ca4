"""Runs the command as a user would. SIDEEYE_CL names the program; the default is the one in build/."""

import json
import os
import re
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("SIDEEYE_CL", ROOT / "build/sideeye-cl")).resolve()
PATIENCE_SECONDS = 600
BLUR = ("foveate", "--model", "blur")


def run(*arguments, status=0, **options):
    """Returns the result, with `messages`: standard error without notices or the lines in `assumed`."""
    options = {"stdout": subprocess.PIPE, **options}
    result = subprocess.run(
        [COMMAND, *arguments], stderr=subprocess.PIPE, timeout=PATIENCE_SECONDS, **options
    )
    assert result.returncode == status, result.stderr.decode()
    lines = [line for line in result.stderr.decode().splitlines() if "compiling" not in line]
    result.assumed = [line for line in lines if ": assumed " in line]
    result.messages = [line for line in lines if line not in result.assumed]
    return result


def refusal(*arguments, status, **options):
    """Returns the one line of a command that must fail and change no file."""
    before = snapshot()
    result = run(*arguments, status=status, **options)
    assert snapshot() == before
    assert not result.stdout
    (message,) = result.messages
    return message


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen([COMMAND, *arguments], **{"stderr": subprocess.PIPE, **options}) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, process):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.001)


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file())


def make_picture(path, width=200, height=150, seed=0):
    """Saves noise, in which any change shows, and returns the path."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    noise = np.random.default_rng(seed).integers(0, 256, (height, width, 3), dtype=np.uint8)
    Image.fromarray(noise).save(path)
    return path


def make_pictures(folder, count):
    """Small ones, in three subfolders."""
    for i in range(count):
        make_picture(f"{folder}/{i % 3}/{i}.png", 40, 30, seed=i)


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in files_in(folder)}


def record_of(source):
    with Image.open(source) as image:
        return json.loads(image.info.get("Comment") or image.info["comment"])


def pixels(source):
    with Image.open(source) as image:
        return np.asarray(image)


def format_of(source):
    with Image.open(source) as image:
        return image.format


def subcommands():
    return re.findall(r"^  ([a-z]+) +[A-Z]", run("--help").stdout.decode(), re.MULTILINE)


def library_examples():
    return re.findall(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
