#include "ui/stress/dashboard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "report/stress_formats.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope::stress_view {
namespace {

constexpr float kGap = 12;
constexpr ImU32 kPassed = IM_COL32(52, 211, 153, 255);
constexpr ImU32 kFailed = IM_COL32(225, 45, 66, 255);
constexpr ImU32 kErrorCard = IM_COL32(52, 21, 32, 255);

std::string capitalised(std::string words) {
  if (!words.empty()) words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
  return words;
}

std::string name_of_load(const Result& result) {
  if (result.scene == "arithmetic") return "Arithmetic units";
  if (result.scene == "matrix") return result.variant == "portable" ? "Matrix products" : "Matrix units";
  return result.scene == "memory" ? "Memory" : result.title();
}

bool has_failed(const Report& report) {
  return report.status() == Status::kFail || report.status() == Status::kError;
}

void draw_header(const Canvas& canvas, Area area, const RunView& run) {
  const Report& report = run.report;
  const double elapsed = elapsed_seconds(report);
  const ImU32 tint = has_failed(report)                 ? colour::kError
                     : report.status() == Status::kPass ? kPassed
                                                        : colour::kMuted;
  const Area bar = area.cut_bottom(6, 10);
  canvas.fill(bar, colour::kField, 3);
  const auto done = static_cast<float>(run.length_s ? std::min(elapsed / *run.length_s, 1.0) : 0);
  if (done > 0) canvas.fill({bar.left, bar.top, std::max(done * bar.width, bar.height), bar.height}, tint, 3);

  Area time = area.cut_right(0.3F * area.width, kGap);
  canvas.write(
      run.length_s ? short_clock(std::max(*run.length_s - elapsed, 0.0)) + " left" : short_clock(elapsed),
      time.cut_top(42), Type::kFigure, colour::kText, Align::kRight);
  if (run.length_s) {
    canvas.write(fmt::format("{} of {}", short_clock(elapsed), short_clock(*run.length_s)), time, Type::kBody,
                 colour::kMuted, Align::kRight);
  }
  Area headline = area.cut_top(42);
  const Area lamp = headline.cut_left(22, 10);
  canvas.dot({lamp.left + 11, lamp.top + lamp.height / 2}, 10, tint);
  canvas.write(headline_of(run), headline, Type::kFigure, tint);

  std::string subject = join(devices_of(report), "  ·  ");
  const std::string throttle =
      report.series.empty() ? "" : report.series.back().sensors.throttle.value_or("");
  if (!throttle.empty() && devices_of(report).size() == 1) subject += "  ·  throttled: " + throttle;
  if (!report.trouble.empty()) subject = report.trouble;
  canvas.write(report.results.empty() ? "Building the kernels" : subject, area, Type::kBody, colour::kMuted);
}

void draw_verdict(const Canvas& canvas, Area area, const RunView& run) {
  const Report& report = run.report;
  const Status status = report.status();
  const ImU32 ink = has_failed(report) ? IM_COL32_WHITE : colour::kBackdrop;
  canvas.fill(area,
              has_failed(report)        ? kFailed
              : status == Status::kPass ? kPassed
                                        : colour::kWarning,
              1.4F * kCardRounding);
  area = area.inset(24, 4);
  area.cut_bottom(12);
  std::int64_t checks = 0;
  for (const Result& result : report.results) checks += result.checks.value_or(0);
  const std::string counts = fmt::format("{} in {} over {}", count_of(total_errors(report), "error"),
                                         count_of(checks, "check"), short_clock(elapsed_seconds(report)));
  const std::string subject = status == Status::kUnchecked
                                  ? "a sketch was held only against its own first result"
                                  : join(devices_of(report), "  ·  ");
  canvas.write(report.trouble.empty() ? counts + "  ·  " + subject : report.trouble, area.cut_bottom(26),
               Type::kBold, ink, Align::kCentre);
  canvas.write(headline_of(run), area, Type::kVerdict, ink, Align::kCentre);
}

void draw_load(const Canvas& canvas, Area area, const RunView& run, std::size_t place) {
  const Result& result = run.report.results[place];
  const Sample* newest = newest_sample(run.report, place);
  const double rate =
      newest != nullptr && newest->rate && !run.is_over ? *newest->rate : result.rate("frames_per_s");
  const std::string figure = rate > 0                         ? describe_rate(result, rate)
                             : result.status == Status::kFail ? "Wrong"
                             : newest != nullptr              ? "Working"
                                                              : "Cannot run";
  const ImU32 tint = result.has_failed() ? colour::kError : tint_of(run.report, place);
  canvas.fill(area, result.has_failed() ? kErrorCard : kCard, kCardRounding);
  area = area.inset(14, std::max(4.0F, (area.height - 90) / 2));
  canvas.fill(area.cut_left(4, 12).inset(0, 4), tint, 2);
  if (area.height < 44) {
    canvas.write(figure, area.cut_right(0.45F * area.width, 6), Type::kSmall, tint, Align::kRight);
    return canvas.write(name_of_load(result), area, Type::kSmall, colour::kText);
  }
  canvas.write(name_of_load(result), area.cut_top(24), Type::kBold, colour::kText);
  if (area.height >= 52) {
    const std::int64_t errors = result.errors.value_or(0);
    canvas.write(newest == nullptr ? result.reason
                                   : fmt::format("{} in {}", count_of(errors, "error"),
                                                 count_of(result.checks.value_or(0), "check")),
                 area.cut_bottom(20), Type::kSmall, errors > 0 ? colour::kError : colour::kMuted);
  }
  canvas.write(figure, area, area.height >= 30 ? Type::kFigure : Type::kBold, tint);
}

/// A square for each compute unit, of which as many are lit as are busy.
void draw_compute_units(const Canvas& canvas, Area area, const LoadLevel& level, bool is_over) {
  canvas.fill(area, kCard, kCardRounding);
  area = area.inset(14, 10);
  Area header = area.cut_top(24, 6);
  canvas.write(fmt::format("{:.0f}% load", level.load_percent), header.cut_left(0.38F * header.width, 6),
               Type::kBold, colour::kText);
  canvas.write(fmt::format("{} of {}", level.busy_units, count_of(level.compute_units, "compute unit")),
               header, Type::kSmall, colour::kMuted, Align::kRight);
  area.cut_bottom(4);
  if (area.height < 8) return;
  const auto count = static_cast<float>(level.compute_units);
  const int rows = std::max(static_cast<int>(std::sqrt(count * area.height / area.width)), 1);
  const int columns = divide_up(level.compute_units, rows);
  const float gap = std::min(0.22F * area.width / static_cast<float>(columns), 6.0F);
  for (int unit = 0; unit < level.compute_units; ++unit) {
    // They fill from the left, like a bar.
    const ImU32 lit = is_over ? colour::kSelected : colour::kAccent;
    canvas.fill(area.cell(unit % rows * columns + unit / rows, columns, rows, gap),
                unit < level.busy_units ? lit : colour::kField, gap);
  }
}

void draw_loads(const Canvas& canvas, Area area, const RunView& run) {
  constexpr float kLeastRow = 30;
  const Report& report = run.report;
  const auto count = static_cast<int>(report.results.size());
  if (!report.levels.empty() && devices_of(report).size() == 1 && area.height >= 230) {
    const float height = area.height < 330 ? 44 : std::clamp(area.height - 390, 100.0F, 240.0F);
    draw_compute_units(canvas, area.cut_bottom(height, kGap), report.levels.back(), run.is_over);
  }
  const float picture_height =
      std::min(0.85F * area.width, area.height - std::min(112 * static_cast<float>(count), area.height / 2));
  if (run.picture != 0 && picture_height >= 100)
    canvas.picture(run.picture, run.picture_size, area.cut_top(picture_height, kGap), kCardRounding);
  area.height = std::min(area.height, 170 * static_cast<float>(count));
  const float gap = area.height > 70 * static_cast<float>(count) ? kGap : kGap / 3;
  const int rows =
      std::clamp(static_cast<int>((area.height + gap) / (kLeastRow + gap)), 1, std::max(count, 1));
  const int shown = rows < count ? rows - 1 : count;
  for (int place = 0; place < shown; ++place) draw_load(canvas, area.cell(place, 1, rows, gap), run, place);
  if (shown < count)
    canvas.write(fmt::format("and {} more", count - shown), area.cell(shown, 1, rows, gap), Type::kSmall,
                 colour::kMuted, Align::kCentre);
}

void draw_error(const Canvas& canvas, Area area, const StressError& error, const std::string& device) {
  canvas.fill(area, kErrorCard, kCardRounding);
  area = area.inset(14, 8);
  canvas.write(capitalised(error.unit) + device, area.cut_top(24), Type::kBold, colour::kError);
  const std::string load = error.load_percent ? fmt::format(" at {:.0f}% load", *error.load_percent) : "";
  canvas.write(fmt::format("After {:.1f} s{}: {}", error.seconds, load, describe_bits(error)),
               area.cut_top(20), Type::kSmall, colour::kText);
  canvas.write(error.sensors.numbers.empty() ? "The device has no sensors" : describe_sensors(error.sensors),
               area.cut_top(20, 4), Type::kSmall, colour::kText);
  if (error.bits.empty()) return canvas.write(error.what, area, Type::kSmall, colour::kMuted);
  // The highest bit is on the left, as in a written number.
  for (int bit = 0; bit < 32; ++bit) {
    const Area byte = area.inset(0, 2).cell(3 - bit / 8, 4, 1, 6);
    canvas.fill(byte.cell(7 - bit % 8, 8, 1, 2),
                std::ranges::count(error.bits, bit) > 0 ? colour::kError : colour::kHover, 2);
  }
}

/// Takes a strip off `area` for the first error of each load, as far as there is room.
void draw_errors(const Canvas& canvas, Area& area, const Report& report) {
  std::vector<const Result*> failed;
  for (const Result& result : report.results) {
    if (!result.error_log.empty()) failed.push_back(&result);
  }
  if (failed.empty()) return;
  std::ranges::stable_sort(failed, {},
                           [](const Result* result) { return result->error_log.front().seconds; });
  const Area strip = area.cut_bottom(102, kGap);
  const int count = std::clamp(static_cast<int>(strip.width / 230), 1, static_cast<int>(failed.size()));
  for (int place = 0; place < count; ++place) {
    draw_error(canvas, strip.cell(place, count, 1, kGap), failed[place]->error_log.front(),
               devices_of(report).size() > 1 ? " of " + failed[place]->device : "");
  }
}

/// When each result's count of errors rose.
std::vector<float> error_times_of(const Report& report) {
  std::vector<float> times;
  std::vector<std::int64_t> counts(report.results.size());
  for (const Sample& sample : report.series) {
    if (std::exchange(counts.at(sample.result), sample.errors) < sample.errors)
      times.push_back(static_cast<float>(sample.seconds));
  }
  return times;
}

void draw_graphs(const Canvas& canvas, const Area& area, const RunView& run) {
  const std::vector<Graph> graphs = graphs_of(run.report);
  const int rows = area.height >= 270 ? 2 : 1;
  const int columns =
      std::clamp(static_cast<int>(area.width / 230), 1, static_cast<int>(graphs.size()) / rows);
  const double elapsed = elapsed_seconds(run.report);
  // The time axis doubles whenever it is full, so that the start of a long run is not a speck.
  const double doubled = 60 * std::exp2(std::ceil(std::log2(std::max(elapsed / 60, 1.0))));
  const auto length = static_cast<float>(
      std::max(run.is_over ? elapsed : std::min(run.length_s.value_or(doubled), doubled), 1.0));
  const std::vector<float> error_times = error_times_of(run.report);
  for (int place = 0; place < rows * columns; ++place)
    draw_graph(canvas, area.cell(place, columns, rows, kGap), graphs.at(place), length, error_times);
}

}  // namespace

