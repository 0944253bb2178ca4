"""Times sideeye-cl against PyTorch and ONNX Runtime, on the same weights and machine, in one run.

Needs torch, onnx, onnxruntime, safetensors and pillow. At 512x512 it takes minutes on a small CPU.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from libsideeye import Array, open_network
from PIL import Image, ImageOps

ROOT = Path(__file__).resolve().parent.parent
CORES = len(os.sched_getaffinity(0))
BACK_ENDS = ("builtin", "clblast")

TOLERANCE = 1e-3
TOLERANCE_LEVELS = 0.5 + 255 * TOLERANCE
ODD_SIZE = (67, 45)
MAX_RUNS = 200

# As docs/fgn.md gives them.
FOVEA_PX = 64
MASK_UNIT_PX = 256
MASK_LIMIT_PX = 512
OUTPUT_GAIN = 4

# The network of `fast` takes blocks of 2x2 pixels, from windows with sides in multiples of 32.
FAST_BLOCK_PX = 2
FAST_WINDOW_STEP_PX = 32


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Timed:
    seconds: float
    output: Array


def run_command(options: argparse.Namespace, *arguments: str | Path, stdout: Any = None) -> Run:
    device = () if options.device is None else ("--device", str(options.device))
    start = time.perf_counter()
    with subprocess.Popen((options.build / "sideeye-cl", *arguments, *device), stdout=stdout) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"sideeye-cl {arguments[0]} failed")
    return Run(seconds, usage.ru_maxrss * 1024)


def run_bench(options: argparse.Namespace, *arguments: str | Path) -> Any:
    with tempfile.TemporaryFile() as report:
        run_command(options, "bench", "--json", *arguments, stdout=report)
        report.seek(0)
        return json.load(report)


def time_call(options: argparse.Namespace, function: Callable[[], Array]) -> Timed:
    """The median of the calls that follow a first, untimed one."""
    output = function()
    seconds: list[float] = []
    while not seconds or (len(seconds) < MAX_RUNS and sum(seconds) < options.seconds):
        start = time.perf_counter()
        function()
        seconds.append(time.perf_counter() - start)
    return Timed(statistics.median(seconds), output)


def require_agreement(what: str, worst: float, tolerance: float) -> None:
    if not worst <= tolerance:
        sys.exit(f"No ratio reported: {what} is {worst:.3g}, over {tolerance:.3g}")
    print(f"  {what}: {worst:.3g} (allowed: {tolerance:.3g})")


def require_equal_networks(ours: list[Array], theirs: list[Array]) -> None:
    worst = np.max([np.abs(a - b).max() / np.abs(b).max() for a in ours for b in theirs])
    require_agreement("the largest relative difference from any peer", worst, TOLERANCE)


def print_ratios(ours: dict[str, float], theirs: dict[str, float]) -> None:
    for name, seconds in theirs.items():
        print(f"  {name:<34} {1e3 * seconds:12.2f} ms")
    fastest = min(theirs.values())
    for name, seconds in ours.items():
        print(f"  {name:<34} {1e3 * seconds:12.2f} ms, {fastest / seconds:.2f} times as fast as the fastest")


def time_fast_commands(options: argparse.Namespace, folder: Path) -> tuple[float, Run]:
    """Returns the seconds a picture in a batch, start-up included, and one whole warm command."""
    foveate = partial(run_command, options, "foveate", "--model", options.fast, "--format", "jpg")
    single = folder / "picture.jpg"
    (folder / "batch").mkdir()
    for index in range(options.batch):
        shutil.copy(single, folder / "batch" / f"{index}.jpg")
    foveate(single, "-o", folder / "warm-up.jpg")
    runs = [foveate(single, "-o", folder / f"{index}.jpg") for index in range(options.commands)]
    batch = foveate(folder / "batch", "-o", folder / "glances")
    whole = Run(statistics.median(run.seconds for run in runs), max(run.peak_bytes for run in runs))
    return batch.seconds / options.batch, whole


def fgn_inputs(levels: Array, gaze: tuple[float, float]) -> list[Array]:
    height, width, _ = levels.shape
    y, x = np.ogrid[:height, :width]
    distance = np.hypot(x + 0.5 - gaze[0], y + 0.5 - gaze[1])[..., None]
    mask = np.where(distance > FOVEA_PX, np.minimum(distance, MASK_LIMIT_PX) / MASK_UNIT_PX, 0)
    return [np.dstack([levels / 127.5 - 1, mask]).astype(np.float32), mask.astype(np.float32)]


def read_levels(path: Path) -> Array:
    with Image.open(path) as image:
        return np.asarray(image, np.float32)


def time_peers(options: argparse.Namespace, weights: Path, inputs: list[Array]) -> dict[str, Timed]:
    # Imported this late because a child's peak memory counts that of its parent.
    from peer_networks import load_weights, peers

    return {peer.name: time_call(options, peer.run) for peer in peers(load_weights(weights), inputs, CORES)}


def compare_fgn(options: argparse.Namespace, folder: Path) -> dict[str, float]:
    """Returns the seconds of each peer."""
    weights = folder / "fgn.safetensors"
    ours, glances = {}, []
    print(f"\nThe paper's network ({options.fgn})")
    for gemm in BACK_ENDS:
        model = ("--model", options.fgn, "--gemm", gemm)
        weights.unlink(missing_ok=True)
        report = run_bench(options, folder / "picture.jpg", *model, "--save-weights", weights)
        ours[f"sideeye-cl, {gemm}, JPEG to JPEG"] = report["warm_seconds"]["total"]["median"]
        print(
            f"  {gemm}: {report['peak_memory_bytes'] / 1e6:.0f} MB in the process, "
            f"{report['peak_buffer_bytes'] / 1e6:.0f} MB in device buffers"
        )
        saved = ("--model", weights, "--gemm", gemm)
        run_command(options, "foveate", folder / "picture.png", *saved, "-o", folder / "glance.png")
        glances.append(read_levels(folder / "glance.png"))

    levels = read_levels(folder / "picture.png")
    inputs = fgn_inputs(levels, (options.side / 2, options.side / 2))
    theirs = time_peers(options, weights, inputs)
    made = [255 * np.clip(0.5 + OUTPUT_GAIN * peer.output, 0, 1) for peer in theirs.values()]
    worst = np.max([np.abs(np.where(inputs[1] > 0, peer, levels) - own) for peer in made for own in glances])
    require_agreement("the largest difference from any peer's picture, in levels", worst, TOLERANCE_LEVELS)
    seconds = {name: peer.seconds for name, peer in theirs.items()}
    print_ratios(ours, seconds)
    return seconds


def random_inputs(weights: Path, size: tuple[int, ...]) -> list[Array]:
    from peer_networks import load_weights

    random = np.random.default_rng(0)
    shapes = [
        (size[1] // i["stride"], size[0] // i["stride"], i["channels"]) for i in load_weights(weights).inputs
    ]
    return [random.uniform(-1, 1, shape).astype(np.float32) for shape in shapes]


def compare_network(options: argparse.Namespace, weights: Path, size: tuple[int, int]) -> None:
    """Compares the layers alone, in float32, on random inputs."""
    inputs = random_inputs(weights, size)
    theirs = time_peers(options, weights, inputs)
    shape = next(iter(theirs.values())).output.shape
    ours = {}
    for gemm in BACK_ENDS:
        with open_network(options.build / "libsideeye.so", weights, gemm, options.device) as run:
            ours[f"libsideeye, {gemm}"] = time_call(
                options, partial(run, inputs, np.empty(shape, np.float32))
            )
    require_equal_networks([own.output for own in ours.values()], [peer.output for peer in theirs.values()])
    print_ratios(*({name: timed.seconds for name, timed in side.items()} for side in (ours, theirs)))


def compare_all(options: argparse.Namespace, folder: Path) -> None:
    fast = folder / "fast.safetensors"
    report = run_bench(options, folder / "picture.jpg", "--model", options.fast, "--save-weights", fast)
    print(f"{options.side}x{options.side}, {CORES} cores, commit {report['commit']}")
    print("sideeye-cl on {name} ({platform}, driver {driver})".format(**report["device"]))
    if not options.only_fast_network:
        in_batch, whole = time_fast_commands(options, folder)
        peer_seconds = compare_fgn(options, folder)
        reference = {name: seconds for name, seconds in peer_seconds.items() if name.startswith("PyTorch")}
        print("\n`fast`, JPEG to JPEG, against the paper's network in PyTorch")
        print_ratios(
            {f"in a batch of {options.batch}": in_batch, "as one whole command": whole.seconds}, reference
        )
        print(f"  peak memory of one command: {whole.peak_bytes / 1e6:.0f} MB")
        ttm = run_bench(options, folder / "picture.jpg", "--model", "ttm", "--runs", "3")
        print("\n`ttm`, against the same")
        print_ratios({"JPEG to JPEG": ttm["warm_seconds"]["total"]["median"]}, reference)
        print("\nThe paper's network alone, at {}x{}".format(*ODD_SIZE))
        compare_network(options, folder / "fgn.safetensors", ODD_SIZE)
    blocks = -(-options.side // FAST_WINDOW_STEP_PX) * FAST_WINDOW_STEP_PX // FAST_BLOCK_PX
    print(f"\nThe network of `fast` alone, on {blocks}x{blocks} blocks")
    compare_network(options, fast, (blocks, blocks))

    from peer_networks import versions

    print(f"\nPeers: {versions()}")


def common_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add(
        "--build",
        type=lambda name: Path(name).resolve(),
        default=ROOT / "build",
        help="the folder of sideeye-cl and libsideeye.so",
    )
    add("--device", type=int, help="a number from `sideeye-cl devices`")
    add("--picture", type=Path, default=ROOT / "docs/images/sample.png", help="cut to a square")
    add("--seconds", type=float, default=3, help="how long to repeat each network for")
    return parser


def parse_options() -> argparse.Namespace:
    parser = common_parser(__doc__)
    add = parser.add_argument
    add("--side", type=int, default=512, help="of the square, in pixels")
    add("--fgn", default="fgn", help="a weights file; the default is the one that ships")
    add("--fast", default="fast", help="a weights file; the default is the built-in one")
    add("--batch", type=int, default=100, help="pictures in the batch")
    add("--commands", type=int, default=9, help="whole commands to take the median of")
    add("--only-fast-network", action="store_true", help="leave out all that needs the paper's network")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    with Image.open(options.picture) as original:
        picture = ImageOps.fit(original.convert("RGB"), (options.side, options.side))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        picture.save(folder / "picture.jpg", quality=95)
        picture.save(folder / "picture.png", icc_profile=None)
        compare_all(options, folder)


if __name__ == "__main__":
    main()
