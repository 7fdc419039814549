#pragma once

#include <imgui.h>

#include <map>
#include <string>
#include <vector>

#include "ui/playback/runner.hpp"

namespace clscope {

/// Shows what the ALU lab compares: each operation, how accurate it is, and how fast it was when it last ran.
class OperationBoard {
 public:
  OperationBoard(Session& session, const Runner& runner) : session_(session), runner_(runner) {}

  /// Draws downward from `corner`, if the running scene is such a lab, and returns the height that it took.
  float draw(ImVec2 corner, float width);

 private:
  struct Timing {
    double ms = 0;
    double billions_a_second = 0;
  };

  void take_timing(const Pipeline& pipeline, const ChoiceParam& operation);
  /// Draws the column heads, and a row for each of these choices.
  void draw_group(const char* title, std::span<const std::string_view> choices, const ChoiceParam& operation,
                  ImVec2 corner, float width);

  Session& session_;
  const Runner& runner_;
  std::vector<std::string> conditions_;  ///< The variant and the other settings, which all timings share.
  std::map<std::string, Timing, std::less<>> timings_;
  std::string running_;
  std::vector<std::string> waiting_;  ///< While all are being timed: those that are still to run, in order.
};

}  // namespace clscope
