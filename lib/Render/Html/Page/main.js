// The summary, and the controls that all views follow.

function drawSummary() {
  const card = (title, ...value) => element("div", "", element("dt", "", title), element("dd", "", ...value));
  const amount = (title, index) => card(title, formatAmount(index, data.total[index]));
  const part = (title, index) => card(title, formatBytes(data.total[index]),
                                      element("small", "", formatShare(data.total[index], data.total[BYTES])));
  byId("summary").append(
      ...[BYTES, COUNT, ACCESSES].filter((metric) => data.hasMetric[metric])
          .map((metric) => amount(METRIC_NAMES[metric], metric)),
      ...(data.hasMetric[COLD] ? [part("Cold bytes", COLD), part("Hot bytes", HOT)] : []),
      card("Contexts", data.contexts.toLocaleString("en")),
      card("Sites", data.siteCount.toLocaleString("en")));

  const notes = [...data.notes];
  if (data.total[HOT] && !data.hotHints)
    notes.push("clang 22 hints hot contexts as notcold, unless given -mllvm -memprof-use-hot-hints");
  byId("notes").append(...notes.map((note) => element("li", "", `Note: ${note}.`)));
  byId("notes").hidden = !notes.length;
  byId("legend").hidden = !data.hasClasses;
}

function drawViews() {
  flame.draw();
  sites.draw();
  plot.draw();
}

function chooseSite(site) {
  const hadFocus = byId("sites").contains(document.activeElement);
  state.site = site;
  sites.draw();
  plot.draw();
  if (hadFocus) byId("sites").querySelector(".chosen")?.focus({preventScroll: true});
  byId("detail").scrollIntoView({block: "nearest"});
}

// C++ names are full of brackets, so a query also finds itself, letter for letter.
function patternOf(query) {
  if (!query) return null;
  const literal = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  try {
    return new RegExp(`${literal}|${new RegExp(query).source}`, "i");
  } catch {
    return new RegExp(literal, "i");
  }
}

document.title = byId("title").textContent = data.title;
METRIC_NAMES.forEach((name, metric) => {
  const option = new Option(name, metric, false, metric === state.metric);
  option.disabled = !data.hasMetric[metric];
  byId("metric").append(option);
});
byId("metric").addEventListener("change", ({target}) => {
  state.metric = Number(target.value);
  drawViews();
});
byId("search").addEventListener("input", ({target}) => {
  state.pattern = patternOf(target.value);
  drawViews();
});
state.site = data.sites.reduce(
    (best, site) => (site.amounts[state.metric] > best.amounts[state.metric] ? site : best), data.sites[0]);
drawSummary();
drawViews();
