"""The frame rate of `sideeye-cl video`, through pipes, against that of the library on the same frames.

The library is given RGB frames in memory and converts nothing, so it bounds the rate that it could have with
the command's decoding and encoding. Neither side counts its start or ffmpeg.
"""

import argparse
import statistics
import subprocess
import threading
import time
from contextlib import closing
from pathlib import Path
from typing import IO

import numpy as np
from libsideeye import Viewer

ROOT = Path(__file__).resolve().parents[1]
SCENES = 8  # different frames, shown in turn
WARM_FRAMES = 8
FRAME_LINE = b"FRAME\n"


def ffmpeg(*arguments: str, data: bytes = b"") -> bytes:
    command = ["ffmpeg", "-v", "error", *arguments, "-"]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def make_clip(size: str) -> bytes:
    """Pans across the sample design."""
    pan = f"scale={size.replace('x', ':')},scroll=horizontal=0.01,setsar=1,format=yuv420p"
    source = ("-loop", "1", "-i", str(ROOT / "docs/images/sample.png"))
    return ffmpeg(*source, "-vf", pan, "-frames:v", str(SCENES), "-f", "yuv4mpegpipe")


def library_rate(options: argparse.Namespace, size: str, clip: bytes) -> float:
    width, height = map(int, size.split("x"))
    rgb = ffmpeg("-i", "-", "-f", "rawvideo", "-pix_fmt", "rgb24", data=clip)
    scenes = np.frombuffer(rgb, np.uint8).reshape(SCENES, height, width, 3)
    glance = np.empty_like(scenes[0])
    ends = []
    with closing(Viewer(options.build / "libsideeye.so", scenes[0])) as viewer:
        for frame in range(WARM_FRAMES + options.frames):
            viewer.set_picture(scenes[frame % SCENES])
            viewer.render(width / 2, height / 2, glance)
            ends.append(time.perf_counter())
    return rate_of(ends)


def feed(pipe: IO[bytes], header: bytes, scenes: list[memoryview], count: int) -> None:
    with pipe:
        pipe.write(header)
        for frame in range(count):
            pipe.write(scenes[frame % SCENES])


def command_rate(options: argparse.Namespace, clip: bytes) -> float:
    start = clip.index(FRAME_LINE)
    size = (len(clip) - start) // SCENES
    scenes = [memoryview(clip)[start + i * size :][:size] for i in range(SCENES)]
    count = WARM_FRAMES + options.frames
    command = [options.build / "sideeye-cl", "video", "--gemm", "builtin"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        assert process.stdout
        assert process.stderr
        threading.Thread(target=feed, args=(process.stdin, clip[:start], scenes, count)).start()
        process.stdout.readline()
        ends = []
        while process.stdout.read(size):
            ends.append(time.perf_counter())
        if process.wait() or len(ends) != count:
            raise SystemExit(process.stderr.read().decode())
    return rate_of(ends)


def rate_of(ends: list[float]) -> float:
    return (len(ends) - WARM_FRAMES) / (ends[-1] - ends[WARM_FRAMES - 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=ROOT / "build", help="the folder of sideeye-cl and libsideeye.so")
    add("--sizes", nargs="+", default=["512x512", "1280x720", "1920x1080"], metavar="WxH")
    add("--frames", type=int, default=60, help="timed in each round")
    add("--rounds", type=int, default=3, help="the two sides take turns, and each gives its median")
    options = parser.parse_args()
    print("| Size | Library, frames a second | `video` | Share |\n|---|---|---|---|")
    for size in options.sizes:
        clip = make_clip(size)
        rounds = [
            (library_rate(options, size, clip), command_rate(options, clip)) for _ in range(options.rounds)
        ]
        library, command = map(statistics.median, zip(*rounds, strict=True))
        print(f"| {size} | {library:.1f} | {command:.1f} | {command / library:.0%} |", flush=True)


if __name__ == "__main__":
    main()
