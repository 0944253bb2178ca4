"""Runs the commands in the manual's pages and in --help, a block at a time, on small made-up inputs."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import y4m
from support import COMMAND, PATIENCE_SECONDS, ROOT, library_examples, make_picture, run, subcommands

# Each pattern matches the start of a command. A line that none of the three tables knows is a failure.
PROGRAMS = r"(build/)?sideeye-cl|sbatch|ffmpeg|printf|seq|cc|python3 examples/\S+|source|export|for"
RUN = re.compile(rf"(\w+=\S+ )*({PROGRAMS}) |\w+=\$")
NOT_RUN = {
    r"\./run |cmake ": "it builds the project, as CI, test_install.py and test_bundle.py do",
    r"tar xzf sideeye-cl|\./sideeye-cl ": "test_bundle.py unpacks and runs the bundle",
    r"sideeye-cl selftest": "test_selftest.py runs it, and it cannot be shortened",
    r"cc .*pkg-config": "test_install.py runs it, against an installed copy",
    r"sudo |pip install ": "it changes the machine",
    r"python3 bench/": "it is a long benchmark, or needs PyTorch",
    r"\.ci/|.*build-sanitize/": "it is a step of CI, or needs its build",
    r"(seq .*)?parallel .*--slf": "it needs other machines",
}
NOT_COMMANDS = {
    r"[\w.-]+: ": "a message",
    r"[\w.-]+,[\w.,-]*$": "a row of a table",
    r"\w+\(.*\)$": "CMake",
    r"sideeye-cl .*(\[[A-Z-]|\b(COMMAND|FILE|WxH)\b)": "a synopsis",
}

STAND_INS = {
    "sideeye-cl": f'exec {shlex.join([sys.executable, "-S", str(ROOT / "tests/command/shortened.py")])} "$@"',
    "python3": f'exec {shlex.quote(sys.executable)} -B "$@"',
    "sinfo": "echo gpu1",
    # Runs one task. farm/try-slurm has the real Slurm.
    "sbatch": 'while [ "${1#--}" != "$1" ]; do shift; done\n'
    'SLURM_ARRAY_TASK_ID=0 SLURM_ARRAY_TASK_COUNT=1 CHECKS= exec "$@"',
}
OUTPUT_MARKS = {"-o", ">", "--references"}


def commands_of(block):
    lines = re.sub(r"\\\n|(?<=\|)\n", " ", textwrap.dedent(block)).splitlines()
    return tuple(" ".join(re.sub(r"(^|\s)# .*", "", line).split()) for line in lines if line.strip())


def blocks_of_page(page):
    fence = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
    text = page.read_text()
    yield from (block for language, block in fence.findall(text) if language in ("", "sh", "bash"))
    prose = fence.sub("", text)
    yield from re.findall(r"(?<=\n\n)(?: {4}.*\n)+", prose)
    # Within a sentence, two words or fewer may be only a subcommand's name.
    spans = (" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose))
    yield from (span for span in spans if re.match(r"(sideeye-cl \S+|\./run|python3|sudo|source) ", span))


def blocks():
    """Maps each block's commands to the first place that has them."""
    found = {}
    for page in [ROOT / "README.md", ROOT / "weights/README.md", *sorted(ROOT.glob("docs/*.md"))]:
        for block in blocks_of_page(page):
            found.setdefault(commands_of(block), str(page.relative_to(ROOT)))
    for name in [[], *([name] for name in subcommands())]:
        examples = run(*name, "--help").stdout.decode().split("Examples:\n")[1]
        found.setdefault(commands_of(examples), " ".join([*name, "--help"]))
    return found


BLOCKS = blocks()


def is_in(table, command):
    return any(re.match(pattern, command) for pattern in table)


def words_of(command):
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    return list(lexer)


def check_without_running(command):
    """Its scripts exist and know its arguments, and sideeye-cl takes its options."""
    for script, arguments in re.findall(r"((?:bench|farm|\.ci)/[\w.-]+|\./run)((?: [\w-]+)*)", command):
        assert (ROOT / script).exists(), f"there is no {script}: {command}"
        text = (ROOT / script).read_text()
        known = re.findall(r"^ \w+" if script == "./run" else r" --[\w-]+", arguments)
        assert all(word.strip() in text for word in known), command
    for arguments in re.findall(r"sideeye-cl ([a-z][^&|>;]*)", command.replace("{}", "0")):
        (message,) = run(*shlex.split(arguments), "--the-end", status=2).messages
        assert "unknown option --the-end" in message, command


