// The table of sites, and the details of the chosen one.

const sites = (() => {
  const FIRST_ROWS = 200;
  const table = byId("sites");
  const text = (index) => data.strings[index] ?? "";

  // A mixed site's badge shows each class's share of its bytes.
  function classBadge({class: name, amounts}) {
    const badge = element("span", `class ${name}`, name);
    const cold = formatShare(amounts[COLD], amounts[BYTES]);
    const notHot = formatShare(amounts[BYTES] - amounts[HOT], amounts[BYTES]);
    if (name === "mixed")
      badge.style.background =
          `linear-gradient(90deg, var(--cold) ${cold}, var(--notcold) 0 ${notHot}, var(--hot) 0)`;
    return badge;
  }

  function nameCell(site) {
    const [scopes, rest] = splitScopes(text(site.name));
    return element("div", "site",
                   element("span", "name", element("span", "scopes", scopes), element("span", "", rest)),
                   element("span", "faint", text(site.source)));
  }

  function amountColumn(metric, title) {
    return {
      title, known: data.hasMetric[metric], summed: true,
      key: (site) => site.amounts[metric],
      cell: (site) => formatAmount(metric, site.amounts[metric]),
    };
  }

  function meanColumn(title, name, format) {
    return {
      title, known: data.sites.some((site) => name in site),
      key: (site) => site[name], cell: (site) => format(site[name]),
    };
  }

  const columns = [
    {
      title: "Site", known: true, ascends: true,
      key: (site) => text(site.name),
      cell: nameCell,
    },
    {
      title: "Share", known: true, summed: true,
      key: (site) => site.amounts[state.metric],
      cell: (site) => formatShare(site.amounts[state.metric], data.total[state.metric]),
    },
    amountColumn(BYTES, "Bytes"),
    amountColumn(COUNT, "Allocs"),
    amountColumn(ACCESSES, "Accesses"),
    meanColumn("Lifetime", "lifetime", formatLifetime),
    meanColumn("Density", "density", formatNumber),
    {title: "Class", known: data.hasClasses, ascends: true, key: (site) => site.class, cell: classBadge},
  ].filter((column) => column.known);

  let order = {column: columns[1], ascends: false};
  let rowLimit = FIRST_ROWS;

  function isFound(site) {
    return !state.pattern || matches(text(site.name), text(site.source), text(site.fullName));
  }

  function makeRow(site) {
    const row = element("tr", site === state.site ? "chosen" : "",
                        ...columns.map((column) => element("td", "", column.cell(site))));
    row.tabIndex = 0;
    row.title = text(site.name);
    row.addEventListener("click", () => chooseSite(site));
    row.addEventListener("keydown", ({key}) => key === "Enter" && chooseSite(site));
    return row;
  }

  function makeSumRow(label, amounts) {
    return element("tr", "", element("td", "", label), ...columns.slice(1).map(
        (column) => element("td", "", column.summed ? column.cell({amounts}) : "")));
  }

  function drawTable() {
    const {key} = order.column;
    const compare = (a, b) => (key(a) > key(b)) - (key(a) < key(b));
    const found = data.sites.filter(isFound)
                      .sort((a, b) => (order.ascends ? compare(a, b) : compare(b, a)));
    const shown = new Set(found.slice(0, rowLimit));
    table.tBodies[0].replaceChildren(...[...shown].map(makeRow));

    const rest = data.otherSites.map((amount, i) => data.sites.reduce(
        (sum, site) => sum + (shown.has(site) ? 0 : site.amounts[i]), amount));
    const label = element("span", "", countOf(data.siteCount - shown.size, "other site"), " ");
    if (found.length > shown.size) {
      label.append(element("button", "", `Show ${found.length - shown.size} more`));
      label.lastChild.addEventListener("click", () => { rowLimit = Infinity; drawTable(); });
    }
    table.tFoot.replaceChildren(...(shown.size < data.siteCount ? [makeSumRow(label, rest)] : []),
                                makeSumRow("total", data.total));
    for (const column of columns) {
      const direction = order.ascends ? "ascending" : "descending";
      column.heading.setAttribute("aria-sort", column === order.column ? direction : "none");
    }
  }

  function describeThresholds({lifetime, density, contexts}) {
    if (!data.hasClasses) return [];
    return [`Mean lifetime ${formatLifetime(lifetime)}; cold needs at least ` +
            `${formatLifetime(data.coldLifetime)}.`,
            `Mean density ${formatNumber(density)} accesses per byte and second; cold needs ` +
            `less than ${formatNumber(data.coldDensity)}.`,
            ...(contexts > 1 ? ["clang judges each context by its own means."] : [])];
  }

  function describeCaveats({malloc, truncated, contexts}) {
    const some = (count) => (count < contexts ? ` (${countOf(count, "context")})` : "");
    return [malloc && `Cannot get a hint: from malloc, not operator new${some(malloc)}.`,
            truncated && `Cut off at the runtime's depth limit${some(truncated)}.`].filter(Boolean);
  }

  function makeHeatStrip({histogram, cellBytes}) {
    if (!histogram) return [];
    const peak = Math.max(...histogram);
    const strip = element("div", "heat", ...histogram.map((count) => {
      const cell = element("div");
      // The square root keeps a few accesses visible beside very many.
      const heat = count ? 12 + 88 * Math.sqrt(count / peak) : 0;
      cell.style.background = `color-mix(in srgb, var(--hot-ink) ${heat.toFixed(0)}%, var(--panel))`;
      return cell;
    }));
    addTooltip(strip, (target) => {
      const at = [...strip.children].indexOf(target);
      return at >= 0 && [`Bytes ${at * cellBytes} to ${(at + 1) * cellBytes - 1}`,
                         `Accesses: ${formatNumber(histogram[at])}`];
    });
    const captions = ["0", `${formatBytes(cellBytes)} a cell, peak ${formatNumber(peak)}`,
                      formatBytes(histogram.length * cellBytes)];
    return [element("h3", "", "Accesses by offset"), strip,
            element("div", "ends", ...captions.map((caption) => element("span", "", caption)))];
  }

  function drawDetail() {
    const {site} = state;
    byId("detail").hidden = !site;
    if (!site) return;
    const facts = [`${countOf(site.contexts, "context")}. ${describeAmounts(site.amounts).join(", ")}.`,
                   ...describeThresholds(site), ...describeCaveats(site)];
    const origins = [site.fullName !== site.name && text(site.fullName), text(site.file)];
    byId("detail").replaceChildren(
        element("div", "",
                element("div", "bar", element("h2", "", text(site.name)),
                        element("span", "faint", text(site.source)), classBadge(site)),
                ...facts.map((fact) => element("p", "", fact)),
                ...makeHeatStrip(site),
                ...origins.filter(Boolean).map((each) => element("p", "faint", element("code", "", each)))),
        element("div", "", element("h3", "", "Heaviest stack"),
                element("ol", "", ...site.stack.map(([name, source]) => element(
                    "li", "", text(name), " ", element("span", "faint", text(source)))))));
  }

  for (const column of columns) {
    column.heading = element("th", "", element("button", "", column.title));
    column.heading.addEventListener("click", () => {
      order = {column, ascends: column === order.column ? !order.ascends : Boolean(column.ascends)};
      drawTable();
    });
    table.tHead.rows[0].append(column.heading);
  }
  return {isFound, draw() { drawTable(); drawDetail(); }};
})();
