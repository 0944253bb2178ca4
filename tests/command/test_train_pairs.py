"""Training the paper's network on pairs, at a width that takes seconds."""

import re
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support import BLUR, ROOT, make_picture, pixels, run, running

VIEW = ("--at", "25%,20", "--fovea", "8")
NARROW = ("--width", "4")
FROM_BLUR = ("--target-model", "blur")
LOSSES = ("pixel", "fovea", "statistic", "shape")


def only(*kept):
    return [word for loss in LOSSES for word in (f"--{loss}-loss", str(int(loss in kept)))]


def training(output, *options, steps=3):
    small = ("--crop", "32", "--batch", "1", "--steps", str(steps))
    return ("train", "pictures", "-o", output, "--model", "fgn", *small, *VIEW, *options)


def held_out_losses(result):
    return [float(loss) for loss in re.findall(r"held-out loss ([\d.e+-]+)", result.stderr.decode())]


def glance(weights):
    run("foveate", "pictures/a.png", "--model", weights, *VIEW, "-o", "glance.png")
    return pixels("glance.png").astype(int)


@pytest.fixture(autouse=True)
def _pictures():
    for i, (name, width, height) in enumerate([("a.png", 70, 50), ("b.jpg", 21, 64), ("sub/c.png", 70, 50)]):
        make_picture(f"pictures/{name}", width, height, seed=i)


@pytest.mark.parametrize("loss", ["pixel", "statistic"])
def test_each_loss_falls_on_the_held_out_picture(loss):
    blurred_all_over = (*FROM_BLUR, "--at", "-300,0")
    losses = held_out_losses(run(*training("mine", *NARROW, *blurred_all_over, *only(loss), steps=120)))
    assert losses[-1] < 0.7 * losses[0]


def test_the_shape_loss_makes_a_network_stop_copying():
    noise = np.random.default_rng(0).integers(0, 256, (2, 3, 64, 64, 3), np.uint8)
    for folder, pictures in zip(("noise", "other"), noise, strict=True):
        Path(folder).mkdir()
        for i, picture in enumerate(pictures):
            Image.fromarray(picture).save(f"{folder}/{i}.png")
    options = (*NARROW, "--targets", "other", "--crop", "64", "--learning-rate", "1e-3", *only("shape"))
    losses = held_out_losses(run("train", "noise", *training("mine", *options, steps=60)[2:]))
    assert losses[-1] < 0.5 * losses[0]


def test_half_precision_halves_the_file_and_keeps_the_picture():
    run(*training("full", *NARROW, *FROM_BLUR))
    run(*training("half", *NARROW, *FROM_BLUR, "--half"))
    assert Path("half").stat().st_size < 0.6 * Path("full").stat().st_size
    assert np.abs(glance("half") - glance("full")).max() <= 1


def test_a_folder_of_targets_teaches_what_their_model_does():
    run(*BLUR, "pictures", *VIEW, "-o", "targets/")
    run(*training("by-model", *NARROW, *FROM_BLUR))
    run(*training("by-folder", *NARROW, "--targets", "targets"))
    run(*training("unchanged", *NARROW, "--targets", "pictures"))
    assert (glance("by-model") == glance("by-folder")).all()
    assert (glance("by-model") != glance("unchanged")).any()


def test_widening_keeps_what_was_learnt():
    run(*training("narrow", *NARROW, *FROM_BLUR, steps=60))
    run(*training("wide", "--from", "narrow", "--width", "9", *FROM_BLUR, "--learning-rate", "1e-9"))
    assert Path("wide").stat().st_size > 2 * Path("narrow").stat().st_size
    assert np.abs(glance("wide") - glance("narrow")).max() <= 1
    assert (
        "narrow"
        in run(*training("less", "--from", "narrow", "--width", "3", *FROM_BLUR), status=2).messages[-1]
    )
    assert "overwritten" in run(*training("narrow", "--from", "narrow", *FROM_BLUR), status=2).messages[-1]


def test_resuming_is_exact_and_needs_the_same_recipe():
    options = (*NARROW, *FROM_BLUR)
    with running(*training("stopped", *options, steps=150)) as process:
        assert any(b": step " in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 1
    changed = run(*training("stopped", *options, "--resume", "--pixel-loss", "2", steps=150), status=2)
    assert "pixel loss 8" in changed.messages[-1]
    run(*training("stopped", *options, "--resume", steps=150))
    run(*training("straight", *options, steps=150))
    assert Path("stopped").read_bytes() == Path("straight").read_bytes()


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda: Path("targets/sub/c.png").unlink(), "has no target named sub/c"),
        (lambda: make_picture("targets/a.jpg", 70, 50), "has two targets"),
        (lambda: make_picture("targets/a.png", 50, 70), "is 50x70, but its picture"),
    ],
)
def test_targets_must_match_their_pictures(damage, complaint):
    run(*BLUR, "pictures", "-o", "targets/")
    damage()
    assert complaint in run(*training("mine", *NARROW, "--targets", "targets"), status=1).messages[-1]
    assert not list(Path().glob("mine*"))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ((), "learns from targets"),
        ((*FROM_BLUR, "--targets", "pictures"), "learns from targets"),
        ((*FROM_BLUR, "--width", "257"), "width must be"),
        ((*FROM_BLUR, *only()), "positive"),
        ((*FROM_BLUR, "--model", "fast"), "those are for fgn"),
        (("--model", "blur"), "fast or fgn"),
        ((*NARROW, "--target-model", "blurr"), "no model"),
    ],
)
def test_settings_that_do_not_go_together(options, complaint):
    assert complaint in run(*training("mine", *options), status=2).messages[-1]


def test_the_shipped_blur_network_imitates_the_blur():
    Image.fromarray(pixels(ROOT / "docs/images/sample.png")[:512, :512, :3]).save("square.png")
    run(*BLUR, "square.png", "-o", "blurred.png")
    run("foveate", "--model", ROOT / "weights/fgn-blur.safetensors", "square.png", "-o", "learnt.png")
    blurred = pixels("blurred.png").astype(int)
    assert np.abs(pixels("learnt.png") - blurred).mean() < 2.3 < np.abs(pixels("square.png") - blurred).mean()


def test_the_shipped_network_is_found_by_name_and_jumbles_far_text_at_its_contrast():
    picture = Image.new("RGB", (96, 64), "white")
    for top in range(8, 50, 12):
        ImageDraw.Draw(picture).text((2, top), "crowded words " * 2, "black")
    picture.save("text.png")
    run("foveate", "text.png", "--model", "fgn", "--at", "-200,32", "-o", "far.png")
    before, after = np.asarray(picture), pixels("far.png")
    assert after.mean() == pytest.approx(before.mean(), rel=0.05)
    assert after.std() > 0.5 * before.std()
    assert np.corrcoef(before.ravel(), after.ravel())[0, 1] < 0.7
