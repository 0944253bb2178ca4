"""Help, wrong usage, devices and the first run."""

import re
import shlex
from pathlib import Path

import pytest
from support import BLUR, ROOT, make_picture, refusal, run, subcommands


def test_version():
    assert re.fullmatch(r"sideeye-cl \d+\.\d+\.\d+\n", run("--version").stdout.decode())


def test_no_arguments_is_wrong_usage():
    assert b"Usage" in run(status=2).stderr


def test_the_overview_lists_the_subcommands():
    assert "foveate" in subcommands()
    assert subcommands() == re.findall(
        r"^\| \[`(\w+)`\]", (ROOT / "docs/command.md").read_text(), re.MULTILINE
    )


@pytest.mark.parametrize("name", subcommands())
def test_help_has_examples_and_the_reference_has_its_options(name):
    text = run(name, "--help").stdout.decode()
    assert text == run("help", name).stdout.decode()
    assert f"\n  sideeye-cl {name}" in text.split("Examples:")[1]
    reference = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    assert [option for option in re.findall(r"--[a-z-]+", text) if option not in reference] == []


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("foviate a.png", "unknown command 'foviate'"),
        ("devices a.png", "unexpected argument 'a.png'"),
        ("foveate -o b.png", "needs IN"),
        ("foveate a.png", "-o FILE"),
        ("foveate a.png -o", "needs a value"),
        ("foveate a.png -o ''", "expected a name"),
        ("foveate a.png -o --seed=1", "needs a value"),
        ("foveate a.png -o b.png --mode blur", "unknown option --mode"),
        ("foveate a.png -o b.png -x", "unknown option -x"),
        ("foveate a.png -o b.png --at 10", "expected X,Y"),
        ("foveate a.png -o b.png --at 10,", "expected X,Y"),
        ("foveate a.png -o b.png --at 1,2,3", "expected X,Y"),
        ("foveate a.png -o b.png --at nan,0", "expected X,Y"),
        ("foveate a.png -o b.png --at 0,1e7", "to 1000000"),
        ("foveate a.png -o b.png --fovea -1", "from 0"),
        ("foveate a.png -o b.png --fovea 64px", "expected a number"),
        ("foveate a.png -o b.png --at 90deg,0", "less than 90 degrees"),
        ("foveate a.png -o b.png --screen tv", "phone|laptop|desktop|car"),
        ("foveate a.png -o b.png --screen car --fov 60", "only one of"),
        ("foveate a.png -o b.png --distance 60", "both its width and its distance"),
        ("foveate a.png -o b.png --fov 180", "to 150"),
        ("foveate a.png -o b.png --density 0", "from 1 to 4"),
        ("foveate a.png -o b.png --viewport 0x10", "expected WxH"),
        ("foveate a.png -o b.png --viewport 10x10+5", "expected WxH"),
        ("foveate a.png -o b.png --background 0x1234", "RRGGBB"),
        ("foveate a.png -o b.png --seeds 0", "from 1"),
        ("foveate a.png -o b.png --uniform 99 --mark", "cannot go with --mark"),
        ("eval . --references r --at 1deg,0", "expected X,Y"),
        ("foveate a.png -o b.png --seed -1", "whole number"),
        ("foveate a.png -o b.png --seed 18446744073709551616", "whole number"),
        ("foveate a.png -o b.png --device 0.5", "whole number"),
        ("foveate a.png -o b.png --device 63", "no device 63"),
        ("foveate a.png -o b.png --device 0,0", "different whole numbers"),
        ("foveate a.png -o b.png --device 0,", "all, or"),
        ("foveate a.png -o out/ --device 0,63", "no device 63"),
        ("foveate a.png -o out/ --shard 2/2", "I is less than N"),
        ("foveate a.png -o out/ --shard -1/2", "expected I/N"),
        ("foveate a.png -o out/ --shard 0/0", "expected I/N"),
        ("foveate a.png -o out/ --shard 1", "expected I/N"),
        ("foveate a.png -o b.png --shard 0/2", "needs a folder"),
        ("foveate a.csv -o b.png", "need a folder"),
        ("foveate a.png -o b.png --gemm clb", "auto|clblast|builtin"),
        ("foveate a.png -o b.webp", "cannot write .webp"),
        ("foveate a.png -o b.webp --format png", "cannot write .webp"),
        ("foveate a.png -o b", "add .png or .jpg"),
        ("foveate a.png -o b.png --format jpg", "contradicts"),
        ("foveate a.png c.png -o b.png", "need a folder"),
        ("foveate a.png c.png -o -", "need a folder"),
        ("foveate - -o out/", "standard input"),
        ("bench --json=yes", "takes no value"),
        ("bench --size 512", "expected WxH"),
        ("bench --runs 0", "from 1"),
        ("bench a.png --size 512x512", "not both"),
        ("bench --model blur --runs 1 --save-weights w.safetensors", "has no weights"),
        ("bench a.png b.png", "unexpected argument 'b.png'"),
        ("bench --merge", "needs the nodes' JSON"),
        ("bench --merge . --model fgn", "measures nothing"),
        ("bench --merge . -o a.png", "name it .html"),
        ("bench -o a.html", "only for --merge"),
        ("selftest a.png", "unexpected argument"),
        ("tune --model blur", "choose fgn or fast"),
    ],
)
def test_wrong_usage(arguments, complaint):
    make_picture("a.png")
    assert complaint in refusal(*shlex.split(arguments), status=2)


