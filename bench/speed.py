"""Times every model and subcommand, through the library, the command and the server, at several sizes.

Prints Markdown; docs/benchmark.md says what each row measures.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from interfaces.cases import CASES, Subject
from interfaces.costs import Cost, apart
from interfaces.pictures import KINDS, write_files
from interfaces.tables import Cell, Rows, Size, megabytes, milliseconds, print_growth, print_table

ROOT = Path(__file__).resolve().parents[1]
SIZES = [Size(256, 256), Size(512, 512), Size(1920, 1080), Size(3840, 2160), Size(1440, 12000)]
CLOCKS = {"wall": "seconds", "cpu": "cpu_seconds"}


class Model(NamedTuple):
    quick_pixels: float = float("inf")  # a default run leaves out larger pictures
    served_pixels: float = float("inf")  # the server refuses larger ones
    is_slow: bool = False  # one run is enough


MODELS = {
    "fast": Model(),
    "disarray": Model(3e6),
    "blur": Model(3e6),
    "fgn": Model(256**2, 2.5e6, is_slow=True),
    "ttm": Model(256**2, is_slow=True),
}


def size_of(text: str) -> Size:
    return Size(*map(int, text.split("x")))


def measure(subject: Subject, name: str, with_slow: bool) -> Cell:
    case, model, pixels = CASES[name], MODELS[subject.model], subject.width * subject.height
    if pixels > case.max_pixels or (name == "view" and pixels > model.served_pixels):
        return "refused"
    if pixels > min(case.quick_pixels, model.quick_pixels) and not with_slow:
        return "not run"
    print(f"{subject.width}x{subject.height} {subject.model} {name}", file=sys.stderr)
    subject.scratch.mkdir()
    cost = case.measure(replace(subject, runs=1) if model.is_slow else subject)
    shutil.rmtree(subject.scratch)
    return cost


def measure_kind(options: argparse.Namespace, kind: str, is_first: bool) -> Rows:
    rows: Rows = {}
    models = options.models or (MODELS if is_first else ["fast"])
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            apart(write_files, Path(folder), kind, *size)
            for model in models:
                subject = Subject(options.build, Path(folder), size.width, size.height, model, options.runs)
                usual = [name for name, case in CASES.items() if case.is_basic or model == "fast"]
                for name in options.cases or usual:
                    row = rows.setdefault(f"`{model}`: {CASES[name].title}", {})
                    if is_first and not row and options.warm_up:
                        measure(replace(subject, runs=1), name, options.slow)
                    row[size] = measure(subject, name, options.slow)
    return rows


def print_kind(options: argparse.Namespace, kind: str, rows: Rows) -> None:
    clock: Callable[[Cost], float] = attrgetter(CLOCKS[options.clock])
    heading = f"A {kind}, in ms{' of CPU' if options.clock == 'cpu' else ''}"
    print_table(heading, rows, options.sizes, lambda cost: milliseconds(clock(cost)))
    print_table(f"A {kind}, peak memory in MB", rows, options.sizes, megabytes)
    print_growth(rows, {"time": clock, "memory": attrgetter("peak_bytes")})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=ROOT / "build", help="the folder of sideeye-cl and libsideeye.so")
    add("--models", nargs="+", choices=MODELS, help="default: all on the first kind of picture, then fast")
    add("--cases", nargs="+", choices=CASES, help="default: all for fast, and three for the other models")
    add("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    add("--sizes", nargs="+", type=size_of, default=SIZES, metavar="WxH")
    add("--slow", action="store_true", help="also the cells that take long: fgn, ttm or eval at large sizes")
    add("--runs", type=int, default=3, help="of a single picture, for its median")
    add("--clock", choices=CLOCKS, default="wall", help="cpu is steadier on a busy machine")
    add("--no-warm-up", dest="warm_up", action="store_false", help="if every kernel is compiled already")
    options = parser.parse_args()
    for kind in options.kinds:
        print_kind(options, kind, measure_kind(options, kind, kind == options.kinds[0]))


if __name__ == "__main__":
    main()
