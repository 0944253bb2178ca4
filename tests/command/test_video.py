"""`video` on streams: colours, pipes, failures and memory."""

import json
import os
import pty
import re
import resource
import shlex
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
import y4m
from PIL import Image
from support import COMMAND, ROOT, files_in, make_picture, pixels, refusal, run, running, wait_until

BLUR = ("video", "--model", "blur")
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
LAYOUTS = ["420jpeg", "420mpeg2", "420paldv", "422", "444", "mono"]
SMALL = y4m.noise(16, 10)
LARGE = y4m.noise(400, 300)  # more than a pipe holds
WEIGHTS = {"601": (0.299, 0.114), "709": (0.2126, 0.0722)}


def foveated(frames, *options, chroma="420jpeg", tags="F25:1"):
    return y4m.decode(run("video", *options, input=y4m.encode(frames, chroma, tags)).stdout)


def same(a, b):
    return y4m.bytes_of(a) == y4m.bytes_of(b)


def colour_matrix(matrix, colour_range):
    """From RGB to Y'CbCr by the standards' formulas, with the levels of black."""
    red, blue = WEIGHTS[matrix]
    luma = np.array([red, 1 - red - blue, blue])
    rows = np.array([luma, ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)])
    if colour_range == "FULL":
        return rows, np.array([0, 128, 128])
    return rows * np.array([[219], [224], [224]]) / 255, np.array([16, 128, 128])


