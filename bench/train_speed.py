"""Times a training step of `fast` and of `fgn` against PyTorch's, on the same network and loss, in one run.

Needs what peers.py needs.
"""

import argparse
import re
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from peer_networks import load_weights, torch_setups, versions
from peer_training import Example, Loss, fast_loss, fgn_loss, training_peer
from peers import (
    CORES,
    FAST_BLOCK_PX,
    FOVEA_PX,
    OUTPUT_GAIN,
    ROOT,
    Timed,
    common_parser,
    fgn_inputs,
    print_ratios,
    random_inputs,
    read_levels,
    require_agreement,
    time_call,
)
from PIL import Image, ImageFilter, ImageOps

FAST_CROP_PX, FAST_BATCH, FAST_STEPS = 192, 4, 100
FAST_GAZE = (-100.0, 96.0)  # midway through the eccentricities that it trains on
FGN_CROP_PX, FGN_BATCH, FGN_STEPS = 96, 2, 3
LOSS_TOLERANCE = 0.01


def save_twice(picture: Image.Image, folder: Path, suffix: str) -> Path:
    """One to train on and one to hold out."""
    folder.mkdir()
    for name in "ab":
        picture.save(folder / f"{name}{suffix}", quality=95)
    return folder / f"a{suffix}"


def time_own_step(options: argparse.Namespace, folder: Path, steps: int, *arguments: object) -> Timed:
    """The time that so many more steps add to a short run, and the loss of the first."""
    device = () if options.device is None else ("--device", options.device)
    command = (options.build / "sideeye-cl", "train", folder, "-o", f"{folder}.safetensors", *device)
    seconds = []
    for count in (2, 2, 2 + steps):  # the first compiles
        start = time.perf_counter()
        messages = subprocess.check_output(
            [*map(str, (*command, *arguments, "--steps", count))], stderr=subprocess.STDOUT, text=True
        )
        seconds.append(time.perf_counter() - start)
    first_loss = re.findall(r"step 1/\d+: loss ([\d.]+)", messages)[0]
    return Timed((seconds[2] - seconds[1]) / steps, np.array(first_loss, np.float32))


def time_peer_steps(
    options: argparse.Namespace, weights: Path, example: Example, loss: Loss
) -> dict[str, Timed]:
    peers = (training_peer(load_weights(weights), example, loss, *setup) for setup in torch_setups(CORES))
    return {peer.name: time_call(options, peer.run) for peer in peers}


def print_steps(ours: Timed, theirs: dict[str, Timed]) -> None:
    print_ratios({"sideeye-cl train": ours.seconds}, {name: peer.seconds for name, peer in theirs.items()})


def compare_fast(options: argparse.Namespace, picture: Image.Image, folder: Path) -> None:
    print(f"`fast`, {FAST_BATCH} crops of {FAST_CROP_PX} px")
    weights = ROOT / "weights/fast.safetensors"
    levels = read_levels(save_twice(picture, folder / "fast", ".jpg"))[:FAST_CROP_PX, :FAST_CROP_PX]
    recipe = ("--from", weights, "--crop", FAST_CROP_PX, "--batch", FAST_BATCH)
    ours = time_own_step(options, folder / "fast", FAST_STEPS, *recipe)
    inputs = random_inputs(weights, (FAST_CROP_PX // FAST_BLOCK_PX,) * 2)
    example = Example(inputs, levels / np.float32(255), FAST_GAZE, FOVEA_PX, FAST_BATCH)
    print_steps(ours, time_peer_steps(options, weights, example, fast_loss))


def compare_fgn(options: argparse.Namespace, picture: Image.Image, folder: Path) -> None:
    print(f"`fgn`, {FGN_BATCH} crops of {FGN_CROP_PX} px")
    weights = ROOT / "weights/fgn.safetensors"
    crop = picture.resize((FGN_CROP_PX, FGN_CROP_PX))  # a crop of it is all of it, so the losses must agree
    levels = read_levels(save_twice(crop, folder / "fgn", ".png"))
    target = read_levels(save_twice(crop.filter(ImageFilter.GaussianBlur(1)), folder / "targets", ".png"))
    gaze = (-20.0, FGN_CROP_PX / 2)
    recipe = ("--model", "fgn", "--from", weights, "--crop", FGN_CROP_PX, "--batch", FGN_BATCH)
    pairs = ("--targets", folder / "targets", "--at", "{},{}".format(*gaze), "--shape-loss", 0)
    ours = time_own_step(options, folder / "fgn", FGN_STEPS, *recipe, *pairs)
    example = Example(fgn_inputs(levels, gaze), target / np.float32(255), gaze, FOVEA_PX, FGN_BATCH)
    theirs = time_peer_steps(options, weights, example, partial(fgn_loss, OUTPUT_GAIN))
    worst = np.max([abs(peer.output / ours.output - 1) for peer in theirs.values()])
    require_agreement("the relative difference in the first step's loss", worst, LOSS_TOLERANCE)
    print_steps(ours, theirs)


def main() -> None:
    options = common_parser(__doc__).parse_args()
    with Image.open(options.picture) as original, tempfile.TemporaryDirectory() as folder:
        picture = ImageOps.fit(original.convert("RGB"), (512, 512))
        compare_fast(options, picture, Path(folder))
        compare_fgn(options, picture, Path(folder))
    print(f"{CORES} cores, {versions()}")


if __name__ == "__main__":
    main()
