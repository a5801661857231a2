// Matches an expression in time linear in the text. A RegExp backtracks: on names of thousands
// of characters, std.*map.*x would freeze the page.

/** @import {Anchor, Term} from "./expression.js" */

/**
 * @typedef {{bytes?: RegExp, anchor?: Anchor, next: number[]}} Step
 * @typedef {object} MatchState The steps that the text read so far can have reached.
 * @property {number[]} steps
 * @property {string} last The kind of the last byte: "" for none, "a" for a word byte, else " ".
 * @property {(MatchState | true | undefined)[]} after The state after each byte; true is a match.
 */

const ACCEPT = 0;
const END_OF_TEXT = 256;
const MAX_STEPS = 20000;
const MAX_REMEMBERED = 5000;

/** @type {Record<Anchor, (last: string, next: string) => boolean>} */
const ANCHORS = {
  start: (last) => !last,
  end: (_, next) => !next,
  "word-start": (last, next) => !/\w/.test(last) && /\w/.test(next),
  "word-end": (last, next) => /\w/.test(last) && !/\w/.test(next),
};

/**
 * Adds the steps that match `term` and go on to `then`, and returns the first.
 * @param {Step[]} steps @param {Term} term @param {number} then @returns {number}
 */
function addSteps(steps, term, then) {
  if (steps.length > MAX_STEPS) throw new SyntaxError("it repeats too much");
  /** @param {Step} step */
  const add = (step) => steps.push(step) - 1;
  if ("all" in term) return term.all.reduceRight((next, each) => addSteps(steps, each, next), then);
  if ("any" in term) return add({next: term.any.map((each) => addSteps(steps, each, then))});
  if (!("repeat" in term)) return add({...term, next: [then]});

  let first = then;
  if (term.most === Infinity) {
    first = add({next: [then]});
    steps[first].next.push(addSteps(steps, term.repeat, first));
  } else {
    for (let count = term.least; count < term.most; ++count)
      first = add({next: [then, addSteps(steps, term.repeat, first)]});
  }
  for (let count = 0; count < term.least; ++count) first = addSteps(steps, term.repeat, first);
  return first;
}

/**
 * Compiles `term` to a function that tests a text. The text has one character for each byte.
 * @param {Term} term @returns {(text: string) => boolean}
 */
export function makeMatcher(term) {
  /** @type {Step[]} */
  const steps = [{next: []}];
  const first = addSteps(steps, term, ACCEPT);
  /** @type {Map<string, MatchState>} */
  const known = new Map();
  /** @type {MatchState} */
  const start = {steps: [], last: "", after: []};

  /** @param {MatchState} from @param {number} code @returns {MatchState | true} */
  function advance(from, code) {
    const byte = code === END_OF_TEXT ? "" : String.fromCharCode(code);
    const reached = new Set([first, ...from.steps]); // A match may start anywhere.
    const moved = new Set();
    for (const index of reached) {
      if (index === ACCEPT) return true;
      const {bytes, anchor, next} = steps[index];
      if (bytes ? bytes.test(byte) : !anchor || ANCHORS[anchor](from.last, byte))
        for (const each of next) (bytes ? moved : reached).add(each);
    }
    const to = {steps: [...moved].sort(), last: /\w/.test(byte) ? "a" : " ", after: []};
    const key = to.last + to.steps.join();
    if (!known.has(key)) known.set(key, to);
    return known.get(key) ?? to;
  }

  return (text) => {
    if (known.size > MAX_REMEMBERED) {
      known.clear();
      start.after = [];
    }
    let state = start;
    for (let at = 0; at <= text.length; ++at) {
      const code = at < text.length ? text.charCodeAt(at) : END_OF_TEXT;
      const next = (state.after[code] ??= advance(state, code));
      if (next === true) return true;
      state = next;
    }
    return false;
  };
}