std::string headline_of(const RunView& run) {
  const Status status = run.report.status();
  if (status == Status::kUnsupported) return run.is_over ? "NOT CHECKED" : "Starting";
  if (status == Status::kError) return run.is_over ? "FAILED" : "A device failed";
  if (status == Status::kFail) return run.is_over ? "FAILED" : count_of(total_errors(run.report), "error");
  return !run.is_over ? "No errors" : status == Status::kPass ? "PASSED" : "NO ERRORS";
}

void draw_dashboard(const Canvas& canvas, const RunView& run) {
  Area area = canvas.whole().inset(20, 8);
  area.cut_top(10);
  canvas.write(run.footer, area.cut_bottom(22, 6), Type::kSmall, colour::kMuted, Align::kCentre);
  if (run.is_over) {
    draw_verdict(canvas, area.cut_top(std::min(0.3F * area.height, 200.0F), kGap), run);
  } else {
    draw_header(canvas, area.cut_top(82, 16), run);
  }
  draw_errors(canvas, area, run.report);
  if (!run.report.results.empty())
    draw_loads(
        canvas,
        area.cut_left(std::clamp((run.picture != 0 ? 0.36F : 0.27F) * area.width, 240.0F, 480.0F), kGap),
        run);
  draw_graphs(canvas, area, run);
}

}  // namespace clscope::stress_view
