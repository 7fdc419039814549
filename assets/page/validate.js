// The page of `clscope report` for a validation. `data` is its report, with the tiles and the equal failures.

const VALIDATION_TONES = { pass: "good", fail: "bad", error: "bad", unsupported: "warn", unchecked: "warn" };

// A tile for each variant of a scene, with a cell for each route and choice of settings.
function groupOfScenes() {
  const tiles = new Map();
  data.results.forEach((result, place) => {
    if (result.params.check !== undefined) return;
    const name = `${result.scene} ${result.variant}`;
    if (!tiles.has(name)) tiles.set(name, { name, cells: [] });
    tiles.get(name).cells.push([`${result.interop} ${result.label}`.trim(), place]);
  });
  return tiles.size > 0 ? [{ name: "scenes", tiles: [...tiles.values()] }] : [];
}

const checks = data.results.map((result) => ({ result, state: result.standing }));
const failures = data.failures.map(({ title, results }) => {
  const members = results.map((place) => checks[place]);
  const [{ state, result }] = members;
  return { state, title, text: result.crash ? members.map((one) => one.result.name).join(", ") : result.reason, checks: members };
});

function headline() {
  const count = (...states) => checks.filter(({ state }) => states.includes(state)).length;
  const failed = count("error", "fail", "flaky");
  if (failed > 0) return `${grouped(failed)} ${failed === 1 ? "case" : "cases"} failed`;
  if (data.status === "pass") return count("expected failure") > 0 ? "No new failures" : "Passed";
  if (data.status === "unchecked") return "No failures, but a sketch is unchecked";
  return data.status === "error" ? "The run ended early" : "Nothing was checked";
}

const { cl_device, cl_driver, gl_renderer, gl_version } = data.system;

fill(main, {}, [
  html("p", { class: "muted" }, "clscope validate"),
  html("h1", { class: VALIDATION_TONES[data.status] }, headline(), html("span", {}, data.summary)),
  cl_device && html("p", {}, html("span", { class: "muted" }, "OpenCL "), `${cl_device}, driver ${cl_driver}`),
  gl_renderer && html("p", {}, html("span", { class: "muted" }, "OpenGL "), `${gl_renderer}, ${gl_version}`),
  wall({ groups: [...data.groups, ...groupOfScenes()], checks, notes: failures, notesTitle: "Failures, with equal ones together" }),
]);
