#pragma once

#include "ui/editor/edits.hpp"
#include "ui/playback/runner.hpp"
#include "ui/state/tour.hpp"
#include "ui/viewport/operation_board.hpp"
#include "ui/viewport/pane.hpp"

namespace clscope {

/// The part of the window that shows the scene: one pane, or two in a race, and the captions around them.
class Viewport {
 public:
  Viewport(Session& session, Runner& runner, const Tour& tour, Messages& messages, const Edits& edits)
      : session_(session), runner_(runner), tour_(tour), messages_(messages), edits_(edits) {}

  /// Takes the window from `left` on, inside a Dear ImGui frame.
  void interact(float left, bool has_panel);
  /// Draws the pictures that are out of date, and returns whether there were any.
  bool paint();
  /// Puts them in the window's framebuffer.
  void present() const;
  /// Leaves the window's framebuffer bound and empty, for a frame without a scene.
  static void present_nothing();

  /// Of a pane.
  [[nodiscard]] Extent size() const { return main_.size(); }
  [[nodiscard]] double draw_ms() const { return main_.draw_ms(); }
  [[nodiscard]] bool is_refining() const { return main_.is_refining() || rival_.is_refining(); }

 private:
  enum class Side { kMain, kRival };
  /// Nothing before the first frame, and for the rival nothing outside a race.
  [[nodiscard]] std::optional<PaneContent> content(Side side) const;
  /// What stands in for a hidden panel.
  void draw_summary() const;
  void draw_messages(bool has_panel);

  Session& session_;
  Runner& runner_;
  const Tour& tour_;
  Messages& messages_;
  const Edits& edits_;
  OperationBoard operations_{session_, runner_};
  Pane main_;
  Pane rival_;
  std::string notice_;
  Stopwatch since_notice_;
};

}  // namespace clscope
