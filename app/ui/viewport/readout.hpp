#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

#include "graphics/element_reader.hpp"
#include "graphics/view.hpp"
#include "platform/clock.hpp"
#include "scenes/scene.hpp"

namespace clscope {

/// Shows the values that a Probe names, on a card in the current window. They come a frame or two late, since
/// nothing waits for them.
class Readout {
 public:
  /// Call it in every frame. `workload` is null if the view's arrays come from none.
  void update(const Probe& probe, Storages data, const Workload* workload);
  void draw_beside(ImVec2 cursor) const;
  /// Draws in the window's top left corner, if there is room.
  void draw_in_corner() const;

 private:
  struct Row {
    std::string name;
    std::string value;
    std::optional<Layout> awaited;  ///< Of the array, until the reader brings the value.
    ImU32 swatch = 0;               ///< The colour of a pixel.
  };
  struct Card {
    std::string heading;
    std::vector<Row> rows;
    std::vector<Index> places;
  };

  void request(const Probe& probe, Storages data, const Workload* workload);
  void collect();
  [[nodiscard]] ImVec2 size() const;
  void draw_at(ImVec2 corner) const;

  ElementReader reader_;
  Card coming_;
  Card shown_;
  Stopwatch since_request_;
};

/// Strokes the probe's outlines in the current window, which shows a canvas of this size.
void draw_outlines(const Probe& probe, Extent canvas);

}  // namespace clscope
