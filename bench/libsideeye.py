"""As much of libsideeye as runs a network alone."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

GEMMS = ("auto", "clblast", "builtin")


class Settings(ctypes.Structure):
    _fields_ = (
        ("device", ctypes.c_int),
        ("gemm", ctypes.c_int),
        ("kernels", ctypes.c_int),
        ("notice", ctypes.c_void_p),
        ("user", ctypes.c_void_p),
    )


class Error(ctypes.Structure):
    _fields_ = (("status", ctypes.c_int), ("message", ctypes.c_char * 1024))


def call(function: Any, *arguments: Any) -> None:
    error = Error()
    if function(*arguments, ctypes.byref(error)):
        raise RuntimeError(error.message.decode())


@contextmanager
def open_network(
    library_path: Path, weights: Path, gemm: str, device: int | None = None
) -> Iterator[Callable[[list[Array], Array], Array]]:
    """Yields a function that fills and returns an output. Arrays are dense: rows, columns, channels."""
    library = ctypes.CDLL(str(library_path))
    settings = Settings(device=-1 if device is None else device, gemm=GEMMS.index(gemm))
    context, network = ctypes.c_void_p(), ctypes.c_void_p()

    def run(inputs: list[Array], output: Array) -> Array:
        height, width, _ = inputs[0].shape
        pointers = (ctypes.c_void_p * len(inputs))(*(array.ctypes.data for array in inputs))
        call(library.sideeye_network_run, network, width, height, pointers, output.ctypes)
        return output

    with ExitStack() as stack:
        call(library.sideeye_open, ctypes.byref(settings), ctypes.byref(context))
        stack.callback(library.sideeye_close, ctypes.byref(context))
        call(library.sideeye_network_open, context, bytes(weights), ctypes.byref(network))
        stack.callback(library.sideeye_network_close, ctypes.byref(network))
        yield run
