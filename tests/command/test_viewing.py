"""The viewing set-up, and what a run says and records about it."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import BLUR, ROOT, make_picture, pixels, refusal, run


def output(*options, picture="a.png", model="blur"):
    return Image.open(io.BytesIO(run("foveate", picture, "-o", "-", "--model", model, *options).stdout))


def record(image):
    return json.loads(image.info.get("Comment") or image.info["comment"])


@pytest.mark.parametrize(
    ("options", "said", "scale", "fixation", "fovea"),
    [
        ("", "the paper's set-up: 1x picture, 49 px a degree, fovea 1.31 degrees (64 px)", 49, (100, 75), 64),
        ("--ppd 20 --at -2deg,1deg --fovea 1.5deg", "fovea 1.5 degrees (30 px)", 20, (60, 95), 30),
        ("--fov 90 --at 45deg,10% --fovea 5", "90 degrees across", 1.745, (200, 15), 5),
        ("--screen phone --fovea 0", "a phone 7 cm wide at 33 cm", 16.456, (100, 75), 0),
        ("--screen car --distance 58 --fovea 0", "29 cm wide at 58 cm", 6.981, (100, 75), 0),
        ("--screen-width 10 --distance 50 --fovea 0", "a screen 10 cm wide", 17.453, (100, 75), 0),
        ("--density 2 --at 30,40", "2x picture, 98 px a degree", 98, (30, 40), 128),
    ],
)
def test_the_setup_is_said_and_recorded(options, said, scale, fixation, fovea):
    result = run(*BLUR, make_picture("a.png"), "-o", "b.png", *options.split())
    (line,) = result.assumed
    assert said in line
    found = record(Image.open("b.png"))
    assert [found["pixels_per_degree"], *found["fixation_px"], found["fovea_px"]] == pytest.approx(
        [scale, *fixation, fovea], abs=0.001
    )


@pytest.mark.parametrize("kind", ["png", "jpg"])
def test_an_output_records_how_to_make_it_again_and_no_path(kind):
    options = ("--format", kind, "--seed", str(2**64 - 1))
    first, second = (
        run("foveate", make_picture(name), "-o", "-", *options).stdout for name in ("a.png", "x/b.png")
    )
    assert first == second
    found = record(Image.open(io.BytesIO(first)))
    assert (found["model"], found["seed"]) == ("fast", str(2**64 - 1))
    assert found["version"] == run("--version").stdout.split()[1].decode()
    assert len(found["weights"]) == 16


def test_the_hash_follows_the_weights():
    make_picture("a.png", 64, 64)
    weights = bytearray((ROOT / "weights/fast.safetensors").read_bytes())
    Path("same.safetensors").write_bytes(weights)
    weights[-4] ^= 1
    Path("other.safetensors").write_bytes(weights.replace(b"sideeye.checksum", b"outdated_summary"))
    models = ("fast", "same.safetensors", "other.safetensors", "blur")
    built_in, same, other, none = (record(output(model=model))["weights"] for model in models)
    assert built_in == same != other
    assert none is None


@pytest.mark.parametrize(
    ("name", "dpi", "options", "density", "kept_dpi"),
    [
        ("a.png", 144, "", 2, 144),
        ("a.png", 192, "", 2, 192),
        ("a.png", 216, "", 3, 216),
        ("a.png", 288, "", 3, 288),
        ("a@2x.jpg", None, "", 2, 144),
        ("a@3x~ipad.png", 72, "", 3, 216),
        ("a@2x.png", 144, "--density 1", 1, 144),
        ("a.png", None, "--density 2.625", 2.625, 0),
        ("set@2x/a.png", 72, "", 1, 72),
        ("a.png", 96, "", 1, 96),
        ("scan.png", 300, "", 1, 300),
        ("photo.jpg", 144, "", 1, 144),
    ],
)
def test_only_a_screenshots_density_counts(name, dpi, options, density, kept_dpi):
    Image.open(make_picture(name)).save(name, **({"dpi": (dpi, dpi)} if dpi else {}))
    for kind in ("png", "jpg"):
        image = output("--format", kind, *options.split(), picture=name)
        assert record(image)["density"] == density
        assert round(image.info.get("dpi", [0])[0]) == kept_dpi


@pytest.mark.parametrize("density", [2, 3])
def test_a_dense_screenshot_gives_the_view_of_its_twin(density):
    twin = Image.open(ROOT / "docs/images/sample.png").convert("RGB").crop((200, 0, 700, 200))
    twin.save("a.png")
    dense = twin.resize((500 * density, 200 * density), Image.NEAREST)
    dense.save(f"a@{density}x.png")
    expected, other_seed = (np.asarray(output("--seed", seed, model="fast"), int) for seed in "01")
    glance = output(picture=f"a@{density}x.png", model="fast")
    assert np.abs(glance.reduce(density) - expected).mean() < np.abs(other_seed - expected).mean() / 4
    fovea = [density * side for side in (205, 55, 295, 145)]
    assert glance.crop(fovea).tobytes() == dense.crop(fovea).tobytes()


@pytest.mark.parametrize(
    ("viewport", "box"), [("200x120", (0, 0, 200, 120)), ("999x120+30+1300", (30, 1300, 200, 1400))]
)
def test_a_viewport_gives_the_view_of_its_crop(viewport, box):
    Image.open(make_picture("a.png", 200, 1400)).crop(box).save("crop.png")
    options = ("--at", "20,50%", "--screen", "phone")
    assert (
        output("--viewport", viewport, *options).tobytes() == output(*options, picture="crop.png").tobytes()
    )


def test_a_long_page_asks_for_a_viewport():
    page = (*BLUR, make_picture("a.png", 100, 3000), "-o", "b.png")
    assert "a.png: the viewport starts outside" in refusal(*page, "--viewport", "99x99+0+3000", status=1)
    assert "past the limit of 160" in refusal(*page, "--screen", "desktop", status=1)
    assert "--viewport" in run(*page).assumed[0]


def test_a_batch_says_each_assumption_once():
    for i in range(12):
        make_picture(f"in/{i}.png", 40 + i, 30)
    make_picture("in/a@2x.png")
    lines = run(*BLUR, "in", "-o", "out/").assumed
    assert sorted("in/a@2x.png: assumed" in line for line in lines) == [False, True]
    lines = run(*BLUR, "in", "-o", "out/", "--screen", "phone").assumed
    assert len(lines) == 9
    assert "metadata" in lines[-1]


def test_a_contact_sheet_holds_each_seed():
    make_picture("a.png")
    sheet = output("--seeds", "3", "--seed", "5", "--mark", model="disarray")
    assert (sheet.size, record(sheet)["seeds"]) == ((408, 308), 3)
    for seed, (x, y) in zip("567", [(0, 0), (208, 0), (0, 158)], strict=True):
        alone = output("--seed", seed, "--mark", model="disarray")
        assert sheet.crop((x, y, x + 200, y + 150)).tobytes() == alone.tobytes()


def test_a_sheet_past_the_limit_is_refused():
    arguments = (*BLUR, make_picture("a.png", 5000, 2), "-o", "b.png", "--seeds", "64")
    assert "a sheet of 64 seeds" in refusal(*arguments, status=1)


@pytest.mark.parametrize(("x", "y"), [(40, 100), (0, 0), (199, 149)])
def test_the_mark_is_at_the_fixation_and_nowhere_else(x, y):
    before = pixels(make_picture("a.png"))
    after = np.asarray(output("--mark", "--at", f"{x},{y}", "--fovea", "999"))
    assert tuple(after[y, x]) == (230, 0, 40)
    assert np.abs(np.argwhere((before != after).any(axis=2)) - (y, x)).max() <= 13
