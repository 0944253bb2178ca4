"""What docs/faults.md promises, for every subcommand that it concerns."""

import ctypes
import os
import re
import signal
from contextlib import ExitStack
from pathlib import Path

import pytest
import y4m
from support import BLUR, COMMAND, ROOT, files_in, make_picture, refusal, run, running, snapshot

REGION = "--region r=8,8,16,16 --seeds 3 --map none"
TRAIN = "train in --crop 64 --batch 1"
BENCH = "bench --size 160x160 --runs 1"
EVAL = "eval in --references ../ttm --iterations 1 --fovea 8 --ring 30"
MERGE = "bench --merge ../node.json"
WRITERS = [
    "foveate in/a.png -o old.png",
    "grid in/a.png --grid 2x1 -o old.html",
    f"compare in/a.png in/b.png {REGION} -o old.csv",
    "logos in/a.png --size 0.5 --eccentricities 1 --seeds 3 -o old.json",
    "video a.y4m -o old.y4m",
    f"{TRAIN} --steps 1 -o old.safetensors",
    f"{EVAL} --json old.json",
    f"{BENCH} --save-weights new.safetensors",
]
PRINTERS = [
    "--help",
    "--help=man",
    "devices",
    "foveate in/a.png -o -",
    f"compare in/a.png in/b.png {REGION} -o -",
    "video a.y4m",
    EVAL,
    f"{BENCH} --json",
    MERGE,
]


@pytest.fixture(autouse=True)
def _inputs():
    make_picture("in/a.png", 160, 160)
    make_picture("in/b.png", 160, 160, seed=1)
    Path("a.y4m").write_bytes(y4m.encode([y4m.noise(160, 160)] * 3))


def words_of(command):
    if command.startswith(MERGE):
        Path("../node.json").write_bytes(run(*BENCH.split(), "--json").stdout)
    return command.split()


def last_words(command, **options):
    """Of a command that must fail, and leave any old output and everything else as it was."""
    for name in re.findall(r"old\.\w+", command):
        Path(name).write_text("old")
    before = snapshot()
    result = run(*words_of(command), status=1, **options)
    assert snapshot() == before
    return result.messages[-1]


@pytest.mark.parametrize("command", WRITERS)
def test_a_device_without_room(command, faults):
    assert "is out of memory" in last_words(command, env=faults(largest_buffer=10_000))


@pytest.mark.parametrize("command", WRITERS)
def test_a_device_that_fails_midway(command, faults):
    assert "OpenCL error -5" in last_words(command, env=faults(good_launches=5))


def test_a_failure_inside_clblast(faults):
    message = last_words(
        "foveate in/a.png --gemm clblast -o old.png", env=faults(failing_caller="libclblast")
    )
    assert "OpenCL error -5" in message


@pytest.mark.parametrize("command", [*WRITERS, f"{EVAL} --svg old.svg", f"{MERGE} -o old.html"])
def test_a_full_disk(command, faults):
    message = last_words(command, env=faults(full_folder=Path.cwd()))
    assert command.split()[-1] in message
    assert message.endswith("No space left on device")


def test_a_full_disk_under_the_references_of_eval(faults):
    result = run(*EVAL.split(), status=1, env=faults(full_folder=Path("../ttm").resolve()))
    assert any(line.endswith("ttm/a.png: No space left on device") for line in result.messages)
    assert not result.stdout
    assert files_in("../ttm") == []


@pytest.mark.parametrize("command", PRINTERS)
def test_a_closed_pipe(command):
    reader, writer = os.pipe()
    os.close(reader)
    assert "standard output" in run(*words_of(command), status=1, stdout=writer).messages[-1]
    os.close(writer)


def test_a_kill_during_a_write_leaves_the_old_file(faults):
    Path("b.png").write_text("old")
    run(*BLUR, "in/a.png", "-o", "b.png", status=-signal.SIGKILL, env=faults(killed_at_output=1))
    assert Path("b.png").read_text() == "old"


def test_training_that_is_killed_while_it_saves_resumes_exactly(faults):
    training = [*TRAIN.split(), "--steps", "4", "--checkpoint-steps", "1", "-o"]
    run(*training, "killed", status=-signal.SIGKILL, env=faults(killed_at_output=2))
    assert not Path("killed").exists()
    run(*training, "killed", "--resume")
    run(*training, "straight")
    assert Path("killed").read_bytes() == Path("straight").read_bytes()


def glance(**options):
    """Returns the picture, and whether the kernels had to be compiled."""
    result = run(*BLUR, "in/a.png", "-o", "-", **options)
    assert not result.messages
    return result.stdout, b"compiling" in result.stderr


def entries(cache):
    return [path for path in cache.rglob("*") if path.is_file()]


def with_checksum(data):
    function = ctypes.CDLL(COMMAND.with_name("libsideeye.so")).sideeye_hash
    function.restype = ctypes.c_uint64
    return data + bytes(ctypes.c_uint64(function(ctypes.c_uint64(0), data, ctypes.c_size_t(len(data)))))


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[::-1], lambda data: with_checksum(b"another driver's binary" * 9)],
    ids=["empty", "scrambled", "foreign"],
)
def test_a_damaged_cache_is_rebuilt(own_cache, damage):
    picture, _ = glance()
    (entry,) = entries(own_cache)
    assert entry.read_bytes() == with_checksum(entry.read_bytes()[:-8])
    entry.write_bytes(damage(entry.read_bytes()))
    assert [glance(), glance()] == [(picture, True), (picture, False)]


def test_a_cache_that_cannot_be_written_only_costs_time(own_cache, faults):
    own_cache.touch()  # unlike permissions, a file in the way stops root too
    blocked = glance()
    own_cache.unlink()
    full = glance(env=faults(full_folder=own_cache))
    assert not entries(own_cache)
    assert blocked == full == glance()


def test_first_runs_may_share_a_cache(own_cache):
    with ExitStack() as stack:
        processes = [stack.enter_context(running(*BLUR, "in/a.png", "-o", f"{i}.png")) for i in range(4)]
        assert [process.wait() for process in processes] == [0] * 4
    assert len(entries(own_cache)) == 1
    assert {(Path(f"{i}.png").read_bytes(), False) for i in range(4)} == {glance()}


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-1],
        lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:],
        lambda data: data.replace(b'\\"fast\\"', b'\\"blur\\"'),
        lambda data: data.replace(b'\\"fast\\"', b'\\"fgn\\" '),
    ],
    ids=["cut", "one bit", "for no network", "for another network"],
)
def test_damaged_weights_are_named(damage):
    Path("mine").write_bytes(damage((ROOT / "weights/fast.safetensors").read_bytes()))
    assert ": mine: " in refusal("foveate", "in/a.png", "--model", "mine", "-o", "b.png", status=1)


def test_training_refuses_another_models_weights():
    weights = ROOT / "weights/fgn-blur.safetensors"
    Path("theirs").symlink_to(weights)
    assert "theirs: " in last_words(f"{TRAIN} --model fast --from theirs -o old.safetensors")
