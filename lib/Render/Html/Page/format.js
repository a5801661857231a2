// Numbers and names, spelled as the command line spells them.

/** @param {number} value */
function significant(value) {
  return value.toFixed(Number(value < 99.95) + Number(value < 9.995));
}

/** @param {number} value @param {number} step @param {ArrayLike<string>} units */
function scaled(value, step, units) {
  let unit = 0;
  for (value /= step; value >= 999.5 && unit + 1 < units.length; value /= step) ++unit;
  return significant(value) + units[unit];
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  if (bytes < 1024) return `${Math.round(bytes)} B`;
  return scaled(bytes, 1024, [" KiB", " MiB", " GiB", " TiB", " PiB", " EiB"]);
}

/** @param {number} value */
export function formatNumber(value) {
  if (value >= 10000) return scaled(value, 1000, "kMGTPE");
  if (Number.isInteger(value)) return String(value);
  return value < 1 ? String(Number(value.toPrecision(2))) : significant(value);
}

/** @param {number} ms */
export function formatLifetime(ms) {
  if (ms > 0 && ms < 0.1) return "<0.1 ms";
  return ms < 999.5 ? `${formatNumber(ms)} ms` : `${significant(ms / 1000)} s`;
}

/** @param {{isBytes: boolean}} metric @param {number} value */
export function formatValue({isBytes}, value) {
  return isBytes ? formatBytes(value) : formatNumber(value);
}

/** @param {{isBytes: boolean}} metric @param {number} change */
export function formatChange(metric, change) {
  // Fractions of runs do not cancel exactly.
  if (Math.abs(change) < 1e-4) return "0";
  return (change > 0 ? "+" : "-") + formatValue(metric, Math.abs(change));
}

/** @param {number} part @param {number} whole */
export function formatShare(part, whole) {
  return `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;
}

/** @param {number} count @param {string} noun */
export function countOf(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A name's outer scopes, and the rest, which says more.
 * @param {string} name @returns {[string, string]}
 */
export function splitScopes(name) {
  const end = name
    .replaceAll("(anonymous namespace)", "_anonymous namespace_")
    .split("(")[0]
    .lastIndexOf("::");
  return end < 0 ? ["", name] : [name.slice(0, end + 2), name.slice(end + 2)];
}
