// Draws every panel from the state, whenever that or the window's width changes.
import {drawControls} from "./controls.js";
import {data} from "./data.js";
import {drawDetail} from "./detail.js";
import {byId} from "./dom.js";
import {drawFlame} from "./flame.js";
import {keepingFocus} from "./focus.js";
import {drawPlot} from "./plot.js";
import {drawSites, rankSites} from "./sites.js";
import {followState, readState} from "./state.js";
import {drawSummary} from "./summary.js";
import {hideTooltip} from "./tooltip.js";
import {makeView} from "./view.js";

/** @import {State} from "./state.js" */

let drawnWidth = 0;

/** @param {State} state */
function drawPage(state) {
  const view = makeView(state);
  const ranked = rankSites(view);
  const chosen = view.sites.find(({site}) => site === state.site) ?? ranked[0];
  drawnWidth = innerWidth;
  // Measured before anything changes, so that the page is laid out once.
  const [flameWidth, plotWidth] = ["flame", "plot"].map((id) => byId(id).clientWidth || 1);
  hideTooltip();
  keepingFocus(() => {
    drawControls(view);
    drawSummary(view);
    drawFlame(view, flameWidth);
    drawPlot(view, chosen, plotWidth);
    drawSites(view, ranked, chosen);
    drawDetail(view, chosen);
  });
}

document.title = byId("title").textContent = data.title;
byId("loading").hidden = true;
byId("report").hidden = false;
followState(drawPage);
addEventListener("resize", () => innerWidth !== drawnWidth && drawPage(readState()));
