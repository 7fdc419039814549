#include "report/formats.hpp"
#include "report/stress_formats.hpp"
#include "ui/panels/panel.hpp"
#include "ui/widgets/chart.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

/// A caption, and under it the graph of one figure of one result's samples.
void draw_series(const Report& report, std::size_t result, const char* label, const std::string& now,
                 ImU32 tint, const std::function<std::optional<double>(const Sample&)>& figure) {
  std::vector<float> values;
  for (const Sample& sample : report.series) {
    if (sample.result == result && figure(sample)) values.push_back(static_cast<float>(*figure(sample)));
  }
  text(label, colour::kMuted);
  ImGui::SameLine(8 * em());
  text(values.empty() ? "missing" : now, values.empty() ? colour::kMuted : colour::kText,
       values.empty() ? Font::kBody : Font::kBold);
  if (!values.empty())
    draw_graph(values, std::max<std::size_t>(values.size(), 30), {share_of_line(1), 2.6F * em()}, tint);
}

void draw_result(const Report& report, std::size_t place) {
  const Result& result = report.results[place];
  text(result.title());
  if (result.has_failed() && result.checks > 0) text(result.reason, colour::kError, Font::kSmall);
  if (!result.frame_ms) return;
  const Sample& newest = *newest_sample(report, place);
  draw_series(report, place, "rate",
              format_ms(newest.rate.value_or(result.rates.at("frames_per_s"))) + " frames/s", colour::kAccent,
              &Sample::rate);
  draw_series(report, place, "errors", fmt::format("{} in {} checks", newest.errors, newest.checks),
              newest.errors > 0 ? colour::kError : colour::kAccent,
              [](const Sample& sample) { return static_cast<double>(sample.errors); });
}

void draw_sensors(const Report& report, std::size_t place) {
  const SensorValues& now = newest_sample(report, place)->sensors;
  for (const SensorKind& kind : {kTemperature, kPower, kClock}) {
    draw_series(report, place, kind.label, describe_sensor(now, kind), colour::kWarning,
                [&](const Sample& sample) {
                  const auto& numbers = sample.sensors.numbers;
                  return numbers.contains(kind.name) ? std::optional(numbers.at(kind.name)) : std::nullopt;
                });
  }
  text("throttle", colour::kMuted);
  ImGui::SameLine(8 * em());
  text(now.throttle == "" ? "none" : now.throttle.value_or("missing"),
       now.throttle.value_or("").empty() ? colour::kMuted : colour::kWarning);
}

}  // namespace

void draw_stress_panel(const Report& report) {
  begin_panel();
  const auto [verdict, tint] = report.status() == Status::kUnsupported ? std::pair{"Starting", colour::kMuted}
                               : report.exit_status() == ExitStatus::kPass
                                   ? std::pair{"No errors", colour::kAccent}
                                   : std::pair{"Failing", colour::kError};
  text(verdict, tint, Font::kLarge);
  text(fmt::format("Stress run, {} in. Esc ends it.", format_clock(elapsed_seconds(report))), colour::kMuted,
       Font::kSmall);

  for (std::size_t first = 0, end = 0; first < report.results.size(); first = end) {
    const std::string& device = report.results[first].device;
    heading(device);
    std::optional<std::size_t> sampled;
    for (; end < report.results.size() && report.results[end].device == device; ++end) {
      draw_result(report, end);
      if (newest_sample(report, end) != nullptr) sampled = end;
    }
    if (sampled) draw_sensors(report, *sampled);
  }
  ImGui::End();
}

}  // namespace clscope
