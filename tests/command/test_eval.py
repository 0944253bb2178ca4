"""Comparing a model with ttm, on pictures small enough for ttm to take a moment."""

import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import ROOT, files_in, make_picture, pixels, refusal, run, snapshot

VIEW = ("--at", "25%,20", "--fovea", "8")
QUICK = ("--iterations", "2")
EVAL = ("eval", "in", "--references", "ttm", "--model", "disarray", "--ring", "30", *VIEW, *QUICK)
OUTPUTS = [".seed-1/a.png", ".seed-1/sub/b.png", "a.png", "sub/b.png"]


def evaluate(*options, status=0):
    result = run(*EVAL, "--json", "report.json", *options, status=status)
    result.report = json.loads(Path("report.json").read_text())
    return result


def identities():
    return {
        name: (Path("ttm", name).stat().st_ino, Path("ttm", name).stat().st_mtime_ns)
        for name in files_in("ttm")
    }


@pytest.fixture(autouse=True)
def _pictures():
    make_picture("in/a.png", 72, 56, seed=1)
    make_picture("in/sub/b.jpg", 61, 70, seed=2)


def test_ttm_scores_no_error_against_its_own_output_and_the_controls_do():
    result = evaluate("--model", "ttm")
    assert result.report["format_version"] == 1
    assert [picture["path"] for picture in result.report["pictures"]] == ["in/a.png", "in/sub/b.jpg"]
    for picture in result.report["pictures"]:
        assert picture["model"]["statistic_mean"] < 1e-5
        assert picture["model"]["distance_levels"] == 0
        for control in ("second_seed", "blur", "unchanged"):
            assert picture[control]["statistic_mean"] > 0.01
            assert picture[control]["fovea_levels"] == 0
        assert picture["unchanged"]["shape"] == pytest.approx(1, abs=1e-4)
        assert picture["second_seed"]["shape"] < 0.9
    row = next(line for line in result.stdout.decode().splitlines() if line.endswith("  ttm"))
    assert row.split()[:6] == ["0.0%", "0.0%", "0.0%", "100%", "0.00", "0.00"]


def test_the_summary_and_the_distances_are_those_of_the_pictures():
    report = evaluate().report
    errors = [picture["blur"]["statistic_mean"] for picture in report["pictures"]]
    assert report["summary"]["blur"]["statistic_mean"] == pytest.approx(np.mean(errors))
    assert report["summary"]["blur"]["worst_statistic_mean"] == max(errors)
    assert report["summary"]["blur"]["share_under_bound"] == np.mean(np.array(errors) < 0.08)
    distance = np.abs(pixels("in/a.png").astype(int) - pixels("ttm/a.png")).mean()
    assert report["pictures"][0]["unchanged"]["distance_levels"] == pytest.approx(distance)


def test_the_second_seed_can_be_kept_to_some_pictures():
    report = evaluate("--second-seed-every", "2", "--svg", "chart.svg").report
    first, second = (picture["second_seed"]["statistic_mean"] for picture in report["pictures"])
    assert second is None
    assert report["summary"]["second_seed"]["statistic_mean"] == first > 0
    assert files_in("ttm") == [name for name in OUTPUTS if name != ".seed-1/sub/b.png"]
    assert "nan" not in Path("chart.svg").read_text()


def test_outputs_are_reused_and_only_missing_ones_are_made():
    run("foveate", "in", "--model", "ttm", *VIEW, *QUICK, "-o", "ttm/")
    from_foveate = identities()
    first = evaluate()
    assert "made 2 ttm outputs" in first.messages[-1]
    assert "left" in first.messages[-2]
    assert files_in("ttm") == OUTPUTS
    complete = identities()
    assert from_foveate.items() <= complete.items()
    again = evaluate("--iterations", "3")
    assert "made 0 ttm outputs" in again.messages[-1]
    assert identities() == complete
    assert again.report["pictures"] == first.report["pictures"]
    shutil.rmtree("ttm")
    assert evaluate().report == first.report


def test_references_inside_the_folder_are_not_taken_for_pictures():
    for _ in range(2):
        assert evaluate("--references", "in/ttm/").report["summary"]["measured"] == 2


