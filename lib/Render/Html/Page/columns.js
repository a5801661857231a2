// The columns of the table of sites.
import {data, isDiff} from "./data.js";
import {element} from "./dom.js";
import {
  amountElement,
  classesOf,
  densityOf,
  knownMetrics,
  marksOf,
  shareOrSides,
} from "./figures.js";
import {formatLifetime, splitScopes} from "./format.js";
import {byLargest} from "./sum.js";

/** @import {Child} from "./dom.js" */
/** @import {SiteRow, View} from "./view.js" */

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {string} [width] "medium" or "wide", if the panel needs to be so to show it.
 * @property {boolean} [adds] Whether it has a total.
 * @property {(row: SiteRow) => Child[]} cell
 * @property {(a: SiteRow, b: SiteRow) => number} order
 */

/** The metrics that have a column whichever leads. */
const BESIDE = ["bytes", "count", "live"];

/** Where room is short, the scopes go first, and the line number never. @param {SiteRow} row */
function nameCell({site, total}) {
  const {name, source} = data.sites[site];
  const [scopes, rest] = splitScopes(name);
  const line = /(:\d+)?$/.exec(source)?.[0] ?? "";
  const made = element(
    "div",
    "site",
    element("span", "name", element("span", "scopes", scopes), element("span", "", rest)),
    element(
      "span",
      "source",
      element("span", "", source.slice(0, source.length - line.length)),
      element("span", "line", line),
    ),
    ...marksOf(total.latest),
  );
  made.title = `${name} ${source}`;
  return [made];
}

/** @param {number} metric @returns {Column} */
function amountColumn(metric) {
  const {key, heading} = data.metrics[metric];
  return {
    key,
    title: heading,
    adds: true,
    cell: ({total}) => [amountElement(total, metric)],
    order: byLargest(metric),
  };
}

/** @param {(row: SiteRow) => string} text @returns {Column["order"]} */
function byText(text) {
  return (a, b) => Number(text(a) > text(b)) - Number(text(a) < text(b));
}

/** @type {Column[]} */
const CLASS_COLUMNS = [
  {
    key: "lifetime",
    title: "Lifetime",
    width: "wide",
    cell: ({total}) => [formatLifetime(total.latest.lifetime)],
    order: (a, b) => b.total.latest.lifetime - a.total.latest.lifetime,
  },
  {
    key: "density",
    title: "Density",
    width: "wide",
    cell: ({total}) => [densityOf(total.latest)],
    order: (a, b) => b.total.latest.density - a.total.latest.density,
  },
  {
    key: "class",
    title: "Class",
    width: "medium",
    cell: ({total}) => classesOf(total),
    order: byText(({total}) => total.latest.className),
  },
];

/** The metric leads, as in top. @param {View} view @returns {Column[]} */
export function columnsFor({metric}) {
  const beside = knownMetrics.filter(
    (other) => other !== metric && BESIDE.includes(data.metrics[other].key),
  );
  return [
    {key: "site", title: "Site", cell: nameCell, order: byText(({site}) => data.sites[site].name)},
    {...amountColumn(metric), key: ""},
    {
      key: "share",
      title: isDiff ? "Old → new" : "Share",
      adds: true,
      width: isDiff ? "medium" : "",
      cell: ({total}) => [shareOrSides(total, metric)],
      order: (a, b) => b.total.on(metric, Number(isDiff)) - a.total.on(metric, Number(isDiff)),
    },
    ...beside.map((other) => ({...amountColumn(other), width: "medium"})),
    ...(data.thresholds ? CLASS_COLUMNS.slice(isDiff ? -1 : 0) : []),
  ];
}
