"""Input past a stated limit is refused within a little memory and processor time."""

import resource
import struct
import zlib
from pathlib import Path

import pytest
from support import make_picture, run

MB = 1 << 20
CAPS = {resource.RLIMIT_DATA: 512 * MB, resource.RLIMIT_CPU: 5}
REPLAY = "video a.png --gaze big -o b.y4m"


def apply_caps():
    for kind, cap in CAPS.items():
        resource.setrlimit(kind, (cap, cap))


def png_header(width, height):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(MB))) + chunk(b"IEND")


@pytest.fixture(autouse=True)
def _one_driver_thread(monkeypatch):
    monkeypatch.setenv("POCL_MAX_PTHREAD_COUNT", "1")  # each has memory of its own, which counts


@pytest.mark.parametrize(
    ("command", "start", "size", "limit"),
    [
        ("foveate big -o b.png", png_header(32769, 1), 0, "32768 pixels a side"),
        ("foveate big -o b.png", png_header(30000, 30000), 0, "100 million"),
        ("foveate big -o b.png", png_header(2**31 - 1, 2**31 - 1), 0, "100 million"),
        ("foveate big -o b.png", png_header(8, 8), 1025 * MB, "1024 MB"),
        ("foveate a.png --model big -o b.png", b"", 387 * MB, "386 MB"),
        ("foveate a.png --model big -o b.png", struct.pack("<Q", 2 * MB) + b"{", 3 * MB, "1 MB"),
        ("video - -o b.y4m", b"YUV4MPEG2 W30000 H30000\nFRAME\n", 2000 * MB, "100 million"),
        ("video - -o b.y4m", b"YUV4MPEG2 X" + b"x" * MB, 0, "1024 bytes"),
        (REPLAY, b"time,x,y\n0,1,1\n", 4097 * MB, "4 GB"),
        (REPLAY, b"time,x,y\n" + b"1" * MB, 0, "262144 bytes"),
        (REPLAY, b"time,x,y\n" + b"," * 20000, 0, "16384 columns"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_quick_refusal_names_the_limit(command, start, size, limit):
    make_picture("a.png")
    with Path("big").open("w+b") as file:
        file.write(start)
        file.truncate(max(size, len(start)))  # sparse
        file.seek(0)
        (message,) = run(*command.split(), status=1, stdin=file, preexec_fn=apply_caps).messages
    Path("big").unlink()
    assert "limit of" in message
    assert limit in message
    assert list(Path().iterdir()) == [Path("a.png")]
