import os
import subprocess
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def empty_caches(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def usual_driver_cache(monkeypatch):
    """PoCL keeps its own cache wherever the command's is moved to, which spares the compiling."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    monkeypatch.setenv("POCL_CACHE_DIR", os.environ.get("POCL_CACHE_DIR", str(usual / "pocl/kcache")))


@pytest.fixture
def own_cache(tmp_path, monkeypatch, usual_driver_cache):
    """Returns an empty cache for the command."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def no_device(tmp_path, monkeypatch):
    (tmp_path / "vendors").mkdir()
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path / "vendors"))
    monkeypatch.delenv("OCL_ICD_FILENAMES", raising=False)


@pytest.fixture(scope="session")
def faults(tmp_path_factory):
    """Returns a function that makes an environment with the settings of faults.c."""
    library = tmp_path_factory.mktemp("faults") / "faults.so"
    options = ["-shared", "-fPIC", "-DCL_TARGET_OPENCL_VERSION=120", "-o", library]
    subprocess.run(["cc", *options, Path(__file__).with_name("faults.c"), "-ldl"], check=True)

    def environment(**settings):
        values = {name.upper(): str(value) for name, value in settings.items()}
        return {**os.environ, "LD_PRELOAD": str(library), **values}

    return environment
