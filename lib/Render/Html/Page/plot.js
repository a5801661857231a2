// The selected contexts by mean lifetime and access density.
import {makeAxes} from "./axes.js";
import {CLASSES, allContexts, contexts, data, isDiff, valueOf, filterIds} from "./data.js";
import {byId, fill, shape} from "./dom.js";
import {describeMeans, describeTotal} from "./figures.js";
import {addItems, makeItem} from "./focus.js";
import {countOf, formatShare} from "./format.js";
import {setState} from "./state.js";
import {Total} from "./sum.js";
import {addTooltip} from "./tooltip.js";

/** @import {SiteRow, View} from "./view.js" */

/** @typedef {{spot: number, heaviest: number, contexts: number, value: number}} Point */

const PLOT_HEIGHT = 290;
const MAX_POINTS = 400; // Of each class, so that light cold contexts are not crowded out.
const SPOTS_PER_DECADE = 6;

const plotArea = byId("plot");
/** @type {{view: View, circles: Map<Element, Point>}} */
let drawnPlot;
/** @type {ReturnType<typeof makeAxes> & {width: number}} */
let plotFrame;

/** Equal for the contexts of one site and class that would be drawn on top of each other. */
const spots = (() => {
  /** @param {number} value */
  const band = (value) => (value > 0 ? Math.round(SPOTS_PER_DECADE * Math.log10(value)) + 256 : 0);
  const known = new Map();
  return allContexts.map((id) => {
    const kind = (contexts.site[id] * 2 + contexts.side[id]) * CLASSES.length + contexts.class[id];
    const key = (kind * 512 + band(contexts.lifetime[id])) * 512 + band(contexts.density[id]);
    if (!known.has(key)) known.set(key, known.size);
    return known.get(key);
  });
})();

/** The largest first. @param {View} view */
function gatherPoints({selected, metric}) {
  /** @type {Map<number, Point>} */
  const points = new Map();
  for (const id of selected) {
    let point = points.get(spots[id]);
    if (!point)
      points.set(spots[id], (point = {spot: spots[id], heaviest: id, contexts: 0, value: 0}));
    if (valueOf(id, metric) > valueOf(point.heaviest, metric)) point.heaviest = id;
    ++point.contexts;
    point.value += valueOf(id, metric);
  }
  return [...points.values()].sort((a, b) => b.value - a.value);
}

/** @param {View} view @param {Point[]} all @param {Point[]} shown */
function describePlot({selected, metric}, all, shown) {
  /** @param {Point[]} points @param {"contexts" | "value"} key */
  const sum = (points, key) => points.reduce((total, point) => total + point[key], 0);
  const {title} = data.metrics[metric];
  const whole = countOf(selected.length, "context");
  return (
    (shown.length === all.length
      ? `${whole}.`
      : `The heaviest ${sum(shown, "contexts").toLocaleString("en")} of ${whole}, with ` +
        `${formatShare(sum(shown, "value"), sum(all, "value"))} of the ${title.toLowerCase()}.`) +
    (isDiff ? " The old ones are hollow." : "")
  );
}

/** @param {View} view @param {SiteRow | undefined} chosen @param {number} width */
export function drawPlot(view, chosen, width) {
  if (!data.thresholds) return;
  if (plotFrame?.width !== width)
    plotFrame = {width, ...makeAxes(data.thresholds, width, PLOT_HEIGHT)};
  const {x, y, under, over} = plotFrame;
  const all = gatherPoints(view);
  const room = CLASSES.map(() => MAX_POINTS);
  const shown = all.filter(({heaviest}) => room[contexts.class[heaviest]]-- > 0);
  const current = shown.find(({spot}) => spot === spots[view.state.context]);

  // Small circles go over large ones.
  const circles = new Map(
    shown.map((point) => {
      const id = point.heaviest,
        className = CLASSES[contexts.class[id]];
      const circle = shape("circle", {
        class:
          className +
          (contexts.site[id] === chosen?.site ? " chosen" : "") +
          (point === current ? " current" : "") +
          (isDiff && !contexts.side[id] ? " old" : ""),
        cx: x(contexts.lifetime[id]),
        cy: y(contexts.density[id]),
        r: (2.5 + 11 * Math.sqrt(point.value / (shown[0].value || 1))).toFixed(1),
        role: "button",
        "aria-label": `${data.sites[contexts.site[id]].name}, ${className}`,
      });
      makeItem(circle, `point-${point.spot}`, point === (current ?? shown[0]));
      return [circle, point];
    }),
  );
  plotArea.setAttribute("height", String(PLOT_HEIGHT));
  fill(plotArea, [...under, ...circles.keys(), ...over]);
  drawnPlot = {view, circles};
  byId("plot-status").textContent = describePlot(view, all, shown);
}

byId("plot-panel").hidden = !data.thresholds;

// The parent listens, for Chromium makes an SVG element that hears of the focus a stop of Tab.
addItems(
  byId("plot-panel"),
  (circle) => {
    const id = drawnPlot.circles.get(circle)?.heaviest ?? 0;
    setState({site: contexts.site[id], context: id, stacks: 0});
    document.querySelector('#contexts [aria-expanded="true"]')?.scrollIntoView({block: "nearest"});
  },
  (circle, key) => {
    // In order along the axis, so that every point can be reached.
    const along = key === "ArrowLeft" || key === "ArrowRight" ? "cx" : "cy";
    const ordered = [...drawnPlot.circles.keys()].sort(
      (a, b) => Number(a.getAttribute(along)) - Number(b.getAttribute(along)),
    );
    return ordered[ordered.indexOf(circle) + (key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1)];
  },
);

addTooltip(byId("plot-panel"), (circle) => {
  const point = drawnPlot.circles.get(circle);
  if (!point) return undefined;
  const {name, source} = data.sites[contexts.site[point.heaviest]];
  const total = new Total(filterIds(drawnPlot.view.selected, (id) => spots[id] === point.spot));
  return [
    `${name} ${source}`,
    `${countOf(point.contexts, "context")}: ${total.latest.className}`,
    describeMeans(point.heaviest),
    ...describeTotal(total),
  ];
});
