// What the state selects. Every panel is drawn from this, so they cannot disagree.
import {allContexts, contexts, data, filterIds} from "./data.js";
import {search} from "./search.js";
import {Total} from "./sum.js";
import {callTree} from "./tree.js";

/** @import {Preset} from "./data.js" */
/** @import {Search} from "./search.js" */
/** @import {State} from "./state.js" */

/**
 * @typedef {{site: number, total: Total}} SiteRow
 *
 * @typedef {object} View
 * @property {State} state
 * @property {number} metric An index of data.metrics.
 * @property {Preset | undefined} preset
 * @property {Search} search
 * @property {number[]} zoom The path to the zoomed node; just the root for none.
 * @property {Int32Array} candidates The contexts that the search and the zoom leave.
 * @property {Int32Array} selected Those of them that the preset leaves.
 * @property {Total} total Of the selected.
 * @property {SiteRow[]} sites
 */

export const grandTotal = new Total(allContexts);

/**
 * The user's choice, or else that of the preset, as in top.
 * @param {State} state
 * @param {Preset} [preset]
 */
export function metricFor(state, preset) {
  return (
    [state.metric, preset?.metric, data.metric]
      .map((wanted) => data.metrics.findIndex(({key, known}) => known && key === wanted))
      .find((index) => index >= 0) ?? 0
  );
}

/** @param {Int32Array} ids @param {Preset} [preset] */
function inPreset(ids, preset) {
  if (!preset) return ids;
  const bit = 1 << data.presets.indexOf(preset);
  return filterIds(ids, (id) => contexts.presets[id] & bit);
}

/** @param {State} state @returns {View} */
export function makeView(state) {
  const preset = data.presets.find(({key, known}) => known && key === state.preset);
  const metric = metricFor(state, preset);
  const found = search(state.search);

  // A zoom stays in the tree that it was made in, so it selects the same whichever is shown.
  const tree = callTree(state.zoom || state.skip ? state.zoomStandard : state.standard);
  const node = state.zoom < tree.parent.length ? state.zoom : 0;
  const candidates = node ? tree.within(found.found, [node]) : found.found;
  let selected = inPreset(candidates, preset);
  if (state.skip)
    selected = tree.within(
      selected,
      tree.children(node, tree.weigh(selected, metric)).slice(state.skip),
    );

  /** @type {SiteRow[]} */
  const sites = new Array(data.sites.length);
  for (const id of selected) {
    const site = contexts.site[id];
    (sites[site] ??= {site, total: new Total()}).total.add(id);
  }
  const rows = sites.filter(Boolean);
  return {
    state,
    metric,
    preset,
    search: found,
    zoom: tree.path(node),
    candidates,
    selected,
    total: Total.of(rows.map(({total}) => total)),
    sites: rows,
  };
}
