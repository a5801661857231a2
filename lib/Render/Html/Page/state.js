// What the user has chosen. It lives in the URL, so it survives a reload and can be sent on.
import {data} from "./data.js";

const DEFAULTS = {
  search: "",
  metric: "", // Empty for the preset's, or else the report's.
  preset: "",
  standard: false, // Whether the standard library's frames are shown.
  sort: "", // A column's key, after a minus sign if the order is reversed.
  rows: 0, // How many times more sites were asked for.
  stacks: 0, // And more contexts.
  zoom: 0, // A node of a call tree.
  zoomStandard: false, // Of which of the two trees.
  skip: 0, // How many of its largest callees are left out, after a zoom on "other".
  site: -1, // -1 for the table's first.
  context: -1,
};

/** @typedef {typeof DEFAULTS} State */

/** These number things in this very file, and would mean others in a later report. */
const NUMBERED = ["zoom", "skip", "site", "context"];

/** @returns {State} */
export function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (given.get("report") !== data.fingerprint) NUMBERED.forEach((key) => given.delete(key));
  return /** @type {State} */ (
    Object.fromEntries(
      Object.entries(DEFAULTS).map(([key, usual]) => {
        const text = given.get(key);
        if (text === null) return [key, usual];
        if (typeof usual === "number") return [key, /^\d{1,9}$/.test(text) ? Number(text) : usual];
        return [key, typeof usual === "boolean" ? text === "true" : text];
      }),
    )
  );
}

/** @param {State} state */
function addressOf(state) {
  const given = new URLSearchParams();
  for (const key of /** @type {(keyof State)[]} */ (Object.keys(DEFAULTS)))
    if (state[key] !== DEFAULTS[key]) given.set(key, String(state[key]));
  if (NUMBERED.some((key) => given.has(key))) given.set("report", data.fingerprint);
  return `#${given}`;
}

/**
 * Goes to a new state, and has the page drawn.
 * @param {Partial<State>} changes
 * @param {boolean} [amends] Whether it replaces the last step of the history.
 */
export function change(changes, amends = false) {
  const before = readState();
  const address = addressOf({...before, ...changes});
  if (address === addressOf(before)) return;
  history[amends ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event("statechange"));
}

/** Calls `draw` now, and whenever the state changes. @param {(state: State) => void} draw */
export function followState(draw) {
  for (const event of ["statechange", "popstate"]) addEventListener(event, () => draw(readState()));
  draw(readState());
}
