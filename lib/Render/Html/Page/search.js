// Finds the frames and contexts that a search selects. An expression selects what --focus would
// keep. Text that was copied from a row, such as "a.cpp:12", selects the frames at that place.
import {makeMatcher} from "./automaton.js";
import {allContexts, contexts, data, filterIds, labelOf, stacks, withCallPaths} from "./data.js";
import {parseExpression} from "./expression.js";

/**
 * @typedef {object} Search
 * @property {string} focus The expression that was searched for, or "".
 * @property {string} place The copied text that was searched for instead, or "".
 * @property {string} syntaxError Why the query is not a valid expression, or "".
 * @property {boolean[]} frames Whether each frame matches.
 * @property {Int32Array} found The contexts that have such a frame.
 */

/** A query of this length still fits the matcher when it is taken as plain text. */
const LONGEST_QUERY = 6000;

/** The command line matches bytes, not characters. @param {string} text */
function bytesOf(text) {
  return text.replace(/[\u0080-\u{10ffff}]/gu, (letter) =>
    String.fromCharCode(...new TextEncoder().encode(letter)),
  );
}

const functionNames = data.functions.map(([, ...names]) => names.map(bytesOf));
const fileNames = data.files.map(bytesOf);

/** A name is plain text: as an expression, f(int) would not find itself. */
function isPastedName(/** @type {string} */ query) {
  const bytes = bytesOf(query);
  /** @param {string} name */
  const holds = (name) => name.includes(bytes);
  return (
    /[([]|operator[*+?^]|\+\+|\w\+0x/.test(query) &&
    (functionNames.some((names) => names.some(holds)) || fileNames.some(holds))
  );
}

/** Returns the contexts that have one of these frames. @param {boolean[]} frames */
function contextsWith(frames) {
  const inChain = Uint8Array.from(data.chains, (chain) => Number(chain.some((at) => frames[at])));
  const inStack = new Uint8Array(stacks.caller.length);
  for (let stack = 1; stack < inStack.length; ++stack)
    inStack[stack] = inStack[stack - stacks.caller[stack]] | inChain[stacks.chain[stack]];
  return filterIds(allContexts, (id) => inStack[contexts.stack[id]]);
}

/** @param {string} focus @param {string} syntaxError @returns {Search} */
function searchExpression(focus, syntaxError) {
  const matches = makeMatcher(parseExpression(bytesOf(focus)));
  const inFunction = functionNames.map((names) => names.some(matches));
  const inFile = fileNames.map((name) => name !== "" && matches(name));
  const frames = data.frames.map(([callee, file]) => inFunction[callee] || inFile[file]);
  return {focus, place: "", syntaxError, frames, found: contextsWith(frames)};
}

/** A browser adds white space between the parts of a copied cell. @param {string} text */
function withoutSpaces(text) {
  return text.replace(/\s+/g, "");
}

/** Removes the marks and figures that follow the name in a copied row. @param {string} query */
function withoutColumns(query) {
  const marks = data.marks.flatMap(({word, metric}) => (metric ? [] : [`[${word}]`, `[${word}*]`]));
  // A paste with the middle button can have a space in place of the first tab.
  query = query.replace(/(?<!line) [~>+-]*[\d.]+([kMGTPE]| ([KMGTPE]i)?B)?\t/, "\t");
  const ends = ["\t", ...marks].map((end) => query.indexOf(end)).filter((at) => at > 0);
  return query.slice(0, Math.min(query.length, ...ends)).trim();
}

/**
 * Returns the search if `query` is a shared library, a position such as "dir/a.cpp:12", or a
 * function followed by its position.
 * @param {string} query @returns {Search | undefined}
 */
function searchPlace(query) {
  const text = withoutSpaces(query);
  const isLibrary = /\.so(\.|$)/.test(text);
  if (!isLibrary && !/:\d|\s/.test(query)) return undefined;
  let place = query;
  const frames = data.frames.map(([, file, source, , module], frame) => {
    if (isLibrary && data.modules[module] === query) return true;
    if (!source || !text.endsWith(withoutSpaces(source))) return false;
    const line = /:\d+$/.exec(source)?.[0];
    if (line && `/${data.files[file]}${line}`.endsWith(`/${query}`)) return true;
    const shown = [source, `${data.labels[labelOf(frame)]} ${source}`].find(
      (each) => withoutSpaces(each) === text,
    );
    place = shown ?? place;
    return Boolean(shown);
  });
  if (!frames.includes(true)) return undefined;
  // In a diff, the line may have had another number on the other side.
  const found = withCallPaths(contextsWith(frames), allContexts);
  return {focus: "", place, syntaxError: "", frames, found};
}

/** @param {string} query @returns {Search} */
export function search(query) {
  query = withoutColumns(query.trim().slice(0, LONGEST_QUERY));
  if (!query) return {focus: "", place: "", syntaxError: "", frames: [], found: allContexts};
  const atPlace = searchPlace(query);
  if (atPlace) return atPlace;
  // A copied name has a space where its scopes end.
  const joined = query.replace(/::\s+/, "::");
  if (data.labels.includes(joined)) query = joined;
  const asText = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  try {
    return searchExpression(isPastedName(query) ? asText : query, "");
  } catch (error) {
    return searchExpression(asText, /** @type {Error} */ (error).message);
  }
}
