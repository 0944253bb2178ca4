"""What the benchmark reports. No test depends on how long anything takes."""

import json
import re
import shlex
import signal
import statistics
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from support import COMMAND, ROOT, files_in, make_picture, refusal, run, running, snapshot, wait_until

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
        assert 0 < phase["min"] <= phase["median"] <= phase["p95"] <= phase["max"] <= warm["total"]["max"]
        three_runs = [phase["min"], phase["median"], phase["max"]]
        assert phase["deviation"] == pytest.approx(statistics.stdev(three_runs), abs=1e-4 * phase["max"])
    assert report["ratio_to_paper"] == pytest.approx(0.7 / warm["total"]["median"], rel=1e-4)
    assert report["stage_seconds"]["blur"] > 0
    assert report["cold_seconds"] > 0
    assert report["peak_memory_bytes"] > 512 * 512 * 3
    assert report["peak_buffer_bytes"] >= 2 * 512 * 512 * 3
    assert re.fullmatch(r"[0-9a-f]{12,}(-dirty)?|unknown", report["commit"])
    assert report["arithmetic"]["executed_gflop"] == 0 < report["arithmetic"]["peak_gflops"]
    assert snapshot() == {}


def test_the_papers_network_has_weights_that_can_be_saved():
    options = ("--size", "151x9", "--gemm", "builtin", "--save-weights", "fgn.safetensors")
    report = measure("--model", "fgn", *options)
    assert "clblast" not in report["tuning"]
    assert {"upload", "conv1", "conv2", "conv3", "conv4", "download"} <= set(report["stage_seconds"])
    arithmetic, seconds = report["arithmetic"], report["warm_seconds"]["compute"]["median"]
    weights = 16 * 16 * 4 * 256 + 8 * 8 * 256 * 512 + 512 * 512 + 8 * 8 * 512 * 3
    assert arithmetic["direct_gflop"] == pytest.approx(2e-9 * weights * 151 * 9, rel=1e-3)
    assert 0 < arithmetic["executed_gflop"] < arithmetic["direct_gflop"]
    share = arithmetic["executed_gflop"] / seconds / arithmetic["peak_gflops"]
    assert arithmetic["share_of_peak"] == pytest.approx(share, rel=1e-4)
    assert files_in(".") == ["fgn.safetensors"]
    assert Path("fgn.safetensors").stat().st_size == pytest.approx(4 * weights, rel=1e-3)


def test_the_number_of_runs_is_chosen_unless_given():
    assert 3 <= json.loads(run(*BENCH, "--size", "160x160", "--json").stdout)["setup"]["runs"] <= 20


def test_saved_weights_do_not_replace_the_picture():
    make_picture("a.png")
    assert "exists" in refusal("bench", "a.png", "--save-weights", "./a.png", status=2)


def test_the_peers_agree_with_both_models():
    for module in ("torch", "onnx", "onnxruntime", "safetensors"):
        pytest.importorskip(module)
    options = ("--build", COMMAND.parent, *shlex.split("--side 101 --batch 2 --commands 1 --seconds 0"))
    output = subprocess.check_output([sys.executable, "-B", ROOT / "bench/peers.py", *options], text=True)
    for words in (
        "in levels",
        "relative difference",
        "PyTorch, cpu",
        "ONNX Runtime, cpu",
        "builtin",
        "clblast",
    ):
        assert words in output


@pytest.mark.parametrize("arguments", ["--size 301x200", "a.png"])
def test_other_sizes_are_not_compared_with_the_paper(arguments):
    make_picture("a.png", 301, 200)
    report = measure(*arguments.split())
    assert (report["setup"]["width"], report["setup"]["height"]) == (301, 200)
    assert report["ratio_to_paper"] is None


def test_the_table_of_the_default_model():
    table = run("bench", "--runs", "1").stdout.decode()
    for words in (
        "model fast",
        "512x512",
        "median",
        "p95",
        "compute",
        "Cold",
        "GFLOPS",
        "Peak memory",
        "0.7 s",
    ):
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
