"""Y4M streams for the tests. A frame is a list of planes."""

import numpy as np

BLOCKS = {"420": (2, 2), "422": (1, 2), "444": (1, 1)}  # rows and columns of pixels for each chroma sample


def plane_shapes(width, height, chroma):
    if chroma == "mono":
        return [(height, width)]
    rows, columns = BLOCKS[chroma[:3]]
    return [(height, width)] + 2 * [(-(-height // rows), -(-width // columns))]


def noise(width, height, chroma="420jpeg", seed=0):
    """Takes every value, so most colours are outside RGB's gamut."""
    random = np.random.default_rng(seed)
    return [random.integers(0, 256, shape, np.uint8) for shape in plane_shapes(width, height, chroma)]


def header_of(frame, chroma="420jpeg", tags="F25:1 Ip"):
    height, width = frame[0].shape
    return f"YUV4MPEG2 W{width} H{height} {tags} C{chroma}\n".encode()


def bytes_of(frame):
    return b"FRAME\n" + b"".join(plane.tobytes() for plane in frame)


def encode(frames, chroma="420jpeg", tags="F25:1 Ip"):
    return header_of(frames[0], chroma, tags) + b"".join(map(bytes_of, frames))


def decode(stream):
    header, rest = stream.split(b"\n", 1)
    tags = {tag[0]: tag[1:] for tag in header.decode().split()}
    frames, start = [], 0
    while start < len(rest):
        assert rest.startswith(b"FRAME\n", start)
        start += len(b"FRAME\n")
        frames.append([])
        for rows, columns in plane_shapes(int(tags["W"]), int(tags["H"]), tags["C"]):
            frames[-1].append(np.frombuffer(rest, np.uint8, rows * columns, start).reshape(rows, columns))
            start += rows * columns
    return frames
