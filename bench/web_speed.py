"""Times a move of the pointer in Chromium against the library, and a grid against a batch.

Needs Debian's chromium, chromium-driver and python3-selenium.
"""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from libsideeye import serving
from selenium import webdriver  # type: ignore[import-not-found]

ROOT = Path(__file__).resolve().parent.parent
FRAME_MS = 1000 / 60
GRID_SIDE = 12
PATIENCE_SECONDS = 3600
CHROMIUM_FLAGS = (
    "--headless=new",
    "--no-sandbox",
    "--disable-background-networking",
    "--window-size=1600,1200",
)

# Each move is a few pixels from the centre, where `bench` looks. Its time runs until the decoded view is in
# the page and the next frame begins. The pointer rests for one to two times `restMs` between moves.
MOVE_POINTER = """
const [moves, restMs, report] = arguments;
const stage = document.querySelector(".viewer"), times = [];
const size = (name) => Number(stage.style.getPropertyValue(name));
(async () => {
  for (let move = 0; move < moves; move++) {
    await new Promise((done) => setTimeout(done, restMs * (1 + move / moves)));
    const box = stage.getBoundingClientRect(), scale = box.width / size("--width");
    const x = (size("--width") >> 1) + 1 + (move % 4), y = size("--height") >> 1;
    const start = performance.now();
    await new Promise((done) => {
      new MutationObserver(() => stage.dataset.fixation === `${x},${y}` && done())
        .observe(stage, { attributeFilter: ["data-fixation"] });
      const place = { clientX: box.x + x * scale, clientY: box.y + y * scale };
      stage.dispatchEvent(new PointerEvent("pointermove", place));
    });
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - start);
  }
  report(times);
})();
"""

WAIT_FOR = """
const [selector, done] = arguments;
const timer = setInterval(() => document.querySelector(selector) && done(clearInterval(timer)), 50);
"""


@contextmanager
def tool_in_chromium(command: Path) -> Iterator[Any]:
    options = webdriver.ChromeOptions()
    for flag in CHROMIUM_FLAGS:
        options.add_argument(flag)
    service = webdriver.chrome.service.Service("/usr/bin/chromedriver")
    with serving(command) as (_, url), webdriver.Chrome(service=service, options=options) as browser:
        browser.set_script_timeout(PATIENCE_SECONDS)
        browser.get(url)
        yield browser


def time_pointer(command: Path, picture: Path, moves: int) -> None:
    result = subprocess.run(
        (command, "bench", picture, "--json", "--runs", str(moves)), capture_output=True, check=True
    )
    library_ms = 1000 * json.loads(result.stdout)["warm_seconds"]["compute"]["median"]
    print(f"  library, one view              {library_ms:7.1f} ms")
    print(f"  1.5 times that, plus a frame   {1.5 * library_ms + FRAME_MS:7.1f} ms")
    with tool_in_chromium(command) as browser:
        browser.execute_async_script(WAIT_FOR, ".welcome input")
        browser.find_element("css selector", ".welcome input").send_keys(str(picture.resolve()))
        browser.execute_async_script(WAIT_FOR, "[data-fixation]")
        for name, count, rest_ms in (
            ("pointer, moving", moves, 20),
            ("pointer, interrupting the grid", 8, 400),
        ):
            times = browser.execute_async_script(MOVE_POINTER, count, rest_ms)
            print(f"  {name:30} {statistics.median(times):7.1f} ms, at worst {max(times):.1f}")


def time_grid(command: Path, picture: Path) -> None:
    """Beside a batch of the same picture at the same fixations."""
    shares = [100 * (line + 0.5) / GRID_SIDE for line in range(GRID_SIDE)]
    rows = [(picture.resolve(), f"{x:f}%", f"{y:f}%") for y in shares for x in shares]
    with tempfile.TemporaryDirectory() as folder:
        batch = Path(folder, "list.csv")
        with batch.open("w", newline="") as file:
            csv.writer(file).writerows([("picture", "x", "y"), *rows])
        for name, subcommand, source in (("a batch", "foveate", batch), ("the grid", "grid", picture)):
            start = time.perf_counter()
            arguments = (subcommand, source, "--format", "jpg", "-o", f"{folder}/{subcommand}/")
            subprocess.run((command, *arguments), capture_output=True, check=True)
            print(f"  {'a view of ' + name:30} {1000 * (time.perf_counter() - start) / len(rows):7.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="*", type=Path, default=[ROOT / "docs/images/sample.png"])
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--moves", type=int, default=30)
    options = parser.parse_args()
    for picture in options.pictures:
        print(picture.name)
        time_pointer(options.build / "sideeye-cl", picture, options.moves)
        time_grid(options.build / "sideeye-cl", picture)


if __name__ == "__main__":
    main()
