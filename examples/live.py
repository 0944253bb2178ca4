"""A gaze-contingent trial in PsychoPy's conventions, with stand-ins for the tracker and the window.

Usage: python3 examples/live.py build/libsideeye.so picture.png last-frame.png
"""

import math
import sys
from collections.abc import Iterator
from contextlib import closing

import numpy as np
from PIL import Image
from sideeye import Setup, Viewer

MONITOR_PX, MONITOR_CM, DISTANCE_CM = 1920, 53, 60


def tracker() -> Iterator[tuple[float, float] | None]:
    """As tracker.getPosition() in "pix": from the centre with y upward, and None in a blink."""
    yield from ((-100, 50), (-98, 51), None, (math.nan, math.nan), (60, -40), None)


def main(library: str, picture_path: str, output: str) -> None:
    picture = np.array(Image.open(picture_path).convert("RGB"))
    height, width, _ = picture.shape
    frame = np.zeros_like(picture)
    setup = Setup(screen_width_cm=MONITOR_CM * width / MONITOR_PX, distance_cm=DISTANCE_CM)
    with closing(Viewer(library, picture, setup)) as viewer:
        for gaze in tracker():
            if gaze is not None and all(map(math.isfinite, gaze)):  # a blink keeps the last frame
                viewer.render(width / 2 + gaze[0], height / 2 - gaze[1], frame)
            shown = Image.fromarray(
                frame
            )  # in PsychoPy: stimulus.image = shown; stimulus.draw(); window.flip()
    shown.save(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
