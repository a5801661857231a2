"""Uses HTML reports in headless Chromium: browse.py NAME..., for NAME.html and check_NAME."""
import os
import pathlib
import shutil
import sys

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from generate import AWKWARD_NAMES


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


class Page:
    def __init__(self, browser):
        self.browser = browser

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".map((each) => each.ariaLabel ?? each.textContent)", selector)

    def named(self, selector, text):
        return self.all(selector)[self.texts(selector).index(text)]

    def sites(self):
        return self.texts("#sites .site > :first-child")

    def share(self, name):
        """How much of the flame graph's width a frame takes."""
        return self.named("#flame div", name).rect["width"] / self.one("#flame").rect["width"]

    def colour(self, name):
        """The red and the blue in a frame's colour."""
        css = self.named("#flame div", name).value_of_css_property("background-color")
        red, _, blue = map(float, css.removeprefix("color(srgb").rstrip(")").split())
        return red, blue

    def hover(self, target):
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", target)
        webdriver.ActionChains(self.browser, duration=0).move_to_element(target).perform()
        return self.texts("#tooltip")[0]


def expect(found, wanted):
    assert found == wanted, f"found {found!r}, wanted {wanted!r}"


def check_shop(page):
    expect(page.browser.title, "Heap profile of shop")
    expect(page.sites()[:2], ["shop::reserve()", "shop::wrapper(unsigned long)"])
    assert "Bytes: 488 KiB" in page.hover(page.named("#flame div", "shop::reserve()"))

    assert page.share("shop::large()") < 0.03
    page.named("#flame div", "shop::large()").click()
    assert page.share("shop::large()") > 0.99
    assert "shop::reserve()" not in page.texts("#flame div")
    assert not any(name.startswith("std::") for name in page.texts("#flame div"))
    page.one("#reset-zoom").click()
    assert 0.5 < page.share("shop::reserve()") < 0.6

    page.one("#search").send_keys("fill(")
    expect(page.sites(), ["shop::fill(unsigned long)"])
    assert page.one("#flame-status").text.startswith("Matches: 31.3 KiB")
    expect(len(page.all("#flame .match")), 2)
    page.one("#search").send_keys(Keys.BACKSPACE, "|churn")
    expect(sorted(page.sites()), ["shop::churn()", "shop::fill(unsigned long)"])
    page.one("#search").send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.BACKSPACE)

    page.one("#hide-standard").click()
    assert any(name.startswith("std::") for name in page.texts("#flame div"))
    page.named("#sites th button", "Site").click()
    expect(page.sites(), sorted(page.sites()))
    page.named("#sites th button", "Site").click()
    expect(page.sites(), sorted(page.sites(), reverse=True))
    page.named("#sites th button", "Share").click()
    Select(page.one("#metric")).select_by_visible_text("Allocations")
    expect(page.sites()[0], "shop::churn()")
    assert page.share("shop::churn()") > 0.95

    page.named("#sites .site > *", "shop::wrapper(unsigned long)").click()
    assert "Cannot get a hint" in page.one("#detail").text
    page.named("#sites .site > *", "shop::churn()").click()
    expect([page.hover(cell) for cell in page.all("#detail .heat div")],
           ["Bytes 0 to 7Accesses: 2000", "Bytes 8 to 15Accesses: 0",
            "Bytes 16 to 23Accesses: 1000", "Bytes 24 to 31Accesses: 0"])


def check_classes(page):
    expect(page.texts("#sites .class"), ["cold", "notcold", "notcold", "hot"])
    assert "Cold bytes4.00 KiB50.0%" in page.texts("#summary div")
    assert "lacks these columns: accesses" in page.one("#notes").text
    expect(page.texts("#metric option:disabled"), ["Accesses"])
    (cold_red, cold_blue), (hot_red, hot_blue) = page.colour("cold"), page.colour("busy")
    assert cold_blue > cold_red and hot_red > hot_blue

    def lies_in(region, circle):
        left, top, width, height = (float(page.one(f"#plot rect.{region}").get_dom_attribute(name))
                                    for name in ("x", "y", "width", "height"))
        x, y = (float(circle.get_dom_attribute(name)) for name in ("cx", "cy"))
        return left <= x <= left + width and top < y <= top + height

    expect(len(page.all("#plot circle")), 4)
    for circle in page.all("#plot circle"):
        for region in "cold", "hot":
            expect(lies_in(region, circle), region in circle.get_dom_attribute("class").split())
    page.one("#plot circle.hot").click()
    expect(page.one("#detail h2").text, "busy")


def check_names(page):
    expect(page.browser.title, "</title><b>")
    expect(page.sites()[:3], AWKWARD_NAMES[:3])
    assert AWKWARD_NAMES[0] in page.texts("#flame div")
    assert AWKWARD_NAMES[1] in page.hover(page.named("#flame div", AWKWARD_NAMES[1]))
    expect(page.one("#detail h2").text, AWKWARD_NAMES[0])
    expect((len(page.all("script")), page.all("img")), (2, []))


def check_deep(page):
    expect(page.texts("#flame div")[-2:], ["recurse", "other"])
    assert page.share("other") > 0.99


def check_wide(page):
    expect(page.texts("#flame .other"), ["other"] * 7)
    assert sum(page.share(f"group{index}") for index in range(7)) > 0.99
    page.one("#sites tfoot button").click()
    expect(len(page.sites()), 1000)
    # Of 606,000 bytes, the 1,000 largest sites have 96,320.
    expect(page.texts("#sites tfoot td:nth-child(-n+3)"),
           ["11,000 other sites ", "84.1%", "498 KiB", "total", "100.0%", "592 KiB"])


def check_empty(page):
    expect(page.sites(), [])
    expect(page.one("#flame-status").text, "No bytes.")


def main():
    with start_browser() as browser:
        for name in sys.argv[1:]:
            browser.get(pathlib.Path(f"{name}.html").resolve().as_uri())
            globals()[f"check_{name}"](Page(browser))
            expect(browser.get_log("browser"), [])
            expect(browser.execute_script("return performance.getEntriesByType('resource')"), [])


if __name__ == "__main__":
    main()
