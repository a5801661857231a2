// Contexts by mean lifetime and access density, with clang's thresholds.

const plot = (() => {
  const LEFT = 58, RIGHT = 512, TOP = 6, BOTTOM = 292;
  const ZERO_BAND = 40; // A logarithmic axis has no 0, so that gets a band of its own.
  const area = byId("plot");
  const pointOf = new WeakMap();
  const points = data.points.map(([site, className, lifetime, density, contexts, ...amounts]) =>
    ({site: data.sites[site], className, lifetime, density, contexts, amounts}));

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS(area.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  // Whole powers of ten from `start` to `end`, enough for all the values.
  function makeAxis(values, start, end) {
    const powers = [1, ...values].filter((value) => value > 0).map(Math.log10);
    const low = Math.floor(Math.min(...powers)), high = Math.ceil(Math.max(...powers) + 0.5);
    const first = start + Math.sign(end - start) * ZERO_BAND;
    const ticks = [0];
    for (let power = low; power <= high; power += Math.ceil((high - low) / 8)) ticks.push(10 ** power);
    return {
      ticks,
      at: (value) => (value > 0 ? first + (end - first) * (Math.log10(value) - low) / (high - low)
                                : start + (first - start) * 0.3),
    };
  }

  const x = makeAxis([data.coldLifetime, ...points.map((point) => point.lifetime)], LEFT, RIGHT - 18);
  const y = makeAxis([data.coldDensity, data.hotDensity, ...points.map((point) => point.density)],
                     BOTTOM, TOP + 8);

  function makeFrame() {
    const label = (left, top, anchor, words, extra) =>
      shape("text", {x: left, y: top, "text-anchor": anchor, ...extra}, words);
    const tick = (value) => formatNumber(value).replace(/\.0+(?=\D)/, "");
    const timeTick = (ms) => {
      const [unit, size] = [["s", 1e3], ["ms", 1], ["µs", 1e-3]].find((each) => ms > each[1] / 2) ?? ["ns", 1e-6];
      return ms ? `${tick(Number((ms / size).toPrecision(1)))} ${unit}` : "0";
    };
    const coldLeft = data.coldLifetime ? x.at(data.coldLifetime) : LEFT;
    const coldTop = data.coldDensity ? y.at(data.coldDensity) : BOTTOM;
    const hotBottom = y.at(data.hotDensity);
    return [
      ...x.ticks.flatMap((ms) => [
        shape("path", {class: "grid", d: `M${x.at(ms)} ${TOP}V${BOTTOM}`}),
        label(x.at(ms), BOTTOM + 15, "middle", timeTick(ms))]),
      ...y.ticks.flatMap((density) => [
        shape("path", {class: "grid", d: `M${LEFT} ${y.at(density)}H${RIGHT}`}),
        label(LEFT - 5, y.at(density) + 4, "end", tick(density))]),
      label((LEFT + RIGHT) / 2, BOTTOM + 33, "middle", "Mean lifetime"),
      label(-(TOP + BOTTOM) / 2, 11, "middle", "Accesses per byte and second", {transform: "rotate(-90)"}),
      shape("rect", {class: "cold", x: coldLeft, y: coldTop, width: RIGHT - coldLeft, height: BOTTOM - coldTop}),
      shape("rect", {class: "hot", x: LEFT, y: TOP, width: RIGHT - LEFT, height: hotBottom - TOP}),
      label(RIGHT - 4, coldTop - 5, "end", `cold: from ${formatLifetime(data.coldLifetime)}, ` +
            `below ${formatNumber(data.coldDensity)}`, {class: "cold"}),
      label(RIGHT - 4, TOP + 14, "end", `hot: above ${formatNumber(data.hotDensity)}`, {class: "hot"}),
    ];
  }

  function draw() {
    if (!data.hasClasses) {
      area.setAttribute("hidden", "");
      byId("plot-status").textContent = "The input lacks the fields for this.";
      return;
    }
    const size = (point) => point.amounts[state.metric];
    const largest = Math.max(1, ...points.map(size));
    const isChosen = (point) => point.site === state.site;
    // Small circles go over large ones, and the chosen site's over the rest.
    points.sort((a, b) => isChosen(a) - isChosen(b) || size(b) - size(a));
    area.replaceChildren(...makeFrame(), ...points.map((point) => {
      const circle = shape("circle", {
        class: point.className, cx: x.at(point.lifetime), cy: y.at(point.density),
        r: 2 + 11 * Math.sqrt(size(point) / largest),
      });
      circle.classList.toggle("chosen", isChosen(point));
      circle.classList.toggle("unmatched", !sites.isFound(point.site));
      pointOf.set(circle, point);
      return circle;
    }));
    area.append(...area.querySelectorAll("text[class]")); // The thresholds stay legible.
    const plotted = points.reduce((sum, point) => sum + point.contexts, 0);
    byId("plot-status").textContent =
        (plotted < data.contexts ? `The heaviest ${plotted.toLocaleString("en")} of ` : "") +
        countOf(data.contexts, "context");
  }

  area.addEventListener("click", ({target}) => pointOf.has(target) && chooseSite(pointOf.get(target).site));
  addTooltip(area, (target) => {
    const point = pointOf.get(target);
    return point && [
      `${data.strings[point.site.name]} ${data.strings[point.site.source]}`,
      `${countOf(point.contexts, "context")}, ${point.className}`,
      `Lifetime ${formatLifetime(point.lifetime)}, density ${formatNumber(point.density)}`,
      ...describeAmounts(point.amounts)];
  });
  return {draw};
})();
