"""Many glances of the default model, through the Python binding, and what is measured on them."""

import sys
from contextlib import closing

import numpy as np
from PIL import Image, ImageDraw
from support import COMMAND, ROOT

sys.path.append(str(ROOT / "examples"))
import sideeye

ECCENTRICITIES = (150, 210, 300, 405, 600, 810, 1000)  # two of them are where rings meet
SEEDS = range(10)
LUMA = np.array([0.299, 0.587, 0.114])


def open_viewer(width, height):
    blank = np.zeros((height, width, 3), np.uint8)
    return closing(sideeye.Viewer(COMMAND.parent / "libsideeye.so", blank))


def glance(viewer, picture, gaze, seed=0):
    frame = np.empty_like(picture)
    viewer.view.seed = seed
    viewer.set_picture(picture)
    viewer.render(*gaze, frame)
    return frame


def glances_at(viewer, picture, eccentricity):
    """One for each seed, each from another direction, with the picture's centre at this eccentricity."""
    centre = np.array(picture.shape[1::-1]) / 2
    for seed in SEEDS:
        angle = seed * 2 * np.pi / len(SEEDS) + eccentricity
        yield glance(viewer, picture, centre + eccentricity * np.array([np.cos(angle), np.sin(angle)]), seed)


def drawn(size, background, draw):
    image = Image.new("RGB", size, background)
    draw(ImageDraw.Draw(image))
    return np.array(image)


def ink(picture):
    """How far each pixel's luma is from that of the top left corner."""
    luma = picture @ LUMA
    return abs(luma - luma[0, 0])


def grown(mask, steps=1):
    for _ in range(steps):
        wide = np.pad(mask, 1)
        tall = wide[:-2] | wide[1:-1] | wide[2:]
        mask = tall[:, :-2] | tall[:, 1:-1] | tall[:, 2:]
    return mask


def pieces(mask):
    """The connected parts, each a set of (row, column), largest first."""
    left, found = set(map(tuple, np.argwhere(mask).tolist())), []
    while left:
        piece = [left.pop()]
        for row, column in piece:
            touching = left & {(row + down, column + across) for down in (-1, 0, 1) for across in (-1, 0, 1)}
            left -= touching
            piece += touching
        found.append(set(piece))
    return sorted(found, key=len, reverse=True)
