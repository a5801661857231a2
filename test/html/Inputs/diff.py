"""The page of a diff."""
from page import also_in_firefox, expect, expect_in, tool_json, tool_text


@also_in_firefox
def check_figures(page):
    page.open("change")
    expect(page.browser.title, "Heap change from old/raw to new/raw")
    for search in "", "spare", "removed|added", "busy":
        page.paste_search(search)
        told = tool_json("diff", "old/raw", "new/raw", *([f"--focus={search}"] if search else []))
        expect(page.total(), told["new"] - told["old"])
        rows = zip(page.sites(), page.values("#sites tbody td:nth-child(2)"))
        expect([row for row in rows if row[1]],
               [(row["name"], row["new"] - row["old"]) for row in told["rows"]])


@also_in_firefox
def check_statuses_and_order(page):
    page.open("change")
    told = tool_json("diff", "old/raw", "new/raw")["rows"]
    statuses = [row for row in zip(page.sites(), page.texts("#sites .status"))
                if row[1] != "unchanged"]
    expect(statuses, [(row["name"], row["status"]) for row in told])
    expect_in("1 grew, 0 shrank, 1 appeared, 1 vanished", page.text("#sites-status"))
    expect_in(page.text("#sites-status"), tool_text("diff", "old/raw", "new/raw"))

    changes = page.values("#sites tbody td:nth-child(2)")
    for order in sorted(changes, reverse=True), sorted(changes), changes:
        page.named("#sites th button", "Bytes").click()
        expect(page.values("#sites tbody td:nth-child(2)"), order)


def check_equal_and_unchanged_rows(page):
    page.open("tied-change")
    expect(page.sites(),
           [row["name"] for row in tool_json("diff", "ties.yaml", "old/moved.yaml")["rows"]])
    # lookUp() allocates more than these, but holds less at the peak.
    page.open("calls")
    expect([name for name in page.sites() if name.startswith(("make", "lookUp"))][:3],
           ["makeBlock(unsigned long)", "makeCrashBuffer()", "makeLegacyPool()"])


@also_in_firefox
def check_growth_goes_to_its_call(page):
    page.open("calls", "#metric=bytes")
    expect(page.text("#detail h2"), "makeBlock(unsigned long)")
    expect(list(zip(page.texts(".callers"), page.values("#contexts"))),
           [("from makeEntry() cache.cpp:37", 4000 * 58 * 8), ("from makeEntry() cache.cpp:38", 0)])

    # The old side had this call on line 37.
    page.paste_search("cache.cpp:38")
    expect((page.total(), page.texts("#sites .status")), (0, ["unchanged"]))


@also_in_firefox
def check_points(page):
    # An unchanged context is unchanged in every point that holds one of its sides.
    page.open("calls", "#metric=bytes&search=makeCrashBuffer|makeCounters")
    assert len(page.all("#plot circle")) >= 2
    for point in page.all("#plot circle"):
        expect_in("Bytes: 0 (", page.hover(point))

    # The site has moved by a line, and the old stack still finds it.
    page.open("moved")
    page.one("#plot circle.old").click()
    expect_in("The old stack", page.text("#contexts"))
    expect((page.text(".stack b"), page.texts(".callers")), ("make", ["from main line +1"]))
    expect_in("Bytes: 0 (4.00 KiB → 4.00 KiB)", page.hover(page.one("#plot circle.old")))


def check_colours(page):
    page.open("change")
    growth = {}
    for name in "added", "spare", "busy", "removed":
        red, green, _ = page.colour(f"depot::{name}()")
        growth[name] = red - green
    assert growth["added"] > growth["spare"] > 20 and abs(growth["busy"]) < 5, growth
    assert growth["removed"] < -20, growth


def check_details(page):
    page.open("change")
    expect(page.values("#contexts"), [400000, 0])
    expect_in("depot::spare() depot.cpp:24", page.text(".stack"))
    expect_in("16KEEP char *buffer", page.text(".lines .chosen"))
    page.choose_site("depot::removed()")
    expect_in("The old stack", page.text("#contexts"))
    expect(page.all(".lines"), [])
    expect_in("changed", page.text("#detail"))


def check_no_change(page):
    page.open("same")
    expect(set(page.values("#report")), {0})
