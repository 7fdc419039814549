#include "graphics/volume/ray_caster.hpp"

#include "graphics/context.hpp"

namespace clscope::volume_view {

RayCaster::RayCaster(const Sources& sources, Skipping skipping) : skipping_(skipping) {
  if (skipping != Skipping::kNever && GLAD_GL_VERSION_4_3 != 0) empty_space_.emplace(sources);
  if (renders_in_software() && !prefers_compute_shaders())
    empty_pixels_.emplace(sources, "glsl/volume/empty_pixels.frag");
  for (const bool is_maximum : {false, true}) {
    for (const bool is_exact : {false, true}) {
      tracers_.try_emplace({is_maximum, is_exact}, sources, "glsl/volume/trace.frag",
                           Defines{{"MAXIMUM", is_maximum ? 1 : 0}, {"EXACT", is_exact ? 1 : 0}});
    }
  }
}

void RayCaster::draw(const Storage& volume, const ResolvedLook& look, Detail detail, const Box& area) {
  if (area.size.count() == 0) return;
  const bool skips = gains_from_skipping(volume, look);
  if (skips) empty_space_->find(volume, look, area);
  const auto use = [&](const Shader& shader) {
    shader.use();
    shader.set("canvas", to_vector(look.canvas));
    look.set_ray_uniforms(shader, area);
    shader.set("stretches", kStretchesUnit);
    shader.set("tile_side", 0);
    if (skips) empty_space_->set_uniforms(shader);
  };
  if (empty_pixels_) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    use(*empty_pixels_);
    empty_pixels_->draw(area);
    glDepthFunc(GL_LEQUAL);
  }
  const ScreenShader& tracer = tracers_.at({look.mode == Mode::kMaximum, detail == Detail::kExact});
  use(tracer);
  look.transfer.set_uniforms(tracer);
  tracer.set_texture("volume", 0, volume);
  const double haste = detail == Detail::kHurried ? 1.6 : 1;
  tracer.set("step_length", haste * look.rays.step_length);
  tracer.set("voxels_per_step", haste * kVoxelsPerStep);
  tracer.draw(area);
  glDisable(GL_DEPTH_TEST);
}

bool RayCaster::gains_from_skipping(const Storage& volume, const ResolvedLook& look) const {
  if (!empty_space_ || look.mode != Mode::kSolid) return false;
  if (skipping_ == Skipping::kAlways || volume.brick_maxima() != nullptr) return true;
  // The search reads every voxel, which pays only if the rays would take many more samples than that.
  const double samples =
      static_cast<double>(look.canvas.count()) * look.rays.longest_side / look.rays.step_length;
  return !renders_in_software() && samples > 4 * static_cast<double>(volume.layout().size.count());
}

}  // namespace clscope::volume_view
