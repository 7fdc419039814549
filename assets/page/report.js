// The page of `clscope report`: for each scene and its settings, the variants against the devices.

const [headings, ...systems] = data.systems;

function cellOf(cell, units) {
  if (cell.figures.length === 0) return html("span", { class: cell.tone, title: cell.reason }, cell.word || "–");
  const [time, ...others] = cell.figures.map((figure, unit) => figure && `${figure} ${units[unit]}`);
  return html("div", { class: "timing " + cell.tone, style: `--speed: ${100 * cell.speed}%` },
    html("b", {}, time), others.map((other) => other && html("span", {}, other)));
}

// Each device's fastest variant, beside the fastest of all.
function fastest(matrix) {
  const best = systems.map((_, column) => Math.min(...matrix.lines.map((line) => line.cells[column].ms || Infinity)));
  const least = Math.min(...best);
  const verdict = (ms) => (ms === Infinity ? "–" : ms === least ? "the fastest" : `${digits(ms / least)}× as long`);
  return [html("span", { class: "muted" }, "best"), ...best.map((ms) => html("span", { class: "muted" }, verdict(ms)))];
}

function section(matrix) {
  const rows = matrix.lines.map((line) => [line.variant, ...line.cells.map((cell) => cellOf(cell, matrix.units))]);
  if (systems.length > 1) rows.push(fastest(matrix));
  const columns = systems.map(([name, device]) => [html("b", {}, name), " " + device]);
  const reasons = matrix.lines.flatMap((line) => line.cells.map((cell, column) =>
    cell.tone === "bad" && html("p", { class: "bad" }, `${line.variant} in ${systems[column][0]}: ${cell.reason}`)));
  return html("section", {}, html("h2", {}, matrix.title),
    html("div", { class: "card matrix", style: `--columns: ${systems.length}` }, table("", ["Variant", ...columns], rows)),
    matrix.notes.map((note) => html("p", { class: "warn" }, note)), reasons);
}

fill(main, {}, [
  html("h1", {}, "Timings side by side"),
  html("p", { class: "muted" },
    "Median kernel times of checked results. A bar is a variant's speed beside the fastest on its own device."),
  table("systems", headings, systems),
  data.matrices.map(section),
]);
