// Draws the size of the heap over time, with its peak. The selection does not affect it.
import {data, isDiff} from "./data.js";
import {byId, fill, shape} from "./dom.js";
import {formatBytes, formatLifetime} from "./format.js";
import {addTooltip} from "./tooltip.js";

/** @import {Timeline} from "./data.js" */

const CHART = {left: 64, top: 18, bottom: 78, height: 96};
const timelineArea = byId("timeline");
const longestRun = Math.max(1, ...data.timelines.map(({length}) => length));
const highestPeak = Math.max(1, ...data.timelines.map(({peakBytes}) => peakBytes));
let timelineWidth = 0;

/** @param {number} ms */
function xOfTime(ms) {
  return CHART.left + ((timelineWidth - CHART.left - 8) * ms) / longestRun;
}

/** @param {number} bytes */
function yOfBytes(bytes) {
  return CHART.bottom - ((CHART.bottom - CHART.top) * bytes) / highestPeak;
}

/** @param {Timeline} timeline */
function describePeak({side, peakBytes, peakTime}) {
  const name = isDiff ? ["Old peak", "New peak"][side] : "Peak";
  return `${name} ${formatBytes(peakBytes)} at ${formatLifetime(peakTime)}`;
}

/** @param {Timeline} timeline */
function makeCurve(timeline) {
  const {side, points, step, length, peakBytes, peakTime} = timeline;
  const steps = points.map(
    (bytes, at) => `V${yOfBytes(bytes)}H${xOfTime(Math.min((at + 1) * step, length || 1))}`,
  );
  const x = xOfTime(peakTime),
    y = yOfBytes(peakBytes);
  const curve = shape(
    "g",
    {class: isDiff && !side ? "old" : ""},
    shape("path", {class: "heap", d: `M${CHART.left} ${CHART.bottom}${steps.join("")}`}),
    shape("path", {
      class: "area",
      d: `M${CHART.left} ${CHART.bottom}${steps.join("")}V${CHART.bottom}`,
    }),
    shape("circle", {cx: x, cy: y, r: 4}),
  );
  // Only the last curve has a label, because two labels could overlap.
  if (timeline === data.timelines.at(-1)) {
    const anchor = x < timelineWidth / 2 ? "start" : "end";
    curve.append(shape("text", {x, y: y - 7, "text-anchor": anchor}, describePeak(timeline)));
  }
  return curve;
}

/** @param {number} width */
export function drawTimeline(width) {
  if (!data.timelines.length || width === timelineWidth) return;
  timelineWidth = width;
  const sizes = [0, highestPeak].flatMap((bytes) => [
    shape("path", {class: "grid", d: `M${CHART.left} ${yOfBytes(bytes)}H${xOfTime(longestRun)}`}),
    shape(
      "text",
      {x: CHART.left - 7, y: yOfBytes(bytes) + 4, "text-anchor": "end"},
      formatBytes(bytes),
    ),
  ]);
  const times = ["start", "middle", "end"].map((anchor, halves) => {
    const ms = (longestRun * halves) / 2;
    const position = {x: xOfTime(ms), y: CHART.bottom + 15, "text-anchor": anchor};
    return shape("text", position, formatLifetime(ms));
  });
  timelineArea.setAttribute("height", String(CHART.height));
  fill(timelineArea, [...sizes, ...times, ...data.timelines.map(makeCurve)]);
}

/** @param {Element} _ @param {Event} event */
function describeMoment(_, event) {
  if (!(event instanceof MouseEvent)) return undefined;
  const x = event.clientX - timelineArea.getBoundingClientRect().left;
  const ms = (longestRun * (x - CHART.left)) / (xOfTime(longestRun) - CHART.left);
  if (ms < 0 || ms > longestRun) return undefined;
  return [
    `At ${formatLifetime(Math.round(ms))}`,
    ...data.timelines.map(({side, points, step}) => {
      const bytes = points[Math.floor(ms / step)];
      const name = isDiff ? ["Old", "New"][side] : "Heap";
      return `${name}: ${bytes === undefined ? "ended" : formatBytes(bytes)}`;
    }),
  ];
}

addTooltip(timelineArea, describeMoment, "mousemove");
byId("timeline-panel").hidden = !data.timelines.length;
timelineArea.ariaLabel = data.timelines.map(describePeak).join(". ");
byId("timeline-status").textContent = [
  data.timelines.some(({processes}) => processes > 1)
    ? "This is the process with the largest peak, whatever is selected."
    : "This is the whole heap, whatever is selected.",
  ...data.timelines
    .filter(({side}) => isDiff && !side)
    .map((old) => `${describePeak(old)} (dashed).`),
].join(" ");
