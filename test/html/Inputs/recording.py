"""What only a recording has: the peak, the bytes in use, and the heap over time."""
import re

from page import also_in_firefox, expect, expect_in, tool_json


@also_in_firefox
def check_peak_and_in_use(page):
    page.open("cache")
    expect(page.one("#metric").get_property("value"), "peak")
    for metric in "peak", "in-use":
        page.choose_metric(metric)
        rows = tool_json("top", "old/run", f"--metric={metric}")["rows"]
        expect(list(zip(page.sites(), page.values("#sites tbody td:nth-child(2)"))),
               [(row["name"], row["value"]) for row in rows])
    # The example holds all of these at once, and frees them.
    assert page.total("peak") - page.total("in-use") >= (1 << 20) + (1 << 18) + 4000 * 122 * 8
    assert "~" not in page.text("#summary") + page.text("#sites")


def check_raw_profile_has_no_peak(page):
    page.open("depot", "#metric=peak")
    expect(page.one("#metric").get_property("value"), "bytes")
    expect(page.all('#summary [data-metric="peak"]'), [])
    assert page.one("#timeline-panel").get_property("hidden")


@also_in_firefox
def check_heap_over_time(page):
    page.open("cache")
    peak = page.text('#summary [data-metric="peak"] data')
    expect_in(f"Peak {peak} at ", page.text("#timeline g text"))
    # The mark lies on the top of the curve.
    left, top, width, x, y = page.script("""
        const {x, y, width} = document.querySelector("#timeline .heap").getBBox();
        const {cx, cy} = document.querySelector("#timeline circle");
        return [x, y, width, cx.baseVal.value, cy.baseVal.value]""")
    assert abs(y - top) < 1 and left <= x <= left + width + 1, (left, top, width, x, y)
    assert re.fullmatch(r"At .*sHeap: .*B", page.hover(page.one("#timeline")))

    page.open("calls")
    expect(page.one("#metric").get_property("value"), "peak")
    expect(len(page.all("#timeline circle")), 2)
    expect_in(f"Old peak {peak}", page.text("#timeline-status"))
    expect_in("New peak", page.text("#timeline g text"))
