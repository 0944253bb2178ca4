"""CSV lists of pictures, as spreadsheets save them."""

from pathlib import Path

import pytest
from support import BLUR, files_in, make_picture, record_of, refusal, run


def write_list(text, *pictures, name="study/list.csv"):
    Path(name).parent.mkdir(exist_ok=True)
    for picture in pictures:
        make_picture(f"study/{picture}", 40, 30)
    Path(name).write_bytes(text.encode())
    return name


def views(folder="out"):
    records = {name: record_of(f"{folder}/{name}") for name in files_in(folder)}
    return {name: (*record["fixation_px"], int(record["seed"])) for name, record in records.items()}


@pytest.mark.parametrize(
    "text",
    [
        'picture,x,y,seed\n"sub/é, ""b"";.png",10.5,50%,3',
        '\ufeffPicture;X;Y;Seed\r\n"sub/é, ""b"";.png";10,5;50\u00a0%;3\r\n;;;\r\n\r\n',
        'sep=;\rMy "study\r\rSEED;Image;Fixation\r3;"./sub/é, ""b"";.png";10.5,15\r',
        'file\tfixation_x\tfixation_y\tseed\nsub\\é, "b";.png\t10,5\t50 %\t3\n',
        ',path, x, y, seed,\n0,"sub/é, ""b"";.png", "10,5", 15.0, 3.0,\n',
    ],
)
def test_dialects(text):
    assert not run(*BLUR, write_list(text, 'sub/é, "b";.png'), "-o", "out").messages
    assert views() == {'sub/é, "b";.png': (10.5, 15, 3)}


def test_each_view_of_a_picture_gets_a_name_and_empty_cells_take_the_options():
    rows = "a.jpg,1,2,3\nb.png,,,\na.jpg,1,2,4\n./a.jpg,25%,-0.5\na.jpg\na.jpg,1.0,2,3\nb.png\n"
    name = write_list("picture,x,y,seed\n" + rows, "a.jpg", "b.png")
    assert (
        "left out 2 repeated rows" in run(*BLUR, name, "-o", "out/", "--at", "7,8", "--seed", "9").messages[0]
    )
    assert views() == {
        "a_x1_y2_seed3.png": (1, 2, 3),
        "a_x1_y2_seed4.png": (1, 2, 4),
        "a_x25pct_y-0.5.png": (10, -0.5, 9),
        "a.png": (7, 8, 9),
        "b.png": (7, 8, 9),
    }


def test_a_row_gives_what_a_single_run_gives():
    model = ("foveate", "--model", "disarray", "--fovea", "2")
    run(*model, write_list("picture,x,y,seed\na.png,-1deg,0deg,5", "a.png"), "-o", "out/")
    run(*model, "study/a.png", "--at", "-1deg,0deg", "--seed", "5", "-o", "single.png")
    assert Path("out/a.png").read_bytes() == Path("single.png").read_bytes()


@pytest.mark.parametrize("start", ["..", "absolute"])
def test_pictures_elsewhere_are_mirrored_from_the_folder_that_they_share(start):
    start = Path.cwd() if start == "absolute" else start
    text = f"picture\n{start}/data/cat/1.png\n{start}/data/cats/1.png\nsub/../own, too.png\n"
    name = write_list(text, "../data/cat/1.png", "../data/cats/1.png", "sub/../own, too.png")
    run(*BLUR, name, "-o", "out/")
    assert files_in("out") == ["cat/1.png", "cats/1.png", "own, too.png"]


def test_outputs_can_be_named_and_other_columns_are_mentioned():
    name = write_list("picture,output,sede,note\na.png,trial 1.5\na.png,b/2.JPEG\na.png,", "a.png")
    assert "not using 'sede', 'note'" in run(*BLUR, name, "-o", "out/", "--format", "jpg").messages[0]
    assert files_in("out") == ["a.jpg", "b/2.JPEG", "trial 1.5.jpg"]


def test_a_missing_picture_is_reported_and_the_rest_go_on():
    complaint, summary = run(
        *BLUR, write_list("picture\nb.png\na.png", "a.png"), "-o", "out/", status=1
    ).messages
    assert "study/b.png: No such file" in complaint
    assert summary.endswith("wrote 1 of 2 pictures to out/, 1 failed")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "is a header"),
        ("a.png,1,2", "is a header"),
        ("picture,x,y\n", "no pictures follow"),
        ("picture,x\na.png,1", "line 1: give the fixation as"),
        ("picture,image\na.png,a.png", "line 1: the columns 'picture' and 'image'"),
        ("picture,x,y\na.png,1,2\na.png,1,", "line 3: the fixation is '1,'"),
        ("picture,x,y\na.png,nan,2", "line 2: the fixation"),
        ("picture,x,y\na.png,1 2,2", "line 2: the fixation"),
        ("picture,x,y\na.png,1,5,2,5", "line 2: 5 cells"),
        ('picture,x,y\na.png,"1,200",2', "line 2: the comma"),
        ("picture,seed\na.png,1.23E+15", "line 2: the seed"),
        ("picture,seed\na.png,-1", "line 2: the seed"),
        ("picture,seed\n,1", "line 2: no picture"),
        ('picture\n"a.png', "line 2: a quote"),
        ("p\0i\0c\0", "UTF-16"),
        ("picture,output\na.png,x/../../b.png", "line 2: the output"),
        ("picture,output\na.png,/b.png", "line 2: the output"),
        ("picture,output\na.png,b.jpg", "contradicts --format"),
    ],
)
def test_a_faulty_list_is_refused_before_any_work(text, complaint):
    assert complaint in refusal(*BLUR, write_list(text, "a.png"), "-o", "out/", status=1)


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        ("picture,seed,output\na.png,1,b\na.png,2,./b.png", "-o out/", "both be written"),
        ("picture\na.png\na.jpg", "-o out/", "both be written"),
        ("picture\na.png", "-o study/", "overwrite the input"),
        ("picture,x,y\na.png,1,2", "-o out/ --uniform 99", "--uniform has no fixation"),
    ],
)
def test_clashes(text, options, complaint):
    assert complaint in refusal("foveate", write_list(text, "a.png", "a.jpg"), *options.split(), status=2)
