"""The C example in docs/library.md builds, and gives what the command gives."""

import re
import subprocess
from pathlib import Path

from support import COMMAND, ROOT, make_picture, pixels, run


def test_the_example_matches_the_command():
    (source,) = re.findall(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
    Path("glance.c").write_text(source)
    linking = [f"-L{COMMAND.parent}", f"-Wl,-rpath,{COMMAND.parent}", "-lsideeye"]
    subprocess.run(["cc", "glance.c", f"-I{ROOT}/include", *linking, "-o", "glance"], check=True)
    make_picture("screenshot.png", 400, 300)
    subprocess.run(["./glance"], check=True)
    run("foveate", "screenshot.png", "--at", "300,200", "-o", "expected.png")
    assert (pixels("glance.png") == pixels("expected.png")).all()
