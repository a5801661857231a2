// Shows what `hints` says about the allocation calls of the chosen site.
import {BYTES, COLD_BYTES, contexts, data} from "./data.js";
import {element, remark} from "./dom.js";
import {formatBytes} from "./format.js";
import {Total} from "./sum.js";

const MAX_HINT_PARTS = 5;

/**
 * Sums contexts by a key, and returns the groups with the most of `metric` first.
 * @template K
 * @param {Iterable<number>} ids @param {(id: number) => K} keyOf @param {number} metric
 */
function groupContexts(ids, keyOf, metric) {
  /** @type {Map<K, number[]>} */
  const groups = new Map();
  for (const id of ids) {
    if (!groups.has(keyOf(id))) groups.set(keyOf(id), []);
    groups.get(keyOf(id))?.push(id);
  }
  return [...groups.values()]
    .map((members) => {
      const total = new Total(members),
        side = contexts.side[members[0]];
      return {
        members,
        hint: data.hints[contexts.hint[members[0]]],
        bytes: total.on(BYTES, side),
        cold: total.on(COLD_BYTES, side),
        rank: total.on(metric, side),
      };
    })
    .sort((a, b) => b.rank - a.rank);
}

/** Lists the reasons for a verdict, such as the callers that are cold. @param {number[]} ids */
function makeHintParts(ids) {
  const explained = ids.filter((id) => data.hints[contexts.hint[id]].part);
  const parts = groupContexts(explained, (id) => contexts.hint[id], COLD_BYTES);
  const lines = parts
    .slice(0, MAX_HINT_PARTS)
    .map(({hint, bytes, cold}) => element("li", "", `${formatBytes(cold || bytes)} ${hint.part}`));
  if (parts.length > lines.length)
    lines.push(element("li", "faint", `... and ${parts.length - lines.length} more`));
  return lines.length ? [element("ul", "hint-parts", ...lines)] : [];
}

/**
 * A site can have several calls. Those with the same verdict are summed.
 * @param {Int32Array} ids The selected contexts of the site, all of one side.
 */
export function makeHints(ids) {
  if (!data.hints.length) return [];
  const verdicts = groupContexts(ids, (id) => data.hints[contexts.hint[id]].verdict, BYTES);
  return [
    element("h3", "", "Hint"),
    ...verdicts.flatMap(({members, hint, bytes, cold}) => [
      element(
        "p",
        "verdict",
        element("b", "", hint.verdict),
        ` (${formatBytes(bytes)}${cold && cold < bytes ? `, ${formatBytes(cold)} cold` : ""}): `,
        hint.meaning,
      ),
      ...makeHintParts(members),
    ]),
    ...(data.hintsNote ? [remark(data.hintsNote)] : []),
  ];
}
