// The data, the state of the page, and what every view uses.
// Text from a profile enters the page only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
data.coldDensity = Number(data.coldDensity.toPrecision(7)); // It was a 32-bit float.

// Positions in a list of amounts. The first four are the metrics.
const BYTES = 0, COUNT = 1, ACCESSES = 2, COLD = 3, HOT = 4;
const METRIC_NAMES = ["Bytes", "Allocations", "Accesses", "Cold bytes"];

const state = {
  metric: data.metric,
  pattern: null, // What is searched for, as a RegExp.
  site: null,    // The chosen one of data.sites.
};

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function significant(value) {
  return value.toFixed((value < 99.95) + (value < 9.995));
}

function scaled(value, step, units) {
  let unit = 0;
  for (value /= step; value >= 999.5 && unit + 1 < units.length; value /= step) ++unit;
  return significant(value) + units[unit];
}

function formatBytes(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return scaled(bytes, 1024, [" KiB", " MiB", " GiB", " TiB", " PiB", " EiB"]);
}

function formatNumber(value) {
  if (value >= 10000) return scaled(value, 1000, "kMGTPE");
  if (Number.isInteger(value)) return String(value);
  return value < 1 ? String(Number(value.toPrecision(2))) : significant(value);
}

function formatLifetime(ms) {
  if (ms > 0 && ms < 0.1) return "<0.1 ms";
  return ms < 999.5 ? `${formatNumber(ms)} ms` : `${formatNumber(ms / 1000)} s`;
}

function formatAmount(metric, value) {
  return metric === COUNT || metric === ACCESSES ? formatNumber(value) : formatBytes(value);
}

function formatShare(part, whole) {
  return `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
}

function countOf(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// One line for each metric that the input has.
function describeAmounts(amounts) {
  return METRIC_NAMES.flatMap((name, metric) => !data.hasMetric[metric] ? [] : [
    `${name}: ${formatAmount(metric, amounts[metric])} ` +
    `(${formatShare(amounts[metric], data.total[metric])})`]);
}

// A name's outer scopes, and the rest, which says more.
function splitScopes(name) {
  const end = name.split("(")[0].lastIndexOf("::");
  return end < 0 ? ["", name] : [name.slice(0, end + 2), name.slice(end + 2)];
}

function matches(...texts) {
  return texts.some((text) => state.pattern.test(text));
}

// Shows the lines that `describe` gives for whatever in `area` is under the pointer.
function addTooltip(area, describe) {
  const tip = byId("tooltip");
  area.addEventListener("mouseleave", () => { tip.hidden = true; });
  area.addEventListener("mousemove", (event) => {
    const lines = describe(event.target);
    tip.hidden = !lines;
    if (!lines) return;
    tip.replaceChildren(element("p", "", element("b", "", lines[0])),
                        ...lines.slice(1).map((line) => element("div", "", line)));
    tip.style.left = "0";
    const fit = (at, size, room) => Math.max(0, at + size + 24 < room ? at + 14 : at - size - 8);
    tip.style.left = `${fit(event.clientX, tip.offsetWidth, innerWidth)}px`;
    tip.style.top = `${fit(event.clientY, tip.offsetHeight, innerHeight)}px`;
  });
}
