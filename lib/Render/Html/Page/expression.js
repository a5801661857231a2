// Parses a POSIX extended expression as the command line does. A RegExp would read the same
// text differently: for example [[:digit:]], [\], \d and (?:).

/**
 * @typedef {"start" | "end" | "word-start" | "word-end"} Anchor
 * @typedef {{bytes: RegExp} | {anchor: Anchor} | {all: Term[]} | {any: Term[]} |
 *           {repeat: Term, least: number, most: number}} Term
 */

/** @type {Record<string, string>} */
const CHARACTER_CLASSES = {
  alnum: "0-9A-Za-z",
  alpha: "A-Za-z",
  blank: " \\t",
  cntrl: "\\0-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@[-`{-~",
  space: " \\t-\\r",
  upper: "A-Z",
  xdigit: "0-9A-Fa-f",
};
const MAX_REPEATS = 255;

/** @param {string} byte */
function escapeByte(byte) {
  return `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`;
}

/**
 * Throws a SyntaxError if `text` is not a valid expression.
 * @param {string} text A character for each byte.
 * @returns {Term}
 */
export function parseExpression(text) {
  /** Consumes what `token` matches. @param {RegExp} token */
  function eat(token) {
    const found = token.exec(text);
    if (found) text = text.slice(found[0].length);
    return found;
  }

  /** @param {RegExp} token @param {string} message */
  function expect(token, message) {
    const found = eat(token);
    if (!found) throw new SyntaxError(message);
    return found;
  }

  function bracketByte() {
    const found =
      eat(/^\[([.=])(.)\1\]/s) ?? expect(/^(?!\[[.=:])()(.)/s, "a bracket is not closed");
    return escapeByte(found[2]);
  }

  /** @returns {Term} */
  function bracket() {
    let members = eat(/^\^/) ? "^" : "";
    const first = eat(/^[\]-]/);
    if (first) members += escapeByte(first[0]);
    while (!/^-?\]/.test(text)) {
      const named = eat(/^\[:([a-z]+):\]/);
      if (named && !Object.hasOwn(CHARACTER_CLASSES, named[1]))
        throw new SyntaxError("no such class");
      if (!named && text[0] === "-") throw new SyntaxError("a range has no start");
      members += named ? CHARACTER_CLASSES[named[1]] : bracketByte();
      if (!named && eat(/^-(?!\])/)) members += `-${bracketByte()}`;
    }
    if (eat(/^-/)) members += escapeByte("-");
    eat(/^\]/);
    return {bytes: new RegExp(`[${members}]`)};
  }

  /** @returns {Term} */
  function atom() {
    if (eat(/^\(\)/)) return {all: []};
    if (eat(/^\(/)) {
      const group = alternatives();
      expect(/^\)/, "a parenthesis is not closed");
      return group;
    }
    if (eat(/^\^(?![*+?]|\{\d)/)) return {anchor: "start"};
    if (eat(/^\$/)) return {anchor: "end"};
    if (eat(/^\[\[:<:\]\]/)) return {anchor: "word-start"};
    if (eat(/^\[\[:>:\]\]/)) return {anchor: "word-end"};
    if (eat(/^\[/)) return bracket();
    if (eat(/^\./)) return {bytes: /./s};
    if (/^\\[1-9]/.test(text)) throw new SyntaxError("back-references cannot be searched for here");
    const found = eat(/^\\(.)/s) ?? expect(/^(?!\{\d)([^\\|)*+?^])/, "an operand is missing");
    return {bytes: new RegExp(escapeByte(found[1]))};
  }

  /** @returns {Term} */
  function piece() {
    const repeat = atom();
    if (eat(/^\*/)) return {repeat, least: 0, most: Infinity};
    if (eat(/^\+/)) return {repeat, least: 1, most: Infinity};
    if (eat(/^\?/)) return {repeat, least: 0, most: 1};
    if (!/^\{\d/.test(text)) return repeat;
    const [, from, comma, to] = expect(/^\{(\d+)(,?)(\d*)\}/, "a brace is not closed");
    const least = Number(from),
      most = comma && !to ? Infinity : Number(to || from);
    if (least > most || Number(to || from) > MAX_REPEATS) throw new SyntaxError("a count is wrong");
    return {repeat, least, most};
  }

  /** @returns {Term} */
  function alternatives() {
    const any = [];
    do {
      const all = [piece()];
      while (/^[^|)]/.test(text)) all.push(piece());
      any.push({all});
    } while (eat(/^\|/));
    return {any};
  }

  const whole = alternatives();
  expect(/^$/, "a parenthesis is not opened");
  return whole;
}