def picture_size(command):
    """Large enough for the regions and the viewport that the command names."""
    corners = [(400, 64)] if re.search(r"--screen|--fov ", command) else [(160, 64)]
    for box in re.findall(r"=(\d+),(\d+),(\d+),(\d+)", command):
        left, top, width, height = map(int, box)
        corners.append((left + width, top + height))
    corners += [(int(left) + 64, int(top) + 64) for left, top in re.findall(r"\+(\d+)\+(\d+)", command)]
    return map(max, zip(*corners, strict=True))


def make_results(folder, result):
    Path(folder).mkdir()
    for name in [*(f"task{i}" for i in range(16)), "gpu1", "gpu2", "gpu3"]:
        Path(folder, f"{name}.json").write_text(result)


def make_input(name, command, result):
    """Makes what the name suggests, if it suggests anything."""
    path = Path(name)
    if path.suffix in (".png", ".jpg"):
        make_picture(path, *picture_size(command))
    elif name == "results/":
        make_results(path, result)
    elif name.endswith("/") or name == "PICTURES":
        for seed in range(2):
            make_picture(path / f"{seed}.png", *picture_size(command), seed=seed)
    elif path.suffix == ".safetensors":
        shutil.copy(ROOT / f"weights/{'fgn-blur' if 'fgn' in name else 'fast'}.safetensors", path)
    elif path.suffix == ".csv" and "gaze" in name:
        path.write_text("time,x,y\n0,20,20\n0.1,60,30\n")
    elif path.suffix == ".csv":
        path.write_text(f"picture,x,y,seed\n{make_picture('listed.png')},30,20,1\n")
    elif path.suffix == ".y4m":
        path.write_bytes(y4m.encode([y4m.noise(400, 64)] * 2))
    elif name == "in.mp4":
        subprocess.run(
            ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=96x64:d=0.1", path], check=True
        )
    elif name == "glance.c":
        path.write_text(library_examples()[0])


def make_inputs(commands, result):
    """For each name that no command of the block has written by then."""
    written = set()
    for command in commands:
        words = words_of(command)
        for before, name in zip(["", *words], words, strict=False):
            if before in OUTPUT_MARKS:
                written.add(name)
            elif re.fullmatch(r"\w[\w@.-]*/?", name) and name not in written and not Path(name).exists():
                make_input(name, command, result)


@pytest.fixture(scope="module")
def result():
    """From a made-up device, so that no real time is held against it."""
    measured = json.loads(
        run("bench", "--model", "blur", "--size", "160x160", "--runs", "1", "--json").stdout
    )
    measured["device"]["name"] = "made up"
    return json.dumps(measured)


def lay_out_a_checkout():
    """Returns the environment. These are copies, since some commands write over a picture."""
    for folder in ("docs/images", "examples", "farm", "include"):
        shutil.copytree(ROOT / folder, folder)
    for folder in ("build", "weights"):
        Path(folder).mkdir()
    for built in [*COMMAND.parent.glob("libsideeye.so*"), *COMMAND.parent.glob("example_*")]:
        Path("build", built.name).symlink_to(built)
    for name, script in STAND_INS.items():
        Path("build", name).write_text(f"#!/bin/sh\n{script}\n")
        Path("build", name).chmod(0o755)
    path = f"{Path('build').resolve()}:{os.environ['PATH']}"
    return os.environ | {"PATH": path, "FULL_SIDEEYE_CL": str(COMMAND), "SIDEEYE_CL": "sideeye-cl"}


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: f"{BLOCKS[block]}: {block[0][:50]}")
@pytest.mark.usefixtures("usual_driver_cache")
def test_its_commands_work(block, result, faults):
    commands = []
    for command in block:
        if is_in(NOT_COMMANDS, command):
            continue
        if is_in(NOT_RUN, command):
            check_without_running(command)
            continue
        assert RUN.match(command), f"add this to RUN, NOT_RUN or NOT_COMMANDS in {__file__}: {command}"
        commands.append(command)
    if not commands:
        return
    environment = lay_out_a_checkout() | {"FAULTS_LIBRARY": faults()["LD_PRELOAD"]}
    make_inputs(commands, result)
    script = "".join(f"{command} || exit\n" for command in commands)
    ran = subprocess.run(
        ["bash", "-v", "-o", "pipefail", "-c", script],
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=PATIENCE_SECONDS,
    )
    assert ran.returncode == 0, ran.stderr.decode()


def test_each_way_of_showing_a_command_is_found():
    Path("page.md").write_text(
        "Say `sideeye-cl a b`, of `sideeye-cl a`.\n\n    one \\\n      two  # why\n    three\n\n"
        "```sh\nfour |\n  five\n```\n\n```c\n\n    six();\n```\n"
    )
    found = set(map(commands_of, blocks_of_page(Path("page.md"))))
    assert found == {("sideeye-cl a b",), ("one two", "three"), ("four | five",)}
