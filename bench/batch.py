"""The rate of `sideeye-cl foveate` on a folder, against that of the library on the same files, and what a
large folder costs before its first picture.

The library reads, foveates and writes one file after another, with the command's codecs. Its rate without any
files is given too. Each time includes starting OpenCL, with warm caches.
"""

import argparse
import ctypes
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image as Pillow

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples"))
from sideeye import Image, View, call, open_context

ROOT = Path(__file__).resolve().parents[1]
FORMATS = ("png", "jpg")  # in the order of SideeyeFormat
FILES_A_FOLDER = 1000
TINY = "8x8"


def make_folder(folder: Path, size: str, kind: str, count: int) -> None:
    width, height = map(int, size.split("x"))
    for number in range(count):
        path = folder / f"{number // FILES_A_FOLDER}/{number}.{kind}"
        if number % FILES_A_FOLDER:
            path.hardlink_to(path.with_stem(str(number - 1)))
        else:
            path.parent.mkdir(parents=True)
            Pillow.open(ROOT / "docs/images/sample.png").convert("RGB").resize((width, height)).save(path)


def library_seconds(build: Path, inputs: Path, output: Path | None, kind: str) -> float:
    """With no `output`, it reads only the first file and writes none."""
    library = ctypes.CDLL(str(build / "libsideeye.so"))
    library.sideeye_default_view.restype = View
    model, picture, glance = ctypes.c_void_p(), Image(), Image()
    paths = sorted(inputs.glob("[0-9]*/*"))
    started = time.perf_counter()
    with open_context(library, "auto", None) as context:
        call(library.sideeye_model_open, context, b"fast", ctypes.byref(model))
        for path in paths:
            if output or not picture.pixels:
                library.sideeye_image_free(ctypes.byref(picture))
                call(library.sideeye_image_read, bytes(path), ctypes.byref(picture))
            if not glance.pixels:
                call(library.sideeye_image_create, picture.width, picture.height, ctypes.byref(glance))
            view = library.sideeye_default_view(picture.width, picture.height)
            call(library.sideeye_foveate, model, *map(ctypes.byref, (picture, view, glance)))
            if output:
                target = bytes(output / path.name)
                call(library.sideeye_image_write, target, ctypes.byref(glance), FORMATS.index(kind))
        library.sideeye_model_close(ctypes.byref(model))
    for image in (picture, glance):
        library.sideeye_image_free(ctypes.byref(image))
    return time.perf_counter() - started


def command_seconds(build: Path, inputs: Path, output: Path, *options: str) -> float:
    started = time.perf_counter()
    command = [str(build / "sideeye-cl"), "foveate", str(inputs), "-o", f"{output}/", *options]
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        raise SystemExit(result.stderr)
    return time.perf_counter() - started


def time_round(build: Path, inputs: Path, kind: str) -> tuple[float, ...]:
    with tempfile.TemporaryDirectory() as name:
        output = Path(name)
        return (
            library_seconds(build, inputs, None, kind),
            library_seconds(build, inputs, output, kind),
            command_seconds(build, inputs, output / "batch", "--format", kind),
            command_seconds(build, inputs, output / "batch", "--format", kind),
        )


def print_rates(options: argparse.Namespace, inputs: Path) -> None:
    print("| Pictures a second | Files | Library, no files | Library | `foveate` | Rerun | Share |")
    print("|---" * 7 + "|")
    for size in options.sizes:
        for kind in FORMATS:
            make_folder(inputs, size, kind, options.pictures)
            first = inputs / f"0/0.{kind}"
            command_seconds(options.build, first, inputs / ".warm")
            rounds = [time_round(options.build, inputs, kind) for _ in range(options.rounds)]
            rates = [options.pictures / statistics.median(times) for times in zip(*rounds, strict=True)]
            cells = " | ".join(f"{rate:.1f}" for rate in rates)
            print(f"| {size} | {kind} | {cells} | {rates[2] / rates[1]:.0%} |", flush=True)
            shutil.rmtree(inputs)


def print_starts(options: argparse.Namespace, inputs: Path) -> None:
    """Of a million shards, one has next to nothing to do but plan."""
    print(
        "\n| Files | Seconds to plan a shard, with no outputs yet | With all outputs there |\n|---|---|---|"
    )
    for count in options.files:
        make_folder(inputs / "in", TINY, "png", count)
        make_folder(inputs / "full", TINY, "png", count)
        seconds = [
            command_seconds(options.build, inputs / "in", inputs / output, "--shard", "0/1000000")
            for output in ("empty", "full")
        ]
        print(f"| {count:,} | {seconds[0]:.2f} | {seconds[1]:.2f} |", flush=True)
        shutil.rmtree(inputs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=ROOT / "build", help="the folder of sideeye-cl and libsideeye.so")
    add("--sizes", nargs="*", default=["512x512", "1920x1080"], metavar="WxH")
    add("--pictures", type=int, default=60, help="timed in each round")
    add("--rounds", type=int, default=3, help="the two sides take turns, and each gives its median")
    add("--files", type=int, nargs="*", default=[10_000, 100_000], help="in the large folders")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_rates(options, Path(folder, "pictures"))
        print_starts(options, Path(folder, "pictures"))


if __name__ == "__main__":
    main()
