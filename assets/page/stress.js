// The page of `clscope stress`. `data` is what its --json writes.

const STATUS_TONES = { pass: "good", fail: "bad", error: "bad", unsupported: "warn", unchecked: "warn" };
const VERDICTS = { pass: "Passed", fail: "Failed: wrong results", error: "Failed", unsupported: "Nothing was checked",
  unchecked: "No errors, but a sketch was held only against its own first result" };
const SENSORS = [
  ["temperature_c", "Temperature, °C"],
  ["power_w", "Power, W"],
  ["clock_mhz", "Clock, MHz"],
  ["memory_clock_mhz", "Memory clock, MHz"],
  ["utilisation_percent", "Utilisation, %"],
];

const series = data.series || [];
const length = Math.max(1, ...series.map((sample) => sample.seconds));
const span = (seconds) =>
  seconds >= 7200 ? digits(seconds / 3600) + " h" : seconds >= 120 ? digits(seconds / 60) + " min" : digits(seconds) + " s";
const percent = (share) => (100 * share).toFixed(1) + "%";

// A line from zero up, over the whole run. Stretches in which the device was throttled are shaded.
function lineChart(title, samples, valueOf, tone) {
  const points = samples.filter((sample) => valueOf(sample) !== undefined);
  if (points.length === 0) return html("figure", {}, html("figcaption", { class: "muted" }, title + ": missing"));
  const [LEFT, WIDTH, HEIGHT] = [62, 480, 130];
  const top = Math.max(...points.map(valueOf)) * 1.1 || 1;
  const x = (seconds) => LEFT + (WIDTH * seconds) / length;
  const y = (value) => 8 + HEIGHT * (1 - value / top);
  const throttled = samples.map((sample, place) => sample.throttle &&
    svg("rect", { class: "bar warn", opacity: 0.15, y: 8, height: HEIGHT, x: x(samples[place - 1]?.seconds ?? 0),
                  width: x(sample.seconds) - x(samples[place - 1]?.seconds ?? 0) }));
  const grid = [0, 0.5, 1].map((share) => svg("g", {},
    svg("line", { x1: LEFT, x2: LEFT + WIDTH, y1: y(share * top), y2: y(share * top) }),
    svg("text", { x: LEFT - 6, y: y(share * top) + 4, "text-anchor": "end" }, digits(share * top)),
    svg("text", { x: x(share * length), y: HEIGHT + 26, "text-anchor": share === 1 ? "end" : "middle" }, span(share * length))));
  const line = svg("polyline", { class: tone, fill: "none", stroke: "currentColor", "stroke-width": 1.6,
                                 points: points.map((sample) => `${x(sample.seconds)},${y(valueOf(sample))}`).join(" ") });
  return html("figure", {}, html("figcaption", {}, title), svg("svg", { viewBox: `0 0 550 ${HEIGHT + 32}`, role: "img" }, grid, throttled, line));
}

const reading = (sensors, name, unit) => (sensors[name] === undefined ? "missing" : `${Math.round(sensors[name])} ${unit}`);
const readings = (sensors) => [reading(sensors, "temperature_c", "°C"), reading(sensors, "clock_mhz", "MHz"), reading(sensors, "power_w", "W")];
const READINGS = ["Temperature", "Clock", "Power"];
const load = (entry) => (entry.load_percent === undefined ? "–" : Math.round(entry.load_percent) + "%");

function errorTable(result) {
  const log = result.error_log || [];
  return log.length > 0 && [
    table("", ["After", "Unit", "Load", "Bits that differed", "Actual", "Expected", ...READINGS], log.map((error) => [
      error.seconds.toFixed(1) + " s", error.unit, load(error), error.bits.join(", ") || error.what,
      error.actual ?? "–", error.expected ?? "–", ...readings(error.sensors),
    ])),
    log.length < result.errors && html("p", { class: "muted" }, `These are ${log.length} of ${result.errors} errors.`),
  ];
}

function levelCard(device) {
  const levels = (data.levels || []).filter((level) => level.device === device);
  return levels.length > 0 && html("div", { class: "card" },
    table("", ["Load", "Compute units", "Time", "Checks", "Errors", ...READINGS], levels.map((level) => [
      load(level), `${level.busy_units} of ${level.compute_units}`, span(level.seconds), String(level.checks),
      String(level.errors), ...readings(level.sensors),
    ])));
}

// A result's rate is drawn in the unit that suits it.
function rateChart(rates, samples) {
  const [title, perFrame] = rates.operations_per_frame ? ["GFLOP/s", rates.operations_per_frame / 1e9]
    : rates.memory_bytes ? ["GB/s", (2 * rates.memory_bytes) / 1e9] : ["Frames a second", 1];
  return lineChart(title, samples, (sample) => sample.rate && sample.rate * perFrame, "good");
}

function resultCard(result, place) {
  const samples = series.filter((sample) => sample.result === place);
  const [rates, times] = [result.rates || {}, result.frame_ms];
  const known = (value, format, otherwise) => (value === undefined ? otherwise : format(value));
  return html("div", { class: "card" },
    html("p", {}, html("span", { class: "badge " + STATUS_TONES[result.status] }, result.status),
      [result.scene, result.variant, result.label].join(" ")),
    [result.reason, result.warning].map((text) => text && html("pre", {}, text)),
    times && table("", ["Checks", "Errors", "First error", "Slow-down", "Frame ms: median", "p99", "max", "Busy", "Checking"], [[
      String(result.checks), String(result.errors), known(rates.first_error_s, span, "none"), known(rates.slowdown, percent, "–"),
      digits(times.median), digits(times.p99), digits(rates.max_frame_ms), percent(rates.busy_share), known(rates.check_share, percent, "–"),
    ]]),
    samples.length > 0 && html("div", { class: "figures" },
      rateChart(rates, samples),
      lineChart("Errors so far", samples, (sample) => sample.errors, result.errors > 0 ? "bad" : "good")),
    errorTable(result));
}

function deviceSection(device) {
  const samples = series.filter((sample) => sample.result === series.find((one) => data.results[one.result].device === device)?.result);
  const known = samples.filter((sample) => sample.throttle !== undefined);
  const reasons = [...new Set(known.map((sample) => sample.throttle).filter((reason) => reason))];
  return [
    html("h2", {}, device),
    levelCard(device),
    ...data.results.map((result, place) => result.device === device && resultCard(result, place)),
    html("div", { class: "card" },
      html("div", { class: "figures" }, SENSORS.map(([name, title]) => lineChart(title, samples, (sample) => sample.sensors[name], "good"))),
      html("p", { class: reasons.length > 0 ? "warn" : "muted" },
        known.length === 0 ? "Throttle reasons: missing" : reasons.length === 0 ? "Never throttled" : "Shaded while throttled: " + reasons.join("; "))),
  ];
}

fill(main, {}, [
  html("p", { class: "muted" }, `clscope stress, driver ${data.system.cl_driver ?? "unknown"}`),
  html("h1", { class: STATUS_TONES[data.status] }, VERDICTS[data.status] + (data.trouble ? ": " + data.trouble : "")),
  html("p", {}, `Ended after ${span(length)} by ${data.ending}.`),
  [...new Set(data.results.map((result) => result.device))].flatMap(deviceSection),
]);
