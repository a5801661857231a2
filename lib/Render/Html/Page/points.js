// Groups contexts into the points of the plot, so that no point hides another.
import {CLASSES, UNKNOWN, allContexts, contexts, valueOf} from "./data.js";

/**
 * @typedef {object} Point
 * @property {number} x
 * @property {number} y
 * @property {number} largest The context that a click opens.
 * @property {number} value The sum of the metric.
 * @property {number[]} ids
 */

/** Points are at least this many pixels apart, which is more than any radius. */
export const POINT_SPACING = 12;
const CELL_PIXELS = 3;

/** @param {number} id @param {number} column @param {number} row */
function cellKey(id, column, row) {
  return (column * 1024 + row) * CLASSES.length + contexts.class[id];
}

/**
 * A tie goes to the later context, which in a diff is the new one.
 * @param {number} a @param {number} b @param {number} metric
 */
export function largerOf(a, b, metric) {
  return (valueOf(a, metric) - valueOf(b, metric) || a - b) > 0 ? a : b;
}

/**
 * Returns a function that groups a selection, with the largest point first. Contexts are first
 * summed in small cells, which keeps a keystroke fast on a large profile. Then each cell, from the
 * largest down, joins a point that is near it or becomes a new point.
 * @param {(ms: number) => number} x @param {(density: number) => number} y
 * @returns {(ids: Int32Array, metric: number) => Point[]}
 */
export function makePointGrouper(x, y) {
  /** @type {(id: number) => [number, number]} */
  const positionOf = (id) => [x(contexts.lifetime[id]), y(contexts.density[id])];
  const cellOf = allContexts.map((id) => {
    const [left, top] = positionOf(id);
    return cellKey(id, Math.floor(left / CELL_PIXELS), Math.floor(top / CELL_PIXELS));
  });

  return (ids, metric) => {
    /** @type {Map<number, Point>} */
    const cells = new Map();
    for (const id of ids) {
      if (contexts.class[id] === UNKNOWN) continue;
      let cell = cells.get(cellOf[id]);
      if (!cell) cells.set(cellOf[id], (cell = {x: 0, y: 0, largest: id, value: 0, ids: []}));
      cell.largest = largerOf(cell.largest, id, metric);
      cell.value += valueOf(id, metric);
      cell.ids.push(id);
    }

    /** The points so far, by squares of POINT_SPACING. @type {Map<number, Point[]>} */
    const squares = new Map();
    for (const cell of [...cells.values()].sort((a, b) => b.value - a.value)) {
      [cell.x, cell.y] = positionOf(cell.largest);
      const column = Math.floor(cell.x / POINT_SPACING),
        row = Math.floor(cell.y / POINT_SPACING);
      const near = [-1, 0, 1]
        .flatMap((right) => [-1, 0, 1].map((down) => [column + right, row + down]))
        .flatMap((square) => squares.get(cellKey(cell.largest, square[0], square[1])) ?? [])
        .find((point) => Math.hypot(point.x - cell.x, point.y - cell.y) < POINT_SPACING);
      if (near) {
        near.largest = largerOf(near.largest, cell.largest, metric);
        near.value += cell.value;
        for (const id of cell.ids) near.ids.push(id);
      } else {
        const key = cellKey(cell.largest, column, row);
        squares.set(key, [...(squares.get(key) ?? []), cell]);
      }
    }
    return [...squares.values()].flat().sort((a, b) => b.value - a.value);
  };
}
