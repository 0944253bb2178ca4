"""Files as people have them. A fovea that covers the picture shows what was read."""

import io
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms
from support import BLUR, files_in, make_picture, pixels, refusal, run


def as_read(path, *options):
    return pixels(io.BytesIO(run(*BLUR, path, "-o", "-", "--fovea", "9999", *options).stdout))


@pytest.fixture
def picture():
    return Image.open(make_picture("clean.png", 37, 21))


@pytest.mark.parametrize("lossless", [True, False])
def test_webp(picture, lossless):
    picture.save("a.webp", lossless=lossless)
    assert (as_read("a.webp") == pixels("clean.png" if lossless else "a.webp")).all()


@pytest.mark.parametrize("header", [b"", b"Exif\0\0"])
def test_webp_is_turned_upright_and_loses_its_metadata(picture, header):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "a private place"})
    picture.transpose(Image.ROTATE_90).save("a.webp", lossless=True, exif=b"to be replaced")
    data = Path("a.webp").read_bytes()
    chunk = header + exif.tobytes().removeprefix(b"Exif\0\0") + b"\0" * (len(exif.tobytes()) % 2)
    body = data[8 : data.rindex(b"EXIF")] + b"EXIF" + struct.pack("<I", len(chunk)) + chunk
    Path("a.webp").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    assert (as_read("a.webp") == pixels("clean.png")).all()
    assert b"private" not in run(*BLUR, "a.webp", "-o", "-", "--format", "jpg").stdout


def test_webp_goes_through_its_profile(picture):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    picture.save("a.webp", lossless=True, icc_profile=swapped)
    assert np.abs(as_read("a.webp").astype(int) - pixels("clean.png")[..., ::-1]).max() <= 1


def test_an_animation_is_named(picture):
    picture.save("a.webp", save_all=True, append_images=[picture.rotate(180)])
    assert "animated WebP" in refusal(*BLUR, "a.webp", "-o", "b.png", status=1)


@pytest.mark.parametrize("lossless", [True, False])
@pytest.mark.parametrize("kept", [14, 40, -2])
def test_a_cut_webp_is_refused(picture, lossless, kept):
    picture.save("a.webp", lossless=lossless)
    Path("a.webp").write_bytes(Path("a.webp").read_bytes()[:kept])
    assert "a.webp: damaged WebP" in refusal(*BLUR, "a.webp", "-o", "b.png", status=1)


@pytest.mark.parametrize("name", ["a.png", "a.webp"])
@pytest.mark.parametrize(
    ("ink", "options", "background"),
    [
        ("black", "", "ffffff"),
        ("white", "", "202020"),
        ("white", "--background white", "ffffff"),
        ("black", "--background #10A0f0", "10a0f0"),
    ],
)
def test_transparency_lies_over_the_background(name, ink, options, background):
    logo = Image.new("RGBA", (40, 40))
    logo.paste(ink, (10, 10, 30, 30))
    logo.save(name)
    assert as_read(name, *options.split())[0, 0].tobytes().hex() == background
    assert f"over #{background}" in run(*BLUR, name, "-o", "b.png", *options.split()).assumed[0]


def test_an_opaque_alpha_channel_is_no_transparency(picture):
    picture.convert("RGBA").save("a.png")
    assert "transparency" not in run(*BLUR, "a.png", "-o", "b.png").assumed[0]


def test_names_do_not_decide_what_a_file_is(picture):
    Path("mes écrans").mkdir()
    for name, kind in [("a b.WEBP", "PNG"), ("été.jpg", "WEBP"), ("c.PNG", "WEBP")]:
        picture.save(f"mes écrans/{name}", kind, lossless=True)
    run(*BLUR, "mes écrans", "-o", "out/", "--fovea", "999")
    assert files_in("out") == ["a b.png", "c.png", "été.png"]
    assert all((pixels(f"out/{name}") == pixels("clean.png")).all() for name in files_in("out"))
