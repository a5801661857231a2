// The profile, as HtmlExport.cpp wrote it: one table of contexts over a tree of shared stacks.
import {byId} from "./dom.js";

/**
 * @typedef {object} Metric
 * @property {string} key As the command line spells it.
 * @property {string} title
 * @property {boolean} isBytes
 * @property {boolean} known Whether the input has it.
 * @property {string} heading Of its column.
 *
 * @typedef {{key: string, title: string, text: string, metric: string, known: boolean}} Preset
 * @typedef {{name: string, text: string}} Verdict
 * @typedef {{coldDensity: number, coldLifetime: number, hotDensity: number}} Thresholds
 * @typedef {[label: number, ...names: string[]]} FunctionNames The first name is the demangled one.
 * @typedef {[callee: number, file: number, source: string, own: boolean]} Frame
 * @typedef {{first: number, at: number, text: string[]}} Lines
 *
 * @typedef {object} Mark
 * @property {string} word
 * @property {string[]} before The figures that it stands before. If none, it follows a row's name.
 * @property {string} text
 *
 * @typedef {object} Field A row of a type's layout. A hole or an element has no accesses.
 * @property {string} path
 * @property {string} type
 * @property {string} offset
 * @property {string} size
 * @property {number} [accesses]
 * @property {string} [count] The accesses as text.
 * @property {string} [perObject]
 * @property {string} [marks]
 *
 * @typedef {object} Type
 * @property {string} name
 * @property {string} summary
 * @property {Field[]} fields
 * @property {string[]} advice
 * @property {string[]} legend What the marks of its fields mean.
 *
 * @typedef {{type: number, bytes: number, remark: string}} SiteType `type` indexes `data.types`.
 *
 * @typedef {object} Site
 * @property {string} name
 * @property {string} source
 * @property {number} frame -1 if it has none.
 * @property {Lines} [lines]
 * @property {string} [linesNote]
 * @property {SiteType[]} [types]
 * @property {string[]} [typeNotes]
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {string} fingerprint
 * @property {number[]} runs What the figures of each side are divided by. A change has two sides.
 * @property {Metric[]} metrics
 * @property {string} metric The one to show first.
 * @property {Preset[]} presets
 * @property {Mark[]} marks
 * @property {Verdict[]} verdicts
 * @property {Thresholds} [thresholds] Missing if the input has no classes.
 * @property {string[]} scope
 * @property {string[]} notes
 * @property {string} [linesNote] Why no site has lines.
 * @property {string} [typesNote] Why no site has types.
 * @property {string[]} labels What functions are called. Several may share a label.
 *     The first is that of an empty stack.
 * @property {boolean[]} standard For each label.
 * @property {FunctionNames[]} functions
 * @property {string[]} files
 * @property {Frame[]} frames
 * @property {number[][]} chains The frames of each inline chain, outermost first.
 * @property {Site[]} sites
 * @property {Type[]} types
 * @property {string} tables Tables, as JSON in gzip in base64.
 *
 * @typedef {object} Contexts A column for each property.
 * @property {number[]} stack In the file, its difference from the last context's.
 * @property {number[]} site
 * @property {number[]} side
 * @property {number[]} twin In a diff, equal for the contexts that have the same functions.
 * @property {number[]} class An index of CLASSES.
 * @property {number[]} presets A bit for each.
 * @property {number[]} marks A bit for each.
 * @property {number[]} verdict
 * @property {number[]} nearMiss 1 if all its accesses may be those of earlier blocks.
 * @property {number[][]} values For each metric.
 * @property {number[]} lifetime The mean, in milliseconds.
 * @property {number[]} density The mean over the allocations, by which clang judges.
 * @property {number[]} byteFactor What that is multiplied by for the mean over the bytes.
 * @property {number[][]} histogram Empty, or the bytes in a cell and then the cells.
 *
 * @typedef {object} Tables
 * @property {{caller: number[], chain: number[]}} stacks 0 is the empty stack. Each other is
 *     one inline chain called from an earlier stack, and `caller` says how much earlier.
 * @property {Contexts} contexts
 */

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent);
// It was a 32-bit float.
if (data.thresholds)
  data.thresholds.coldDensity = Number(data.thresholds.coldDensity.toPrecision(7));

/** @param {string} base64 @returns {Promise<Tables>} */
function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; ++at) bytes[at] = text.charCodeAt(at);
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

export const {stacks, contexts} = await unpack(data.tables);
for (let id = 1; id < contexts.stack.length; ++id) contexts.stack[id] += contexts.stack[id - 1];
export const allContexts = Int32Array.from(contexts.stack.keys());
export const isDiff = data.runs.length > 1;

export const BYTES = 0; // The first metric.
export const CLASSES = ["notcold", "cold", "hot"];
export const COLD = 1,
  HOT = 2;

/**
 * As ids.filter(test), which is several times slower.
 * @param {Int32Array} ids @param {(id: number) => unknown} test
 */
export function filterIds(ids, test) {
  const kept = new Int32Array(ids.length);
  let count = 0;
  for (let at = 0; at < ids.length; ++at) if (test(ids[at])) kept[count++] = ids[at];
  return kept.subarray(0, count);
}

/** @param {number} frame */
export function labelOf(frame) {
  return data.functions[data.frames[frame][0]][0];
}

/** @param {number} id @param {number} metric */
export function valueOf(id, metric) {
  return contexts.values[metric][id] / data.runs[contexts.side[id]];
}

/** A context's frames, innermost first. @param {number} id */
export function framesOf(id) {
  const frames = [];
  for (let stack = contexts.stack[id]; stack; stack -= stacks.caller[stack])
    for (const frame of data.chains[stacks.chain[stack]].toReversed()) frames.push(frame);
  return frames;
}
