"""Times sideeye-cl against the paper's network in PyTorch, on the same machine in one run.

Needs torch and pillow. At 512x512 the PyTorch half takes minutes on a small CPU.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

ROOT = Path(__file__).resolve().parent.parent
FOVEA_PX = 64
WARM_UP_PX = 32
# Input channels, output channels and kernel side of the paper's four layers.
LAYERS = ((4, 256, 16), (256, 512, 8), (512, 512, 1), (512, 3, 8))


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int


def run_command(*command: str | Path) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return Run(seconds, usage.ru_maxrss * 1024)


def time_sideeye(options: argparse.Namespace, picture: Image.Image) -> tuple[float, Run]:
    """Returns the seconds a picture in a batch, start-up included, and one whole warm command."""
    foveate = (options.command, "foveate", "--model", options.model, "--format", "jpg")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        single = folder / "picture.jpg"
        picture.save(single, quality=95)
        (folder / "batch").mkdir()
        for index in range(options.batch):
            shutil.copy(single, folder / "batch" / f"{index}.jpg")

        run_command(*foveate, single, "-o", folder / "warm-up.jpg")
        runs = [run_command(*foveate, single, "-o", folder / f"{i}.jpg") for i in range(options.commands)]
        batch = run_command(*foveate, folder / "batch", "-o", folder / "glances")
    whole = Run(statistics.median(run.seconds for run in runs), max(run.peak_bytes for run in runs))
    return batch.seconds / options.batch, whole


def time_pytorch(picture: Image.Image) -> dict[str, float]:
    """Returns the seconds of one float32 forward pass on the CPU in each memory format, without file I/O."""
    # Imported this late because a child's peak memory counts that of its parent.
    import torch

    warnings.filterwarnings("ignore", message="Using padding='same'")
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    layers = torch.nn.ModuleList(torch.nn.Conv2d(*layer, padding="same") for layer in LAYERS)
    side = picture.width
    pixels = torch.frombuffer(bytearray(picture.tobytes()), dtype=torch.uint8)
    colours = pixels.reshape(1, side, side, 3).permute(0, 3, 1, 2) / 127.5 - 1
    offsets = torch.arange(side) + 0.5 - side / 2
    distance = torch.hypot(offsets[:, None], offsets[None, :])
    inputs = torch.cat([colours, torch.where(distance > FOVEA_PX, distance / side, 0)[None, None]], dim=1)

    def time_forward(values: torch.Tensor) -> float:
        start = time.perf_counter()
        mask = values[:, 3:]
        for layer in layers[:-1]:
            values = layer(values).add_(mask).tanh_()
        layers[-1](values).tanh_()
        return time.perf_counter() - start

    seconds = {}
    for name, layout in (("contiguous", torch.contiguous_format), ("channels last", torch.channels_last)):
        layers.to(memory_format=layout)
        time_forward(inputs[..., :WARM_UP_PX, :WARM_UP_PX].contiguous(memory_format=layout))
        seconds[name] = time_forward(inputs.contiguous(memory_format=layout))
    return seconds


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--command", type=Path, default=ROOT / "build/sideeye-cl", help="the program to time")
    parser.add_argument(
        "--picture", type=Path, default=ROOT / "docs/images/sample.png", help="cut to a square"
    )
    parser.add_argument("--model", default="fast", help="as foveate takes it")
    parser.add_argument("--side", type=int, default=512, help="of the square, in pixels")
    parser.add_argument("--batch", type=int, default=100, help="pictures in the batch")
    parser.add_argument("--commands", type=int, default=9, help="whole commands to take the median of")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    with Image.open(options.picture) as original:
        picture = ImageOps.fit(original.convert("RGB"), (options.side, options.side))
    in_batch, whole = time_sideeye(options, picture)
    by_format = time_pytorch(picture)
    reference = min(by_format.values())

    print(f"{options.side}x{options.side}, {len(os.sched_getaffinity(0))} cores")
    for name, seconds in by_format.items():
        print(f"The paper's network in PyTorch, {name}: {seconds:.2f} s")
    print(f"sideeye-cl --model {options.model}, JPEG to JPEG, against the faster of those:")
    for name, seconds in ((f"in a batch of {options.batch}", in_batch), ("as one command", whole.seconds)):
        print(f"  {name}: {1e3 * seconds:.1f} ms a picture, {reference / seconds:.1f} times as fast")
    print(f"  peak memory of one command: {whole.peak_bytes / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
