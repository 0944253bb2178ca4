"""What the benchmarks need of libsideeye: the examples' binding, and a network alone."""

import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples"))
from sideeye import Viewer, call, open_context

__all__ = ["Array", "Viewer", "open_network"]

Array = NDArray[np.float32]


@contextmanager
def open_network(
    library_path: Path, weights: Path, gemm: str, device: int | None = None
) -> Iterator[Callable[[list[Array], Array], Array]]:
    """Yields a function that fills and returns an output. Arrays are dense: rows, columns, channels."""
    library = ctypes.CDLL(str(library_path))
    network = ctypes.c_void_p()

    def run(inputs: list[Array], output: Array) -> Array:
        height, width, _ = inputs[0].shape
        pointers = (ctypes.c_void_p * len(inputs))(*(array.ctypes.data for array in inputs))
        call(library.sideeye_network_run, network, width, height, pointers, output.ctypes)
        return output

    with open_context(library, gemm, device) as context:
        call(library.sideeye_network_open, context, bytes(weights), ctypes.byref(network))
        try:
            yield run
        finally:
            library.sideeye_network_close(ctypes.byref(network))
