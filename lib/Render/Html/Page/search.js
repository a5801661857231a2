// Which frames and contexts a search selects: those that --focus would keep.
import {makeMatcher} from "./automaton.js";
import {allContexts, contexts, data, stacks, filterIds} from "./data.js";
import {parseExpression} from "./expression.js";

/**
 * @typedef {object} Search
 * @property {string} focus The expression that was searched for; empty for none.
 * @property {string} syntaxError Why the query is no expression, if that is why it was taken as text.
 * @property {boolean[]} frames Whether each matches.
 * @property {Int32Array} found The contexts.
 */

/** So that any query can at least be searched for as text. */
const LONGEST_QUERY = 6000;

/** The command line matches bytes, not characters. @param {string} text */
function bytesOf(text) {
  return text.replace(/[\u0080-\u{10ffff}]/gu, (letter) =>
    String.fromCharCode(...new TextEncoder().encode(letter)),
  );
}

const functionNames = data.functions.map(([, ...names]) => names.map(bytesOf));
const fileNames = data.files.map(bytesOf);

/** As an expression, f(int) would not find itself, and operator() would find every operator. */
function isPastedName(/** @type {string} */ query) {
  const bytes = bytesOf(query);
  /** @param {string} name */
  const holds = (name) => name.includes(bytes);
  return (
    /[([]|operator[*+?^]|\+\+|\w\+0x/.test(query) &&
    (functionNames.some((names) => names.some(holds)) || fileNames.some(holds))
  );
}

/** @param {string} focus @param {string} syntaxError @returns {Search} */
function searchFor(focus, syntaxError) {
  const matches = makeMatcher(parseExpression(bytesOf(focus)));
  const inFunction = functionNames.map((names) => names.some(matches));
  const inFile = fileNames.map((name) => name !== "" && matches(name));
  const frames = data.frames.map(([callee, file]) => inFunction[callee] || inFile[file]);
  const inChain = Uint8Array.from(data.chains, (chain) => Number(chain.some((at) => frames[at])));
  const inStack = new Uint8Array(stacks.caller.length);
  for (let stack = 1; stack < inStack.length; ++stack)
    inStack[stack] = inStack[stack - stacks.caller[stack]] | inChain[stacks.chain[stack]];
  return {
    focus,
    syntaxError,
    frames,
    found: filterIds(allContexts, (id) => inStack[contexts.stack[id]]),
  };
}

/** @param {string} query @returns {Search} */
export function search(query) {
  query = query.trim().slice(0, LONGEST_QUERY);
  if (!query) return {focus: "", syntaxError: "", frames: [], found: allContexts};
  const asText = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  try {
    return searchFor(isPastedName(query) ? asText : query, "");
  } catch (error) {
    return searchFor(asText, /** @type {Error} */ (error).message);
  }
}
