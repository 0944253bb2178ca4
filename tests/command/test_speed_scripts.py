"""The benchmarks of the interfaces run, and fill their tables. No test depends on how long anything takes."""

import re
import subprocess
import sys

from support import COMMAND, ROOT

FIGURE = r"-?[\d,.]+"  # a difference of two times may be negative


def table_of(script, *options):
    command = [sys.executable, "-B", ROOT / "bench" / script, "--build", COMMAND.parent, *options]
    return subprocess.check_output(command, text=True)


def test_every_case_has_a_time_and_a_memory():
    options = "--models fast --kinds design --sizes 160x96 --runs 1 --no-warm-up"
    text = table_of("speed.py", *options.split())
    rows = re.findall(rf"^\| `fast`: (.*) \| {FIGURE} \|$", text, re.MULTILINE)
    assert len(rows) == text.count("`fast`:") == 2 * len(set(rows))
    named = set(re.findall(r"`(\w+)`", " ".join(rows)))
    assert named == {"foveate", "video", "grid", "compare", "logos", "eval", "serve"}


def test_slow_cells_are_left_out_and_growth_is_stated():
    options = "--models blur ttm --cases compute --kinds photograph --sizes 300x220 1000x700 --runs 1"
    text = table_of("speed.py", *options.split())
    assert "| `ttm`: library, compute alone | not run | not run |" in text
    assert re.search(rf"memory at 1000x700 is at most {FIGURE} of that at 300x220 \(`blur`", text)


def test_planning_is_timed():
    assert re.search(rf"\| 50 \| {FIGURE} \| {FIGURE} \|", table_of("planning.py", "--files", "50"))
