"""What the benchmark reports. No test depends on how long anything takes."""

import json
import signal
from pathlib import Path

import pytest
from PIL import Image
from support import make_picture, refusal, run, running, snapshot, wait_until

BENCH = ("bench", "--model", "blur")


@pytest.fixture(autouse=True)
def _temporary_files_go_here(monkeypatch):
    monkeypatch.setenv("TMPDIR", ".")


def measure(*arguments):
    return json.loads(run(*BENCH, "--runs", "3", "--json", *arguments).stdout)


def test_the_json_is_consistent():
    report = measure()
    assert report["format_version"] == 1
    assert report["version"] in run("--version").stdout.decode()
    devices = run("devices").stdout.decode()
    assert report["device"]["name"] in devices
    assert report["device"]["driver"] in devices
    assert [report["setup"][key] for key in ("model", "width", "height", "runs")] == ["blur", 512, 512, 3]
    warm = report["warm_seconds"]
    assert list(warm) == ["read", "compute", "write", "total"]
    for phase in warm.values():
        assert 0 < phase["median"] <= phase["p95"] <= warm["total"]["p95"]
    assert report["ratio_to_paper"] == pytest.approx(0.7 / warm["total"]["median"], rel=1e-4)
    assert report["stage_seconds"]["blur"] > 0
    assert report["cold_seconds"] > 0
    assert report["peak_memory_bytes"] > 512 * 512 * 3
    assert snapshot() == {}


@pytest.mark.parametrize("arguments", ["--size 301x200", "a.png"])
def test_other_sizes_are_not_compared_with_the_paper(arguments):
    make_picture("a.png", 301, 200)
    report = measure(*arguments.split())
    assert (report["setup"]["width"], report["setup"]["height"]) == (301, 200)
    assert report["ratio_to_paper"] is None


def test_the_table_of_the_default_model():
    table = run("bench", "--runs", "1").stdout.decode()
    for words in ("model fast", "512x512", "median", "p95", "compute", "Cold", "Peak memory", "0.7 s"):
        assert words in table


def test_no_time_without_a_changed_periphery():
    Image.new("RGB", (200, 200), "white").save("flat.png")
    assert "changed nothing" in refusal(*BENCH, "flat.png", status=1)


def test_a_size_past_the_limit():
    assert "limit" in refusal(*BENCH, "--size", "20000x20000", status=1)


def test_ctrl_c_leaves_no_files():
    with running(*BENCH, "--runs", "100000") as process:
        wait_until(lambda: any(Path().glob("*/picture.jpg")), process)
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    assert snapshot() == {}