@pytest.mark.parametrize("name", ["ttm/a.png", "ttm/.seed-1/a.png"])
@pytest.mark.parametrize(("width", "complaint"), [(71, "71x56"), (72, "in the fovea"), (None, "empty")])
def test_a_stale_output_is_refused_and_kept(name, width, complaint):
    make_picture(name, width or 1, 56, seed=3)
    if not width:
        Path(name).write_bytes(b"")
    stale = Path(name).read_bytes()
    result = evaluate(status=1)
    assert any(f": {name}: " in line and complaint in line for line in result.messages)
    assert Path(name).read_bytes() == stale
    assert len(files_in("ttm")) == 3
    assert [picture["path"] for picture in result.report["pictures"]] == ["in/sub/b.jpg"]


def test_outputs_for_another_fixation_are_refused_and_the_old_report_stays():
    evaluate()
    before = snapshot()
    assert not run(*EVAL, "--json", "report.json", "--at", "50,40", status=1).stdout
    assert snapshot() == before


def test_a_bad_picture_is_reported_and_the_rest_go_on():
    Path("in/broken.png").write_text("not a picture")
    result = evaluate(status=1)
    assert any("in/broken.png" in line for line in result.messages)
    assert (result.report["summary"]["measured"], result.report["summary"]["failed"]) == (2, 1)
    assert files_in("ttm") == OUTPUTS


def test_figures_with_nothing_to_measure_are_not_available():
    result = evaluate("--ring", "240", "--fovea", "500", "--svg", "chart.svg")
    assert result.report["summary"]["model"]["shape"] is None
    assert result.report["pictures"][0]["model"]["statistic_mean"] is None
    assert result.stdout.decode().count("n/a") == 4 * 7
    assert "nan" not in Path("chart.svg").read_text()


def test_the_chart_is_sorted_and_odd_names_are_escaped():
    Path("in/a.png").rename(os.fsdecode(b"in/<&'\xff\n\xef\xbf\xbf\xc3\xa9\xc3.png"))
    pictures = evaluate("--svg", "chart.svg").report["pictures"]
    assert pictures[0]["path"] == r"in/<&'\xff\x0a\xef\xbf\xbfé\xc3.png"
    bars = ElementTree.parse("chart.svg").findall("{*}g")
    pictures.sort(key=lambda picture: -picture["model"]["statistic_mean"])
    assert [bar.find("{*}title").text.split(": ")[0] for bar in bars] == [
        picture["path"] for picture in pictures
    ]
    heights = [float(bar.find("{*}rect").get("height")) for bar in bars]
    errors = [picture["model"]["statistic_mean"] for picture in pictures]
    assert heights[0] / heights[1] == pytest.approx(errors[0] / errors[1], rel=0.01)


def test_an_fgn_is_also_measured_with_nothing_pasted():
    weights = ROOT / "weights/fgn-blur.safetensors"
    report = evaluate("--model", weights).report
    assert report["summary"]["model"]["fovea_levels"] == 0
    assert 0 < report["summary"]["network_fovea_levels"] < 255
    assert evaluate().report["summary"]["network_fovea_levels"] is None


@pytest.mark.parametrize(
    ("options", "status", "complaint"),
    [
        (("--references", "in/."), 2, "another folder"),
        (("--json", "in/a.png"), 2, "named as a picture"),
        (("--json", "link"), 2, "would overwrite the input in/a.png"),
        (("--model", "weights", "--svg", "weights"), 2, "would overwrite the input weights"),
        (("--json", "both", "--svg", "./both"), 2, "would both be written"),
        (("--svg", "nowhere/chart.svg"), 1, "nowhere"),
        (("--model", "fsat"), 2, "no model"),
    ],
)
def test_wrong_options_are_refused_before_any_work(options, status, complaint):
    Path("link").symlink_to("in/a.png")
    Path("weights").write_text("weights")
    assert complaint in refusal(*EVAL, *options, status=status)


def test_a_folder_and_references_are_needed():
    assert "--references" in refusal("eval", "in", status=2)
    assert "not a folder" in refusal("eval", "in/a.png", "--references", "ttm", status=2)
