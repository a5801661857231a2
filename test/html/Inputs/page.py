"""A report in headless Chromium, used as a person would use it."""
import json
import os
import pathlib
import shutil
import subprocess

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait


def start_browser():
    options = webdriver.ChromeOptions()
    for switch in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                   "disable-background-networking", "disable-component-update",
                   "disable-dev-shm-usage", "window-size=1400,1200"):
        options.add_argument(f"--{switch}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def expect(found, wanted):
    assert found == wanted, f"found {found!r}, wanted {wanted!r}"


def expect_in(part, whole):
    assert part in whole, f"{part!r} is not in {whole!r}"


def tool_json(*arguments):
    """What the command line answers; None if it refuses."""
    run = subprocess.run(["memprof-dump", *arguments, "--format=json", "--quiet"],
                         capture_output=True)
    return None if run.returncode else json.loads(run.stdout)


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.script = browser.execute_script

    def open(self, name, fragment=""):
        self.browser.get("about:blank")
        self.browser.get(pathlib.Path(f"{name}.html").resolve().as_uri() + fragment)
        self.await_drawing()

    def await_drawing(self):
        def is_drawn(_):
            expect(self.browser.get_log("browser"), [])
            return self.all("#sites tfoot tr")
        WebDriverWait(self.browser, 300, poll_frequency=0.02).until(is_drawn)

    def resize(self, width):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 1100, "deviceScaleFactor": 1, "mobile": False})

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".map((each) => each.ariaLabel ?? each.textContent)", selector)

    def text(self, selector):
        return self.script("return document.querySelector(arguments[0]).textContent", selector)

    def values(self, selector):
        """The exact figures."""
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".map((each) => Number(each.value))", f"{selector} data")

    def named(self, selector, text):
        expect_in(text, self.texts(selector))
        return self.all(selector)[self.texts(selector).index(text)]

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def focused(self):
        return self.script("const {ariaLabel, textContent} = document.activeElement;"
                           "return ariaLabel ?? textContent")

    def type_search(self, text):
        self.one("#search").send_keys(Keys.CONTROL, "a", Keys.NULL, text or Keys.BACKSPACE)

    def paste_search(self, text):
        self.script("const box = document.getElementById('search'); box.value = arguments[0];"
                    "box.dispatchEvent(new Event('input'))", text)

    def choose_metric(self, key):
        Select(self.one("#metric")).select_by_value(key)

    def choose_preset(self, key):
        self.one(f'[data-key="preset-{key}"]').click()

    def choose_site(self, name):
        self.named("#sites .name", name).click()

    def total(self, metric="bytes"):
        return self.values(f'#summary [data-metric="{metric}"]')[0]

    def sites(self):
        return self.texts("#sites .name")

    def frames(self):
        return self.texts("#flame div")

    def frame(self, name):
        return self.named("#flame div", name)

    def share(self, name):
        """How much of the flame graph's width a frame takes."""
        return self.frame(name).rect["width"] / self.one("#flame").rect["width"]

    def colour(self, name):
        """A frame's red, green and blue."""
        css = self.frame(name).value_of_css_property("background-color")
        return [float(part) for part in css.partition("(")[2].rstrip(")").split(",")[:3]]

    def hover(self, target):
        self.script("arguments[0].scrollIntoView({block: 'center'})", target)
        webdriver.ActionChains(self.browser, duration=0).move_to_element(target).perform()
        return self.text("#tooltip")


def run_checks(scope):
    """Calls each check_ function of a script, and sees that the page stays quiet and offline."""
    with start_browser() as browser:
        for name, check in scope.items():
            if name.startswith("check_"):
                check(Page(browser))
                expect(browser.get_log("browser"), [])
                expect(browser.execute_script("return performance.getEntriesByType('resource')"),
                       [])
