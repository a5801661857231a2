// The flame graph, root at the top. Nothing here recurses, for stacks can be deep.

const flame = (() => {
  const STANDARD = 1, OTHER = 2; // Kinds of node.
  const ROW_HEIGHT = 20, LETTER_WIDTH = 7;
  const NARROWEST = 2; // Pixels. Narrower siblings are drawn together, as "other".
  const MOST_BOXES = 6000;
  const area = byId("flame");
  const nodeOf = new WeakMap();
  let root, zoomed;

  function makeNode(name, kind, parent) {
    return {name, kind, parent, amounts: data.total.map(() => 0), children: new Map()};
  }

  function addAmounts(node, amounts) {
    amounts.forEach((amount, i) => { node.amounts[i] += amount; });
  }

  // A hidden frame's callees go to its caller, and join any of the same name.
  function build() {
    const hideStandard = byId("hide-standard").checked;
    root = zoomed = makeNode("all", 0, null);
    addAmounts(root, data.total);
    const path = [root];
    for (const [depth, name, kind, ...amounts] of data.tree.slice(1)) {
      const parent = path[depth] = path[depth - 1];
      if (hideStandard && kind === STANDARD) continue;
      const key = kind === OTHER ? -1 : name;
      if (!parent.children.has(key))
        parent.children.set(key, makeNode(data.strings[name], kind, parent));
      addAmounts(path[depth] = parent.children.get(key), amounts);
    }
    // Stacks that are hidden whole would leave a gap with no explanation.
    const hidden = makeNode("[libraries only]", 0, root);
    addAmounts(hidden, root.amounts);
    for (const child of root.children.values())
      addAmounts(hidden, child.amounts.map((amount) => -amount));
    root.children.set(hidden.name, hidden);
  }

  // The classes in proportion to their bytes.
  function colourOf({amounts}) {
    const share = (part) => (amounts[BYTES] ? 100 * part / amounts[BYTES] : 0);
    const cold = share(amounts[COLD]);
    const hotOfRest = cold < 100 ? Math.min(100, 100 * share(amounts[HOT]) / (100 - cold)) : 0;
    return `color-mix(in srgb, var(--cold) ${cold.toFixed(1)}%, ` +
           `color-mix(in srgb, var(--hot) ${hotOfRest.toFixed(1)}%, var(--notcold)))`;
  }

  function makeBox(node, level, left, width, pixels) {
    const letters = width * pixels / LETTER_WIDTH;
    const label = node.name.length > letters ? splitScopes(node.name)[1] : node.name;
    const box = element("div", node.kind === OTHER ? "other" : "", letters > 3 ? label : "");
    box.style.cssText = `top:${level * ROW_HEIGHT}px;left:${100 * left}%;width:${100 * width}%`;
    if (node.kind !== OTHER) box.style.background = colourOf(node);
    if (state.pattern && node.kind !== OTHER && matches(node.name)) box.classList.add("match");
    box.ariaLabel = node.name;
    nodeOf.set(box, node);
    return box;
  }

  // The children that are at least `least`, largest first, then the rest as one.
  function visibleChildren(node, least) {
    const size = (child) => child.amounts[state.metric];
    const other = makeNode("other", OTHER, node);
    const shown = [];
    for (const child of node.children.values()) {
      if (child.kind !== OTHER && size(child) >= least) shown.push(child);
      else if (size(child)) addAmounts(other, child.amounts);
    }
    shown.sort((a, b) => size(b) - size(a));
    return size(other) >= least / 4 ? [...shown, other] : shown;
  }

  function describeSearch() {
    let found = 0;
    for (const pending = [...root.children.values()]; pending.length;) {
      const node = pending.pop();
      if (node.kind !== OTHER && matches(node.name)) found += node.amounts[state.metric];
      else for (const child of node.children.values()) pending.push(child);
    }
    return `Matches: ${formatAmount(state.metric, found)} ` +
           `(${formatShare(found, data.total[state.metric])})`;
  }

  function draw() {
    if (!zoomed.amounts[state.metric]) zoomed = root;
    const pixels = area.clientWidth || 1;
    const whole = zoomed.amounts[state.metric];
    const ancestors = [];
    for (let node = zoomed.parent; node; node = node.parent) ancestors.unshift(node);
    const boxes = ancestors.map((node, level) => makeBox(node, level, 0, 1, pixels));
    boxes.forEach((box) => box.classList.add("ancestor"));

    // Level by level, so that a graph with too many boxes loses only its depths.
    let level = ancestors.length;
    for (let row = whole ? [[zoomed, 0]] : []; row.length; ++level) {
      const next = [];
      const least = boxes.length < MOST_BOXES ? NARROWEST * whole / pixels : whole / 50;
      for (let [node, left] of row) {
        boxes.push(makeBox(node, level, left, node.amounts[state.metric] / whole, pixels));
        for (const child of visibleChildren(node, least)) {
          next.push([child, left]);
          left += child.amounts[state.metric] / whole;
        }
      }
      row = next;
    }
    area.style.height = `${level * ROW_HEIGHT}px`;
    area.replaceChildren(...boxes);

    byId("reset-zoom").disabled = zoomed === root;
    let status = "Click a frame to zoom.";
    if (!whole) status = `No ${METRIC_NAMES[state.metric].toLowerCase()}.`;
    else if (state.pattern) status = describeSearch();
    byId("flame-status").textContent = status;
  }

  function zoom(node) {
    zoomed = node.kind === OTHER ? node.parent : node;
    draw();
    const top = area.querySelectorAll(".ancestor").length * ROW_HEIGHT;
    byId("flame-view").scrollTop = top - 3 * ROW_HEIGHT;
  }

  area.addEventListener("click", ({target}) => nodeOf.has(target) && zoom(nodeOf.get(target)));
  byId("reset-zoom").addEventListener("click", () => zoom(root));
  byId("hide-standard").addEventListener("change", () => { build(); draw(); });
  addEventListener("resize", draw);
  addTooltip(area, (target) => {
    const node = nodeOf.get(target);
    return node && [node.kind === OTHER ? "other: frames too small to show" : node.name,
                    ...describeAmounts(node.amounts)];
  });
  build();
  return {draw};
})();
