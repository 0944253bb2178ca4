"""Gaze files, by where the mark lands in a replay at 10 frames a second. All the files are made up."""

from pathlib import Path

import numpy as np
import pytest
import y4m
from PIL import Image
from support import make_picture, refusal, run

REPLAY = ("video", "black.png", "--gaze", "gaze.csv", "--model", "blur", "--rate", "10", "--mark")
A, B, C = (20, 30), (100, 45), (60, 100)
EPOCH_NS = 1_700_000_000_123_456_789
NEON = (
    "section id,recording id,timestamp [ns],gaze x [px],gaze y [px],worn,fixation id,blink id,azimuth [deg]\n"
)
CORE = "gaze_timestamp,world_index,confidence,norm_pos_x,norm_pos_y,base_data\n"


@pytest.fixture(autouse=True)
def _black_picture(_in_an_empty_folder):
    Image.new("RGB", (160, 120)).save("black.png")


def save(text):
    Path("gaze.csv").write_bytes(text if isinstance(text, bytes) else text.encode())


def mark_in(frame):
    light = frame[0] - 16.0
    y, x = np.indices(light.shape) + 0.5
    return (round(np.average(x, weights=light)), round(np.average(y, weights=light))) if light.any() else None


def path_of(text, *options):
    save(text)
    return [mark_in(frame) for frame in y4m.decode(run(*REPLAY, *options).stdout)]


def tabbed(*rows):
    return "".join("\t".join(map(str, row)) + "\r\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        "time,x,y\n0,20,30\n0.1,100,45\n0.2,60,100\n",
        "\ufeffTime;X;Y\r\n0;20,0;30\r\n0,1;100,2;45\r\n0,2;60;99,9",
        "TIME\tX\tY\r0\t20\t30\r0,1\t100\t45\r0,2\t60\t100\r",
        '"A 24" TV\n\nsep=,\n,,\ny, note ,x,time,\n30,"a, b",20,0,\n\n,,,,\n45,5",100,.1,\n100,,60,.2\n',
        '"time","x","y"\n"0","20","30"\n"0,1","100","45"\n"0,2","60","100"\n',
        "# time,x,y\n0e+00,2.0e+01,3.0e+01\n# a remark\n1.0e-01,1e2,45\n2.0e-01,60,1.0E+02\n",
        "Time [ms],X [px],Y (pixels)\n0,20,30\n100,100,45\n200,60,100\n",
        b"time [\xb5s],x,y\n0,20,30\n100000,100,45\n200000,60,100\n",
    ],
)
def test_spellings_of_one_plain_file(text):
    assert path_of(text) == [A, B, C]


def test_a_frame_takes_the_latest_sample_by_its_middle_and_invents_none():
    assert path_of("time,x,y\n0.17,20,30\n0.44,30,30\n0.45,100,45\n0.451,60,100\n") == [A] * 4 + [B, C]


def test_blinks_and_gaps_hold_the_last_position():
    gaps = ["0.1,,", "0.2,NaN,nan", "0.3,.,.", "0.4,50,NA", "0.5,1e8,1e8"]
    text = "\n".join(["time,x,y", "0,20,30", *gaps, "0.8,100,45", "0.9,,"])
    assert path_of(text) == [A] * 8 + [B] * 2
    summary = "plain, times in s; 2 positions from 0.000 s to 0.800 s, 0 off the picture; 6 lost"
    assert summary in run(*REPLAY).messages[0]


def test_a_gaze_off_the_picture_is_followed():
    assert path_of("time,x,y\n0,20,30\n0.1,-300,45\n") == [A, None]
    assert "1 off the picture" in run(*REPLAY).messages[0]


@pytest.mark.parametrize(
    ("options", "path"),
    [
        ("--gaze-offset 0.1", [B, C]),
        ("--gaze-offset -0.2", [A, A, A, B, C]),
        ("--gaze-start 0,2", [C]),
        ("--gaze-start 0.2 --gaze-offset -0.1", [B, C]),
        ("--duration 0.2", [A, B]),
        ("--duration 0.4", [A, B, C, C]),
        ("--rate 20", [A, A, B, B, C]),
        ("--gaze-area 200x150", [(16, 24), (80, 36), (48, 80)]),
        ("--gaze-area -10,15,150,135", [(30, 15), (110, 30), (70, 85)]),
        ("--gaze-area 0,120,160,0", [(20, 90), (100, 75), (60, 20)]),
    ],
)
def test_options_move_time_and_place(options, path):
    assert path_of("time,x,y\n0,20,30\n0.1,100,45\n0.2,60,100\n", *options.split()) == path


def test_a_plain_file_in_shares_and_milliseconds():
    text = "time,x,y\n0,0.125,0.25\n100,0.625,0.375\n"
    assert path_of(text, "--gaze-area", "1x1", "--gaze-unit", "ms") == [A, B]


