from page import expect, expect_in, run_checks, tool_json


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


run_checks(globals())
