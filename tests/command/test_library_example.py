"""The C examples in docs/library.md build, and give what the command gives."""

import subprocess
from pathlib import Path

from PIL import Image
from support import COMMAND, ROOT, library_examples, make_picture, pixels, record_of, run

SIMPLE, WITH_SETUP = library_examples()[:2]
SETUP_CALLER = """
int main(void) {
    SideeyeContext *context;
    SideeyeModel *model;
    SideeyeImage image;
    return sideeye_open(NULL, &context, NULL) || sideeye_model_open(context, NULL, &model, NULL) ||
           !glance_at_laptop(model, &image, NULL);
}
"""


def build_and_run(source):
    Path("glance.c").write_text(source)
    linking = [f"-L{COMMAND.parent}", f"-Wl,-rpath,{COMMAND.parent}", "-lsideeye"]
    subprocess.run(["cc", "glance.c", f"-I{ROOT}/include", *linking, "-o", "glance"], check=True)
    subprocess.run(["./glance"], check=True)


def test_the_example_matches_the_command():
    make_picture("screenshot.png", 400, 300)
    build_and_run(SIMPLE)
    run("foveate", "screenshot.png", "--at", "300,200", "-o", "expected.png")
    assert (pixels("glance.png") == pixels("expected.png")).all()


def test_the_example_with_a_setup_matches_the_command():
    Image.open(make_picture("noise.png", 400, 300)).save("screenshot.png", dpi=(144, 144))
    build_and_run(f"#include <sideeye.h>\n{WITH_SETUP}{SETUP_CALLER}")
    run("foveate", "screenshot.png", "--screen", "laptop", "--at", "-5deg,0deg", "-o", "expected.png")
    assert (pixels("glance.png") == pixels("expected.png")).all()
    assert Image.open("glance.png").info["dpi"] == Image.open("expected.png").info["dpi"]
    assert record_of("glance.png").items() <= record_of("expected.png").items()  # the command adds its input
