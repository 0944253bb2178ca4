"""What `tune` stores, and that later runs follow it. No test depends on which candidate is faster."""

import json
import re

from support import refusal, run

TUNE_FAST = ("tune", "--model", "fast", "--size", "64x64")


def bench(*arguments):
    return json.loads(run("bench", "--size", "160x160", "--runs", "1", "--json", *arguments).stdout)


def test_both_back_ends_are_measured(own_cache):
    output = run(*TUNE_FAST).stdout.decode()
    assert re.findall(r"^ +[\d.]+ ms  (\w+)", output, re.MULTILINE) == ["builtin", "clblast"]
    assert output.splitlines()[-1] == bench()["tuning"]


def test_auto_follows_the_stored_winner_until_it_is_damaged(own_cache):
    untuned = bench()
    assert untuned["tuning"].startswith("untuned: small=builtin")
    assert not list(own_cache.rglob("tuning*"))

    run(*TUNE_FAST, "--gemm", "clblast")
    assert bench()["tuning"].startswith("tuned: small=clblast")
    assert b"CLBlast" in run("bench", "--size", "160x160", "--runs", "1").stderr
    assert "small=builtin" in bench("--gemm", "builtin")["tuning"]

    (entry,) = own_cache.rglob("tuning*")
    entry.write_bytes(entry.read_bytes().replace(b"\1", b"\2"))
    assert bench()["tuning"] == untuned["tuning"]


def test_a_cache_that_cannot_be_written_is_refused_before_any_measuring(own_cache):
    own_cache.mkdir()
    (own_cache / "sideeye-cl").touch()
    assert "XDG_CACHE_HOME" in refusal(*TUNE_FAST, status=1)
