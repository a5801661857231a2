// Plots the selected contexts by mean lifetime and access density.
import {makeAxes} from "./axes.js";
import {CLASSES, contexts, data, isDiff, withCallPaths} from "./data.js";
import {button, byId, element, fill, remark, shape} from "./dom.js";
import {amountElement, describeMeans, describeTotal} from "./figures.js";
import {addArrowKeys, addItems, makeItem, stepThrough} from "./focus.js";
import {countOf} from "./format.js";
import {POINT_SPACING, largerOf, makePointGrouper} from "./points.js";
import {setState} from "./state.js";
import {Total, byLargest} from "./sum.js";
import {addTooltip} from "./tooltip.js";

/** @import {Point} from "./points.js" */
/** @import {SiteRow, View} from "./view.js" */

const PLOT_HEIGHT = 290;
const MIN_RADIUS = 3,
  MAX_RADIUS = POINT_SPACING - 1.5;
const MAX_POINT_SITES = 100;

const plotArea = byId("plot");
/** @type {{view: View, circles: Map<Element, Point>, current?: number}} */
let drawnPlot;
/** @type {ReturnType<typeof makeAxes> & {width: number}} */
let plotFrame;
/** @type {ReturnType<typeof makePointGrouper>} */
let groupPoints;

/**
 * Sums a point by site. In a diff, the other side of a call path may lie in another point. It is
 * included, or an unchanged path would seem to have appeared.
 * @param {View} view @param {Point} point
 */
function sitesOfPoint({selected, metric}, {ids}) {
  /** @type {Map<number, SiteRow & {largest: number}>} */
  const rows = new Map();
  for (const id of ids) {
    const site = contexts.site[id];
    const row = rows.get(site) ?? {site, total: new Total(), largest: id};
    row.largest = largerOf(row.largest, id, metric);
    rows.set(site, row);
  }
  for (const id of withCallPaths(ids, selected)) rows.get(contexts.site[id])?.total.add(id);
  return [...rows.values()].sort(byLargest(metric));
}

/** @param {Point} point */
function describeSize({ids}) {
  const sites = new Set(ids.map((id) => contexts.site[id])).size;
  return `${countOf(ids.length, "context")} at ${countOf(sites, "site")}`;
}

/** @param {number} id */
function openContext(id) {
  setState({site: contexts.site[id], context: id, stacks: 0});
}

/** Lists the sites of a point that has several contexts. @param {View} view @param {Point} point */
function makePointList(view, point) {
  const rows = sitesOfPoint(view, point);
  const items = rows.slice(0, MAX_POINT_SITES).map(({site, total, largest}) => {
    const {name, source} = data.sites[site];
    const made = button(
      `point-site-${site}`,
      () => openContext(largest),
      amountElement(total, view.metric),
      ` ${name} `,
      element("span", "faint", source),
    );
    made.ariaCurrent = String(site === view.state.site);
    return element("li", "", made);
  });
  if (rows.length > items.length)
    items.push(element("li", "faint", countOf(rows.length - items.length, "smaller site")));
  return [
    remark(`The chosen point has ${describeSize(point)}. The details show one of these contexts.`),
    element("ul", "", ...items),
  ];
}

/** @param {View} view @param {Point[]} points */
function describePlot({selected}, points) {
  const drawn = points.reduce((count, {ids}) => count + ids.length, 0);
  return (
    `${countOf(drawn, "context")} in ${countOf(points.length, "point")}.` +
    (drawn < selected.length ? ` Another ${selected.length - drawn} have no access counts.` : "") +
    (isDiff ? " A point is hollow if all its contexts are old." : "")
  );
}

/** @param {View} view @param {SiteRow | undefined} chosen @param {number} width */
export function drawPlot(view, chosen, width) {
  if (!data.thresholds) return;
  if (plotFrame?.width !== width) {
    plotFrame = {width, ...makeAxes(data.thresholds, width, PLOT_HEIGHT)};
    groupPoints = makePointGrouper(plotFrame.x, plotFrame.y);
  }
  const points = groupPoints(view.selected, view.metric);
  const current = points.find(({ids}) => ids.includes(view.state.context));

  // The largest circle is drawn first, so that small ones lie on top of it.
  const circles = new Map(
    points.map((point) => {
      const {ids, largest} = point;
      const className = CLASSES[contexts.class[largest]];
      const share = point.value / (points[0].value || 1);
      const circle = shape("circle", {
        class:
          className +
          (ids.some((id) => contexts.site[id] === chosen?.site) ? " chosen" : "") +
          (point === current ? " current" : "") +
          (isDiff && ids.every((id) => !contexts.side[id]) ? " old" : ""),
        cx: point.x,
        cy: point.y,
        r: (MIN_RADIUS + (MAX_RADIUS - MIN_RADIUS) * Math.sqrt(share)).toFixed(1),
        role: "button",
        "aria-label": `${data.sites[contexts.site[largest]].name}, ${className}`,
      });
      makeItem(circle, `point-${largest}`, point === (current ?? points[0]));
      return [circle, point];
    }),
  );
  plotArea.setAttribute("height", String(PLOT_HEIGHT));
  fill(plotArea, [...plotFrame.under, ...circles.keys(), ...plotFrame.over]);
  byId("plot-status").textContent = describePlot(view, points);
  const listTop = document.querySelector("#point ul")?.scrollTop ?? 0;
  fill(byId("point"), current && current.ids.length > 1 ? makePointList(view, current) : []);
  if (current?.largest === drawnPlot?.current)
    document.querySelector("#point ul")?.scrollTo(0, listTop);
  drawnPlot = {view, circles, current: current?.largest};
}

byId("plot-panel").hidden = !data.thresholds;
addArrowKeys(byId("point"));

// The parent listens, because Chromium makes an SVG element with a focus listener a stop of Tab.
addItems(
  byId("plot-view"),
  (circle) => {
    openContext(drawnPlot.circles.get(circle)?.largest ?? 0);
    const answer =
      document.querySelector("#point ul") ??
      document.querySelector('#contexts [aria-expanded="true"]');
    answer?.scrollIntoView({block: "nearest"});
  },
  (circle, key) => {
    // The keys follow the order along one axis, so that every point can be reached.
    const along = key === "ArrowUp" || key === "ArrowDown" ? "cy" : "cx";
    const ordered = [...drawnPlot.circles.keys()].sort(
      (a, b) => Number(a.getAttribute(along)) - Number(b.getAttribute(along)),
    );
    return stepThrough(ordered, circle, key);
  },
);

addTooltip(byId("plot-view"), (circle) => {
  const point = drawnPlot.circles.get(circle);
  if (!point) return undefined;
  const {name, source} = data.sites[contexts.site[point.largest]];
  const isSingle = point.ids.length === 1;
  const total = new Total(withCallPaths(point.ids, drawnPlot.view.selected));
  return [
    isSingle ? `${name} ${source}` : describeSize(point),
    ...(isSingle ? [] : [`A click opens the largest: ${name} ${source}`]),
    `${CLASSES[contexts.class[point.largest]]}: ${describeMeans(point.largest)}`,
    ...describeTotal(total),
  ];
});
