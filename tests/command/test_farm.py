"""The job-array scripts, without Slurm (farm/try-slurm has it), and the merged report."""

import copy
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import COMMAND, ROOT, contents, files_in, make_pictures, record_of, refusal, run

SVG = "{http://www.w3.org/2000/svg}"
QUICK = ("--model", "blur", "--size", "160x160", "--runs", "3")


def task(script, *arguments, index=0, status=0, **variables):
    slurm = {"SLURM_ARRAY_TASK_ID": str(index), "SLURM_ARRAY_TASK_COUNT": "2", "SLURMD_NODENAME": "n1"}
    environment = {**os.environ, **slurm, "SIDEEYE_CL": str(COMMAND), "CHECKS": "", **variables}
    result = subprocess.run([ROOT / "farm" / script, *arguments], env=environment, capture_output=True)
    assert result.returncode == status, result.stderr


def test_the_tasks_of_an_array_cover_a_batch():
    make_pictures("my pictures", 6)
    for index in range(2):
        task("foveate.sbatch", "my pictures", "-o", "out/", index=index)
        assert (files_in("out") == files_in("my pictures")) == (index == 1)
    task("foveate.sbatch", "my pictures", "-o", "out/", index=2, status=2)
    task("foveate.sbatch", "my pictures", "-o", "out/", index=2, SHARDS="3")


def test_pairs_are_made_by_ttm_at_1x_and_again_for_other_iterations():
    make_pictures("in", 1)
    Path("in/0/0.png").rename("in/a@2x.png")
    for iterations in (1, 2):
        task("ttm-pairs.sbatch", "in", "-o", "out/", "--fovea", "4", f"--iterations={iterations}", SHARDS="1")
        record = record_of("out/a@2x.png")
        assert (record["model"], record["density"], record["iterations"]) == ("ttm", 1, iterations)


@pytest.mark.skipif(not shutil.which("parallel"), reason="needs GNU parallel")
def test_the_manuals_line_for_gnu_parallel(monkeypatch):
    monkeypatch.setenv("POCL_DEVICES", "pthread pthread")
    if "\n1: " not in run("devices").stdout.decode():
        pytest.skip("needs two devices")
    monkeypatch.setenv("PATH", f"{COMMAND.parent}:{os.environ['PATH']}")
    make_pictures("photos", 9)
    line = re.search(r"^    (seq .* parallel .*)$", (ROOT / "docs/farms.md").read_text(), re.MULTILINE)[1]
    subprocess.run(line, shell=True, check=True)
    run("foveate", "photos", "-o", "whole/")
    assert contents("glances") == contents("whole")


def merged(*arguments, status):
    return json.loads(run("bench", "--merge", "--json", *arguments, status=status).stdout)["nodes"]


def test_each_task_leaves_a_result_or_the_reason_for_none(tmp_path):
    task("bench.sbatch", "results", *QUICK)
    task("bench.sbatch", "results", *QUICK, index=1, status=1, OCL_ICD_VENDORS=str(tmp_path))
    task("bench.sbatch", "results", *QUICK, index=2, status=1, CHECKS="selftast")
    nodes = {
        node["file"].split(".")[0]: node for node in merged("results", "--expect", "task0 task3", status=1)
    }
    assert (nodes["task0"]["verdict"], nodes["task0"]["host"]) == ("ok", os.uname().nodename)
    assert "no result: sideeye-cl: no OpenCL device" in nodes["task1"]["remark"]
    assert "unknown command" in nodes["task2"]["remark"]
    assert (nodes[""]["verdict"], nodes[""]["host"]) == ("missing", "task3")


@pytest.fixture(scope="module")
def save():
    """Returns a function that saves a real result with other names and times."""
    real = json.loads(run("bench", "--json", *QUICK).stdout)

    def save(host, seconds, device="A100", file=None, model="fgn"):
        result = copy.deepcopy(real)
        result["host"] = host
        result["device"].update(name=device, is_gpu=device != "CPU")
        result["setup"].update(model=model, width=512, height=512)
        result["warm_seconds"]["total"].update(median=seconds, p95=round(1.1 * seconds, 5))
        Path("results").mkdir(exist_ok=True)
        Path("results", f"{file or host}.json").write_text(json.dumps(result))
        return result

    return save


