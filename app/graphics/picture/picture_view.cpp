#include "graphics/picture/picture_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "graphics/shader.hpp"
#include "graphics/view.hpp"

namespace clscope::picture_view {
namespace {

using glm::dvec2;

/// The canvas counts y upward and a picture downward.
constexpr dvec2 kFlip{1, -1};
constexpr std::string_view kShader = "glsl/picture/picture.frag";

dvec2 within_bounds(dvec2 centre, dvec2 size, Extent canvas) {
  const dvec2 margin = glm::min(to_vector(canvas) / size, 1.0) / 2.0;
  return glm::clamp(centre, margin, 1.0 - margin);
}

class PictureView : public View {
 public:
  explicit PictureView(const Sources& sources)
      : one_tap_(sources, kShader, {{"TAPS", 1}}),
        two_taps_(sources, kShader, {{"TAPS", 2}}),
        any_taps_(sources, kShader),
        removed_(sources, kShader, {{"REMOVED", 1}}),
        overlay_(sources) {}

  void draw(Storages data, const Settings& look, const Canvas& canvas) override {
    const Placement placement(data[0]->layout().size, look, canvas.size);
    const int line = static_cast<int>(wipe_x(look, canvas.size));
    const int taps = placement.taps(canvas.hurried());
    const auto draw_columns = [&](const ScreenShader& shader, const Storage& picture, int first, int end) {
      shader.use();
      shader.set("canvas", to_vector(canvas.size));
      shader.set("wipe_x", wipe_x(look, canvas.size));
      shader.set("corner", placement.corner);
      shader.set("texels", to_vector(picture.layout().size));
      shader.set("texels_per_pixel", 1 / placement.scale);
      shader.set("taps", taps);
      shader.set("texels_per_tap", taps > 1 && !canvas.hurried() ? 2 : 1);
      shader.set_texture("picture", 0, picture);
      shader.set_texture("before", 1, *data[0]);
      shader.draw({{first, 0}, {end - first, canvas.size.y}});
    };

    // Each side has its own draw, since a software renderer would run both arms of a branch between textures.
    const ScreenShader& plain = taps == 1 ? one_tap_ : taps == 2 ? two_taps_ : any_taps_;
    draw_columns(plain, *data[0], 0, line);
    draw_columns(look.is(kAfter, "removed") ? removed_ : plain, *data[1], line, canvas.size.x);
  }

  void draw_errors(Storages data, const Storage& errors, const Settings& look,
                   const Canvas& canvas) override {
    const Placement placement(data[0]->layout().size, look, canvas.size);
    overlay_.draw(errors, placement.corner, placement.size);
  }

  void react(const Gesture& gesture, Storages data, Settings& look) const override {
    if (gesture.drag == dvec2(0) && gesture.wheel == 0) return;
    const Extent picture = data[0]->layout().size;
    const Placement before(picture, look, gesture.canvas);
    look.set_nearest(kZoom, look[kZoom] * std::pow(1.25, gesture.wheel));
    const Placement after(picture, look, gesture.canvas);

    // The point that was under the cursor stays under it.
    const dvec2 cursor = gesture.position - to_vector(gesture.canvas) / 2.0;
    const dvec2 held = before.centre + kFlip * (cursor - gesture.drag) / before.size;
    const dvec2 centre = within_bounds(held - kFlip * cursor / after.size, after.size, gesture.canvas);
    look.set_nearest(kPanX, centre.x);
    look.set_nearest(kPanY, centre.y);
  }

 private:
  ScreenShader one_tap_;
  ScreenShader two_taps_;
  ScreenShader any_taps_;
  ScreenShader removed_;
  Overlay overlay_;
};

Probe probe(dvec2 position, Storages data, const Settings& look, Extent canvas) {
  const Extent size = data[0]->layout().size;
  const Placement placement(size, look, canvas);
  const dvec2 texel = glm::floor(kFlip * (position - placement.corner) / placement.scale);
  if (texel != glm::clamp(texel, dvec2(0), to_vector(size) - 1.0)) return {};
  const Index index{static_cast<int>(texel.x), static_cast<int>(texel.y)};
  Probe found{fmt::format("x {}, y {}", index.x, index.y), {{"Before", 0, index}, {"After", 1, index}}};
  // A smaller texel would be hidden by its own outline.
  if (placement.scale >= 8)
    found.outlines = {
        {placement.corner + kFlip * (texel + dvec2(0, 1)) * placement.scale, dvec2(placement.scale)}};
  return found;
}

}  // namespace

Placement::Placement(Extent picture, const Settings& look, Extent canvas) {
  const dvec2 to_fill = to_vector(canvas) / to_vector(picture);
  scale = std::min(to_fill.x, to_fill.y) * look[kZoom];
  size = to_vector(picture) * scale;
  centre = within_bounds({look[kPanX], look[kPanY]}, size, canvas);
  corner = glm::round(to_vector(canvas) / 2.0 - kFlip * centre * size);
}

int Placement::taps(bool hurried) const {
  return static_cast<int>(std::min(std::ceil(1 / scale), hurried ? 2.0 : 8.0));
}

ViewType type() {
  return {.parameters = {kAfter, kWipe, kZoom, kPanX, kPanY},
          .mouse_help = "Drag to pan, scroll to zoom",
          .checked_looks = {"", "view=removed zoom=12 pan_x=0.35"},
          .create = make_view<PictureView>,
          .paint = paint,
          .probe = probe};
}

}  // namespace clscope::picture_view
