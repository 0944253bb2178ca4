"""grid, as a folder and as a page. test_browser.py opens the page."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from designs import embedded, make_button, page_data
from PIL import Image
from support import files_in, format_of, make_picture, pixels, refusal, run


def test_each_file_is_what_foveate_makes_of_its_cell():
    make_picture("a.png", 240, 100)
    options = ("--seed", "4", "--screen", "laptop")
    run("grid", "a.png", "--grid", "3x2", *options, "-o", "new/views/")
    assert files_in("new/views") == [f"a-r0{row}-c0{column}.png" for row in (1, 2) for column in (1, 2, 3)]
    for name, at in (("r01-c01", "40,25"), ("r02-c03", "200,75")):
        run("foveate", "a.png", "--at", at, *options, "-o", "one.png")
        assert Path(f"new/views/a-{name}.png").read_bytes() == Path("one.png").read_bytes()


def test_a_folder_of_jpegs():
    run("grid", make_picture("a.png"), "--grid", "1x1", "--model", "blur", "--format", "jpg", "-o", "views/")
    assert format_of("views/a-r01-c01.jpg") == "JPEG"


def test_a_page_has_the_papers_144_views_and_nothing_from_elsewhere():
    make_button("a.png", cluttered=True)
    run("grid", "a.png", "--model", "blur", "--fovea", "20", "-o", "page.html")
    views = page_data("page.html")["views"]
    assert len({(view["gaze"]["x"], view["gaze"]["y"]) for view in views}) == 144
    text = Path("page.html").read_text()
    assert "default-src 'none'" in text
    assert ' src="' not in text
    assert "<link" not in text
    original = pixels("a.png").astype(int)
    errors = [np.abs(pixels(embedded(views[cell]["url"])) - original)[:24, :24].mean() for cell in (0, 143)]
    assert errors[0] < errors[1] / 2


def test_rings_follow_the_viewing_set_up():
    run("grid", make_picture("a.png"), "--grid", "1x1", "--ppd", "8", "--model", "blur", "-o", "page.html")
    rings = page_data("page.html")["views"][0]["gaze"]["rings"]
    assert [(ring["degrees"], ring["path"].split("L")[0]) for ring in rings] == [
        (5, "M140.0 75.0"),
        (10, "M180.0 75.0"),
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        ("a.png", 2, "-o PAGE.html"),
        ("a.png -o b.png", 2, "end a page's name with .html"),
        ("a.png -o b.html --format jpg", 2, "only for a folder"),
        ("a.png -o b.html --grid 0x3", 2, "from 1 to 64"),
        ("a.png -o link.html", 2, "would overwrite the input"),
        ("a.png -o a.png/", 1, "a.png"),
        ("missing.png -o views/", 1, "missing.png"),
    ],
)
def test_refusals(arguments, status, complaint):
    make_picture("a.png")
    Path("link.html").symlink_to("a.png")
    assert complaint in refusal("grid", *shlex.split(arguments), status=status)


def test_a_picture_too_long_for_a_page_leaves_no_file():
    Image.new("RGB", (4, 16384)).save("long.png")
    assert "16383 px a side" in run("grid", "long.png", "-o", "page.html", status=1).messages[-1]
    assert not Path("page.html").exists()
