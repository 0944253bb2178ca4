"""Eleven bugs that users have reported in other command-line tools that run networks on pictures."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms
from support import BLUR, COMMAND, ROOT, files_in, make_picture, pixels, refusal, run

OUT_OF_RESOURCES = -5
KEEP_ALL = (*BLUR, "--fovea", "10000")
EXIF_ORIENTATION, TURN_CLOCKWISE = 0x112, 6


def test_a_failed_device_saves_no_black_picture(faults):
    zeroes_the_result = faults(faulty_devices=1, good_pictures=0, fault_code=OUT_OF_RESOURCES)
    message = refusal("foveate", make_picture("a.png"), "-o", "b.png", status=1, env=zeroes_the_result)
    assert "OpenCL error" in message


def test_the_large_networks_launches_do_not_grow_with_the_picture(faults):
    def largest_launch(side):
        Image.new("RGB", (side, side)).save("a.jpg")
        arguments = (
            "a.jpg",
            "--model",
            ROOT / "weights/fgn-blur.safetensors",
            "--kernels",
            "gpu",
            "-o",
            "b.jpg",
        )
        listing = run("foveate", *arguments, env=faults(lists_launches=1)).stdout
        return np.loadtxt(io.BytesIO(listing)).max(axis=0)

    (items, _), (more_items, group) = largest_launch(1500), largest_launch(4500)
    assert more_items <= 1.1 * items
    assert group <= 256


def test_a_small_device_needs_no_tile_option(faults):
    Image.new("RGB", (3000, 3000)).save("a.jpg")
    small = faults(largest_buffer=256 << 20, lists_launches=1, pocl_memory_limit=1)
    for model in ("fast", "fgn"):
        run("foveate", "a.jpg", "--model", model, "-o", "b.jpg", env=small)
    assert "is out of memory" in refusal(
        "foveate", "a.jpg", "-o", "c.jpg", status=1, env=faults(largest_buffer=1 << 20)
    )


@pytest.mark.parametrize("model", ["fast", "fgn"])
def test_models_are_found_from_any_folder_and_through_a_link_on_the_path(model):
    Path("bin").mkdir()
    Path("bin/glance").symlink_to(COMMAND)
    command = ["glance", "foveate", make_picture("a.png", 16, 16), "--model", model, "-o", "b.png"]
    subprocess.check_call(command, env=os.environ | {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"})
    assert pixels("b.png").shape == (16, 16, 3)


@pytest.mark.parametrize("mistake", ["-models blur", "--modelblur", "--model --seed 2", "-m blur"])
def test_a_mistyped_option_is_not_taken_for_a_path(mistake):
    assert "--help" in refusal("foveate", make_picture("a.png"), "-o", "b.png", *mistake.split(), status=2)


@pytest.mark.parametrize("source", ["-", "/dev/stdin"])
def test_pipes_are_read_and_written_without_seeking(source):
    piped = run(*KEEP_ALL, source, "-o", "-", input=Path(make_picture("a.png")).read_bytes())
    assert (pixels(io.BytesIO(piped.stdout)) == pixels("a.png")).all()


def test_a_palettes_transparency_does_not_turn_black():
    picture = Image.new("P", (8, 8))
    picture.putpalette([0, 0, 0, 200, 0, 0])
    picture.putpixel((0, 0), 1)
    picture.save("a.png", transparency=0)
    run(*KEEP_ALL, "a.png", "-o", "b.png")
    assert pixels("b.png")[0, :2].tolist() == [[200, 0, 0], [255, 255, 255]]


def test_a_colour_profile_is_applied():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    Image.new("RGB", (8, 8), (200, 100, 0)).save("a.png", icc_profile=swapped)
    run(*KEEP_ALL, "a.png", "-o", "b.png")
    assert pixels("b.png")[0, 0].tolist() == pytest.approx([0, 100, 200], abs=1)


def test_a_photo_comes_out_as_a_viewer_shows_it():
    exif = Image.Exif()
    exif[EXIF_ORIENTATION] = TURN_CLOCKWISE
    Image.open(make_picture("noise.png")).save("a.jpg", exif=exif, subsampling=0)
    run(*KEEP_ALL, "a.jpg", "-o", "b.png")
    assert abs(pixels("b.png") - np.rot90(pixels("a.jpg"), -1).astype(int)).max() <= 2
    assert EXIF_ORIENTATION not in Image.open("b.png").getexif()


@pytest.mark.parametrize(
    "options", ["--iterations 5", "--model blur --pooling-rate 1", "--model blur --uniform 99"]
)
def test_an_option_that_does_not_fit_the_model_is_refused(options):
    assert "model" in refusal("foveate", make_picture("a.png"), "-o", "b.png", *options.split(), status=2)


@pytest.mark.parametrize("name", ["größe 写真 😀", os.fsdecode(b"latin-\xe9")], ids=["UTF-8", "Latin-1"])
def test_names_need_not_be_ascii(name):
    make_picture(f"{name}/{name}.png", 16, 16)
    Path(f"{name}.weights").symlink_to(ROOT / "weights/fast.safetensors")
    command = [COMMAND, "foveate", name, "--model", f"{name}.weights", "-o", f"{name} out/"]
    subprocess.check_call(command, env=os.environ | {"LC_ALL": "C"})
    assert files_in(f"{name} out") == [f"{name}.png"]
