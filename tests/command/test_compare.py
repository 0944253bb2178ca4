"""compare and logos: the rankings, the three formats and wrong usage."""

import csv
import io
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from designs import CENTRE, HOSTILE_NAME, embedded, make_button, make_logo, page_data
from PIL import Image
from support import pixels, refusal, run

TOO_CLOSE = "too close to call"
QUICK = ("--model", "blur", "--seeds", "3")


def findings(*arguments):
    return json.loads(run(*arguments, "-o", "-", "--format", "json").stdout)


def compare_buttons(*buttons, options=()):
    """Each button is its eccentricity in pixels and make_button's options. Returns regions and verdict."""
    arguments = []
    for letter, (eccentricity, look) in zip("ABC", buttons, strict=False):
        box = make_button(f"{letter}.png", **look)
        at = f"{letter}:{CENTRE[0] - eccentricity},{CENTRE[1]}"
        arguments += [f"{letter}.png", "--region", f"{letter}:buy={box}", "--at", at]
    result = findings("compare", *arguments, *options)
    return [design["regions"][0] for design in result["designs"]], result["verdicts"][0]


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        pytest.param((400, {}), (400, {"cluttered": True}), id="alone above cluttered"),
        pytest.param((90, {}), (900, {}), id="near above far"),
        pytest.param((120, {"cluttered": True}), (400, {"cluttered": True}), id="near above far in clutter"),
        pytest.param(
            (180, {"width": 192, "height": 64}), (180, {"width": 60, "height": 20}), id="large above small"
        ),
        pytest.param(
            (400, {"width": 168, "height": 56, "cluttered": True}),
            (400, {"width": 48, "height": 16, "cluttered": True}),
            id="large above small in clutter",
        ),
    ],
)
def test_known_cases_rank_rightly(better, worse):
    (second, first), verdict = compare_buttons(worse, better)
    assert first["shape"]["mean"] > second["shape"]["mean"] + 0.1
    assert first["colour"]["mean"] > second["colour"]["mean"]
    assert verdict["shape"] == "B"


def test_an_outline_is_not_marked_down_beyond_what_ttm_gives_it():
    outlined = [(eccentricity, {"outlined": True}) for eccentricity in (180, 300)]
    fast, _ = compare_buttons(*outlined)
    ttm, _ = compare_buttons(*outlined, options=("--model", "ttm", "--seeds", "3"))
    for ours, reference in zip(fast, ttm, strict=True):
        assert ours["shape"]["mean"] > reference["shape"]["mean"] - 0.05


def test_overlapping_seeds_are_too_close_to_call():
    (first, second), verdict = compare_buttons((300, {"cluttered": True}), (304, {"cluttered": True}))
    assert first["shape"] != second["shape"]
    assert first["shape"]["low"] < first["shape"]["mean"] < first["shape"]["high"]
    assert verdict == {"region": "buy", "shape": TOO_CLOSE, "colour": TOO_CLOSE}


def test_a_map_keeps_the_shape_from_near_by():
    wide = Image.new("RGB", (900, 176), "white")
    box = make_button("a.png", cluttered=True)
    wide.paste(Image.open("a.png"))
    wide.save("a.png")
    make_button("b.png")
    result = findings("compare", "a.png", "b.png", "--region", f"buy={box}", "--map", "4x1", "--seeds", "3")
    cluttered, alone = (design["regions"][0]["map"] for design in result["designs"])
    assert [cluttered["shape"][cell] >= result["kept_shape"] for cell in (0, 2, 3)] == [True, False, False]
    assert cluttered["kept_share"] <= 0.5 < alone["kept_share"]


def test_csv_and_json_agree_and_state_their_terms():
    box = make_button("a.png")
    make_button(HOSTILE_NAME, cluttered=True)
    arguments = ["compare", "a.png", HOSTILE_NAME, "a.png", "--screen", "phone", "--seed", "9", *QUICK]
    arguments += ["--region", f'a "b", c={box}', "--region", "C:blank=0,0,20,20", "--at", "C:1deg,0deg"]
    result = findings(*arguments)
    assert "a phone" in run(*arguments, "-o", "out.csv").stderr.decode()
    rows = list(csv.DictReader(io.StringIO(Path("out.csv").read_text())))
    assert [(row["design"], row["region"]) for row in rows] == [
        *((letter, 'a "b", c') for letter in "ABC"),
        ("C", "blank"),
    ]
    assert rows[1]["name"] == f"'{HOSTILE_NAME}"
    assert result["designs"][1]["name"] == HOSTILE_NAME
    assert float(rows[1]["shape_mean"]) == result["designs"][1]["regions"][0]["shape"]["mean"]
    assert float(rows[2]["eccentricity_degrees"]) == pytest.approx(1, abs=0.01)
    assert (rows[3]["shape_mean"], rows[3]["shape_best"], rows[3]["first_seed"]) == ("", "", "9")
    assert all(
        "a phone" in row["setup"] and "neither clicks nor whether a hazard" in row["caveat"] for row in rows
    )


