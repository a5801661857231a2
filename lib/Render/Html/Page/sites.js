// The table of the selection's sites.
import {columnsFor} from "./columns.js";
import {contexts, filterIds} from "./data.js";
import {button, byId, element, fill} from "./dom.js";
import {addItems, findItem, makeItem} from "./focus.js";
import {countOf} from "./format.js";
import {setState} from "./state.js";
import {Total, byLargest} from "./sum.js";

/** @import {Column} from "./columns.js" */
/** @import {Child} from "./dom.js" */
/** @import {SiteRow, View} from "./view.js" */

const ROWS_AT_ONCE = 100;
const sitesTable = /** @type {HTMLTableElement} */ (byId("sites"));

/** @param {View} view @param {Column[]} columns */
function sortingOf({state}, columns) {
  const column = columns.find(({key}) => key === state.sort.replace(/^-/, "")) ?? columns[1];
  return {column, sign: state.sort.startsWith("-") ? -1 : 1};
}

/** The rows in the table's order, less those that have none of the metric. @param {View} view */
export function rankSites(view) {
  const {column, sign} = sortingOf(view, columnsFor(view));
  return view.sites
    .filter(({total}) => total.sides.some((sum) => sum.values[view.metric]))
    .sort(byLargest(view.metric))
    .sort((a, b) => sign * column.order(a, b));
}

/** @param {View} view @param {Column[]} columns */
function makeHeadings(view, columns) {
  const {column: sorted, sign} = sortingOf(view, columns);
  return element(
    "tr",
    "",
    ...columns.map((column) => {
      const sort = (column === sorted && sign > 0 ? "-" : "") + column.key;
      const heading = element(
        "th",
        column.width,
        button(`sort-${column.key}`, () => setState({sort}), column.title),
      );
      const ascends = ["site", "class"].includes(column.key) === sign > 0;
      if (column === sorted) heading.ariaSort = ascends ? "ascending" : "descending";
      return heading;
    }),
  );
}

/**
 * @param {View} view
 * @param {Column[]} columns
 * @param {SiteRow[]} ranked
 * @param {SiteRow[]} shown
 */
function makeFooter({state, selected, sites, total}, columns, ranked, shown) {
  /** @param {Total} sum @param {Child[]} label */
  const makeRow = (sum, ...label) =>
    element(
      "tr",
      "",
      element("td", "", ...label),
      ...columns
        .slice(1)
        .map(({width, adds, cell}) =>
          element("td", width, ...(adds ? cell({site: -1, total: sum}) : [])),
        ),
    );
  if (shown.length === sites.length) return [makeRow(total, "total")];

  const listed = new Set(shown.map(({site}) => site));
  const next = ranked[state.rows * ROWS_AT_ONCE + ROWS_AT_ONCE];
  const more =
    next &&
    button(
      "more-sites",
      () => {
        setState({rows: state.rows + 1}, true);
        findItem(`site-${next.site}`)?.focus();
      },
      "Show more",
    );
  return [
    makeRow(
      new Total(filterIds(selected, (id) => !listed.has(contexts.site[id]))),
      countOf(sites.length - shown.length, "other site"),
      " ",
      more ?? "",
    ),
    makeRow(total, "total"),
  ];
}

/** @param {View} view @param {SiteRow[]} ranked @param {SiteRow | undefined} chosen */
export function drawSites(view, ranked, chosen) {
  const columns = columnsFor(view);
  const shown = ranked.slice(0, (view.state.rows + 1) * ROWS_AT_ONCE);
  if (chosen && !shown.includes(chosen)) shown.push(chosen);
  sitesTable.tHead?.replaceChildren(makeHeadings(view, columns));
  fill(
    sitesTable.tBodies[0],
    shown.map((row) => {
      const made = element(
        "tr",
        row === chosen ? "chosen" : "",
        ...columns.map(({width, cell}) => element("td", width, ...cell(row))),
      );
      made.dataset.site = String(row.site);
      makeItem(made, `site-${row.site}`, row === chosen);
      return made;
    }),
  );
  sitesTable.tFoot?.replaceChildren(...makeFooter(view, columns, ranked, shown));
}

addItems(
  sitesTable.tBodies[0],
  (row) => {
    setState({site: Number(row.dataset.site), context: -1, stacks: 0});
    byId("detail").firstElementChild?.scrollIntoView({block: "nearest"});
  },
  (row, key) => ({ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling})[key],
);
