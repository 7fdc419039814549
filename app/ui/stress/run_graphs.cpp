#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "report/stress_formats.hpp"
#include "ui/stress/dashboard.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope::stress_view {
namespace {

constexpr ImU32 kViolet = IM_COL32(178, 150, 255, 255);
constexpr ImU32 kBlue = IM_COL32(104, 176, 255, 255);
constexpr ImU32 kOrange = IM_COL32(255, 152, 84, 255);
constexpr ImU32 kYellow = IM_COL32(250, 214, 100, 255);
constexpr std::array kPalette{colour::kAccent, kViolet, kBlue, kYellow, kOrange};

using Figure = std::function<std::optional<double>(const Sample&)>;

Graph::Line line_of(const Report& report, std::size_t result, const Figure& figure) {
  Graph::Line line{tint_of(report, result)};
  for (const Sample& sample : report.series) {
    if (sample.result != result) continue;
    if (const std::optional<double> value = figure(sample))
      line.points.emplace_back(static_cast<float>(sample.seconds), static_cast<float>(*value));
  }
  return line;
}

/// The first result of each device that has samples.
std::vector<std::size_t> sampled_results(const Report& report) {
  std::vector<std::size_t> results;
  for (std::size_t place = 0; place < report.results.size(); ++place) {
    const bool is_new =
        results.empty() || report.results[results.back()].device != report.results[place].device;
    if (is_new && newest_sample(report, place) != nullptr) results.push_back(place);
  }
  return results;
}

/// Drops empty lines, and shows the newest value of the first, or the highest of several.
Graph finished(Graph graph, const char* unit) {
  std::erase_if(graph.lines, [](const Graph::Line& line) { return line.points.empty(); });
  float newest = 0;
  for (const Graph::Line& line : graph.lines) newest = std::max(newest, line.points.back().y);
  if (!graph.lines.empty()) graph.reading = fmt::format("{:.0f}{}", newest, unit);
  if (graph.lines.size() == 1) graph.lines.front().tint = graph.tint;
  return graph;
}

Graph sensor_graph(const Report& report, const char* title, const SensorKind& kind, ImU32 tint) {
  Graph graph{.title = title, .tint = tint};
  for (const std::size_t result : sampled_results(report))
    graph.lines.push_back(
        line_of(report, result, [&](const Sample& sample) { return sample.sensors.of(kind); }));
  return finished(graph, fmt::format(" {}", kind.unit).c_str());
}

Graph power_graph(const Report& report) {
  Graph graph = sensor_graph(report, "Power", kPower, kYellow);
  if (graph.lines.size() != 1 || devices_of(report).size() != 1) return graph;
  if (const std::optional<double> limit = report.series.back().sensors.of(kPowerLimit)) {
    graph.limit = static_cast<float>(*limit);
    graph.title = fmt::format("Power, of {:.0f} W", *limit);
  }
  return graph;
}

Graph speed_graph(const Report& report) {
  Graph graph{.title = "Speed, % of peak", .tint = colour::kAccent};
  const std::vector<std::size_t> firsts = sampled_results(report);
  for (std::size_t result = 0; result < report.results.size(); ++result) {
    // The parts of the mixed load keep in step, so one line serves them all.
    if (!report.levels.empty() && std::ranges::count(firsts, result) == 0) continue;
    Graph::Line& line = graph.lines.emplace_back(line_of(report, result, &Sample::rate));
    float best = 0;
    for (const ImVec2& point : line.points) best = std::max(best, point.y);
    for (ImVec2& point : line.points) point.y = 100 * (point.y / best);
  }
  return finished(graph, "%");
}

Graph checks_graph(const Report& report) {
  Graph graph{.title = "Checks", .tint = kBlue};
  for (const std::size_t result : sampled_results(report))
    graph.lines.push_back(
        line_of(report, result, [](const Sample& sample) { return static_cast<double>(sample.checks); }));
  return finished(graph, "");
}

}  // namespace

std::vector<std::string> devices_of(const Report& report) {
  std::vector<std::string> devices;
  for (const Result& result : report.results) {
    if (devices.empty() || devices.back() != result.device) devices.push_back(result.device);
  }
  return devices;
}

ImU32 tint_of(const Report& report, std::size_t result) {
  const std::vector<std::string> devices = devices_of(report);
  const std::size_t device = std::ranges::find(devices, report.results[result].device) - devices.begin();
  return kPalette.at((devices.size() > 1 ? device : result) % kPalette.size());
}

std::vector<Graph> graphs_of(const Report& report) {
  std::vector<Graph> graphs{power_graph(report), sensor_graph(report, "Temperature", kTemperature, kOrange),
                            sensor_graph(report, "Clock", kClock, kViolet)};
  std::erase_if(graphs, [](const Graph& graph) { return graph.lines.empty(); });
  graphs.push_back(speed_graph(report));
  if (graphs.size() % 2 == 1) graphs.push_back(checks_graph(report));
  return graphs;
}

}  // namespace clscope::stress_view
