#pragma once

#include "ui/pane.hpp"

namespace clscope {

/// The part of the window that shows the scene: one pane, or two in a race, and the captions around them.
class Stage {
 public:
  /// Takes the window from `left` on, inside a Dear ImGui frame.
  void interact(Session& session, float left);
  /// Draws the pictures that are out of date, and returns whether there were any.
  bool paint(Session& session);
  /// Puts them in the window's framebuffer.
  void present() const;

  /// Of a pane.
  [[nodiscard]] Extent size() const { return main_.size(); }
  [[nodiscard]] double draw_ms() const { return main_.draw_ms(); }
  [[nodiscard]] bool is_refining() const { return main_.is_refining() || rival_.is_refining(); }

 private:
  void draw_messages(const Session& session);

  Pane main_;
  Pane rival_;
  std::string notice_;
  Stopwatch since_notice_;
  Stopwatch since_panel_;
};

}  // namespace clscope
