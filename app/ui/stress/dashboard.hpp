#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "ui/stress/graph.hpp"

namespace clscope::stress_view {

/// All that the window of a stress run shows.
struct RunView {
  Report report;
  std::optional<double> length_s;  ///< How long it is expected to last.
  bool is_over = false;
  std::string footer;
  unsigned picture = 0;  ///< The texture of the first scene, if there is one.
  Extent picture_size;
};

void draw_dashboard(const Canvas& canvas, const RunView& run);

/// "Starting", "No errors" or "3 errors"; once the run is over, "PASSED", "FAILED" or "NOT CHECKED", or
/// "NO ERRORS" for a sketch that has no reference.
std::string headline_of(const RunView& run);

/// The graphs for which a report has data, with the most telling first.
std::vector<Graph> graphs_of(const Report& report);
/// Of a result's card, and of its line where a graph has several.
ImU32 tint_of(const Report& report, std::size_t result);
/// In the order of the results.
std::vector<std::string> devices_of(const Report& report);

}  // namespace clscope::stress_view
