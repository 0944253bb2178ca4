"""What the benchmarks need of libsideeye: a model from file to file, a network alone, and a server."""

import ctypes
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples"))
from sideeye import Image, View, call, open_context

Array = NDArray[np.float32]
FORMATS = (".png", ".jpg")  # in the order of SideeyeFormat


class Foveation:
    """Pictures of one size, one at a time, fixated at the centre."""

    def __init__(self, library: ctypes.CDLL) -> None:
        library.sideeye_default_view.restype = View
        self.library = library
        self.model, self.picture, self.glance = ctypes.c_void_p(), Image(), Image()

    def read(self, path: Path) -> None:
        self.library.sideeye_image_free(ctypes.byref(self.picture))
        call(self.library.sideeye_image_read, bytes(path), ctypes.byref(self.picture))

    def foveate(self) -> None:
        size = self.picture.width, self.picture.height
        if not self.glance.pixels:
            call(self.library.sideeye_image_create, *size, ctypes.byref(self.glance))
        view = self.library.sideeye_default_view(*size)
        call(self.library.sideeye_foveate, self.model, *map(ctypes.byref, (self.picture, view, self.glance)))

    def write(self, path: Path) -> None:
        kind = FORMATS.index(path.suffix)
        call(self.library.sideeye_image_write, bytes(path), ctypes.byref(self.glance), kind)

    def close(self) -> None:
        self.library.sideeye_model_close(ctypes.byref(self.model))
        for image in (self.picture, self.glance):
            self.library.sideeye_image_free(ctypes.byref(image))


@contextmanager
def open_foveation(library_path: Path, model: str) -> Iterator[Foveation]:
    library = ctypes.CDLL(str(library_path))
    with open_context(library, "auto", None) as context, closing(Foveation(library)) as foveation:
        call(library.sideeye_model_open, context, model.encode(), ctypes.byref(foveation.model))
        yield foveation


@contextmanager
def serving(command: Path) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """Yields the server and its address."""
    with subprocess.Popen(
        (command, "serve", "--port", "0"), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            yield server, server.stdout.readline().strip()
        finally:
            server.kill()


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
