"""The model ttm, and one eccentricity everywhere."""

import io
import os
import pty

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support import make_picture, pixels, refusal, run, running


def glance(*options, model="ttm"):
    result = run("foveate", "a.png", "-o", "-", "--model", model, *options)
    assert result.messages == []
    return pixels(io.BytesIO(result.stdout)).astype(int)


def make_text(ink="black", width=120):
    picture = Image.new("RGB", (width, 96), "white")
    for top in range(20, 70, 12):
        ImageDraw.Draw(picture).text((10, top), "crowded words " * 9, ink)
    picture.save("a.png")
    return np.asarray(picture).astype(int)


def test_the_fovea_is_exact_and_the_seed_decides_the_rest():
    before = pixels(make_picture("a.png", 101, 67))
    options = ("--at", "20,30", "--fovea", "15", "--iterations", "3", "--seed")
    first, again, other = (glance(*options, seed) for seed in "112")
    rows, columns = np.indices(before.shape[:2]) + 0.5
    distance = np.hypot(columns - 20, rows - 30)
    assert (first == before)[distance <= 15].all()
    assert (first != before)[distance > 20].mean() > 0.9
    assert (first == again).all()
    assert (first != other)[distance > 20].mean() > 0.9


@pytest.mark.parametrize("size", [(1, 1), (3, 50), (83, 61)])
@pytest.mark.parametrize(
    "view", ["--fovea 0", "--fovea 20", "", "--at -380,0", "--at 1e6,1e6", "--uniform 1"]
)
def test_a_flat_picture_stays_flat(size, view):
    Image.new("RGB", size, (200, 31, 97)).save("a.png")
    assert (glance("--iterations", "3", *view.split()) == (200, 31, 97)).all()


def test_text_is_jumbled_but_keeps_its_ink_and_gains_no_colour():
    before = make_text()
    after = glance("--uniform", "240")
    assert np.ptp(after, axis=2).max() <= 1
    assert after.mean() == pytest.approx(before.mean(), rel=0.03)
    assert after.std() == pytest.approx(before.std(), rel=0.1)
    assert np.corrcoef(before.ravel(), after.ravel())[0, 1] < 0.6


def test_red_text_stays_red():
    make_text("red")
    after = glance("--uniform", "240", "--iterations", "10")
    assert after[..., 0].min() >= 250
    assert np.abs(after[..., 1] - after[..., 2]).max() <= 2


def test_an_edge_runs_straight_from_one_ring_into_the_next():
    before = np.full((96, 240, 3), 60, np.uint8)
    before[45:] = 190
    Image.fromarray(before).save("a.png")
    after = glance("--at", "-290,48")[..., 0]
    edge = ((190 - after) / 130).sum(axis=0)
    assert np.abs(np.diff(edge[80:150])).max() < 1
    assert np.abs(edge[80:150] - 45).max() < 4


def test_a_lower_pooling_rate_loses_less():
    before = make_text()
    losses = [
        np.abs(glance("--uniform", "200", "--iterations", "15", "--pooling-rate", rate) - before).mean()
        for rate in ("0.1", "1")
    ]
    assert losses[0] < 0.8 * losses[1]


@pytest.mark.parametrize("model", ["fast", "ttm"])
def test_a_uniform_view_has_no_fovea_and_loses_more_farther_out(model):
    before = make_text()
    near, far = (np.abs(glance("--uniform", px, model=model) - before) for px in ("10", "300"))
    assert near.mean() < far.mean()
    for left in (10, 45, 80):
        assert far[20:76, left : left + 30].mean() > 10


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--uniform 100 --at 50%,50%", "cannot go with --at"),
        ("--fovea 64 --uniform 100", "cannot go with --fovea"),
        ("--uniform 0", "from 1 to 400"),
        ("--uniform 401", "from 1 to 400"),
        ("--uniform 100 --model blur", "needs a fixation"),
        ("--iterations 5", "only for --model ttm"),
        ("--pooling-rate 0.5 --model blur", "only for --model ttm"),
        ("--model ttm --iterations 0", "from 1 to 10000"),
        ("--model ttm --pooling-rate 3", "from 0.1 to 2"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, words):
    make_picture("a.png")
    assert words in refusal("foveate", "a.png", "-o", "b.png", *options.split(), status=2)


def test_a_terminal_shows_a_bar_and_then_clears_it():
    make_picture("a.png", 40, 30)
    terminal, device = pty.openpty()
    options = ("--model", "ttm", "--uniform", "99", "--iterations", "2")
    with running("foveate", "a.png", "-o", "b.png", *options, stderr=device) as process:
        os.close(device)
        shown = b""
        while not shown.endswith(b"100%\r\x1b[K"):
            shown += os.read(terminal, 4096)
        assert process.wait() == 0
    os.close(terminal)
    assert b"picture 1 of 1 [" + b"#" * 30 + b"] 100%" in shown
