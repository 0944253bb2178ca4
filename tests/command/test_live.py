"""The two live examples, the Python binding, and that rendering allocates and compiles nothing."""

import ctypes
import io
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from support import COMMAND, ROOT, make_picture, pixels, run

sys.path.append(str(ROOT / "examples"))
import sideeye

LIBRARY = COMMAND.parent / "libsideeye.so"
EXAMPLE = COMMAND.parent / "example_live"
STRUCTURES = [kind for kind in vars(sideeye).values() if type(kind) is type(ctypes.Structure)]
FAR = 1e6


def glance(*options):
    return pixels(io.BytesIO(run("foveate", "a.png", "-o", "-", *options).stdout))


def test_the_c_example_gives_what_the_command_gives():
    make_picture("a.png")
    frames = subprocess.run([EXAMPLE, "a.png"], input=b"20 30\n-50 400.5\n", capture_output=True, check=True)
    assert frames.stdout == glance("--at", "20,30").tobytes() + glance("--at", "-50,400.5").tobytes()


def test_the_python_example_gives_what_the_command_gives():
    make_picture("a.png", 192, 150)
    subprocess.run([sys.executable, "-B", ROOT / "examples/live.py", LIBRARY, "a.png", "b.png"], check=True)
    assert (pixels("b.png") == glance("--at", "156,115", "--screen-width", "5.3", "--distance", "60")).all()


@pytest.mark.parametrize("structure", STRUCTURES, ids=lambda structure: structure.__name__)
def test_the_binding_matches_the_header(structure):
    """A missing field fails by -Wmissing-field-initializers, even if it would lie in the padding."""
    name = f"Sideeye{structure.__name__}"
    lines = ["#include <sideeye.h>", f'_Static_assert(sizeof({name}) == {ctypes.sizeof(structure)}, "size");']
    zeros = []
    for field, kind in structure._fields_:
        member = f"(({name} *)0)->{field}"
        facts = (
            f"offsetof({name}, {field}) == {getattr(structure, field).offset}",
            f"sizeof({member}) == {ctypes.sizeof(kind)}",
            f"_Generic({member}, double: 1, float: 1, default: 0) == {int(kind is ctypes.c_double)}",
        )
        lines += [f'_Static_assert({fact}, "{field}");' for fact in facts]
        zeros.append("{0}" if issubclass(kind, ctypes.Array) else "0")
    lines.append(f"{name} whole = {{{', '.join(zeros)}}};")
    compiler = ["cc", "-fsyntax-only", "-Wextra", "-Werror", f"-I{ROOT}/include", "-xc", "-"]
    subprocess.run(compiler, input="\n".join(lines), text=True, check=True)


def test_the_binding_refuses_arrays_that_the_library_would_overrun():
    picture = np.zeros((40, 60, 3), np.uint8)
    with closing(sideeye.Viewer(LIBRARY, picture)) as viewer:
        read_only = np.frombuffer(picture.tobytes(), np.uint8).reshape(picture.shape)
        for frame in (picture[:20], picture[::-1], picture.astype(np.float32), picture[..., 0], read_only):
            with pytest.raises(ValueError, match=r"expected|read-only"):
                viewer.render(0, 0, frame)
        with pytest.raises(RuntimeError, match="fixation"):
            viewer.render(np.nan, 0, picture)
    with pytest.raises(ValueError, match="closed"):
        viewer.render(0, 0, picture)


@pytest.fixture(scope="module")
def counter(tmp_path_factory):
    library = tmp_path_factory.mktemp("counter") / "count_calls.so"
    source = Path(__file__).with_name("count_calls.c")
    options = ["-shared", "-fPIC", "-DCL_TARGET_OPENCL_VERSION=120", f"-I{ROOT}/include"]
    # Python opens the counter in place of the library, and finds the other functions through it.
    linking = ["-Wl,--no-as-needed", LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}"]
    subprocess.run(["cc", *options, source, *linking, "-o", library], check=True)
    return library


def gazes(width, height):
    """Corners, edges and outside at every scale, then central ones in many phases of the windows' lattice."""
    corners = [(x, y) for x in (0, width) for y in (0, height)]
    outside = [(-distance, height / 2) for distance in (1, 300, 1000, 2e4)] + [(width / 2, height + 100)]
    far = [(FAR, FAR), (-FAR, FAR), (-FAR, -FAR), (0, FAR), (FAR / 5, -FAR), (3000, 2500)]
    central = [(width / 2 + step, height / 2 + step) for step in np.arange(-8, 8, 1.37)]
    return corners + outside + far + central


def assert_nothing_counted(counter, command, places):
    result = subprocess.run(
        command,
        input="".join(f"{x} {y}\n" for x, y in places),
        env={**os.environ, "LD_PRELOAD": str(counter)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    (start,) = re.findall(r"counted prepare (.*)", result.stderr)
    assert all(int(count) > 0 for count in start.split()), "the counter must see every kind of call"
    counts = zip(places, re.findall(r"counted render (.*)", result.stderr), strict=True)
    assert [(place, count) for place, count in counts if count != "0 0 0 0 0"] == []


@pytest.mark.parametrize(("width", "height"), [(97, 61), (1100, 120), (130, 901)])
def test_rendering_allocates_and_compiles_nothing(counter, width, height):
    assert_nothing_counted(counter, [EXAMPLE, make_picture("a.png", width, height)], gazes(width, height))


TRIAL = """
import sys
import numpy as np
sys.path.append(sys.argv[1])
from sideeye import Setup, Viewer
picture = np.random.default_rng(0).integers(0, 256, (120, 1100, 3), np.uint8)
viewer = Viewer(sys.argv[2], picture, Setup({}))
for viewer.view.seed, line in enumerate(sys.stdin):
    viewer.set_picture(picture)
    viewer.render(*map(float, line.split()), picture)
"""


@pytest.mark.parametrize(
    "setup",
    [
        "fovea=0, fovea_unit=1",
        "fovea=333, fovea_unit=1",
        "pixels_per_degree=20",
        "pixels_per_degree=70",
        "density=2",
        "screen_width_cm=30, distance_cm=60",
        "field_degrees=100",
    ],
)
def test_nor_does_it_in_other_setups_with_new_pictures_and_seeds(counter, setup):
    command = [sys.executable, "-B", "-c", TRIAL.format(setup), ROOT / "examples", counter]
    assert_nothing_counted(counter, command, gazes(1100, 120))
