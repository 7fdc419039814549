#include <algorithm>

#include "compute/device_list.hpp"
#include "core/text.hpp"
#include "report/formats.hpp"
#include "report/matrix.hpp"
#include "report/roofline.hpp"
#include "ui/panels/tabs.hpp"
#include "ui/panels/variant_table.hpp"
#include "ui/widgets/chart.hpp"
#include "ui/widgets/parameter_widget.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

using Kind = Measurements::Kind;

/// A heading with the button that measures what stands under it. Returns the results so far.
const Report* measured_section(Measurements& measurements, const Job& job, Kind kind, const char* title,
                               const char* help) {
  const Report* report = measurements.report_of(kind, job.scene);
  ImGui::Spacing();
  ImGui::AlignTextToFramePadding();
  text(title, colour::kAccent, Font::kBold);
  const float width = 7.5F * em();
  ImGui::SameLine(ImGui::GetCursorPosX() + share_of_line(1) - width);
  ImGui::PushID(title);
  const bool is_on = measurements.is_measuring(kind);
  ImGui::BeginDisabled(measurements.is_measuring() && !is_on);
  if (toggle(is_on ? "Stop" : report != nullptr ? "Measure again" : "Measure", is_on, width, help))
    measurements.toggle(kind, job);
  ImGui::EndDisabled();
  ImGui::PopID();
  if (report != nullptr && !report->trouble.empty()) text(report->trouble, colour::kError, Font::kSmall);
  return report;
}

void show_tip(const std::string& words) { ImGui::SetTooltip("%s", words.c_str()); }

void draw_first_refusal(const Report& report) {
  const auto refused =
      std::ranges::find_if(report.results, [](const Result& result) { return !result.reason.empty(); });
  if (refused == report.results.end()) return;
  text(refused->title() + ": " + refused->reason, refused->has_failed() ? colour::kError : colour::kMuted,
       Font::kSmall);
}

void draw_roofline(const Roofline& roof, const Runner& runner, const Measurements& measurements) {
  const Pipeline* current = runner.player.current();
  const double ms = runner.stats.steady().kernel;
  const Cost cost = current != nullptr && ms > 0 ? current->cost() : Cost();
  const bool is_live = cost.bytes > 0 && cost.operations > 0;
  const glm::dvec2 live = is_live ? glm::dvec2(cost.operations / cost.bytes, cost.operations / ms * 1e-6)
                                  : glm::dvec2(roof.ridge(), roof.gop_per_s);

  const double first = std::min(roof.ridge() / 30, live.x / 1.5);
  const Chart chart({first, std::max(roof.ridge() * 10, live.x * 1.5), true, "Operations for each byte"},
                    {std::min(roof.ceiling_at(first) / 10, live.y / 1.5),
                     2 * std::max(roof.gop_per_s, live.y), true, "GFLOP/s"},
                    12);
  const auto on_roof = [&](double across) { return glm::dvec2(across, roof.ceiling_at(across)); };
  chart.line(std::array{on_roof(chart.across().low), on_roof(roof.ridge()), on_roof(chart.across().high)},
             colour::kAccent, true);
  chart.label(on_roof(chart.across().high), format_ms(roof.gop_per_s) + " GFLOP/s", colour::kAccent,
              {-1, -1});
  chart.label(on_roof(roof.ridge() / 3), format_ms(roof.gb_per_s) + " GB/s", colour::kAccent, {-1, -1});
  if (!is_live) return;

  if (const Report* variants = measurements.report_of(Kind::kVariants, current->job().scene)) {
    for (const Result& result : variants->results) {
      const double rate = result.rate("gop_per_s");
      if (rate > 0 && chart.dot({rate / result.rate("gb_per_s"), rate}, colour::kMuted, 0.16F))
        show_tip(fmt::format("{} {}: {} GFLOP/s", variant_label(*current->job().scene, result.variant),
                             result.label, format_ms(rate)));
    }
  }
  chart.dot(live, colour::kWarning, 0.3F);
  chart.label(live, variant_label(*current->job().scene, current->job().variant), colour::kWarning, {1, 1});
  text(fmt::format("{} in {}: {} GFLOP/s, {:.0f}% of the {} ceiling",
                   variant_label(*current->job().scene, current->job().variant), format_time(ms),
                   format_ms(live.y), 100 * live.y / roof.ceiling_at(live.x),
                   live.x < roof.ridge() ? "bandwidth" : "arithmetic"),
       colour::kText, Font::kSmall);
  tooltip("Data that fits in a cache, and matrix or integer units, can lift a kernel above the roof");
}

void draw_bandwidths(const Report& report, const DeviceInfo& device) {
  std::vector<glm::dvec2> points;
  for (const Result& result : report.results) {
    if (const double rate = result.rate("gb_per_s"); rate > 0)
      points.emplace_back(rate * result.kernel_ms->median * 1e6, rate);
  }
  draw_first_refusal(report);
  if (points.empty()) return;
  const double fastest = std::ranges::max(points, {}, [](glm::dvec2 point) { return point.y; }).y;
  const Chart chart({points.front().x, points.back().x, true, "Bytes read and written"},
                    {0, 1.05 * fastest, false, "GB/s"}, 10);
  chart.mark(static_cast<double>(memory_facts(device).cache_bytes), "Cache");
  chart.line(points, colour::kAccent, true);
  for (const glm::dvec2& point : points) {
    if (chart.dot(point, colour::kAccent, 0.16F))
      show_tip(fmt::format("{}B: {} GB/s", short_number(point.x), format_ms(point.y)));
  }
}

}  // namespace

void draw_speed_tab(Session& session, Measurements& measurements, const Runner& runner) {
  const Job& job = session.job();
  if (!measurements.has_begun() && !runner.player.loader.is_changing())
    measurements.toggle(Kind::kCeilings, job);

  if (const Report* report =
          measured_section(measurements, job, Kind::kCeilings, "Roofline",
                           "Times vector add and fused multiply-add, while the scene is paused")) {
    if (const auto roof = roofline_of(*report)) draw_roofline(*roof, runner, measurements);
    if (measurements.is_measuring(Kind::kCeilings))
      text("Measuring this device's ceilings", colour::kMuted, Font::kSmall);
    draw_first_refusal(*report);
  }
  if (!job.scene->size.charted.empty()) {
    if (const Report* report =
            measured_section(measurements, job, Kind::kSizes, "Bandwidth by size",
                             "Checks and times this variant at many sizes, which shows the caches"))
      draw_bandwidths(*report, runner.drivers.device().info());
  }
  if (const Report* report = measured_section(measurements, job, Kind::kVariants, "Every variant",
                                              "Checks and times each variant with these settings. Key M");
      report != nullptr && !report->results.empty())
    draw_variant_table(variant_matrix(report->results), session);
}

}  // namespace clscope