def test_a_designs_own_box_replaces_the_shared_one():
    box = make_button("a.png")
    result = findings(
        "compare", "a.png", "a.png", "--region", "B:buy=1,2,3,4", "--region", f"buy={box}", *QUICK
    )
    assert [[region["width"] for region in design["regions"]] for design in result["designs"]] == [[96], [3]]


def test_a_report_names_files_without_their_folders():
    for folder in ("old", "new"):
        Path(folder).mkdir()
        make_button(f"{folder}/a.png")
    make_button(b"old/\xff.png".decode(errors="surrogateescape"))
    run("compare", "old/a.png", "new/a.png", b"old/\xff.png", *QUICK, "-o", "out.html")
    assert [design["name"] for design in page_data("out.html")["designs"]] == [
        "old/a.png",
        "new/a.png",
        "\\xff.png",
    ]


def test_logos_are_trimmed_to_one_size_and_set_on_their_background():
    make_logo("tight.png")
    make_logo("loose.png", margin=90)
    make_logo("white.png", colour="white")
    run(
        "logos",
        "tight.png",
        "loose.png",
        "white.png",
        "--size",
        "2",
        "--eccentricities",
        "0,8",
        "--seeds",
        "3",
        "-o",
        "out.html",
    )
    sheet = page_data("out.html")
    tight, _, loose, _, white, _ = sheet["designs"]
    regions = [design["regions"][0] for design in sheet["designs"]]
    assert {(region["width"], region["height"]) for region in regions} == {(98, 49)}
    assert [region["eccentricity_degrees"] for region in regions] == [0, 8] * 3
    assert (tight["picture"], regions[1]) == (loose["picture"], regions[3])
    assert regions[0]["shape"]["mean"] > 0.99 > regions[1]["shape"]["mean"]
    assert np.all(pixels(embedded(tight["picture"]))[0, 0] > 250)
    assert np.all(pixels(embedded(white["picture"]))[0, 0] < 50)
    assert [verdict["region"] for verdict in sheet["verdicts"]] == ["0 degrees", "8 degrees"]


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        ("compare a.png -o r.html", 2, "needs A B"),
        ("compare a.png a.png", 2, "-o report.html"),
        ("compare a.png a.png -o r.pdf", 2, "ends with .html"),
        ("compare a.png a.png -o r.html --format csv", 2, "contradicts"),
        ("compare a.png a.png -o r.csv", 2, "nothing to measure"),
        ("compare a.png a.png -o r.csv --region 1,2,3,4", 2, "expected NAME=X,Y,W,H"),
        ("compare a.png a.png -o r.csv --region b=1,2,3", 2, "expected NAME=X,Y,W,H"),
        (
            "compare a.png a.png -o r.csv --region B:b=250,2,30,4",
            2,
            "B (a.png): the region 250,2,30,4 is not within",
        ),
        ("compare a.png a.png -o r.csv --region C:b=1,2,3,4", 2, "no design C"),
        ("compare a.png a.png -o r.html --at D:1,2", 2, "no design D"),
        ("compare a.png a.png -o r.html --seeds 2", 2, "from 3 to 32"),
        ("compare a.png a.png -o r.html --map 65x1", 2, "from 1 to 64"),
        (
            "compare a.png a.png -o r.html" + "".join(f" --region {i}=1,2,3,4" for i in range(17)),
            2,
            "up to 16",
        ),
        ("compare a.png missing.png -o r.html", 1, "missing.png"),
        ("compare a.png a.png -o nowhere/r.html", 1, "nowhere"),
        ("compare a.png a.png -o link.html", 2, "would overwrite the input"),
        ("logos a.png -o r.html --eccentricities 6,3", 2, "a rising list"),
        ("logos a.png -o r.html --size 11", 2, "from 0.5 to 10"),
        ("logos blank.png -o r.html", 1, "blank.png: it is blank"),
    ],
)
def test_refusals(arguments, status, complaint):
    make_button("a.png")
    Image.new("RGBA", (9, 9)).save("blank.png")
    Path("link.html").symlink_to("a.png")
    assert complaint in refusal(*shlex.split(arguments), status=status)
