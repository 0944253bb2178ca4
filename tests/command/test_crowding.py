"""The default model jumbles clutter and spares what stands alone; it does not merely blur."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageDraw
from support import pixels, run

SIDE, ECCENTRICITY, GLYPH, SLACK = 512, 200, 24, 8
DIRECTIONS = [np.array([np.cos(angle), np.sin(angle)]) for angle in np.arange(6) * np.pi / 3]
# Strokes through the points of a 3x3 grid, numbered as on a telephone.
GLYPHS = ["13794", "3179", "14523698", "7139", "1937", "31469", "724956", "1746393"]


def draw_glyph(canvas, path, centre):
    points = [centre + 8 * (np.array(divmod(int(key) - 1, 3))[::-1] - 1) for key in path]
    ImageDraw.Draw(canvas).line([tuple(np.round(point)) for point in points], "black", width=3)


def ink(image):
    darkness = 1 - np.asarray(image, float).mean(axis=2) / 255
    return sliding_window_view(np.pad(darkness, 1), (3, 3)).mean(axis=(2, 3))


def template(path):
    canvas = Image.new("RGB", (GLYPH, GLYPH), "white")
    draw_glyph(canvas, path, np.full(2, GLYPH / 2))
    centred = ink(canvas) - ink(canvas).mean()
    return centred / np.linalg.norm(centred)


def identify(seen, centre):
    x, y = np.round(centre).astype(int) - GLYPH // 2 - SLACK
    places = sliding_window_view(seen[y : y + GLYPH + 2 * SLACK, x : x + GLYPH + 2 * SLACK], (GLYPH, GLYPH))
    spread = places.std(axis=(2, 3)) + 1e-6
    return max(GLYPHS, key=lambda path: ((places * template(path)).sum(axis=(2, 3)) / spread).max())


def share_identified(model, spacing, sheets):
    random, hits = np.random.default_rng(0), []
    for seed in range(sheets):
        canvas = Image.new("RGB", (SIDE, SIDE), "white")
        targets = [(random.choice(GLYPHS), SIDE / 2 + ECCENTRICITY * d) for d in DIRECTIONS]
        for (path, centre), direction in zip(targets, DIRECTIONS, strict=True):
            draw_glyph(canvas, path, centre)
            for side in (-1, 1) if spacing else ():
                draw_glyph(canvas, random.choice(GLYPHS), centre + side * spacing * ECCENTRICITY * direction)
        canvas.save("sheet.png")
        run("foveate", "sheet.png", "--model", model, "--seed", str(seed), "-o", "seen.png")
        seen = ink(pixels("seen.png"))
        hits += [identify(seen, centre) == path for path, centre in targets]
    return np.mean(hits)


@pytest.mark.parametrize(
    ("model", "spacing", "sheets", "low", "high"),
    [("fast", 0, 8, 0.85, 1), ("fast", 0.14, 40, 0, 0.45), ("blur", 0.14, 8, 0.85, 1)],
)
def test_only_close_neighbours_hide_a_glyph(model, spacing, sheets, low, high):
    assert low <= share_identified(model, spacing, sheets) <= high


def test_a_lone_lamp_keeps_its_light():
    canvas = Image.new("RGB", (SIDE, SIDE), "white")
    ImageDraw.Draw(canvas).ellipse((440, 90, 446, 96), "red")
    canvas.save("lamp.png")
    for seed in range(3):
        run("foveate", "lamp.png", "--seed", str(seed), "-o", "seen.png")
        seen = ink(pixels("seen.png"))
        assert 0.5 < seen[81:106, 431:456].sum() / ink(canvas).sum() < 1.6
        assert seen.sum() == pytest.approx(seen[81:106, 431:456].sum())
