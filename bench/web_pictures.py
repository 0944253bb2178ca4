"""Remakes the pictures of docs/web.md and docs/comparing.md, and the tables of the walk-throughs.

Needs what web_speed.py needs, and Pillow.
"""

import argparse
import csv
import io
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any

from PIL import Image
from web_speed import ROOT, WAIT_FOR, tool_in_chromium

PAGE = ROOT / "docs/comparing.md"
WIDTH_PX = 1280
JPEG_QUALITY = 82

# The tab, the sample's button, and the picture.
REPORTS = (
    ("compare", "Two landing pages", "landing"),
    ("logos", "An old and a new logo", "logos"),
    ("compare", "Eyes on the screen or the road", "driving"),
)

# A walk-through's command, what lies between, and the rows of its table.
WALK_THROUGH = re.compile(
    r"^    sideeye-cl ((?:compare|logos) docs/.*?) -o \S+\n(.*?\|---\|\n)((?:\|[^\n]*\n)*)", re.S | re.M
)


def set_height(browser: Any, height: int) -> None:
    size = {"width": WIDTH_PX, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)


def click(browser: Any, tab: str, label: str) -> None:
    browser.find_element("css selector", f'a[href="#{tab}"]').click()
    browser.execute_async_script(WAIT_FOR, f"#{tab}-panel:not([hidden])")
    browser.find_element("xpath", f'//button[. = "{label}"]').click()


def save(png: bytes, name: str) -> None:
    Image.open(io.BytesIO(png)).convert("RGB").save(
        ROOT / f"docs/images/{name}.jpg", quality=JPEG_QUALITY, optimize=True
    )


def remake_pictures(command: Path) -> None:
    with tool_in_chromium(command) as browser:
        set_height(browser, 800)
        click(browser, "look", "Dashboard")
        browser.execute_async_script(WAIT_FOR, "#look-panel progress[value='1']")
        save(browser.get_screenshot_as_png(), "web-tool")
        set_height(browser, 2000)
        for tab, sample, name in REPORTS:
            browser.refresh()
            click(browser, tab, sample)
            browser.execute_async_script(WAIT_FOR, ".map, table.logos")
            browser.execute_script("document.querySelector('.report .notes').remove()")
            save(browser.find_element("css selector", ".report").screenshot_as_png, f"compare-{name}")


def table_row(row: dict[str, str]) -> str:
    def cell(figure: str) -> str:
        mean, low, high = (round(100 * float(row[f"{figure}_{part}"])) for part in ("mean", "low", "high"))
        emphasis = "**" if row[f"{figure}_best"] == row["design"] else ""
        return f"{emphasis}{mean}%{emphasis} ({low} to {high})"

    degrees = float(row["eccentricity_degrees"])
    return f"| {row['design']} | {degrees:.0f} | {cell('shape')} | {cell('colour')} |\n"


def remake_tables(command: Path) -> None:
    def remade(match: re.Match[str]) -> str:
        arguments = shlex.split(match[1].replace("\\\n", ""))
        result = subprocess.run(
            (command, *arguments, "-o", "-"), cwd=ROOT, capture_output=True, check=True, text=True
        )
        return match[0].removesuffix(match[3]) + "".join(
            map(table_row, csv.DictReader(io.StringIO(result.stdout)))
        )

    PAGE.write_text(WALK_THROUGH.sub(remade, PAGE.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    command = parser.parse_args().build.resolve() / "sideeye-cl"
    remake_tables(command)
    remake_pictures(command)


if __name__ == "__main__":
    main()