def verdicts(*arguments, status):
    return [(node["host"], node["verdict"]) for node in merged("results", *arguments, status=status)]


def test_a_node_is_slow_only_beside_its_like(save):
    for host, seconds in (("a", 0.1), ("b", 0.09), ("c", 0.124)):
        save(host, seconds)
    save("old", 0.9, device="K80")
    save("other", 5, model="ttm")
    assert {verdict for _, verdict in verdicts(status=0)} == {"ok"}
    save("hot", 0.13)
    save("driverless", 2.5, device="CPU")
    assert verdicts(status=1)[:3] == [("driverless", "slow"), ("hot", "slow"), ("other", "ok")]


def test_one_of_a_pair_can_be_slow(save):
    save("a", 1, device="CPU")
    save("b", 2, device="CPU")
    assert verdicts(status=1) == [("b", "slow"), ("a", "ok")]


def test_missing_nodes_are_found_by_whole_names(save):
    save("gpu10.lab.org", 0.1, file="x")
    found = verdicts("--expect", " gpu1,gpu10\ngpu1, gpu10.lab.org", status=1)
    assert found == [("gpu1", "missing"), ("gpu10.lab.org", "ok")]


def test_what_is_no_result_fails_and_the_rest_are_reported(save):
    result = save("good", 0.1)
    text = json.dumps(result)
    faulty = {
        "cut": text[:99],
        "list": "[]",
        "newer": json.dumps({**result, "format_version": 2}),
        "timeless": json.dumps({**result, "warm_seconds": {}}),
        "huge": " " * 2**21 + text,
    }
    for name, content in faulty.items():
        Path(f"results/{name}.json").write_text(content)
    save("zero", 0)
    Path("results/._good.json").touch()
    *bad, good = merged("results", "absent.json", status=1)
    assert [node["verdict"] for node in bad] == ["failed"] * 7
    assert all(node["remark"].startswith("not a result") for node in bad)
    assert good["result"] == result


def test_the_page_charts_each_node_against_the_papers_line(save):
    for host, seconds in (("a", 7), ("b", 0.7), ("c", 0.07)):
        save(host, seconds, device=host)
    table = run("bench", "--merge", "results", "-o", "farm.html").stdout.decode()
    assert re.search(r"^ok +c +c +fgn 512x512 +70.00 +77.00 +10.00 +c.json", table, re.MULTILINE)
    page = ElementTree.parse("farm.html")
    slow, level, fast = (float(dot.get("cx")) for dot in page.iter(f"{SVG}circle"))
    assert page.find(".//*[@id='paper']").get("d").startswith(f"M{level} ")
    assert slow - level == pytest.approx(level - fast, abs=0.2)
    assert slow > fast


def test_names_stay_text(save):
    name = "<script>alert('&')</script>"
    save(name + "\x1b[2J", 0.1, device=name, file="<b>", model="<i>")
    Path(os.fsdecode(b"results/\xff.json")).touch()
    Path(os.fsdecode(b"results/\xff.log")).write_bytes(b"first\n<u>\xfe\n")
    table = run(
        "bench", "--merge", "results", "--expect", "<em>", "-o", "farm.html", status=1
    ).stdout.decode()
    assert "\x1b" not in table
    page = ElementTree.parse("farm.html")
    assert not {"script", "b", "i", "u", "em"} & {element.tag.split("}")[-1] for element in page.iter()}
    cells = {cell.text for cell in page.iter("td")}
    assert {name, name + "\\x1b[2J", "<b>.json", "\\xff.json", "no result: <u>\\xfe", "<em>"} <= cells


def test_the_page_never_replaces_a_result(save):
    save("a", 0.1)
    Path("farm.html").symlink_to("results/a.json")
    assert "overwrite" in refusal("bench", "--merge", "results", "-o", "farm.html", status=2)


def test_an_empty_folder_is_a_failure():
    assert "no .json files" in refusal("bench", "--merge", ".", "-o", "farm.html", status=1)
