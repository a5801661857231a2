// A total in words and badges, the same in every panel.
import {COLD, HOT, contexts, data, isDiff} from "./data.js";
import {element} from "./dom.js";
import {formatChange, formatLifetime, formatNumber, formatShare, formatValue} from "./format.js";
import {Total} from "./sum.js";
import {grandTotal} from "./view.js";

/** @import {Sum} from "./sum.js" */

export const knownMetrics = [...data.metrics.keys()].filter((metric) => data.metrics[metric].known);

/** "~" or ">", where the figure may be wrong. @param {Sum[]} sums @param {string} figure */
function accuracyMarks(sums, figure) {
  const marks = sums.reduce((bits, sum) => bits | sum.someMarks, 0);
  return data.marks
    .map(({word, before}, bit) => ((marks >> bit) & 1 && before.includes(figure) ? word : ""))
    .join("");
}

/** "1.50 KiB" or, in a diff, "+512 B". @param {Total} total @param {number} metric */
export function amountOf(total, metric) {
  const kind = data.metrics[metric];
  const text = (isDiff ? formatChange : formatValue)(kind, total.value(metric));
  return text === "0" ? text : accuracyMarks(total.sides, kind.key) + text;
}

/**
 * The same, with its exact value and the colour of its growth.
 * @param {Total} total
 * @param {number} metric
 */
export function amountElement(total, metric) {
  const value = Number(total.value(metric).toFixed(2));
  const made = element(
    "data",
    isDiff && value ? (value > 0 ? "grew" : "shrank") : "",
    amountOf(total, metric),
  );
  made.setAttribute("value", String(value));
  made.title = value.toLocaleString("en");
  return made;
}

/**
 * Its share of the report or, in a diff, its two sides.
 * @param {Total} total
 * @param {number} metric
 */
export function shareOrSides(total, metric) {
  if (!isDiff) return formatShare(total.value(metric), grandTotal.value(metric));
  return [0, 1]
    .map((side) => formatValue(data.metrics[metric], total.on(metric, side)))
    .join(" → ");
}

/** @param {Sum} sum */
export function densityOf(sum) {
  return accuracyMarks([sum], "density") + formatNumber(sum.density);
}

/** What clang judges a context by. @param {number} id */
export function describeMeans(id) {
  if (!data.thresholds) return "";
  const density =
    accuracyMarks(new Total([id]).sides, "density") + formatNumber(contexts.density[id]);
  return `lifetime ${formatLifetime(contexts.lifetime[id])}, density ${density}`;
}

/** A line for each metric. @param {Total} total */
export function describeTotal(total) {
  return knownMetrics.map(
    (metric) =>
      `${data.metrics[metric].title}: ${amountOf(total, metric)} (${shareOrSides(total, metric)})`,
  );
}

/** A mixed one shows each class's share of the bytes. @param {Sum} sum */
function classBadge({className, classWeights}) {
  const badge = element("span", `class ${className}`, className);
  if (className !== "mixed") return badge;
  const whole = classWeights.reduce((a, b) => a + b);
  badge.style.background =
    `linear-gradient(90deg, var(--cold) ${formatShare(classWeights[COLD], whole)}, ` +
    `var(--notcold) 0 ${formatShare(whole - classWeights[HOT], whole)}, var(--hot) 0)`;
  return badge;
}

/** The class, after the old one if that was another. @param {Total} total */
export function classesOf({sides: [old], latest}) {
  if (!data.thresholds) return [];
  const changed = old.contexts && old.className !== latest.className;
  return [...(changed ? [classBadge(old), "→"] : []), classBadge(latest)];
}

/** "[malloc]", or "[malloc*]" if it holds for only some contexts. @param {Sum} sum */
export function marksOf({someMarks, allMarks}) {
  return data.marks.flatMap(({word, before, text}, bit) => {
    if (before.length || !((someMarks >> bit) & 1)) return [];
    const mark = element("span", "mark", `[${word}${(allMarks >> bit) & 1 ? "" : "*"}]`);
    mark.title = text;
    return [mark];
  });
}

/** A line for each mark that the sum has. @param {Sum} sum */
export function explainMarks(sum) {
  return marksOf(sum).map((mark) => element("p", "faint", mark, ` ${mark.title}`));
}