def to_planes(rgb, chroma, rows, black):
    planes = list(np.moveaxis(rgb @ rows.T + black, 2, 0))[: 1 if chroma == "mono" else 3]
    for i in range(1, len(planes)):
        down, across = y4m.BLOCKS[chroma[:3]]
        padded = np.pad(planes[i], ((0, -rgb.shape[0] % down), (0, -rgb.shape[1] % across)), "edge")
        planes[i] = padded.reshape(len(padded) // down, down, -1, across).mean((1, 3))
    return planes


def to_rgb(planes, chroma, rows, black):
    height, width = planes[0].shape
    down, across = y4m.BLOCKS.get(chroma[:3], (1, 1))
    wide = [plane.repeat(down, 0).repeat(across, 1)[:height, :width] for plane in planes[1:]]
    samples = np.dstack([planes[0], *(wide or 2 * [np.full((height, width), 128)])])
    return ((samples - black) @ np.linalg.inv(rows).T).round().clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("colour_range", ["LIMITED", "FULL"])
@pytest.mark.parametrize("chroma", LAYOUTS)
def test_the_fovea_keeps_its_own_samples_and_the_rest_changes(chroma, colour_range):
    frame = y4m.noise(151, 91, chroma)
    tags = f"F25:1 XCOLORRANGE={colour_range}"
    (glance,) = foveated([frame], "--at", "140,80", "--fovea", "30", chroma=chroma, tags=tags)
    for before, after in zip(frame, glance, strict=True):
        down, across = round(91 / before.shape[0]), round(151 / before.shape[1])
        y, x = np.indices(before.shape) + 0.5
        distance = np.hypot(x * across - 140, y * down - 80)
        assert (before == after)[distance < 29].all()
        assert (before != after)[distance > 70].mean() > 0.9


@pytest.mark.parametrize("chroma", ["420jpeg", "422", "444", "mono"])
def test_flat_frames_come_out_as_they_went_in(chroma):
    colours = [(16, 128, 128), (255, 128, 128), (0, 0, 0), (81, 90, 240), (200, 255, 3), (97, 131, 120)]
    shapes = y4m.plane_shapes(201, 45, chroma)
    frames = [[np.full(*pair, np.uint8) for pair in zip(shapes, colour, strict=False)] for colour in colours]
    assert all(map(same, frames, foveated(frames, "--at", "0,0", chroma=chroma)))


@pytest.mark.parametrize(
    ("chroma", "colour_range", "size", "options", "matrix"),
    [
        ("420jpeg", "LIMITED", (75, 41), [], "601"),
        ("420mpeg2", "FULL", (2051, 5), [], "709"),
        ("422", "FULL", (75, 40), ["--matrix", "709"], "709"),
        ("422", "LIMITED", (1, 577), [], "709"),
        ("444", "LIMITED", (2050, 3), ["--matrix", "601"], "601"),
        ("mono", "LIMITED", (33, 21), [], "601"),
        ("mono", "FULL", (33, 21), [], "601"),
    ],
)
def test_a_frame_is_what_foveate_makes_of_its_colours(chroma, colour_range, size, options, matrix):
    colours = colour_matrix(matrix, colour_range)
    source = pixels(make_picture("noise.png", *size)) // 2 + 64
    frame = [plane.round().astype(np.uint8) for plane in to_planes(source, chroma, *colours)]
    Image.fromarray(to_rgb(frame, chroma, *colours)).save("a.png")
    view = ("--model", "blur", "--at", "0,0", "--fovea", "0")
    run("foveate", "a.png", "-o", "b.png", *view)
    (glance,) = foveated([frame], *view, *options, chroma=chroma, tags=f"XCOLORRANGE={colour_range}")
    for got, expected in zip(glance, to_planes(pixels("b.png"), chroma, *colours), strict=True):
        assert np.abs(got - expected).max() < 1
        assert np.abs(got - expected).mean() < 0.3


@pytest.mark.parametrize(("options", "matrix"), [([], "601"), (["--matrix", "709"], "709")])
def test_ffmpeg_gets_the_colours_of_a_replay_back(options, matrix):
    make_picture("a.png", 31, 17)
    Path("gaze.csv").write_text("time,x,y\n0,15,8\n")
    stream = run("video", "a.png", "--gaze", "gaze.csv", *options).stdout
    scale = f"scale=in_color_matrix=bt{matrix}:flags=accurate_rnd+full_chroma_int"
    subprocess.run(["ffmpeg", "-v", "error", "-i", "-", "-vf", scale, "b.png"], input=stream, check=True)
    assert np.abs(pixels("a.png").astype(int) - pixels("b.png")).max() <= 2


def test_a_still_scene_gives_identical_frames_whatever_came_before():
    still, other = y4m.noise(200, 120), y4m.noise(200, 120, seed=1)
    glances = foveated([still] * 6 + [other] + [still] * 2, "--at", "10,10")
    assert [same(glances[0], glance) for glance in glances] == [True] * 6 + [False] + [True] * 2
    assert not same(glances[0], still)
    assert not same(glances[0], foveated([still], "--at", "10,10", "--seed", "1")[0])


@pytest.mark.parametrize(
    "header",
    [
        "W16 H10",
        "W16 H10 F30000:1001 Ip A1:1 C420mpeg2 XYSCSS=420MPEG2 XCOLORRANGE=LIMITED XOTHER=thing",
        "C420  H10 W16 I? A0:0 F0:0",
    ],
)
def test_the_header_and_the_order_of_frames_are_kept(header):
    frames = b"".join(y4m.bytes_of(y4m.noise(16, 10, seed=seed)) for seed in range(50))
    stream = f"YUV4MPEG2 {header}\n".encode() + frames
    assert run(*BLUR, input=stream).stdout == stream


def test_one_pixel_and_tags_on_frames():
    stream = b"YUV4MPEG2 W1 H1\nFRAME Xa=b\n\n\n\nFRAME\nabc"
    assert run("video", "-", "-o", "-", input=stream).stdout == stream.replace(b" Xa=b", b"")


def test_stretched_pixels_are_remarked_on():
    assert "setsar=1" in run(*BLUR, input=y4m.encode([SMALL], tags="A64:45")).messages[0]


@pytest.mark.parametrize(
    ("stream", "complaint"),
    [
        (b"", "empty"),
        (b"\0\0\0 ftypisom" * 200, "not a Y4M video: decode it with ffmpeg"),
        (b"YUV4", "header is cut short"),
        (b"YUV4MPEG2 W2 H2 F25", "header is cut short"),
        (b"YUV4MPEG2 W2 H2 X" + b"x" * 2000, "limit of 1024 bytes"),
        (b"YUV4MPEG2 W2 H2\n", "no frames"),
        (b"YUV4MPEG2 W2\n", "lacks a width or a height"),
        (b"YUV4MPEG2 W-2 H2\n", "bad tag, 'W-2'"),
        (b"YUV4MPEG2 W4294967298 H2\n", "bad tag"),
        (b"YUV4MPEG2 W2 H2 F25\n", "bad tag, 'F25'"),
        (b"YUV4MPEG2 W32769 H2\n", "past the limit"),
        (b"YUV4MPEG2 W20000 H20000\n", "past the limit"),
        (b"YUV4MPEG2 W2 H2 Im\n", "interlaced"),
        (b"YUV4MPEG2 W2 H2 XYSCSS=420P10\n", "more than 8 bits"),
        (b"YUV4MPEG2 W2 H2\nFRA", "cut short in frame 1, after 0 of its 6 bytes"),
        (b"YUV4MPEG2 W2 H2\nFRAMES\n123456", "frame 1 does not start with FRAME"),
    ],
    ids=lambda value: repr(value[:32]),
)
def test_bad_streams(stream, complaint):
    assert complaint in refusal(*BLUR, input=stream, status=1)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("format=yuv420p,setfield=tff", "interlaced"),
        ("format=yuv420p10le", "more than 8 bits"),
        ("format=gray16le", "more than 8 bits"),
        ("format=yuva444p", "alpha"),
        ("format=yuv411p", "chroma layout"),
    ],
)
def test_the_flag_that_a_refusal_names_mends_the_stream(source, complaint):
    def ffmpeg(*arguments, **options):
        command = ["ffmpeg", "-v", "error", *arguments, "-strict", "-1", "-f", "yuv4mpegpipe", "-"]
        return subprocess.check_output(command, **options)

    stream = ffmpeg("-f", "lavfi", "-i", "testsrc=32x24:d=0.1", "-vf", source)
    message = refusal(*BLUR, input=stream, status=1)
    assert complaint in message
    run(*BLUR, input=ffmpeg("-i", "-", *message.split("give ffmpeg ")[1].split(), input=stream))