@pytest.mark.parametrize(
    ("arguments", "meant"),
    [
        ("foviate a.png", "foveate"),
        ("device", "devices"),
        ("benchmark", "bench"),
        ("help vidoe", "video"),
        ("version", "--version"),
        ("paint", None),
        ("foveate a.png -o b.png --modle blur", "--model"),
        ("foveate a.png -o b.png -model blur", "--model"),
        ("foveate a.png --out=b.png", "--output"),
        ("foveate a.png -o b.png --sedes 2", "--seeds"),
        ("foveate a.png -o b.png --SEED 2", "--seed"),
        ("foveate a.png -o b.png --colour", None),
        ("foveate a.png -o b.png -x", None),
        ("foveate a.png -o b.png ---", None),
        ("foveate a.png -o b.png --" + "seed" * 100, None),
        ("devices --hlep", "--help"),
        ("foveate a.png -o b.png --screen labtop", "laptop"),
        ("foveate a.png -o out/ --format jpeg", "jpg"),
        ("foveate a.png -o b.png --model fats", "fast"),
        ("foveate a.png -o b.png --model TTM", "ttm"),
        ("grid a.png -o b.html --model dissaray", "disarray"),
        ("foveate a.png -o b.png --model resnet", None),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_mistyped_name_gets_the_nearest(arguments, meant):
    make_picture("a.png")
    hints = re.findall(r"did you mean (\S+)\?", refusal(*arguments.split(), status=2))
    assert hints == ([meant] if meant else [])


def test_other_spellings_of_arguments():
    make_picture("-a é.png")
    run("foveate", "--model=blur", "--output=b.png", "--", "-a é.png")
    assert Path("b.png").exists()


def test_devices_marks_one_default():
    listing = run("devices").stdout.decode()
    assert listing.startswith("0: ")
    assert listing.count("(default)") == 1


def test_a_full_standard_output_is_a_failure():
    with Path("/dev/full").open("wb") as full:
        assert "standard output" in refusal("devices", status=1, stdout=full)


@pytest.mark.usefixtures("no_device")
@pytest.mark.parametrize(
    "arguments", ["devices", "foveate a.png -o b.png", "foveate . -o out/", "bench", "selftest", "tune"]
)
def test_without_a_device_it_says_what_to_install(arguments):
    make_picture("a.png")
    assert "pocl-opencl-icd" in refusal(*arguments.split(), status=1)


@pytest.mark.usefixtures("empty_caches")
def test_only_the_first_run_says_that_it_is_compiling():
    arguments = (*BLUR, make_picture("a.png"), "-o", "b.png")
    assert b"compiling" in run(*arguments).stderr
    assert b"compiling" not in run(*arguments).stderr


@pytest.mark.usefixtures("empty_caches")
def test_bad_input_does_not_wait_for_compiling():
    Path("a.png").touch()
    assert (
        run("foveate", "a.png", "-o", "b.png", status=1).stderr == b"sideeye-cl: a.png: the file is empty\n"
    )
