"""Every model gives nearly the same picture on the default device as on PoCL.

It needs a second OpenCL implementation, so .ci/devices runs it, and ctest does not.
`pytest -s` shows the figures.
"""

import os

import numpy as np
import pytest
from PIL import Image
from support import ROOT, pixels, run

ON_POCL = os.environ | {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"}
SHAPES = ["cpu", "gpu"]


def sample(box):
    with Image.open(ROOT / "docs/images/sample.png") as image:
        image.convert("RGB").crop(box).save("in.png")


def glance(options, path, **settings):
    run("foveate", "in.png", "--at", "0,0", "-o", path, *options.split(), **settings)
    return pixels(path).astype(int)


def differences(options, shape):
    """In levels."""
    reference = glance(options, "pocl.png", env=ON_POCL)
    assert np.abs(reference - pixels("in.png")).mean() > 1, "the model must have changed the picture"
    difference = np.abs(glance(f"{options} --kernels {shape}", "other.png") - reference)
    print(
        f"\n{options}, {shape} shape: {np.mean(difference > 0):.3%} differ, {np.mean(difference > 1):.3%} by",
        f"over a level, mean {difference.mean():.2g}, most {difference.max()}",
    )
    return difference


def test_the_default_device_is_not_pocl():
    assert run("devices").stdout != run("devices", env=ON_POCL).stdout


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("options", ["--model blur", "--model blur --fov 100", "--model fgn --fovea 8"])
def test_smooth_models_differ_only_by_rounding(options, shape):
    sample((230, 110, 310, 160) if "fgn" in options else (200, 80, 700, 380))
    assert differences(options, shape).max() <= 1


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("model", ["disarray", "fast"])
def test_models_that_choose_patches_differ_in_few_places(model, shape):
    sample((200, 80, 700, 380))
    assert np.mean(differences(f"--model {model}", shape) > 1) < 0.005


@pytest.mark.parametrize("shape", SHAPES)
def test_a_synthesis_differs_less_than_another_seed_does(shape):
    sample((200, 80, 400, 230))
    difference = differences("--model ttm", shape).mean()
    by_seed = np.abs(glance("--model ttm --seed 1", "seed.png", env=ON_POCL) - pixels("pocl.png")).mean()
    print(f"another seed: mean {by_seed:.2g}")
    assert difference < by_seed / 2
