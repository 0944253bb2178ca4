"""One batch, shared between processes or devices."""

import re
import signal
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import BLUR, contents, files_in, make_picture, make_pictures, refusal, run, running

FAST = ("foveate", "--fovea", "3", "--seed", "5")
OUT_OF_MEMORY, OUT_OF_RESOURCES = -4, -5


def test_shards_give_what_one_run_gives_even_if_one_is_killed(faults):
    make_pictures("in", 30)
    run(*FAST, "in", "-o", "whole/")
    shards = [(*FAST, "in", "-o", "in/out/", "--shard", f"{i}/3") for i in range(3)]
    with ExitStack() as stack:
        killed = stack.enter_context(running(*shards[0], env=faults(killed_at_output=4)))
        others = [stack.enter_context(running(*shard)) for shard in shards[1:]]
        assert [process.wait() for process in (killed, *others)] == [-signal.SIGKILL, 0, 0]
    assert contents("in/out") != contents("whole")
    assert "up to date" in run(*shards[0]).messages[-1]
    assert contents("in/out") == contents("whole")


def share(index, *inputs):
    folder = f"out-{len(list(Path().iterdir()))}/"
    run(*BLUR, *inputs, "-o", folder, "--shard", f"{index}/3")
    return files_in(folder)


def test_a_picture_has_one_shard_whatever_the_order_spelling_and_company():
    names = [make_picture(f"in/{i}.png", 8, 8) for i in range(12)]
    shares = [share(i, "in") for i in range(3)]
    assert sorted(name for names in shares for name in names) == files_in("in")
    assert all(shares)
    assert share(1, *reversed(names)) == share(1, Path("in").resolve()) == shares[1]
    Path("in", shares[0][0]).unlink()
    assert share(1, "in") == shares[1]


def test_the_rows_of_a_list_are_shared_too():
    make_picture("a.png", 8, 8)
    Path("list.csv").write_text("picture,seed\n" + "".join(f"a.png,{i}\n" for i in range(12)))
    run(*BLUR, "list.csv", "-o", "whole/")
    for i in range(2):
        run(*BLUR, "list.csv", "-o", "out/", "--shard", f"{i}/2")
        assert (contents("out") == contents("whole")) == (i == 1)


@pytest.mark.usefixtures("no_device")
def test_an_empty_shard_is_done():
    (message,) = run(*BLUR, make_picture("a.png"), "-o", "out/", "--shard", "7/1000").messages
    assert "shard 7/1000 has 0 of 1 picture" in message


@pytest.mark.parametrize("index", range(3))
def test_every_shard_refuses_a_clash_in_any(index):
    for name in ("in/a.png", "in/a.jpg", "in/b.png", "in/c.png"):
        make_picture(name, 8, 8)
    assert "both be written" in refusal(*BLUR, "in", "-o", "out/", "--shard", f"{index}/3", status=2)


@pytest.fixture
def whole(monkeypatch):
    """What one of two like devices makes of the folder `in`."""
    monkeypatch.setenv("POCL_DEVICES", "pthread pthread")
    if re.findall(r"^   (\w+),", run("devices").stdout.decode(), re.MULTILINE) != ["CPU", "CPU"]:
        pytest.skip("needs PoCL as the only driver")
    make_pictures("in", 24)
    run(*FAST, "in", "-o", "whole/")
    return contents("whole")


def made_by(messages):
    return {
        int(found[1]): int(found[2])
        for line in messages
        if (found := re.search(r"device (\d) .* made (\d+)", line))
    }


@pytest.mark.parametrize("devices", ["all", "1,0"])
def test_devices_share_a_batch(whole, devices):
    shares = made_by(run(*FAST, "in", "-o", "out/", "--device", devices).messages)
    assert set(shares) == {0, 1}
    assert sum(shares.values()) == len(whole)
    assert contents("out") == whole


@pytest.mark.parametrize("good_pictures", [-1, 0, 2])
def test_a_device_that_fails_loses_no_picture(whole, faults, good_pictures):
    environment = faults(faulty_devices=1, good_pictures=good_pictures, fault_code=OUT_OF_RESOURCES)
    messages = run(*FAST, "in", "-o", "out/", "--device", "all", env=environment).messages
    assert sum("device 0 failed, and the others take over" in line for line in messages) == 1
    assert made_by(messages).get(0, 0) == max(good_pictures, 0)
    assert contents("out") == whole


def test_a_picture_too_large_for_one_device_goes_to_another(whole, faults):
    environment = faults(faulty_devices=1, good_pictures=0, fault_code=OUT_OF_MEMORY)
    assert made_by(run(*FAST, "in", "-o", "out/", "--device", "all", env=environment).messages) == {1: 24}
    assert contents("out") == whole


def test_when_every_device_fails_a_rerun_finishes(whole, faults):
    environment = faults(faulty_devices=3, good_pictures=2, fault_code=OUT_OF_RESOURCES)
    messages = run(*FAST, "in", "-o", "out/", "--device", "all", env=environment, status=1).messages
    assert messages[-1].endswith("wrote 4 of 24 pictures to out/, 20 left for a rerun")
    assert "4 up to date" in run(*FAST, "in", "-o", "out/").messages[0]
    assert contents("out") == whole
