// Lists the contexts of the chosen site. Each one opens to show its stack.
import {contexts, isDiff, valueOf} from "./data.js";
import {button, element, fill, remark} from "./dom.js";
import {amountElement, classesOf, describeMeans, marksOf, shareOrSides} from "./figures.js";
import {findItem} from "./focus.js";
import {countOf} from "./format.js";
import {describeCallPaths} from "./paths.js";
import {makeStack} from "./stack.js";
import {setState} from "./state.js";
import {Total} from "./sum.js";

/** @import {View} from "./view.js" */

/** @typedef {{ids: number[], value: number}} Entry A context or, in a diff, a call path. */

const CONTEXTS_AT_ONCE = 8;

/** Returns the entries, the largest first. @param {Int32Array} ids @param {number} metric */
function rankEntries(ids, metric) {
  /** @type {Map<number, Entry>} */
  const entries = new Map();
  for (const id of ids) {
    const key = isDiff ? contexts.callPath[id] : id;
    let entry = entries.get(key);
    if (!entry) entries.set(key, (entry = {ids: [], value: 0}));
    entry.ids.push(id);
    entry.value += isDiff && !contexts.side[id] ? -valueOf(id, metric) : valueOf(id, metric);
  }
  return [...entries.values()].sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
}

/**
 * Returns the context whose stack is shown: the chosen one, or else the largest of the new side.
 * @param {View} view
 * @param {Entry} entry
 */
function shownContext({state, metric}, {ids}) {
  if (ids.includes(state.context)) return state.context;
  return ids.toSorted(
    (a, b) => contexts.side[b] - contexts.side[a] || valueOf(b, metric) - valueOf(a, metric),
  )[0];
}

/**
 * @param {View} view
 * @param {Entry} entry
 * @param {string} path
 * @param {boolean} isOpen
 */
function makeEntry(view, entry, path, isOpen) {
  const {ids} = entry;
  const {metric} = view;
  const total = new Total(ids);
  const id = shownContext(view, entry);
  // An index past the last context means that none is open.
  const toggle = () =>
    setState({site: contexts.site[id], context: isOpen ? contexts.site.length : id});
  const callers = element("span", "callers", path);
  callers.title = path;
  const heading = button(
    `context-${ids[0]}`,
    toggle,
    amountElement(total, metric),
    ...classesOf(total),
    element("span", "faint", isDiff ? shareOrSides(total, metric) : describeMeans(id)),
    ...marksOf(total.latest),
    callers,
  );
  heading.ariaExpanded = String(isOpen);
  if (!isOpen) return element("li", "", heading);
  const alike = total.sides[contexts.side[id]].contexts;
  const which =
    `The ${contexts.side[id] ? "new" : "old"} stack` +
    (alike > 1 ? `, one of ${alike} with these calls:` : ":");
  return element("li", "", heading, isDiff ? remark(which) : "", makeStack(view, id));
}

/** @param {View} view @param {Int32Array} ids */
export function makeContextList(view, ids) {
  const {state, metric} = view;
  const entries = rankEntries(ids, metric);
  const closed = state.context === contexts.site.length;
  const open = closed
    ? undefined
    : (entries.find((each) => each.ids.includes(state.context)) ?? entries[0]);
  const limit = CONTEXTS_AT_ONCE * 2 ** state.stacks;
  const shown = entries.slice(0, limit);
  if (open && !shown.includes(open)) shown.push(open);

  const paths = describeCallPaths(shown.map((entry) => shownContext(view, entry)));
  const list = fill(
    element("ul"),
    shown.map((entry, at) => makeEntry(view, entry, paths[at], entry === open)),
  );
  list.id = "contexts";
  const parts = [
    element("h3", "", countOf(entries.length, isDiff ? "call path" : "context")),
    list,
  ];
  if (shown.length < entries.length) {
    const rest = new Total(
      entries.slice(limit).flatMap((entry) => (entry === open ? [] : entry.ids)),
    );
    const more = button(
      "more-contexts",
      () => {
        setState({stacks: state.stacks + 1}, true);
        findItem(`context-${entries[limit].ids[0]}`)?.focus();
      },
      "Show more",
    );
    parts.push(
      element(
        "p",
        "faint",
        amountElement(rest, metric),
        ` in ${countOf(entries.length - shown.length, "other")} `,
        more,
      ),
    );
  }
  return parts;
}
