#pragma once

#include <optional>

#include "graphics/framebuffer.hpp"
#include "graphics/gl_timer.hpp"
#include "ui/session.hpp"

namespace clscope {

/// The part of the window that shows the scene: its picture, the mouse on it, and the captions over it.
/// The picture is kept, so that the panel can be redrawn without drawing the scene again.
class Stage {
 public:
  /// Handles the mouse and lays out the captions, inside a Dear ImGui frame.
  void interact(Session& session, Extent window);
  /// Puts the picture in the window's framebuffer, drawing it first if anything has changed.
  void draw(Session& session);

  [[nodiscard]] Extent size() const { return place_.size; }
  [[nodiscard]] double draw_ms() const { return timer_.ms(); }
  /// Whether more calls of draw would improve the picture.
  [[nodiscard]] bool is_refining() const { return is_refining_; }

 private:
  void handle_mouse(const Session::Exhibit& exhibit);

  Box place_{{}, {256, 256}};  ///< In the window's pixels.
  std::optional<Framebuffer> picture_;
  int samples_ = 0;
  Settings drawn_look_;
  GlTimer timer_;
  bool holds_wipe_ = false;
  bool is_refining_ = false;
};

}  // namespace clscope
