"""Seeded pictures of any size, which nothing has been tuned to, and the files that the cases read."""

import random
import string
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

CARD_PX = (210, 150)
LINE_PX = 16
TEXT_SCALE = 1.4  # enlarging smooths the lettering, as a screen's is
LEAF_SPACINGS_PX = {400: 200, 150: 150, 60: 90, 20: 40, 6: 18}  # by the largest radius
GRAIN_PX = 1021
GRAIN_LEVELS = 4
JPEG_QUALITY = 90


def any_colour(chance: random.Random) -> tuple[int, int, int]:
    grey = chance.randrange(40, 200)
    return grey + chance.randrange(-40, 55), grey, grey + chance.randrange(-40, 55)


def draw_card(draw: ImageDraw.ImageDraw, left: int, top: int, chance: random.Random) -> None:
    right, bottom = left + CARD_PX[0] - 12, top + CARD_PX[1] - 12
    draw.rounded_rectangle((left, top, right, bottom), 8, "white", "lightgrey")
    draw.ellipse((left + 10, top + 10, left + 34, top + 34), any_colour(chance))
    for y in range(top + 42, bottom - 40, LINE_PX):
        words = "".join(chance.choices(string.ascii_lowercase + " " * 5, k=chance.randrange(12, 30)))
        draw.text((left + 10, y), words, "black")
    draw.rounded_rectangle((left + 10, bottom - 32, left + 90, bottom - 10), 5, any_colour(chance))


def design(width: int, height: int) -> Image.Image:
    """Cards with text and buttons. Like most screenshots, it has an alpha channel that is all opaque."""
    chance = random.Random(1)
    page = Image.new("RGB", (round(width / TEXT_SCALE), round(height / TEXT_SCALE)), "whitesmoke")
    draw = ImageDraw.Draw(page)
    for top in range(6, page.height, CARD_PX[1]):
        for left in range(6, page.width, CARD_PX[0]):
            draw_card(draw, left, top, chance)
    return page.resize((width, height), Image.Resampling.BILINEAR).convert("RGBA")


def photograph(width: int, height: int) -> Image.Image:
    """Overlapping leaves of all sizes, with soft edges and a sensor's grain."""
    chance = random.Random(2)
    scene = Image.new("RGB", (width, height), "grey")
    draw = ImageDraw.Draw(scene, "RGBA")
    for radius, spacing in LEAF_SPACINGS_PX.items():
        for _ in range(1 + width * height // spacing**2):
            x, y = chance.randrange(width), chance.randrange(height)
            across, down = chance.randint(1, radius), chance.randint(1, radius)
            draw.ellipse((x - across, y - down, x + across, y + down), (*any_colour(chance), 170))
    grain = np.random.default_rng(3).integers(0, 2 * GRAIN_LEVELS, (GRAIN_PX, GRAIN_PX, 1), np.uint8)
    grain = np.pad(grain, ((0, height), (0, width), (0, 0)), "wrap")[:height, :width]
    levels = np.minimum(np.asarray(scene.filter(ImageFilter.BoxBlur(1))), 255 - 2 * GRAIN_LEVELS)
    return Image.fromarray(levels + grain)


KINDS = {"design": design, "photograph": photograph}


def write_files(folder: Path, kind: str, width: int, height: int) -> None:
    """picture.png, picture.jpg, and frame.yuv with 4:2:0 samples."""
    picture = KINDS[kind](width, height)
    picture.save(folder / "picture.png", compress_level=1)
    picture = picture.convert("RGB")
    picture.save(folder / "picture.jpg", quality=JPEG_QUALITY)
    luma, *chromas = picture.convert("YCbCr").split()
    planes = [luma, *(chroma.reduce(2) for chroma in chromas)]
    (folder / "frame.yuv").write_bytes(b"".join(plane.tobytes() for plane in planes))
