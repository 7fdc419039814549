#pragma once

#include <imgui.h>

#include <memory>
#include <optional>

#include "graphics/framebuffer.hpp"
#include "graphics/gl_timer.hpp"
#include "ui/playback/player.hpp"
#include "ui/playback/verifier.hpp"
#include "ui/viewport/readout.hpp"

namespace clscope {

/// A sketch with no input has no "before" to wipe to.
inline bool has_before(const Scene& scene) { return !scene.sketch || scene.takes != InputKind::kNone; }

/// What a pane draws: a running scene, or a recorded picture beside the live one.
struct PaneContent {
  View& view;
  std::vector<const Storage*> data;
  Settings& look;
  const Verifier& verifier;
  const Pipeline* pipeline = nullptr;  ///< Null for a recorded picture.
  std::uint64_t data_version = 0;

  [[nodiscard]] bool has_wipe() const {
    return look.has(kWipe.name) && (pipeline == nullptr || has_before(*pipeline->job().scene));
  }
  [[nodiscard]] const ViewType& type() const {
    return view_type(pipeline != nullptr ? pipeline->job().scene->view : ViewKind::kPicture);
  }
};

/// One picture of the viewport: the scene, the mouse on it, and the captions that belong to it. The picture
/// is kept, so that the panel can be redrawn without drawing the scene again.
class Pane {
 public:
  /// Takes this rectangle of the window, inside a Dear ImGui frame.
  void interact(const char* name, const std::optional<PaneContent>& content, const Player& player,
                bool has_hung, ImVec2 corner, ImVec2 size);
  /// Draws the picture if it is out of date, and returns whether it did.
  bool paint(const std::optional<PaneContent>& content, bool is_stale, bool may_refine, Detail detail);
  /// Puts the picture in the window's framebuffer.
  void present() const;
  /// The part of the window that present() fills.
  [[nodiscard]] Box covered() const { return picture_ ? place_ : Box{{}, {0, 0}}; }

  [[nodiscard]] Extent size() const { return place_.size; }
  [[nodiscard]] double draw_ms() const { return timer_.ms(); }
  /// Whether more calls of paint would improve the picture.
  [[nodiscard]] bool is_refining() const { return is_refining_; }

 private:
  /// On the canvas.
  [[nodiscard]] glm::dvec2 cursor() const;
  void handle_mouse(const PaneContent& content);
  /// Outlines and reads the values under the cursor, and returns whether there are any. If not, it takes
  /// those that the view picks out by itself.
  bool pick_out_values(const PaneContent& content, bool is_hovered, bool is_paused);

  Box place_{{}, {256, 256}};  ///< In the window's pixels, from its bottom left.
  std::unique_ptr<Framebuffer> picture_;
  int samples_ = 0;
  Settings drawn_look_;
  GlTimer timer_;
  Readout readout_;
  double played_seconds_ = 0;
  bool holds_wipe_ = false;
  bool is_refining_ = false;
};

}  // namespace clscope
