// What a site allocates: its types, and the accesses to their fields.
import {data} from "./data.js";
import {element, fill, remark} from "./dom.js";
import {formatBytes, formatNumber} from "./format.js";
import {heatColour} from "./heat.js";

/** @import {Site, Type} from "./data.js" */

/** @param {Type} type @param {number} rank */
function makeType({name, size, bytes, fields}, rank) {
  const peak = fields.reduce((most, {accesses}) => Math.max(most, accesses ?? 0), 0);
  const counted = fields.some(({accesses}) => accesses !== undefined);
  const headings = ["Field", "Offset", "Size", ...(counted ? ["Accesses"] : [])];
  const rows = fields.map((field) => {
    const row = element(
      "tr",
      "",
      element("td", "", field.path, " ", element("span", "faint", field.type)),
      element("td", "", String(field.offset)),
      element("td", "", String(field.size)),
    );
    if (field.accesses === undefined) return row;
    const swatch = element("span", "swatch");
    swatch.style.background = heatColour(field.accesses, peak);
    row.append(element("td", "", (field.remark ?? "") + formatNumber(field.accesses), swatch));
    return row;
  });
  const made = element(
    "details",
    "type",
    element(
      "summary",
      "",
      element("code", "", name),
      ` ${formatBytes(size)} each, ${formatBytes(bytes)} in all`,
    ),
  );
  if (rows.length)
    made.append(
      element(
        "table",
        "",
        element(
          "thead",
          "",
          element("tr", "", ...headings.map((heading) => element("th", "", heading))),
        ),
        fill(element("tbody"), rows),
      ),
    );
  made.toggleAttribute("open", rank === 0);
  return made;
}

/** @param {Site} site @param {boolean} isPart Whether only some of its contexts are selected. */
export function makeTypes({types = [], typeNotes = []}, isPart) {
  if (data.typesNote) typeNotes = [data.typesNote];
  if (!types.length && !typeNotes.length) return [];
  return [
    element("h3", "", "Type"),
    ...(isPart && types.length
      ? [remark("These figures are the whole site's, not the selection's.")]
      : []),
    ...types.map(makeType),
    ...typeNotes.map(remark),
  ];
}