@pytest.mark.parametrize(("unit", "ticks"), [("", 1), ("", 1000), (" [ms]", 1), (" [μs]", 1000)])
def test_tobii_on_a_larger_screen(unit, ticks):
    header = [
        f"Recording timestamp{unit}",
        "Sensor",
        "Recording resolution height",
        "Recording resolution width",
    ]
    header += [
        "Gaze point X",
        "Gaze point Y",
        "Gaze point left X",
        "Gaze point X (DACSmm)",
        "Eye movement type",
    ]
    rows = [[0, "", 1200, 1600, "", "", "", "", ""]]
    for ms in range(100, 400, 10):
        x, y = A if ms < 200 else B if ms < 300 else C
        movement = "EyesNotFound" if (x, y) == B else "Fixation"
        rows += [[ms * ticks, "Eye Tracker", 1200, 1600, 10 * x, 10 * y, 7, "1,5", movement]]
        rows += [[ms * ticks, "Mouse", 1200, 1600, "", "", "", "", movement]]
    assert path_of("\ufeff" + tabbed(header, *rows)) == [A, A, A, C, C]
    assert "10 lost" in run(*REPLAY).messages[0]


def test_tobii_with_a_stimulus_on_part_of_the_screen():
    header = [
        "Recording timestamp [ms]",
        "Recording resolution width [px]",
        "Recording resolution height [px]",
    ]
    header += ["Gaze point X [DACS px]", "Gaze point Y [DACS px]"]
    header += ["Presented Media width [px]", "Presented Media height [px]"]
    header += ["Presented Media position X [DACS px]", "Presented Media position Y [DACS px]"]
    screen, media = (1920, 1080), (1440, 1080, 240, 0)
    text = tabbed(
        header,
        [100, *screen, 960, 540, "", "", "", ""],
        [5000, *screen, 420, 270, *media],
        [5100, *screen, 10, 270, *media],
        [5200, *screen, 1140, 405, *media],
    )
    assert path_of(text, "--gaze-start", "5000") == [A, None, B]
    assert path_of(text, "--gaze-start", "5000", "--gaze-area", "1920x1080")[0] == (35, 30)


@pytest.mark.parametrize("unit", ["(MCSnorm)", "[MCS norm]"])
def test_tobii_in_shares_with_decimal_commas(unit):
    header = ["Recording timestamp", f"Gaze point X {unit}", f"Gaze point Y {unit}"]
    assert path_of(tabbed(header, [0, "0,125", "0,25"], [90_000, "0,625", "0,375"])) == [A, B]


def neon_row(ns, place, worn="1.0", blink="", recording="r"):
    return f"s,{recording},{EPOCH_NS + ns},{10 * place[0]}.0,{10 * place[1]}.0,{worn},,{blink},1.5\n"


def test_neon():
    rows = [
        neon_row(0, C, worn="0.0"),
        neon_row(10**8, A),
        neon_row(2 * 10**8, C, blink=1),
        neon_row(3 * 10**8, B),
    ]
    assert path_of(NEON + "".join(rows)) == [A, A, A, B]
    assert path_of(NEON + "".join(rows), "--gaze-start", str(EPOCH_NS - 10**8)) == [A, A, A, A, B]


def test_neon_keeps_every_nanosecond():
    """As doubles, these times would be equal."""
    assert path_of(NEON + neon_row(1, B) + neon_row(0, A)) == [B]


def test_core_has_its_origin_at_the_bottom_and_its_rows_out_of_order():
    rows = [
        "-500.0,0,0.6,0.125,0.75",
        "-499.9,3,0.59,0.5,0.5",
        "-499.79,6,1.0,0.625,0.625",
        "-499.8,6,0.9,0.5,0.5",
    ]
    assert path_of(CORE + "".join(f"{row},1.5-0 1.6-1\n" for row in rows)) == [A, A, B]


def test_a_stream_follows_the_gaze_at_its_own_rate():
    save("time,x,y\n0,20,30\n0.08,100,45\n")
    black = [np.full((120, 160), 16, np.uint8)] + 2 * [np.full((60, 80), 128, np.uint8)]
    result = run("video", "--gaze", "gaze.csv", "--mark", "--model", "blur", input=y4m.encode([black] * 50))
    assert [mark_in(frame) for frame in y4m.decode(result.stdout)] == [A] * 2 + [B] * 48
    assert "covers 0.1 s of the video's 2.0 s" in result.messages[-2]
    stream = y4m.encode([black], tags="Ip")
    assert "needs a frame rate" in refusal("video", "--gaze", "gaze.csv", input=stream, status=1)


