from page import expect, expect_in, run_checks, tool_json

METRICS = ["bytes", "count", "accesses", "cold-bytes", "live"]
AT_ONCE = "--memprof-ave-lifetime-cold-threshold=0"

# Callers, inlined frames of the standard library, linkage names and files; then what a RegExp
# would read otherwise.
EXPRESSIONS = [
    "busy", "_M_realloc_(insert|append)", "_ZN5depot5spareEv", r"depot\.cpp$", "stl_vector",
    "BUSY", "^main$", "spare|legacy", "^fill", r"fill\(unsigned", "(sp|leg)a(re|cy)", "l{2}\\(",
    "_ZN[[:digit:]]depot[[:digit:]]{1,2}(c|f)", "[[:<:]]churn[[:>:]]", "[[:<:]]hurn", r"\depot::s",
    r"::\w", r"[\]busy", "::[]b]u", "::[^a-k]", "::[l-]e", "[[.b.]]usy", "x{0}busy", "b(|)usy?",
    "s()pare", "o{,2}", "(.*)*(.*)*legacy", "é|spare", "(^|:)b.s", "(a|b)+u+s*y$|churn\\(\\)$",
]


def kept_by_tool(*flags):
    exported = tool_json("export", "raw", AT_ONCE, *flags)
    return exported and {metric: exported["total"][metric] - exported["filtered_out"][metric]
                         for metric in METRICS}


def check_expressions(page):
    page.open("depot")
    totals = set()
    for expression in EXPRESSIONS:
        page.paste_search(expression)
        kept = kept_by_tool(f"--focus={expression}")
        expect((expression, "as plain text" in page.text("#selection")), (expression, not kept))
        wanted = kept["bytes"] if kept else 0
        expect((expression, page.total(), page.values("#sites tfoot td:nth-child(2)")[-1],
                sum(page.values("#sites tbody td:nth-child(2)"))),
               (expression, wanted, wanted, wanted))
        totals.add(wanted)
    assert len(totals) > 8, totals


def check_every_panel(page):
    page.open("depot")
    page.type_search("spare")
    expect(page.sites(), ["depot::buffer(unsigned long)"])
    expect(page.frames(), ["all", "main", "depot::spare()", "depot::buffer(unsigned long)"])
    expect(page.texts("#flame .match"), ["depot::spare()"])
    expect(page.texts("#plot circle"), ["depot::buffer(unsigned long), cold"])
    expect(page.values("#contexts"), [400000])
    expect_in("391 KiB", page.text("#selection"))
    expect_in("--focus='spare'", page.text("#selection"))

    page.type_search("_M_realloc")
    expect_in("hidden", page.text("#flame-status"))
    hidden = page.total()
    page.one("#hide-standard").click()
    expect((page.total(), hidden), (65528, 65528))

    page.type_search("Spare")
    expect((page.sites(), page.frames(), page.all("#plot circle")), ([], [], []))
    expect_in("No function or file matches", page.text("#selection"))


def check_pasted_names(page):
    page.open("depot")
    for name, size in (("operator()", 7000), ("  depot::fill(unsigned long) ", 65528),
                       ("operator+=", 9000), ("legacy(", 30000), ("\tbusy ", 500000)):
        page.paste_search(name)
        expect((name, page.total()), (name, size))
        flag = page.text("#selection code").replace("'", "")
        expect(kept_by_tool(flag)["bytes"], size)


def check_presets_and_metrics(page):
    page.open("depot")
    for preset in "cold", "never-accessed", "short-lived", "tiny":
        page.choose_preset(preset)
        kept = kept_by_tool(f"--preset={preset}")
        expect([page.total(metric) for metric in METRICS], [kept[metric] for metric in METRICS])
        leading = "bytes" if preset in ("cold", "never-accessed") else "count"
        expect(page.one("#metric").get_property("value"), leading)
        expect(page.values('#presets [aria-pressed="true"]'), [kept[leading]])

    page.choose_preset("")
    kept = kept_by_tool()
    for metric in METRICS:
        page.choose_metric(metric)
        column = page.values("#sites tbody td:nth-child(2)")
        expect((sum(column), column), (kept[metric], sorted(column, reverse=True)))
    page.choose_metric("cold-bytes")
    expect(page.texts("#sites th")[1], "Cold")
    expect(page.values("#sites tbody td:nth-child(2)")[0], 400000)
    assert "depot::churn()" not in page.sites()


def check_per_run(page):
    page.open("mean", "#search=spare")
    expect(page.total(), 400000)
    expect_in("the mean of 3 runs", page.text("#scope"))


run_checks(globals())
