// Draws the access histogram of a site, summed over its selected contexts.
import {contexts} from "./data.js";
import {element} from "./dom.js";
import {formatBytes, formatNumber} from "./format.js";
import {addTooltip} from "./tooltip.js";

/**
 * The square root keeps a few accesses visible beside very many.
 * @param {number} count
 * @param {number} peak
 */
export function heatColour(count, peak) {
  const heat = count ? 12 + 88 * Math.sqrt(count / peak) : 0;
  return `color-mix(in srgb, var(--hot-ink) ${heat.toFixed(0)}%, var(--panel))`;
}

/**
 * Sums histograms at the largest of their cell sizes. Every cell size is a power of two.
 * @param {Int32Array} ids
 */
function sumHistograms(ids) {
  const cellBytes = ids.reduce((most, id) => Math.max(most, contexts.histogram[id][0] ?? 0), 0);
  /** @type {number[]} */
  const cells = [];
  for (const id of ids) {
    const own = contexts.histogram[id];
    for (let at = 1; at < own.length; ++at) {
      const cell = Math.floor(((at - 1) * own[0]) / cellBytes);
      cells[cell] = (cells[cell] ?? 0) + own[at];
    }
  }
  return {cellBytes, cells};
}

/** @param {Int32Array} ids */
export function makeHeatStrip(ids) {
  const {cellBytes, cells} = sumHistograms(ids);
  if (!cells.length) return [];
  const peak = Math.max(...cells);
  const strip = element(
    "div",
    "heat",
    ...cells.map((count) => {
      const cell = element("div");
      cell.style.background = heatColour(count, peak);
      return cell;
    }),
  );
  addTooltip(strip, (target) => {
    const at = [...strip.children].indexOf(target);
    return at < 0
      ? undefined
      : [
          `Bytes ${at * cellBytes} to ${(at + 1) * cellBytes - 1}`,
          `Accesses: ${formatNumber(cells[at])}`,
        ];
  });
  const captions = [
    "0",
    `${formatBytes(cellBytes)} per cell, at most ${formatNumber(peak)}`,
    formatBytes(cells.length * cellBytes),
  ];
  return [
    element("h3", "", "Accesses by offset"),
    strip,
    element("div", "ends", ...captions.map((caption) => element("span", "", caption))),
  ];
}
