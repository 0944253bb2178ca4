"""The relocatable bundle, unpacked far from the build."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, ROOT, files_in, make_picture

GLIBC = re.compile(r"ld-|lib(c|m|dl|pthread|rt)\.so")
SPARES = {"libstdc++.so.6", "libgcc_s.so.1", "libz.so.1"}

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-query"), reason="bundles are made on Debian or Ubuntu")


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("farm") / "a node"
    folder.mkdir()
    tarball = subprocess.check_output([ROOT / "scripts/bundle", COMMAND.parent, folder], text=True).strip()
    subprocess.check_call(["tar", "-xzf", tarball, "-C", folder])
    Path(tarball).unlink()
    (root,) = folder.iterdir()
    return root


def launch(bundle, *arguments, **environment):
    return subprocess.check_output(
        [bundle / "sideeye-cl", *arguments], env=os.environ | environment, text=True
    )


def libraries_loaded(bundle, **environment):
    """Those of the command itself, other than glibc's, as the dynamic linker logs them."""
    environment = os.environ | environment | {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": "log"}
    with subprocess.Popen([bundle / "sideeye-cl", "--version"], env=environment) as process:
        assert process.wait() == 0
    paths = map(Path, re.findall(r"calling init: (.*)", Path(f"log.{process.pid}").read_text()))
    return {path.name: path for path in paths if not GLIBC.match(path.name)}


def test_it_runs_selftest_tune_and_bench(bundle, own_cache):
    assert "checks passed" in launch(bundle, "selftest")
    launch(bundle, "tune", "--model", "fast", "--size", "64x64", "--gemm", "builtin")
    report = json.loads(launch(bundle, "bench", "--size", "160x160", "--runs", "1", "--json"))
    assert report["tuning"].startswith("tuned:")


def test_its_job_scripts_run(bundle):
    make_picture("in/a.png", 40, 30)
    environment = os.environ | {
        "SIDEEYE_CL": str(bundle / "sideeye-cl"),
        "SLURM_ARRAY_TASK_ID": "0",
        "SHARDS": "1",
    }
    subprocess.check_call([bundle / "farm/foveate.sbatch", "in/", "-o", "out/"], env=environment)
    assert files_in("out") == ["a.png"]


def test_it_runs_through_a_link(bundle):
    Path("sideeye-cl").symlink_to(bundle / "sideeye-cl")
    assert launch(Path.cwd(), "--version").startswith("sideeye-cl")


def test_only_libraries_that_a_driver_shares_come_from_the_node(bundle):
    loaded = libraries_loaded(bundle)
    assert {name for name, path in loaded.items() if bundle not in path.parents} == SPARES
    assert {"libsideeye.so.0", "libclblast.so.1", "libOpenCL.so.1"} <= set(loaded)


@pytest.mark.parametrize("too_old", [{"libstdc++.so.6"}, SPARES])
def test_spares_replace_only_the_libraries_that_are_too_old(bundle, too_old):
    Path("node").mkdir()
    for name in too_old:  # a library without the symbol versions that are needed
        shutil.copy(next(bundle.glob("lib/libjansson*")), Path("node", name))
    loaded = libraries_loaded(bundle, LD_LIBRARY_PATH=str(Path("node").resolve()))
    assert {name for name, path in loaded.items() if bundle not in path.parents} == SPARES - too_old


def test_every_library_has_a_licence_and_a_source(bundle):
    note = (bundle / "README.txt").read_text()
    assert re.search(r"glibc 2\.\d+ or later", note)
    for name in {path.name.split(".")[0] for path in bundle.rglob("*.so.*")} - {"libsideeye"}:
        assert (bundle / f"licences/{name}.txt").stat().st_size > 0
        assert f"  {name}: " in note
    assert (bundle / "licences/sideeye-cl.txt").read_text() == (ROOT / "LICENSE").read_text()
    assert (bundle / "licences/common/Apache-2.0").exists()


def test_it_finds_an_nvidia_driver_that_has_no_icd_file(bundle, monkeypatch):
    stand_ins = sorted(Path("/usr/lib").glob("*/libpocl.so.?"))
    if not stand_ins:
        pytest.skip("PoCL stands in for the driver")
    monkeypatch.delenv("OCL_ICD_VENDORS", raising=False)
    Path("node").mkdir()
    Path("node/libnvidia-opencl.so.1").symlink_to(stand_ins[0])
    Path("node/pocl").symlink_to(stand_ins[0].with_name("pocl"))  # it looks for its modules beside itself
    node = str(Path("node").resolve())
    assert "(default)" in launch(bundle, "devices", OPENCL_VENDOR_PATH=node, LD_LIBRARY_PATH=node)
    with pytest.raises(subprocess.CalledProcessError):
        launch(bundle, "devices", OPENCL_VENDOR_PATH=node, LD_LIBRARY_PATH=node, OCL_ICD_VENDORS=node)
