"""Installed copies, far from the checkout: from the packages, and from a clone whose build is gone."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, ROOT, library_examples, make_picture, pixels, run

MODELS = {"fast": [], "fgn": [], "ttm": ["--iterations", "1"], "disarray": [], "blur": []}
PROJECT = """
cmake_minimum_required(VERSION 3.16)
project(glance C)
find_package(sideeye 0.1 REQUIRED)
add_executable(glance glance.c)
target_link_libraries(glance PRIVATE sideeye::sideeye)
"""


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def pack(generator, folder, pattern):
    output_of("cpack", "-G", generator, "-B", folder, cwd=COMMAND.parent)
    (package,) = folder.glob(pattern)
    return package


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    if not shutil.which("dpkg-deb"):
        pytest.skip("a .deb is made on Debian or Ubuntu")
    return pack("DEB", tmp_path_factory.mktemp("deb"), "*.deb")


@pytest.fixture(scope="module")
def from_deb(deb, tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    output_of("dpkg-deb", "--extract", deb, root)
    return root / "usr"


@pytest.fixture(scope="module")
def from_tarball(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball")
    tarball = pack("TGZ", folder, "*.tar.gz")
    output_of("tar", "-xzf", tarball, "-C", folder)
    return (folder / tarball.name.removesuffix(".tar.gz")).rename(folder / "moved here")


@pytest.fixture(scope="module")
def from_clone(tmp_path_factory):
    """Of the last commit, without the server, and unoptimised so that it builds quickly."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    folder = tmp_path_factory.mktemp("clone")
    source, build = folder / "source", folder / "source/build"
    output_of("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), source)
    options = [
        "-DSIDEEYE_SERVER=OFF",
        "-DBUILD_TESTING=OFF",
        "-DCMAKE_BUILD_TYPE=None",
        "-DSIDEEYE_WERROR=ON",
    ]
    output_of("cmake", "-S", source, "-B", build, *options)
    output_of("cmake", "--build", build, "--parallel", "2")
    output_of("cmake", "--install", build, "--prefix", folder / "prefix")
    shutil.rmtree(source)
    return folder / "prefix"


@pytest.fixture(params=["from_deb", "from_tarball", "from_clone"])
def prefix(request):
    return request.getfixturevalue(request.param)


def one_file(prefix, name):
    (path,) = prefix.rglob(name)
    return path


def symbols(library, kind):
    return {line.split()[-1].split("@")[0] for line in output_of("nm", "-D", kind, library).splitlines()}


@pytest.mark.parametrize("model", MODELS)
def test_every_model_runs(prefix, model):
    arguments = [make_picture("a.png", 32, 24), "-o", "b.png", "--at", "-150,12", "--model", model]
    output_of(prefix / "bin/sideeye-cl", "foveate", *arguments, *MODELS[model])
    assert (pixels("b.png") != pixels("a.png")).any()


def test_it_loads_its_own_versioned_library(prefix):
    loaded = re.search(r"libsideeye\.so\.0 => (.*) \(", output_of("ldd", prefix / "bin/sideeye-cl"))
    assert prefix in Path(loaded[1]).resolve().parents


def assert_it_gives_what_the_command_gives(program, **options):
    make_picture("screenshot.png", 400, 300)
    output_of(program, **options)
    run("foveate", "screenshot.png", "--at", "300,200", "-o", "expected.png")
    assert (pixels("glance.png") == pixels("expected.png")).all()


def test_a_program_builds_with_pkg_config(from_deb):
    folder = one_file(from_deb, "sideeye.pc").parent
    environment = os.environ | {"PKG_CONFIG_PATH": str(folder), "LD_LIBRARY_PATH": str(folder.parent)}
    flags = output_of("pkg-config", "--cflags", "--libs", "sideeye", env=environment)
    Path("glance.c").write_text(library_examples()[0])
    output_of("cc", "-std=c11", "-Wall", "-Werror", "glance.c", *shlex.split(flags), "-o", "glance")
    assert_it_gives_what_the_command_gives("./glance", env=environment)


def test_a_program_builds_with_cmake(from_tarball):
    Path("glance.c").write_text(library_examples()[0])
    Path("CMakeLists.txt").write_text(PROJECT)
    output_of("cmake", "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={from_tarball}")
    output_of("cmake", "--build", "build")
    assert_it_gives_what_the_command_gives("build/glance")


def test_the_library_exports_its_header_and_nothing_else(from_tarball):
    header = "".join(path.read_text() for path in (from_tarball / "include").rglob("*.h"))
    declared = set(re.findall(r"^SIDEEYE_API [^(]*?(\w+)\(", header, re.MULTILINE))
    assert "sideeye_foveate" in declared
    assert symbols(one_file(from_tarball, "libsideeye.so"), "--defined-only") == declared


def test_the_library_can_neither_print_nor_exit(from_tarball):
    forbidden = re.compile(r"_*(stdout|stderr|v?printf(_chk)?|puts|putchar|perror|[eE]xit|abort|assert_fail)")
    used = symbols(one_file(from_tarball, "libsideeye.so"), "--undefined-only")
    assert "malloc" in used
    assert [name for name in used if forbidden.fullmatch(name)] == []


def test_the_deb_names_what_it_needs(deb, from_deb):
    depends = output_of("dpkg-deb", "--field", deb, "Depends")
    assert all(name in depends for name in ("libclblast", "opencl", "libjansson", "libpng", "libcsv"))
    assert "opencl-icd" in output_of("dpkg-deb", "--field", deb, "Recommends")
    assert (from_deb / "share/doc/sideeye-cl/copyright").read_text() == (ROOT / "LICENSE").read_text()
    assert (from_deb / "share/man/man1/sideeye-cl.1").read_bytes() == run("--help=man").stdout
    assert (from_deb / "share/bash-completion/completions/sideeye-cl").read_bytes() == run(
        "--help=bash"
    ).stdout


def test_a_build_without_the_server_says_so_and_still_makes_pages(from_clone):
    command = from_clone / "bin/sideeye-cl"
    assert "microhttpd" not in output_of("ldd", command)
    refused = subprocess.run([command, "serve"], capture_output=True, text=True)
    assert (refused.returncode, "has no web server" in refused.stderr) == (1, True)
    output_of(command, "grid", make_picture("a.png", 40, 30), "--model", "blur", "-o", "a.html")
    assert "data:image/webp" in Path("a.html").read_text()


@pytest.mark.parametrize("stand_in", [None, "fast.safetensors", "README.md"])
def test_installed_weights_that_are_missing_or_wrong_are_named(from_tarball, stand_in):
    copy = Path(shutil.copytree(from_tarball, "copy", symlinks=True)).resolve()
    weights = one_file(copy, "fgn.safetensors")
    weights.unlink()
    if stand_in:
        shutil.copy(ROOT / "weights" / stand_in, weights)
    command = [copy / "bin/sideeye-cl", "foveate", make_picture("a.png"), "--model", "fgn", "-o", "b.png"]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert (refused.returncode, str(weights) in refused.stderr) == (1, True)
    assert not Path("b.png").exists()
