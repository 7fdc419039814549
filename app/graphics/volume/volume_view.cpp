#include "graphics/volume/volume_view.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "graphics/orbit.hpp"
#include "graphics/shader.hpp"
#include "graphics/view.hpp"
#include "graphics/volume/annotations.hpp"
#include "graphics/volume/ray_caster.hpp"
#include "graphics/volume/refiner.hpp"
#include "graphics/volume/volume_look.hpp"

namespace clscope::volume_view {
namespace {

/// Sets the uniforms of glsl/volume/plane.glsl.
void set_pane(const Shader& shader, const Pane& pane) {
  shader.set("right", pane.right);
  shader.set("up", pane.up);
  shader.set("point", pane.point);
  shader.set("point_pixel", pane.pixel);
  shader.set("pixels_per_voxel", pane.pixels_per_voxel);
  shader.set("pane_corner", glm::dvec2(pane.area.origin.x, pane.area.origin.y));
}

/// Runs the shader in use over the part of each pane that lies in the columns of `area`.
void draw_panes(const ScreenShader& shader, const ResolvedLook& look, const Box& area) {
  shader.set("canvas", to_vector(look.canvas));
  shader.set("voxels", look.shape.voxels);
  shader.set("marks", look.mode == Mode::kThree ? 1.0 : 0.0);
  for (const Pane& pane : look.panes) {
    set_pane(shader, pane);
    const Box& part = pane.area;
    const int left = std::max(area.origin.x, part.origin.x);
    const int right = std::min(area.origin.x + area.size.x, part.origin.x + part.size.x);
    shader.draw({{left, part.origin.y}, {std::max(right - left, 0), part.size.y}});
  }
}

void draw_wipe_line(const Settings& look, Extent canvas) {
  const int line = static_cast<int>(wipe_x(look, canvas));
  if (line == 0 || line == canvas.x) return;
  glEnable(GL_SCISSOR_TEST);
  glScissor(line - 1, 0, 2, canvas.y);
  glClearColor(0.95F, 0.95F, 0.95F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
}

/// Puts the point where the slices meet under the mouse.
void move_point(glm::dvec2 mouse, const ResolvedLook& resolved, Settings& look) {
  const Pane* pane = resolved.pane_at(mouse);
  if (pane == nullptr) return;
  const Shape& shape = resolved.shape;
  const glm::dvec3 pixels =
      glm::abs(shape.voxels * pane->pixels_per_voxel * shape.toward) / resolved.settings[kVolumeZoom];
  const glm::dvec2 from_middle =
      mouse - glm::dvec2(pane->area.origin.x, pane->area.origin.y) - to_vector(pane->area.size) / 2.0;
  look.set_nearest(kSlices.at(pane->across), 0.5 + from_middle.x / pixels[pane->across]);
  look.set_nearest(kSlices.at(pane->upward), 0.5 + from_middle.y / pixels[pane->upward]);
}

class VolumeView : public View {
 public:
  VolumeView(const Sources& sources, Skipping skipping)
      : ray_caster_(sources, skipping),
        slice_(sources, "glsl/volume/slice.frag"),
        colour_bar_(sources, "glsl/volume/colour_bar.frag"),
        ray_errors_(sources, "glsl/volume/ray_errors.frag"),
        slice_errors_(sources, "glsl/volume/slice_errors.frag") {}

  void draw(Storages data, const Settings& look, const Canvas& canvas) override {
    const ResolvedLook resolved(data, look, canvas.size);
    if (canvas.hurried()) {
      refiner_.draw(look, canvas, is_flat(resolved.mode), [&](const Canvas& on, const Box& rows) {
        draw_sides(data, ResolvedLook(data, resolved.settings, on.size), on.detail, rows);
      });
    } else {
      draw_sides(data, resolved, canvas.detail, {{}, canvas.size});
    }
    draw_wipe_line(look, canvas.size);
    if (resolved.colour_bar) draw_colour_bar(*resolved.colour_bar, resolved.transfer);
  }

  [[nodiscard]] bool is_refining() const override { return refiner_.is_refining(); }

  void draw_errors(Storages data, const Storage& errors, const Settings& look,
                   const Canvas& canvas) override {
    const ResolvedLook resolved(data, look, canvas.size);
    const ScreenShader& shader = is_flat(resolved.mode) ? slice_errors_ : ray_errors_;
    shader.use();
    shader.set_texture("errors", 0, errors);
    if (is_flat(resolved.mode)) return draw_panes(shader, resolved, {{}, canvas.size});
    resolved.set_ray_uniforms(shader, {{}, canvas.size});
    shader.draw();
  }

  void react(const Gesture& gesture, Storages data, Settings& look) const override {
    const ResolvedLook resolved(data, look, gesture.canvas);
    const bool orbits = !is_flat(resolved.mode);
    Settings moved = resolved.settings;
    orbit(gesture, moved);
    // The zoom is fixed by an orbit too, or it would change as the volume turns.
    if (orbits || gesture.wheel != 0) look.set_nearest(kVolumeZoom, moved[kVolumeZoom]);
    if (gesture.drag == glm::dvec2(0)) return;
    if (orbits) {
      for (const RealParam& angle : {kVolumeYaw, kVolumePitch}) look.set_nearest(angle, moved[angle]);
    } else if (resolved.mode == Mode::kThree) {
      move_point(gesture.position, resolved, look);
    } else {
      const RealParam& slice = kSlices.at(axis_of(look));
      look.set_nearest(slice, look[slice] + gesture.drag.y / gesture.canvas.y);
    }
  }

 private:
  /// Draws "before" and "after" apart, since a software renderer would run both arms of a branch between
  /// them.
  void draw_sides(Storages data, const ResolvedLook& look, Detail detail, const Box& rows) {
    const std::array<int, 3> columns{0, static_cast<int>(wipe_x(look.settings, look.canvas)), look.canvas.x};
    for (const std::size_t side : {0, 1}) {
      const Box area{{columns.at(side), rows.origin.y},
                     {columns.at(side + 1) - columns.at(side), rows.size.y}};
      if (is_flat(look.mode)) {
        slice_.use();
        look.transfer.set_uniforms(slice_);
        slice_.set_texture("volume", 0, *data[side]);
        draw_panes(slice_, look, area);
      } else {
        ray_caster_.draw(*data[side], look, detail, area);
      }
    }
  }

  void draw_colour_bar(const Box& bar, const TransferFunction& transfer) const {
    colour_bar_.use();
    transfer.colours.set_uniforms(colour_bar_);
    colour_bar_.set("corner", glm::dvec2(bar.origin.x, bar.origin.y));
    colour_bar_.set("size", to_vector(bar.size));
    colour_bar_.draw({bar.origin + Index{-1, -1}, {bar.size.x + 2, bar.size.y + 2}});
  }

  RayCaster ray_caster_;
  ScreenShader slice_;
  ScreenShader colour_bar_;
  ScreenShader ray_errors_;
  ScreenShader slice_errors_;
  Refiner refiner_;
};

}  // namespace

std::unique_ptr<View> create(const Sources& sources, Skipping skipping) {
  return std::make_unique<VolumeView>(sources, skipping);
}

ViewType type() {
  return {.parameters = {kMode, kVolumeColours, kColourBar, kWindow, kLevel, kSurface, kClip, kAxis,
                         kSlices[0], kSlices[1], kSlices[2], kWipe, kVolumeYaw, kVolumePitch, kVolumeZoom},
          .mouse_help = "Drag to orbit or to move the slices, scroll to zoom",
          .checked_looks = {"", "view=three"},
          .create = [](const Sources& sources) { return create(sources, Skipping::kWhereFaster); },
          .paint = paint,
          .controls = controls,
          .captions = captions,
          .probe = probe};
}

}  // namespace clscope::volume_view
