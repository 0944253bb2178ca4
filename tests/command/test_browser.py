"""The tool and the exported pages in Chromium, as a designer would use them."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest
from browsing import Page, chromium
from designs import HOSTILE_NAME, embedded, make_button, make_logo, page_data
from selenium.webdriver import ActionChains, Keys
from serving import serving
from support import make_picture, pixels, run

LOG_REQUESTS = """
const send = window.fetch;
window.asked = [];
window.fetch = (url, options) => {
  const query = new URL(url, location).searchParams;
  if (query.has("use")) asked.push([query.get("use"), ...query.get("at").split(",").map(Number)]);
  return send(url, options);
};
"""


@pytest.fixture(scope="module")
def server():
    with serving() as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def page(browser, server):
    """Also fails a test in which a script threw, or the page tried to load something from elsewhere."""
    page = Page(browser)
    page.devtools("Emulation.clearDeviceMetricsOverride", {})
    page.devtools("Emulation.setTouchEmulationEnabled", {"enabled": False})
    page.devtools("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(Path.cwd())})
    page.devtools(
        "Storage.clearDataForOrigin", {"origin": server.url.rstrip("/"), "storageTypes": "local_storage"}
    )
    browser.get(server.url)
    page.one(".welcome button")
    yield page
    browser.get("about:blank")
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


def test_upload_hover_pin_and_save(page):
    page.pick("look", make_picture("noise.png", 320, 200))
    page.wait_for_fixation(160, 100)
    page.mouse("Moved", 50, 60)
    page.wait_for_fixation(50, 60)
    run("foveate", "noise.png", "--at", "50,60", "-o", "expected.png")
    assert np.abs(pixels(embedded(page.shown())) - pixels("expected.png").astype(int)).mean() < 6
    page.drag((250, 150), (250, 150))
    page.mouse("Moved", 10, 10)
    page.wait_for_fixation(250, 150)
    run("foveate", "noise.png", "--at", "250,150", "-o", "expected.png")
    assert np.array_equal(pixels(page.download("Save view", "noise-at-250-150.png")), pixels("expected.png"))
    page.drag((20, 20), (30, 40))
    page.wait_for_fixation(30, 40)


def test_paste_and_the_keyboard(page):
    make_button(HOSTILE_NAME, cluttered=True)
    page.give("paste", HOSTILE_NAME)
    page.wait_for_fixation(128, 88)
    page.assert_name_stayed_text()
    page.keys(Keys.RIGHT, Keys.UP, Keys.UP, Keys.ENTER)
    page.wait_for_fixation(131, 82)
    assert page.all(".viewer.pinned")
    ActionChains(page.browser).key_down("o").perform()
    assert page.all(".original")
    ActionChains(page.browser).key_up("o").perform()
    assert not page.all(".original")
    page.keys("r")
    assert not page.all(".rings")
    before = page.shown()
    page.keys("n")
    page.until(lambda: page.shown() != before)
    assert page.one("[name=seed]").get_attribute("value") == "1"


def test_a_long_page_opens_at_its_top_and_keeps_its_buttons_at_hand(page):
    page.choose("model", "blur")
    page.pick("look", make_picture("long.png", 400, 2400))
    page.wait_for_fixation(200, 100)
    assert page.script("return scrollY") == 0
    top = "scrollTo(0, 1000); return document.querySelector('.toolbar').getBoundingClientRect().top"
    assert page.script(top) == pytest.approx(0, abs=1)


def test_a_finger_on_a_dark_phone(page):
    page.become_a_phone()
    page.devtools(
        "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
    )
    assert page.script("return getComputedStyle(document.body).backgroundColor") == "rgb(17, 19, 28)"
    page.give("drop", make_picture("noise.png", 320, 200))
    page.wait_for_fixation(160, 100)
    page.touch("Start", 40, 40)
    page.wait_for_fixation(40, 40)
    page.touch("Move", 200, 150)
    page.touch("End")
    page.wait_for_fixation(200, 150)
    assert page.all(".viewer.pinned")
    page.assert_fits_a_phone()


def test_the_newest_position_goes_first_and_the_grid_fills_from_it(page):
    page.choose("model", "blur")
    page.pick("look", make_picture("noise.png", 240, 120))
    page.wait_for_fixation(120, 60)
    burst = """
    const stage = document.querySelector(".viewer"), box = stage.getBoundingClientRect();
    for (let x = 200; x >= 0; x -= 10)
      stage.dispatchEvent(new PointerEvent("pointermove", { clientX: box.x + x, clientY: box.y }));
    """
    page.script(LOG_REQUESTS + burst)
    page.wait_for_text("144 of 144")
    asked = page.script("return asked")
    assert asked[:2] == [["pointer", 200, 0], ["pointer", 0, 0]]
    distances = [np.hypot(x, y) for _, x, y in asked[2:]]
    assert distances == sorted(distances)
    page.open_file(page.download("Save as page", "noise-glances.html"))
    assert len(page_data("noise-glances.html")["views"]) == 144
    page.mouse("Moved", 227, 8)
    page.wait_for_fixation(230, 5)


def test_a_slow_model_follows_the_pointer_through_the_grid(page):
    page.choose("model", "ttm")
    page.script(LOG_REQUESTS)
    page.pick("look", make_picture("noise.png", 48, 48))
    page.mouse("Moved", 42, 42)
    page.wait_for_fixation(42, 42)
    page.drag((9, 7), (9, 7))
    page.wait_for_fixation(9, 7)
    assert [request for request in page.script("return asked") if request[0] != "grid"] == [["pointer", 9, 7]]


def test_a_samples_set_up_does_not_outlast_it(page):
    page.choose("model", "blur")
    page.choose("setup", "phone")
    page.click("Crowding")
    page.wait_for_fixation(360, 120)
    page.wait_for_text("49 px a degree, fovea")
    assert [label.text for label in page.all(".degrees")] == ["5°"]
    page.give("drop", make_picture("shot@2x.png"))
    page.wait_for_text("a phone 7 cm wide at 33 cm, 12.1 degrees across: 2x picture")


def test_errors_are_plain_and_it_recovers_from_a_restart(page):
    Path("notes.png").write_text("not a picture")
    with serving() as first:
        page.browser.get(first.url)
        page.one(".welcome button")
        page.give("drop", "notes.png")
        page.wait_for_text("Could not open notes.png: not a PNG")
        page.give("drop", make_picture("noise.png"))
        page.wait_for_fixation(100, 75)
    page.mouse("Moved", 20, 20)
    page.wait_for_text("The server is not answering")
    with serving("--port", str(first.address[1])):
        page.click("Try again")
        page.wait_for_fixation(20, 20)


def test_compare_and_its_saved_report(page):
    make_button("alone.png")
    make_button(HOSTILE_NAME, cluttered=True)
    page.click("Compare")
    page.one(".editor")
    page.pick("compare", "alone.png")
    page.one(".editor .stage")
    page.give("paste", HOSTILE_NAME)
    page.one(".editor + .editor .stage")
    page.drag((80, 72), (176, 104), ".editor .stage")
    page.drag((0, 0), (0, 0), ".editor .stage")
    page.click("Copy from A")
    page.one(".editor + .editor .region-row")
    page.one(".region-row input").send_keys(Keys.CONTROL, "a", Keys.NULL, "<b>buy", Keys.TAB)
    page.choose("map", "6x6")
    page.one(".actions .primary").click()
    page.wait_for_text("Keeps its shape from")
    saved = Path(page.download("Save CSV", "comparison.csv")).read_text()
    options = ("--at", "0,0", "--region", "<b>buy=80,72,96,32", "--map", "6x6", "-o", "-")
    assert saved == run("compare", "alone.png", HOSTILE_NAME, *options).stdout.decode()
    shown = [figure.text for figure in page.all(".spread b")][::2]
    assert shown == [f"{float(row['shape_mean']):.0%}" for row in csv.DictReader(io.StringIO(saved))]
    page.download("Save report", "comparison.html")
    page.choose("setup", "car")
    page.wait_for_text("from before your last change")
    page.assert_fits_a_phone()
    page.open_file("comparison.html")
    page.assert_name_stayed_text()
    page.wait_for_text("<b>buy")
    assert len(page.all(".map rect")) == 72


def test_logos(page):
    page.click("Logos")
    page.one("#logos-panel .invitation")
    page.choose("model", "blur")
    page.pick("logos", make_logo("one.png"), make_logo("two.png", margin=9))
    page.wait_for_text("Shape: too close to call")
    assert len(page.all(".logos td img")) == 8
    page.assert_fits_a_phone()


def test_the_commands_grid_page_works_from_a_file(page):
    make_button(HOSTILE_NAME)
    run("grid", HOSTILE_NAME, "--grid", "4x2", "-o", "page.html")
    page.open_file("page.html")
    page.assert_name_stayed_text()
    page.mouse("Moved", 250, 170)
    page.wait_for_fixation(224, 132)
    assert page.shown() == page_data("page.html")["views"][7]["url"]
    page.become_a_phone()
    page.touch("Start", 10, 10)
    page.touch("End")
    page.wait_for_fixation(32, 44)
    page.assert_fits_a_phone()


def test_the_commands_report_works_from_a_file(page):
    box = make_button("alone.png")
    make_button(HOSTILE_NAME, cluttered=True)
    options = (
        "--at",
        "-272,88",
        "--at",
        "A:128,88",
        "--region",
        f"buy={box}",
        "--map",
        "2x2",
        "--screen-width",
        "7",
        "--distance",
        "75",
    )
    run("compare", "alone.png", HOSTILE_NAME, *options, "-o", "report.html")
    page.open_file("report.html")
    page.assert_name_stayed_text()
    for text in ("Shape: A keeps more", "7 cm wide at 75 cm", "neither clicks nor whether a hazard is seen"):
        page.wait_for_text(text)
    page.click("3")
    assert (
        page.all(".glance img")[1].get_attribute("src")
        == page_data("report.html")["designs"][1]["glances"][3]
    )
    page.assert_fits_a_phone()
