// Shows a tooltip for the element that is under the pointer, or has the keyboard's focus.
import {byId, element} from "./dom.js";

const tip = byId("tooltip");

export function hideTooltip() {
  tip.hidden = true;
}

/** @param {number} x @param {number} y */
function placeTooltip(x, y) {
  /** @type {(at: number, size: number, room: number) => string} */
  const fit = (at, size, room) =>
    `${Math.max(0, at + size + 24 < room ? at + 14 : at - size - 24)}px`;
  tip.style.left = "0";
  tip.style.left = fit(x, tip.offsetWidth, innerWidth);
  tip.style.top = fit(y, tip.offsetHeight, innerHeight);
}

/**
 * @param {Element} area
 * @param {(target: Element, event: Event) => string[] | undefined} describe Returns the lines.
 * @param {string} [trigger] The mouse event that updates the tooltip.
 */
export function addTooltip(area, describe, trigger = "mouseover") {
  /** @param {Event} event */
  function show(event) {
    const target = /** @type {Element} */ (event.target);
    const lines = describe(target, event);
    tip.hidden = !lines;
    if (!lines) return;
    tip.replaceChildren(
      element("b", "", lines[0]),
      ...lines.slice(1).map((line) => element("div", "", line)),
    );
    const {left, bottom} = target.getBoundingClientRect();
    if (event instanceof MouseEvent) placeTooltip(event.clientX, event.clientY);
    else placeTooltip(left, bottom);
  }
  area.addEventListener(trigger, show);
  area.addEventListener("mouseleave", hideTooltip);
  area.addEventListener("focusout", hideTooltip);
  area.addEventListener("focusin", (event) => {
    if (/** @type {Element} */ (event.target).matches(":focus-visible")) show(event);
  });
}
