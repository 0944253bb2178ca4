"""libsideeye for live experiments, on NumPy arrays. Copy this one file beside your experiment."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # rows from the top, columns, then red, green and blue


class Error(ctypes.Structure):
    _fields_ = (("status", ctypes.c_int), ("message", ctypes.c_char * 1024))


class Image(ctypes.Structure):
    _fields_ = (("width", ctypes.c_int), ("height", ctypes.c_int), ("pixels", ctypes.c_void_p))


class Settings(ctypes.Structure):
    _fields_ = (
        ("device", ctypes.c_int),
        ("gemm", ctypes.c_int),
        ("kernels", ctypes.c_int),
        ("notice", ctypes.c_void_p),
        ("user", ctypes.c_void_p),
    )


class Setup(ctypes.Structure):
    """How the picture is seen, as in Setup(screen_width_cm=53, distance_cm=60)."""

    _fields_ = (
        ("preset", ctypes.c_int),
        ("screen_width_cm", ctypes.c_double),
        ("distance_cm", ctypes.c_double),
        ("field_degrees", ctypes.c_double),
        ("pixels_per_degree", ctypes.c_double),
        ("density", ctypes.c_double),
        ("fovea", ctypes.c_double),
        ("fovea_unit", ctypes.c_int),
    )


class View(ctypes.Structure):
    _fields_ = (
        ("x", ctypes.c_double),
        ("y", ctypes.c_double),
        ("fovea_px", ctypes.c_double),
        ("seed", ctypes.c_uint64),
        ("uniform_px", ctypes.c_double),
        ("pixels_per_degree", ctypes.c_double),
        ("density", ctypes.c_double),
        ("centre_x", ctypes.c_double),
        ("centre_y", ctypes.c_double),
        ("is_flat", ctypes.c_bool),
    )


GEMMS = ("auto", "clblast", "builtin")


def call(function: Any, *arguments: Any) -> None:
    error = Error()
    if function(*arguments, ctypes.byref(error)):
        raise RuntimeError(error.message.decode())


def image_of(pixels: Pixels) -> Image:
    """Points into the array, which must outlive it."""
    if pixels.dtype != np.uint8 or pixels.shape[2:] != (3,) or not pixels.flags.c_contiguous:
        raise ValueError("expected a contiguous uint8 array of shape (height, width, 3)")
    return Image(pixels.shape[1], pixels.shape[0], pixels.ctypes.data)


@contextmanager
def open_context(library: ctypes.CDLL, gemm: str, device: int | None) -> Iterator[ctypes.c_void_p]:
    settings = Settings(device=-1 if device is None else device, gemm=GEMMS.index(gemm))
    context = ctypes.c_void_p()
    call(library.sideeye_open, ctypes.byref(settings), ctypes.byref(context))
    try:
        yield context
    finally:
        library.sideeye_close(ctypes.byref(context))


class Viewer:
    """Renders pictures of one size at any gaze. Making one is slow: do it before the trial."""

    def __init__(
        self, library_path: Path | str, picture: Pixels, setup: Setup | None = None, device: int | None = None
    ) -> None:
        self._library = library = ctypes.CDLL(str(library_path))
        self._model = model = ctypes.c_void_p()
        self.view = View()
        image = image_of(picture)
        view = ctypes.byref(self.view)
        call(library.sideeye_setup_view, ctypes.byref(setup or Setup()), image.width, image.height, view)
        with ExitStack() as stack:
            context = stack.enter_context(open_context(library, "builtin", device))
            call(library.sideeye_model_open, context, b"fast", ctypes.byref(model))
            stack.callback(library.sideeye_model_close, ctypes.byref(model))
            self._shape = picture.shape
            self.set_picture(picture)
            call(library.sideeye_model_prepare, model, view)
            self._stack = stack.pop_all()

    def set_picture(self, picture: Pixels) -> None:
        call(self._library.sideeye_model_set_picture, self._model, ctypes.byref(self._image(picture)))

    def render(self, x: float, y: float, frame: Pixels) -> None:
        """Fills `frame` with the glance at (x, y), in pixels from the top left."""
        if not frame.flags.writeable:
            raise ValueError("the frame is read-only")
        self.view.x, self.view.y = x, y
        image = self._image(frame)
        call(self._library.sideeye_model_render, self._model, ctypes.byref(self.view), ctypes.byref(image))

    def close(self) -> None:
        self._stack.close()

    def _image(self, pixels: Pixels) -> Image:
        if not self._model:
            raise ValueError("the viewer is closed")
        if pixels.shape != self._shape:
            raise ValueError(f"expected the shape {self._shape}, not {pixels.shape}")
        return image_of(pixels)
