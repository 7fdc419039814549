// A wall of tiles, one for each function, with a cell for each type. A `check` is { result, state }, and in a
// comparison also has a `detail` and perhaps its `earlier` result.

// Each state's class and sign, worst first. Only the plainest two have no sign, so colour is never needed.
const STATES = new Map([
  ["error", ["error", "!"]], ["fail", ["fail", "×"]], ["newly failing", ["fail", "×"]], ["still failing", ["error", "="]],
  ["failing, not compared", ["flaky", "×?"]], ["flaky", ["flaky", "~"]], ["no longer supported", ["flaky", "↓"]],
  ["fixed", ["better", "✓"]], ["unexpected pass", ["better", "✓"]], ["moved", ["moved", "≈"]],
  ["expected failure", ["known", "(×)"]], ["known failure", ["known", "(×)"]],
  ["not compared", ["absent", "?"]], ["unchecked", ["absent", "?"]], ["not run", ["absent", "·"]], ["new", ["pass", "+"]],
  ["pass", ["pass", ""]], ["identical", ["same", ""]], ["unsupported", ["absent", "–"]],
]);
const stateClass = (state) => STATES.get(state)[0];
const stateSign = (state) => STATES.get(state)[1];
const stateMark = (state) => html("span", { class: "cell " + stateClass(state), "aria-hidden": "true" }, stateSign(state));
const grouped = (count) => count.toLocaleString("en");

// The states that occur among the checks, worst first, each with its count.
function countStates(checks) {
  const counts = new Map([...STATES.keys()].map((state) => [state, 0]));
  for (const { state } of checks) counts.set(state, counts.get(state) + 1);
  return [...counts].filter(([, count]) => count > 0);
}

function wallCell(check, hasRoom) {
  const { outcome } = check.result;
  const sign = stateSign(check.state);
  const cell = html("span", { class: "cell " + stateClass(check.state) }, [sign, hasRoom && check.type].filter(Boolean).join(" "));
  cell.classList.toggle("labelled", hasRoom && check.type !== "");
  cell.title = `${check.result.name}: ${check.state}` + (outcome?.unit ? `, ${describeError(outcome)}` : "");
  if (check.state === "pass" && outcome?.limit > 0) {
    cell.classList.add("bounded");
    cell.style.setProperty("--used", `${Math.min(100, (100 * (outcome.worst_error ?? 0)) / outcome.limit)}%`);
  }
  return cell;
}

function wallTile(name, checks, open) {
  const [[worst]] = countStates(checks);
  const hasRoom = checks.length <= 3 && checks.every((check) => check.type.length * checks.length <= 18);
  const cells = checks.map((check) => wallCell(check, hasRoom));
  const node = html("button", { class: "tile " + stateClass(worst), "aria-label": `${name}: ${worst}` },
    html("span", { class: "name", title: name }, name), html("span", { class: cells.length > 12 ? "cells many" : "cells" }, cells));
  node.onclick = (event) => open(checks, checks[cells.indexOf(event.target)] ?? checks.find((check) => check.state === worst));
  return node;
}

// `groups` holds tiles, whose cells are [type, place in `checks`]. Each of `notes` is an entry in the list beside them.
function wall({ groups, checks, notes, notesTitle }) {
  const dialog = checkDialog();
  // Each part of the page that the filter can hide, with the checks that it shows.
  const parts = [];
  const hideable = (node, members) => {
    parts.push({ node, members });
    return node;
  };

  const sections = groups.map((group) => {
    const all = group.tiles.flatMap((tile) => tile.cells.map(([, place]) => checks[place]));
    const tiles = group.tiles.map(({ name, cells }) => {
      const members = cells.map(([type, place]) => Object.assign(checks[place], { type }));
      const open = (list, check) => dialog.open(`${group.name} / ${name}`, list, check, (one) => one.type);
      for (const check of members) check.open = () => open(members, check);
      return hideable(wallTile(name, members, open), members);
    });
    const counts = countStates(all).map(([state, count]) => `${grouped(count)} ${state}`).join(" · ");
    return hideable(html("section", {}, html("h2", {}, group.name, html("span", {}, counts)), html("div", { class: "tiles" }, tiles)), all);
  });

  const list = notes.map(({ state, title, text, checks: members }) => {
    const node = html("button", { class: "note" }, stateMark(state),
      html("span", {}, html("b", {}, title), html("span", {}, text)));
    node.onclick = () => dialog.open(title, members, members[0], (one) => one.result.name);
    return hideable(node, members);
  });

  const counts = countStates(checks);
  const search = html("input", { type: "search", placeholder: "Filter by name", "aria-label": "Filter by name" });
  const nothing = html("p", { class: "muted", hidden: "" }, "Nothing matches the filter.");
  const chosen = new Set();
  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const matching = new Set(checks.filter(({ state, result }) =>
      (chosen.size === 0 || chosen.has(state)) && words.every((word) => result.name.toLowerCase().includes(word))));
    for (const { node, members } of parts) node.hidden = !members.some((check) => matching.has(check));
    nothing.hidden = matching.size > 0;
  };
  search.oninput = filter;
  const chips = counts.map(([state, count]) => {
    const chip = html("button", { "aria-pressed": "false" }, stateMark(state), html("b", {}, grouped(count)), state);
    chip.onclick = () => {
      if (!chosen.delete(state)) chosen.add(state);
      chip.setAttribute("aria-pressed", chosen.has(state));
      filter();
    };
    return chip;
  });
  const hasLimits = checks.some(({ state, result }) => state === "pass" && result.outcome?.limit > 0);

  // A link such as page.html#math/sin/float opens that check.
  const openLinked = () => checks.find((check) => "#" + linkTo(check) === location.hash)?.open();
  addEventListener("hashchange", openLinked);
  queueMicrotask(openLinked);

  return [
    html("div", { class: "shares" }, [...counts].reverse().map(([state, count]) =>
      html("span", { class: "cell " + stateClass(state), style: `flex-grow: ${count}` }))),
    html("div", { class: "toolbar" }, search, chips,
      hasLimits && html("span", { class: "key" }, html("span", { class: "cell pass bounded", style: "--used: 60%" }), "share of the allowed error")),
    html("div", { class: "wall" }, html("div", {}, sections, nothing), list.length > 0 && html("aside", {}, html("h2", {}, notesTitle), list)),
    dialog.node,
  ];
}