def test_a_pipe_gets_the_whole_frames_before_a_cut():
    result = run(*BLUR, input=y4m.encode([SMALL] * 7)[:-1], status=1)
    assert result.stdout == y4m.encode([SMALL] * 6)
    assert result.messages == [
        "sideeye-cl: standard input: the video is cut short in frame 7, after 239 of its 240 bytes"
    ]


@pytest.mark.parametrize("output", ["new.y4m", "old.y4m"])
def test_a_failure_leaves_no_file_and_harms_none(output):
    Path("old.y4m").write_text("precious")
    stream = y4m.encode([SMALL] * 7)
    assert "cut short" in refusal(*BLUR, "-o", output, input=stream[:-1], status=1)


def test_nor_does_a_full_disk():
    run(*BLUR, input=y4m.encode([LARGE]))  # so that only the video is left to write
    size = 4 << 20
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}
    assert "b.y4m: File too large" in refusal(
        *BLUR, "-o", "b.y4m", input=y4m.encode([LARGE] * 30), status=1, **limit
    )


def test_a_file_is_replaced_through_its_link_and_keeps_its_permissions():
    Path("a.y4m").write_bytes(y4m.encode([SMALL] * 2))
    Path("old.y4m").touch(0o600)
    Path("link.y4m").symlink_to("old.y4m")
    assert "wrote 2 frames to link.y4m" in run(*BLUR, "a.y4m", "-o", "link.y4m").messages[-1]
    assert Path("old.y4m").read_bytes() == Path("a.y4m").read_bytes()
    assert Path("old.y4m").stat().st_mode & 0o777 == 0o600
    assert files_in(".") == ["a.y4m", "link.y4m", "old.y4m"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_clears_the_partial_file_away_though_the_input_is_silent(number):
    with running(*BLUR, "-o", "b.y4m", stdin=subprocess.PIPE) as process:
        process.stdin.write(y4m.encode([SMALL]))
        process.stdin.flush()
        wait_until(lambda: any(path.stat().st_size for path in Path().iterdir()), process)
        process.send_signal(number)
        assert process.wait() == -number
    assert files_in(".") == []


def test_a_closed_pipe_ends_it_though_the_input_is_silent():
    with running(*BLUR, **PIPES) as process:
        process.stdout.close()
        process.stdin.write(y4m.encode([SMALL]))
        process.stdin.flush()
        assert process.wait() == 1
        assert b"standard output: the program that reads it closed the pipe" in process.stderr.read()


def test_it_reads_on_while_writing_is_blocked_and_writes_while_reading_is():
    stream = y4m.encode([LARGE] * 4)
    with running(*BLUR, "--fovea", "1000", **PIPES) as process:
        process.stdin.write(stream)
        process.stdin.flush()
        assert process.stdout.read(len(stream)) == stream


@pytest.mark.parametrize(
    ("stream", "complaint"), [("stdout", "a terminal cannot"), ("stdin", "name a Y4M file")]
)
def test_terminals_are_refused(stream, complaint):
    ours, theirs = pty.openpty()
    assert complaint in refusal("video", status=2, **{"stdin": subprocess.DEVNULL, stream: theirs})
    os.close(ours)
    os.close(theirs)


def test_a_terminal_shows_progress_with_the_time_left():
    make_picture("a.png", 16, 10)
    Path("gaze.csv").write_text("time,x,y\n0,5,5\n80000,5,5\n")
    ours, theirs = pty.openpty()
    with running(*BLUR, "a.png", "--gaze", "gaze.csv", "-o", os.devnull, stderr=theirs):
        os.close(theirs)
        shown = b""
        while b"left" not in shown:
            shown += os.read(ours, 1000)
    os.close(ours)
    assert re.search(rb"frame \d+ of 2400001, [\d.]+ a second, .* left", shown)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("a.y4m -o a.y4m", "would overwrite the input a.y4m"),
        ("a.y4m -o b.mp4", "only .y4m"),
        ("a.y4m b.y4m", "unexpected argument"),
        ("a.y4m --at 1,2 --gaze g.csv", "not both"),
        ("a.y4m --gaze-offset 1", "need --gaze"),
        ("a.y4m --rate 30", "only for a still picture"),
        ("a.y4m --model nothing", "no model"),
        ("a.y4m --gaze g.csv --gaze-area 0x10", "expected WxH"),
        ("a.y4m --gaze g.csv --gaze-area 1,2,3", "expected WxH"),
        ("a.y4m --gaze g.csv --gaze-start noon", "expected a time"),
        ("a.png", "needs --gaze"),
    ],
)
def test_wrong_usage(arguments, complaint):
    Path("a.y4m").write_bytes(y4m.encode([SMALL]))
    assert complaint in refusal("video", *shlex.split(arguments), status=2)


