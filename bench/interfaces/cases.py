"""The ways to get a glance. Each gives its cost for one model and one picture."""

import http.client
import json
import secrets
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from libsideeye import open_foveation, serving

from interfaces.costs import (
    Cost,
    apart,
    cost_of_call,
    cost_of_command,
    cost_to_server,
    each_further,
    median_of,
)

SERIES_PIXELS = 10_000_000  # a batch, a video or a grid has about this many
SHORTEST_SERIES, LONGEST_SERIES = 4, 40
MAX_COMPARED_PIXELS = 1 << 24


@dataclass(frozen=True)
class Subject:
    build: Path
    folder: Path  # with the files of pictures.write_files
    width: int
    height: int
    model: str
    runs: int

    @property
    def series(self) -> int:
        return min(max(SERIES_PIXELS // (self.width * self.height), SHORTEST_SERIES), LONGEST_SERIES)

    @property
    def scratch(self) -> Path:
        """Empty at the start of a case."""
        return self.folder / "scratch"

    def picture(self, extension: str) -> Path:
        return self.folder / f"picture.{extension}"

    def run(self, subcommand: str, *arguments: str | Path) -> Cost:
        return cost_of_command(self.build / "sideeye-cl", subcommand, *arguments, "--model", self.model)

    def copies(self, extension: str, count: int) -> Path:
        folder = self.scratch / f"{count}-copies"
        folder.mkdir()
        for number in range(count):
            (folder / f"{number}.{extension}").hardlink_to(self.picture(extension))
        return folder


def in_library(subject: Subject, extension: str | None) -> Cost:
    with open_foveation(subject.build / "libsideeye.so", subject.model) as foveation:
        foveation.read(subject.picture(extension or "png"))
        foveation.foveate()

        def whole(extension: str) -> None:
            foveation.read(subject.picture(extension))
            foveation.foveate()
            foveation.write(subject.scratch / f"glance.{extension}")

        call = partial(whole, extension) if extension else foveation.foveate
        return median_of(partial(cost_of_call, call), subject.runs)


def library(extension: str | None, subject: Subject) -> Cost:
    return apart(in_library, subject, extension)


def foveate(extension: str, subject: Subject) -> Cost:
    output = subject.scratch / f"glance.{extension}"
    return median_of(partial(subject.run, "foveate", subject.picture(extension), "-o", output), subject.runs)


def series_cost(subject: Subject, run: Callable[[int], Cost]) -> Cost:
    return each_further(run(1), run(subject.series), subject.series)


def batch(extension: str, subject: Subject, is_rerun: bool = False) -> Cost:
    def run(count: int) -> Cost:
        arguments = (subject.copies(extension, count), "--format", extension)
        once = partial(subject.run, "foveate", *arguments, "-o", f"{subject.scratch}/{count}/")
        first = once()
        return once() if is_rerun else first

    return series_cost(subject, run)


def video(subject: Subject) -> Cost:
    def run(count: int) -> Cost:
        path = subject.scratch / "clip.y4m"
        with path.open("wb") as clip:
            clip.write(f"YUV4MPEG2 W{subject.width} H{subject.height} F30:1 C420jpeg\n".encode())
            for _ in range(count):
                clip.write(b"FRAME\n")
                with (subject.folder / "frame.yuv").open("rb") as frame:
                    shutil.copyfileobj(frame, clip)
        return subject.run("video", path, "-o", "-")

    return series_cost(subject, run)


def grid(output: str, subject: Subject) -> Cost:
    """The fixations lie in a column, so that a long page has them along its length."""
    arguments = (subject.picture("png"), "-o", f"{subject.scratch}/{output}")
    return series_cost(subject, lambda count: subject.run("grid", *arguments, "--grid", f"1x{count}"))


def compare(subject: Subject) -> Cost:
    step = subject.width // 24
    region = f"button={18 * step},{subject.height // 2},{3 * step},{step}"
    designs = (subject.picture("png"), subject.picture("jpg"))
    options = ("--region", region, "--seeds", "3", "--map", "none")
    return subject.run("compare", *designs, *options, "-o", subject.scratch / "report.html")


def logos(subject: Subject) -> Cost:
    return subject.run("logos", subject.picture("png"), "-o", subject.scratch / "sheet.html")


def evaluate(subject: Subject) -> Cost:
    """Any glance will do as a stored reference, and ttm's own would take most of the time."""
    pictures, references = subject.copies("png", 1), subject.scratch / "references"
    for folder in (references, references / ".seed-1"):
        cost_of_command(subject.build / "sideeye-cl", "foveate", pictures, "-o", f"{folder}/")
    return subject.run("eval", pictures, "--references", references)


Ask = Callable[[str, str, bytes | None], bytes]


@contextmanager
def visiting(subject: Subject) -> Iterator[tuple[subprocess.Popen[str], Ask]]:
    def ask(method: str, request: str, body: bytes | None) -> bytes:
        connection.request(method, f"/api/{request}", body, {"Sideeye-Visitor": visitor})
        response = connection.getresponse()
        reply = response.read()
        if response.status >= http.HTTPStatus.BAD_REQUEST:
            raise SystemExit(reply.decode())
        return reply

    visitor = secrets.token_hex(16)
    with (
        serving(subject.build / "sideeye-cl") as (server, url),
        closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection,
    ):
        yield server, ask


def open_picture(subject: Subject, ask: Ask) -> str:
    """As the page does: it sends the file, and fetches the picture as decoded."""
    reply = ask("POST", "picture", subject.picture("png").read_bytes())
    query = f"picture={json.loads(reply)['id']}"
    ask("GET", f"picture?{query}", None)
    return query


def upload(subject: Subject) -> Cost:
    with visiting(subject) as (server, ask):
        return cost_to_server(server.pid, partial(open_picture, subject, ask))


def view(use: str, subject: Subject) -> Cost:
    with visiting(subject) as (server, ask):
        request = f"view?{open_picture(subject, ask)}&model={subject.model}&use={use}"
        fetch = partial(ask, "GET", request, None)
        fetch()
        return median_of(partial(cost_to_server, server.pid, fetch), subject.runs)


class Case(NamedTuple):
    title: str
    measure: Callable[[Subject], Cost]
    is_basic: bool = False  # a default run has it for every model
    quick_pixels: float = float("inf")  # a default run leaves out larger pictures
    max_pixels: float = float("inf")  # the product refuses larger ones


CASES = {
    "compute": Case("library, compute alone", partial(library, None), is_basic=True),
    "library-png": Case("library, PNG to PNG", partial(library, "png")),
    "library-jpg": Case("library, JPEG to JPEG", partial(library, "jpg")),
    "foveate-png": Case("`foveate`, one PNG", partial(foveate, "png"), is_basic=True),
    "foveate-jpg": Case("`foveate`, one JPEG", partial(foveate, "jpg")),
    "batch-png": Case("`foveate`, a PNG of a batch", partial(batch, "png")),
    "batch-jpg": Case("`foveate`, a JPEG of a batch", partial(batch, "jpg")),
    "rerun": Case("`foveate`, a JPEG that is up to date", partial(batch, "jpg", is_rerun=True), False, 3e6),
    "video": Case("`video`, a frame", video),
    "grid-page": Case("`grid`, a view of a page", partial(grid, "page.html")),
    "grid-folder": Case("`grid`, a view of a folder", partial(grid, "views/"), quick_pixels=3e6),
    "compare": Case("`compare`, a report of 6 views", compare),
    "logos": Case("`logos`, a sheet of 20 views", logos),
    "eval": Case("`eval`, one picture", evaluate, quick_pixels=3e6, max_pixels=MAX_COMPARED_PIXELS),
    "upload": Case("`serve`, opening a PNG", upload),
    "view": Case("`serve`, the pointer's view", partial(view, "pointer"), is_basic=True),
}
