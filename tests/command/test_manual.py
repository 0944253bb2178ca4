"""The manual page and the completion for bash, which the command prints from its own tables."""

import re
import subprocess
from pathlib import Path

import pytest
from support import run, subcommands

COMPLETE = """
source "$0"
COMP_WORDS=(sideeye-cl "$@") COMP_CWORD=$#
_sideeye_cl sideeye-cl "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.fixture(scope="module")
def page():
    command = ["groff", "-man", "-Tascii", "-P-cbou", "-ww"]
    shown = subprocess.run(command, input=run("--help=man").stdout, capture_output=True, check=True)
    assert not shown.stderr
    assert re.search(rb"Examples:\n +sideeye-cl foveate .*\n +sideeye-cl foveate ", shown.stdout)
    return " ".join(shown.stdout.decode().split())


@pytest.fixture(scope="module")
def complete(tmp_path_factory):
    script = tmp_path_factory.mktemp("completion") / "sideeye-cl"
    script.write_bytes(run("--help=bash").stdout)

    def offers(*words):
        output = subprocess.check_output(["bash", "-c", COMPLETE, script, *words], text=True)
        return set(output.splitlines()) - {""}

    return offers


@pytest.mark.parametrize("name", subcommands())
def test_the_page_has_all_of_the_help(page, name):
    for line in run(name, "--help").stdout.decode().splitlines():
        assert " ".join(line.removeprefix("Usage:").removeprefix("Options:").split()) in page


@pytest.mark.parametrize("name", subcommands())
def test_every_option_is_completed(complete, name):
    text = run(name, "--help").stdout.decode()
    assert complete(name, "--") == set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", text, re.MULTILINE))


@pytest.mark.parametrize(
    ("words", "offers"),
    [
        (["fo"], {"foveate"}),
        (["--v"], {"--version"}),
        (["help", "se"], {"serve", "selftest"}),
        (["foveate", ""], {"first page.png"}),
        (["foveate", "-o", "f"], {"first page.png"}),
        (["foveate", "--model", "f"], {"fast", "fgn", "first page.png"}),
        (["foveate", "--screen", ""], {"phone", "laptop", "desktop", "car"}),
        (["foveate", "--screen", "=", "l"], {"laptop"}),
        (["foveate", "--format", "="], {"png", "jpg"}),
        (["foveate", "--device", ""], {"all"}),
        (["foveate", "--seed", ""], set()),
        (["train", "--from", ""], {"first page.png"}),
        (["bench", "-o", ""], {"first page.png"}),
        (["devices", ""], set()),
    ],
)
def test_commands_values_and_files_are_completed(complete, words, offers):
    Path("first page.png").touch()
    assert complete(*words) == offers