@pytest.mark.parametrize(("marker", "source"), [("in.mp4", "in.mp4"), ("page.png", None)])
def test_the_lines_in_the_manual_make_an_mp4(marker, source):
    sound = ["-f", "lavfi", "-i", "sine=d=0.5"]
    card = ["-f", "lavfi", "-i", "testsrc=160x90:r=30000/1001:d=0.5"]
    subprocess.run(["ffmpeg", "-v", "error", *card, *sound, "in.mp4"], check=True)
    make_picture("page.png", 161, 91)
    Path("gaze.csv").write_text("time,x,y\n0,20,20\n0.47,100,50\n")
    lines = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/video.md").read_text(), re.DOTALL)
    (line,) = [line for line in lines if marker in line]
    path = {"PATH": f"{COMMAND.parent}:{os.environ['PATH']}"}
    subprocess.run(["bash", "-o", "pipefail", "-c", line], env=os.environ | path, check=True)
    probe = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", "out.mp4"])
    video, *others = json.loads(probe)["streams"]
    assert (video["nb_frames"], video["r_frame_rate"]) == ("15", "30000/1001" if source else "30/1")
    assert [stream["codec_type"] for stream in others] == (["audio"] if source else [])


def resident_kb(process):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


def test_memory_is_flat_over_ten_thousand_frames():
    frames, settled = 10_000, 1_000
    frame = y4m.bytes_of(SMALL)
    rows = "".join(f"{i / 25},{i % 40},{i % 23}\n" for i in range(frames))
    Path("gaze.csv").write_text("time,x,y\n" + rows)
    with running("video", "--gaze", "gaze.csv", "--fovea", "2", **PIPES) as process:

        def feed():
            process.stdin.write(y4m.header_of(SMALL) + frame * frames)
            process.stdin.flush()

        threading.Thread(target=feed, daemon=True).start()
        process.stdout.readline()
        sizes = []
        for count in (settled, frames - settled):
            assert len(process.stdout.read(count * len(frame))) == count * len(frame)
            sizes.append(resident_kb(process))
    assert sizes[1] - sizes[0] < 512  # a leak of 60 bytes a frame would show
