"""Small designs for the tests of the designers' tools."""

import base64
import io
import json
import random
import re
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

BLUE = "#1c5fb8"
SIZE = (256, 176)
CENTRE = (128, 88)
HOSTILE_NAME = "=<img src=x onerror=document.title=1><!--<script>\"'&é.png"


def draw_clutter(draw, keep_clear):
    left, top, right, bottom = keep_clear
    chance = random.Random(1)
    for y in range(2, SIZE[1], 22):
        for x in range(4, SIZE[0], 30):
            if x + 29 < left or x > right + 3 or y + 21 < top or y > bottom + 3:
                shape = chance.choice([draw.ellipse, draw.rectangle])
                colour = chance.choice([BLUE, "#c8372d", "#13294b", "#1f8a5b", "#d97706"])
                shape((x, y, x + chance.randint(12, 26), y + chance.randint(10, 18)), fill=colour)


def make_button(path, width=96, height=32, outlined=False, cluttered=False):
    """Saves a labelled button at the centre, and returns its box as X,Y,W,H."""
    image = Image.new("RGB", SIZE, "white")
    draw = ImageDraw.Draw(image)
    x, y = CENTRE[0] - width // 2, CENTRE[1] - height // 2
    corners = (x, y, x + width - 1, y + height - 1)
    if cluttered:
        draw_clutter(draw, corners)
    draw.rounded_rectangle(corners, height // 6, fill=None if outlined else BLUE, outline=BLUE)
    font = ImageFont.truetype("DejaVuSans-Bold.ttf", height * 4 // 10)
    draw.text(CENTRE, "Buy now", font=font, anchor="mm", fill=BLUE if outlined else "white")
    image.save(path, "PNG")
    return f"{x},{y},{width},{height}"


def make_logo(path, colour=BLUE, margin=0):
    """Saves a transparent PNG of a wide L, which touches three corners of its box."""
    image = Image.new("RGBA", (120 + 2 * margin, 60 + margin))
    image.paste(colour, (margin, 0, margin + 30, 60))
    image.paste(colour, (margin, 40, margin + 120, 60))
    image.save(path)
    return path


def page_data(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', Path(path).read_text(), re.S)[1])


def embedded(url):
    return io.BytesIO(base64.b64decode(url.split(",")[1], validate=True))
