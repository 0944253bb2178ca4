"""Chromium, and what a user does in it."""

import base64
from contextlib import contextmanager
from pathlib import Path

from designs import HOSTILE_NAME
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from support import PATIENCE_SECONDS

GIVE_FILE = """
const [kind, name, base64, target] = arguments;
const data = new DataTransfer();
data.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
target.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
"""


@contextmanager
def chromium():
    """It can resolve no name, so it reaches nothing but the tests' server and files."""
    options = webdriver.ChromeOptions()
    for flag in (
        "--headless=new",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--window-size=1400,1000",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    browser = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
    try:
        yield browser
    finally:
        browser.quit()


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.script = browser.execute_script
        self.devtools = browser.execute_cdp_cmd

    def until(self, condition):
        WebDriverWait(self.browser, PATIENCE_SECONDS, poll_frequency=0.05).until(lambda _: condition())

    def all(self, selector):
        return [each for each in self.browser.find_elements(By.CSS_SELECTOR, selector) if each.is_displayed()]

    def one(self, selector):
        """Waits for the first that is shown."""
        find = "return [...document.querySelectorAll(arguments[0])].find((each) => each.checkVisibility())"
        self.until(lambda: self.script(find, selector))
        return self.script(find, selector)

    def wait_for_text(self, text):
        self.until(lambda: text in self.script("return document.body.innerText"))

    def click(self, label):
        found = self.browser.find_elements(
            By.XPATH, f'//button[starts-with(., "{label}")] | //a[. = "{label}"]'
        )
        next(each for each in found if each.is_displayed()).click()

    def choose(self, name, value):
        Select(self.one(f"select[name={name}]")).select_by_value(value)

    def pick(self, panel, *paths):
        field = self.browser.find_element(By.CSS_SELECTOR, f"#{panel}-panel input[type=file]")
        field.send_keys("\n".join(str(Path(path).resolve()) for path in paths))

    def give(self, kind, path, target="body"):
        self.script(
            GIVE_FILE, kind, path, base64.b64encode(Path(path).read_bytes()).decode(), self.one(target)
        )

    def spot(self, x, y, stage):
        """Where a point of the picture is in the window."""
        element = self.one(stage)
        box = self.script("return arguments[0].getBoundingClientRect()", element)
        scale = box["width"] / float(
            self.script("return arguments[0].style.getPropertyValue('--width')", element)
        )
        return {"x": box["x"] + x * scale, "y": box["y"] + y * scale}

    def mouse(self, kind, x, y, stage=".viewer", button="none"):
        event = {"type": f"mouse{kind}", "button": button, "clickCount": 1, **self.spot(x, y, stage)}
        self.devtools("Input.dispatchMouseEvent", event)

    def drag(self, start, end, stage=".viewer"):
        for kind, point in (("Pressed", start), ("Moved", end), ("Released", end)):
            self.mouse(kind, *point, stage, button="left")

    def touch(self, kind, *point):
        points = [self.spot(*point, ".viewer")] if point else []
        self.devtools("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def keys(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def wait_for_fixation(self, x, y):
        self.one(f'[data-fixation="{x},{y}"]')

    def shown(self):
        return self.script("return document.querySelector('.viewer img').src")

    def download(self, label, name):
        self.click(label)
        self.until(lambda: Path(name).exists() and Path(name).stat().st_size)
        return name

    def open_file(self, path):
        self.browser.get(Path(path).resolve().as_uri())

    def become_a_phone(self):
        size = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
        self.devtools("Emulation.setDeviceMetricsOverride", size)
        self.devtools("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def assert_fits_a_phone(self):
        self.become_a_phone()
        assert self.script("return document.documentElement.scrollWidth") == 360

    def assert_name_stayed_text(self):
        self.wait_for_text(HOSTILE_NAME)
        assert self.script("return document.querySelector('[onerror]')") is None
