"""The checks that a user can run on a device."""

import os
import re

import pytest
from support import ROOT, run


def rows(result):
    """Each is the verdict, name, back end, error and tolerance."""
    pattern = r"^(ok|FAILED) +(.+?) +(builtin|clblast|) +(\S+) +(\S+)$"
    return re.findall(pattern, result.stdout.decode(), re.MULTILINE)


def test_every_check_in_the_source_runs_and_passes():
    source = "".join(path.read_text() for path in (ROOT / "src/reference").glob("*.c"))
    tables = "".join(re.findall(r"^const KernelCheck \w+\[\] = \{(.*?)\};", source, re.MULTILINE | re.DOTALL))
    expected = [
        (name, back_end)
        for name, uses_gemm in re.findall(r'\{"([^"]+)",[^}]*(true|false)\}', tables)
        for back_end in (("builtin", "clblast") if uses_gemm == "true" else ("",))
    ]
    checks = rows(run("selftest"))
    assert ("convolution", "clblast") in expected
    assert sorted((name, back_end) for _, name, back_end, _, _ in checks) == sorted(expected)
    assert all(verdict == "ok" and float(error) <= float(allowed) for verdict, _, _, error, allowed in checks)


def test_a_device_that_cannot_run_some_kernels_fails_those_checks():
    if b"Portable Computing Language" not in run("devices").stdout.split(b"(default)")[1].splitlines()[1]:
        pytest.skip("only PoCL can imitate such a device")
    small_groups = os.environ | {"POCL_MAX_WORK_GROUP_SIZE": "16"}
    result = run("selftest", "--gemm", "builtin", status=1, env=small_groups)
    checks = rows(result)
    failed = [verdict for verdict, *_ in checks].count("FAILED")
    assert failed > 0
    assert f"{failed} of {len(checks)} checks failed" in result.messages[-1]
    assert {back_end for _, _, back_end, _, _ in checks} == {"", "builtin"}
