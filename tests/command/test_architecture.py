"""The source's includes go the way that docs/architecture.md says."""

import re

import pytest
from support import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()


def folders_under(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^\| `(?:src/)?(\w+)/` \|", section, re.MULTILINE)


COMMAND_FOLDERS, LIBRARY_FOLDERS = folders_under("The command"), folders_under("The library")


def included_by(folder):
    top = ROOT / (folder if folder == "bench" else f"src/{folder}")
    texts = [path.read_text() for path in top.rglob("*.[ch]")]
    assert texts
    return {name for text in texts for name in re.findall(r'#include "(\w+)/', text)}


def test_every_folder_is_described():
    on_disk = [path.name for path in (ROOT / "src").iterdir()]
    assert sorted(COMMAND_FOLDERS + LIBRARY_FOLDERS) == sorted([*on_disk, "bench"])


@pytest.mark.parametrize("folder", LIBRARY_FOLDERS)
def test_the_library_includes_only_what_is_below(folder):
    assert included_by(folder) <= {*LIBRARY_FOLDERS[LIBRARY_FOLDERS.index(folder) :], "cl"}


@pytest.mark.parametrize("folder", COMMAND_FOLDERS)
def test_the_command_includes_only_what_is_below_and_base(folder):
    assert included_by(folder) <= {*COMMAND_FOLDERS[COMMAND_FOLDERS.index(folder) :], "base"}


def test_the_files_that_it_names_exist():
    paths = re.findall(r"`((?:src|cl|tests|include)/[\w./]+)`", PAGE)
    assert [path for path in paths if not (ROOT / path).exists()] == []
