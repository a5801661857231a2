// Draws the search, the metric menu, the presets and the switches, and lets them set the state.
import {contexts, data} from "./data.js";
import {button, byId} from "./dom.js";
import {amountElement} from "./figures.js";
import {setState} from "./state.js";
import {Total} from "./sum.js";
import {metricFor} from "./view.js";

/** @import {Preset} from "./data.js" */
/** @import {View} from "./view.js" */

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const metricMenu = /** @type {HTMLSelectElement} */ (byId("metric"));
const hideStandard = /** @type {HTMLInputElement} */ (byId("hide-standard"));
const resetZoom = /** @type {HTMLButtonElement} */ (byId("reset-zoom"));
const NO_ZOOM = {zoom: 0, zoomStandard: false, without: ""};

/** Whether the last change was a keystroke, so that a typed word is one step of the history. */
let isTyping = false;

/** @param {View} view @param {Total} total @param {Preset} [preset] */
function presetButton(view, total, preset) {
  const key = preset?.key ?? "";
  const made = button(`preset-${key}`, () => setState({preset: key}), preset?.title ?? "All");
  made.ariaPressed = String(preset === view.preset);
  if (preset && !preset.known) {
    made.toggleAttribute("disabled");
    made.title = "The input lacks the fields for this.";
    return made;
  }
  const metric = metricFor(view.state, preset);
  const {isBytes, title} = data.metrics[metric];
  made.title = preset?.text ?? "";
  made.append(" ", amountElement(total, metric), isBytes ? "" : ` ${title.toLowerCase()}`);
  return made;
}

/** Each button shows the amount that it would select. @param {View} view */
function presetButtons(view) {
  const byBits = Array.from({length: 1 << data.presets.length}, () => new Total());
  for (const id of view.candidates) byBits[contexts.presets[id]].add(id);
  return [
    presetButton(view, Total.of(byBits)),
    ...data.presets.map((preset, bit) =>
      presetButton(view, Total.of(byBits.filter((_, bits) => (bits >> bit) & 1)), preset),
    ),
  ];
}

/** @param {View} view */
export function drawControls(view) {
  isTyping = false;
  if (searchBox.value !== view.state.search) searchBox.value = view.state.search;
  metricMenu.selectedIndex = view.metric;
  hideStandard.checked = !view.state.standard;
  resetZoom.disabled = view.zoom.length === 1 && !view.without.length;
  byId("presets").replaceChildren(...presetButtons(view));
}

for (const {key, title, known} of data.metrics)
  metricMenu.append(Object.assign(new Option(title, key), {disabled: !known}));
metricMenu.addEventListener("change", () => setState({metric: metricMenu.value}));
hideStandard.addEventListener("change", () => setState({standard: !hideStandard.checked}));
resetZoom.addEventListener("click", () => setState(NO_ZOOM));
searchBox.addEventListener("input", () => {
  setState({search: searchBox.value}, isTyping);
  isTyping = true;
});
searchBox.addEventListener("change", () => {
  isTyping = false;
});
addEventListener("keydown", (event) => {
  const inSearch = event.target === searchBox;
  // In the search box, Escape first clears the text.
  if (event.key === "Escape" && !(inSearch && searchBox.value)) setState(NO_ZOOM);
  if (event.key === "/" && !inSearch) {
    event.preventDefault();
    searchBox.select();
  }
});
