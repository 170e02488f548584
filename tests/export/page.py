"""The HTML report in Chromium, as a reader sees and handles it."""

import atexit
import itertools
import re

import browser
import support
import traces
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

driver = browser.start()
atexit.register(driver.quit)
loads = itertools.count()


def find(selector):
    return driver.find_element(By.CSS_SELECTOR, selector)


def each(selector, expression):
    """A JavaScript expression of `e`, for each element: one request, where Selenium makes one apiece."""
    return driver.execute_script(f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})", selector)


def texts(selector):
    return each(selector, "e.textContent")


def lines(selector):
    """The text of each element's children, but for those that have none."""
    return each(selector, "[...e.children].map(child => child.textContent).filter(Boolean)")


def labelled(selector, text):
    return each(selector, "e")[texts(selector).index(text)]


def percent_wide(selector):
    return each(selector, "Math.round(100 * e.offsetWidth / e.parentElement.offsetWidth)")


def frame_widths():
    return list(zip(texts(".frame"), percent_wide(".frame")))


def function_names():
    return texts("#functions-body td:first-child")


def press(*keys):
    ActionChains(driver).send_keys(*keys).perform()


def type_in(selector, *keys):
    find(selector).send_keys(*keys)


def touch(kind, *points):
    driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]})


def is_in_view(selector):
    """Whether the middle of the element is on the screen, with nothing over it."""
    middle = "(box => document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))"
    return each(selector, f"e.contains({middle}(e.getBoundingClientRect()))") == [True]


def wait_until(condition):
    WebDriverWait(driver, support.TIMEOUT_S, 0.05).until(lambda _: condition())


def go(steps):
    """Back or Forward. Returns once the page has followed."""
    driver.execute_async_script("onpopstate = () => arguments[1](); history.go(arguments[0])", steps)


class TestCase(traces.TestCase):
    def open(self, *arguments, address=""):
        self.page = self.export("html", *arguments)
        # With a new query it is loaded anew, even if only the part after the # has changed.
        driver.get(f"{self.page.as_uri()}?{next(loads)}{address}")

    def use_screen(self, width, height, phone=False):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": phone}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.addCleanup(driver.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})

    def printed(self, *arguments, **options):
        """The name, time and share of each row of the command's table that has time."""
        table = self.ttrace(*arguments, **options).stdout.split("\n\n")[1]
        rows = re.findall(r"^(\S.*?) +(~?[\d.]+ [nµm]?s) .*?([\d.]+%)", table, re.MULTILINE)
        self.assertTrue(rows, table)
        return [list(row) for row in rows if row[0] != "traced" and row[1].lstrip("~") != "0 ns"]

    def tearDown(self):
        """Script errors, and anything that the page tried to load, are logged."""
        self.assertEqual(driver.get_log("browser"), [])
