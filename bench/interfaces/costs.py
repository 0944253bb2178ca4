"""What a call or a process costs."""

import ctypes
import multiprocessing
import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")
KB = 1024


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: float


def median_of(measure: Callable[[], Cost], runs: int) -> Cost:
    return Cost(*map(statistics.median, zip(*(measure() for _ in range(runs)), strict=True)))


def each_further(one: Cost, many: Cost, count: int) -> Cost:
    """From a process that made one picture and another that made `count`, which leaves out the start."""
    return Cost(
        (many.seconds - one.seconds) / (count - 1),
        (many.cpu_seconds - one.cpu_seconds) / (count - 1),
        many.peak_bytes,
    )


def cost_of_call(call: Callable[[], object]) -> Cost:
    started, cpu_started = time.perf_counter(), time.process_time()
    call()
    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * KB
    return Cost(time.perf_counter() - started, time.process_time() - cpu_started, peak_bytes)


def cost_to_server(process: int, call: Callable[[], object]) -> Cost:
    """The wait is the caller's; the CPU time and the memory are those of the process that answers."""
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(process, ctypes.byref(clock))
    cpu_started = time.clock_gettime(clock.value)
    seconds = cost_of_call(call).seconds
    peak_kb = Path(f"/proc/{process}/status").read_text().split("VmHWM:")[1].split()[0]
    return Cost(seconds, time.clock_gettime(clock.value) - cpu_started, int(peak_kb) * KB)


def cost_of_command(*command: str | Path) -> Cost:
    with tempfile.TemporaryFile("w+") as messages:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if process.returncode:
            messages.seek(0)
            raise SystemExit(messages.read())
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * KB)


def apart(function: Callable[..., Result], *arguments: Any) -> Result:
    """Calls it in a process of its own, since a child's peak memory counts that of its parent."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()