def test_the_model_looks_where_the_file_says():
    make_picture("a.png")
    frames = {}
    for name, rows in {"both": "0,20,30\n0.1,-100,45\n0.2,20,30", "second": "0,-100,45"}.items():
        save(f"time,x,y\n{rows}")
        frames[name] = y4m.decode(run("video", "a.png", "--gaze", "gaze.csv", "--rate", "10").stdout)
    first, second, third = map(y4m.bytes_of, frames["both"])
    assert first == third != second == y4m.bytes_of(frames["second"][0])
    stream = y4m.encode([y4m.noise(200, 150)])
    assert (
        run("video", "--gaze", "gaze.csv", input=stream).stdout
        == run("video", "--at", "-100,45", input=stream).stdout
    )


@pytest.mark.usefixtures("no_device")
@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "none of lines 1 to 100 is a header"),
        ("0,20,30\n0.1,20,30\n", "expected time,x,y"),
        ("\n" * 100 + "time,x,y\n0,20,30\n", "none of lines 1 to 100"),
        ("time,x,y\n0,20,30\n".encode("utf-16"), "line 1: this is not plain text"),
        (
            "title\ntime,x [deg],y [deg]\n",
            "line 2: the header has 'time', but not both 'x' and 'y' in pixels",
        ),
        ("Recording timestamp\tGaze point left X\tGaze point left Y\n", "not both 'Gaze point X'"),
        ("time [min],x,y\n", "line 1: the unit of 'time [min]'"),
        ("time,x,y,X\n", "line 1: two columns are headed 'X'"),
        ("time,x,y,timestamp,gaze x,gaze y\n", "line 1: the header fits two formats"),
        ("time,x,y\n0,,\n", "no row has a usable position"),
        (
            "time,x,y\r\n\r\n0,20,30\r\n0,1,20,30\r\n",
            "line 4: 4 cells, where the header has 3; decimal commas",
        ),
        ("time,x,y\n0,20,30\n0.1,2", "line 3: 2 cells"),
        ("time,x,y\n0,left,30\n", "line 2: x 'left' is not a number"),
        ("time,x,y\n0,20,inf\n", "line 2: y 'inf' is not a number"),
        ("time,x,y\n1e999,20,30\n", "line 2: time '1e999' is not a number"),
        ("time;x;y\n0;1.020,5;30\n", "line 2: x '1.020,5' is not a number"),
        ("time;x;y\n0.5;20;30\n1;1,020;30\n", "line 3: x '1,020' is ambiguous"),
        ("time,x,y\n,20,30\n", "line 2: time '' is missing"),
        ('time,x,y\n0,"20,30\n1,20,30\n', "line 2: a quote is not closed"),
        ("time,x,y\n0,20,30\n5,20,30\n0,20,30\n", "line 4: the time goes back by 5 s"),
        ("time,x,y\n1700000000,20,30\n", "line 2: 1700000000 s from the first frame is past the limit"),
        ("time,x,y\n" + "".join(f"{4 * i},20,30\n" for i in range(100)), "4 apart, which is hardly seconds"),
        ("time,x,y\n0,20,30\n1e6,,\n", "line 3: 1000000 s from the first frame"),
        ("time,x,y\n0,0.5,0.5\n", "line 2: the positions from here on look like shares"),
        ("time,x,y\n" + "9" * 300_000, "line 2: longer than the limit"),
        ("time,x,y\n" + "," * 20_000, "line 2: more than the limit of 16384 columns"),
        (
            "Recording timestamp,Gaze point X,Gaze point Y\n0,5,5\n200,5,5\n",
            "in ms or in us: give --gaze-unit",
        ),
        (
            "Recording timestamp [ms],Gaze point X,Gaze point Y,Recording resolution width,"
            "Recording resolution height\n0,5,5,1920,1080\n",
            "on 1920x1080 px, another shape than the 160x120",
        ),
        (
            NEON + neon_row(0, A) + neon_row(1, A, recording="other"),
            "line 3: recording id 'other' starts a second",
        ),
        (NEON + "s,r,1.7E+18,20,30,1,,,0\n", "line 2: timestamp '1.7E+18' has lost digits"),
    ],
    ids=lambda value: repr(value[:40]),
)
def test_a_doubtful_file_is_refused_before_any_device_is_needed(text, complaint):
    save(text)
    message = refusal(*REPLAY, "-o", "b.y4m", status=1)
    assert message.startswith("sideeye-cl: gaze.csv: ")
    assert complaint in message


def test_other_refusals():
    assert "No such file" in refusal(*REPLAY, status=1)
    assert "Is a directory" in refusal(*REPLAY, "--gaze", ".", status=1)
    save(CORE + "0,0,1,0.5,0.5,\n")
    assert "cannot be in pixels" in refusal(*REPLAY, "--gaze-area", "1280x720", status=1)
    assert "ends before the replay starts" in run(*REPLAY, "--gaze-offset", "1", status=1).messages[-1]
    with Path("gaze.csv").open("r+b") as file:
        file.truncate(5 << 30)  # sparse
    assert "limit of 4 GB" in run(*REPLAY, status=1).messages[0]
    Path("gaze.csv").unlink()
