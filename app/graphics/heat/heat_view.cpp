#include "graphics/heat/heat_view.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "graphics/heat/heat_look.hpp"
#include "graphics/shader.hpp"

namespace clscope::heat_view {
namespace {

using picture_view::kPanX;
using picture_view::kPanY;
using picture_view::kZoom;

constexpr std::string_view kMapShader = "glsl/heat/map.frag";
/// The most values that are copied at once, when there are too many for one buffer texture.
constexpr int kBandTexels = 1 << 24;
/// Every driver can start a texture at a multiple of this.
constexpr int kAlignedFloats = 64;
constexpr GLsizeiptr kFloatBytes = sizeof(float);

/// A range of a buffer, in floats. A count of 0 means the whole buffer.
struct Part {
  GLuint buffer = 0;
  int start = 0;
  int count = 0;
};

Part copy_to(const Storage& band, const Part& part) {
  glBindBuffer(GL_COPY_READ_BUFFER, part.buffer);
  glBindBuffer(GL_COPY_WRITE_BUFFER, band.name());
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, kFloatBytes * part.start, 0,
                      kFloatBytes * part.count);
  return {band.name()};
}

/// While it lives, a shader reads a buffer through this uniform.
class BufferTexture {
 public:
  BufferTexture(const Shader& shader, const char* uniform, int unit, GLenum format, const Part& part) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
    if (part.count == 0) {
      glTexBuffer(GL_TEXTURE_BUFFER, format, part.buffer);
    } else {
      glTexBufferRange(GL_TEXTURE_BUFFER, format, part.buffer, kFloatBytes * part.start,
                       kFloatBytes * part.count);
    }
    glActiveTexture(GL_TEXTURE0);
    shader.set(uniform, unit);
  }

 private:
  TextureHandle texture_;
};

void draw_within(const ScreenShader& shader, const Rectangle& area) {
  const glm::ivec2 low(area.low);
  const glm::ivec2 size(area.size);
  shader.draw({{low.x, low.y}, {size.x, size.y}});
}

/// Uses the shader, with the uniforms of glsl/heat/place.glsl.
void use_for(const Shader& shader, const Pane& pane, Extent values) {
  const Extent map = pane.map;
  shader.use();
  shader.set("corner", pane.corner);
  shader.set("elements_per_pixel", 1.0 / pane.pixels_per_element);
  shader.set("map", Index{map.x, map.y, static_cast<int>(values.count() - (map.count() - map.x))});
}

/// Sets the uniforms of glsl/heat/tone.glsl.
void set_scale(const Shader& shader, const Scale& scale) {
  const int unit_power = scale.is_logarithmic ? 0 : std::ilogb(scale.width);
  shader.set("is_logarithmic", static_cast<int>(scale.is_logarithmic));
  shader.set("unit_power", unit_power);
  shader.set("low", std::ldexp(scale.low, -unit_power));
  shader.set("width", std::ldexp(scale.width, -unit_power));
}

class HeatView : public View {
 public:
  HeatView(const Sources& sources, int most_texels)
      : most_texels_(most_texels / kAlignedFloats * kAlignedFloats),
        backdrop_(sources, "glsl/backdrop.frag"),
        values_(sources, kMapShader),
        rounding_errors_(sources, kMapShader, {{"ERRORS", 1}}),
        bar_(sources, "glsl/heat/bar.frag"),
        error_map_(sources, "glsl/heat/error_map.frag") {}

  void draw(Storages data, const Settings& look, const Canvas& canvas) override {
    backdrop_.use();
    backdrop_.set("canvas", to_vector(canvas.size));
    backdrop_.draw();
    for (const Pane& pane : panes_of(data, look, canvas.size)) {
      draw_map(data, pane);
      if (!pane.bar) continue;
      bar_.use();
      bar_.set("left", pane.bar->low.x);
      bar_.set("width", pane.bar->size.x);
      pane.colours.set_uniforms(bar_);
      draw_within(bar_, *pane.bar);
    }
  }

  void draw_errors(Storages data, const Storage& errors, const Settings& look,
                   const Canvas& canvas) override {
    const Pane pane = panes_of(data, look, canvas.size).front();
    const Extent values = data.back()->layout().size;
    use_for(error_map_, pane, values);
    error_map_.set("folded_length", values.y == 1 ? static_cast<double>(values.x) : 0.0);
    error_map_.set_texture("errors", 0, errors);
    draw_within(error_map_, pane.frame);
  }

  void react(const Gesture& gesture, Storages data, Settings& look) const override {
    const std::vector<Pane> panes = panes_of(data, look, gesture.canvas);
    const glm::dvec2 start = gesture.position - gesture.drag;
    const auto distance = [&](const Pane& pane) {
      return glm::distance(start, glm::clamp(start, pane.frame.low, pane.frame.at({1, 1})));
    };
    const auto nearest = std::ranges::min_element(panes, {}, distance);
    // The element that was under the cursor stays under it.
    const glm::dvec2 held = nearest->place_of(start);
    look.set_nearest(kZoom, look[kZoom] * std::pow(1.25, gesture.wheel));
    const Pane after = panes_of(data, look, gesture.canvas)[nearest - panes.begin()];
    const glm::dvec2 middle =
        (held + after.place_of(after.frame.at({0.5, 0.5})) - after.place_of(gesture.position)) /
        to_vector(after.map);
    // A factor follows the product along one axis only.
    const bool is_factor = data[after.array]->hints().is_factor;
    if (!is_factor || after.array == 2) look.set_nearest(kPanX, middle.x);
    if (!is_factor || after.array == 1) look.set_nearest(kPanY, middle.y);
  }

 private:
  void draw_map(Storages data, const Pane& pane) const {
    const Storage& values = *data[pane.array];
    const auto total = static_cast<int>(values.layout().numbers());
    if (total <= most_texels_) return draw_part(data, pane, {values.name()}, 0, total);
    // OpenGL 3.3 cannot aim a texture at part of a buffer, so there the parts are copied out in turn.
    std::optional<Storage> band;
    if (GLAD_GL_VERSION_4_3 == 0) band.emplace(Layout{{std::min(most_texels_, kBandTexels)}}, Use::kBuffer);
    for (int start = 0, count = 0; start < total; start += count) {
      count = std::min(band ? band->layout().size.x : most_texels_, total - start);
      const Part part{values.name(), start, count};
      draw_part(data, pane, band ? copy_to(*band, part) : part, start, start + count);
    }
  }

  /// `part` holds the values from `first` to `end`.
  void draw_part(Storages data, const Pane& pane, const Part& part, int first, int end) const {
    const ScreenShader& shader = pane.shows_error ? rounding_errors_ : values_;
    use_for(shader, pane, data[pane.array]->layout().size);
    set_scale(shader, pane.scale);
    pane.colours.set_uniforms(shader);
    shader.set("first_value", first);
    shader.set("end_value", end);
    const BufferTexture values(shader, "values", 0, GL_R32UI, part);
    std::optional<BufferTexture> guide;
    if (pane.shows_error) {
      const Extent grid = data.front()->layout().size;
      shader.set("grid", Index{grid.x, grid.y});
      guide.emplace(shader, "guide", 1, GL_RGBA32UI, Part{data.front()->name()});
    }
    draw_within(shader, pane.frame);
  }

  int most_texels_;
  ScreenShader backdrop_;
  ScreenShader values_;
  ScreenShader rounding_errors_;
  ScreenShader bar_;
  ScreenShader error_map_;
};

std::vector<Parameter> controls(const Storage* first, const Settings& /*look*/) {
  std::vector<Parameter> offered = type().parameters;
  const auto leave_out = [&](const ChoiceParam& parameter) {
    std::erase_if(offered, [&](const Parameter& one) { return name_of(one) == parameter.name; });
  };
  if (first == nullptr || !has_exact_values(first->layout())) leave_out(kErrorPane);
  if (first == nullptr || first->hints().label.empty()) leave_out(kInputs);
  return offered;
}

/// A recorded picture is known by these changes. They name the inputs, so that a picture with inputs is never
/// compared with one that was recorded without them.
std::string_view recorded_look(Storages data) {
  const bool has_errors = has_exact_values(data.front()->layout());
  if (has_inputs(data.size())) return has_errors ? "inputs=shown error_pane=hidden" : "inputs=shown";
  return has_errors ? "error_pane=hidden" : "";
}

}  // namespace

std::unique_ptr<View> create(const Sources& sources, int most_texels) {
  return std::make_unique<HeatView>(sources, most_texels);
}

ViewType type() {
  return {
      .parameters = {kColours, kColourScale, kInputs, kErrorPane, kContrast, kZoom, kPanX, kPanY},
      .mouse_help = "Drag to pan, scroll to zoom",
      .checked_looks = {"", "colour_scale=log colours=fire zoom=5 pan_x=0.35"},
      .create = [](const Sources& sources) { return create(sources, gl_limit(GL_MAX_TEXTURE_BUFFER_SIZE)); },
      .paint = paint,
      .controls = controls,
      .captions = captions,
      .probe = probe,
      .idle_probe = idle_probe,
      .hide_rounding = recorded_look};
}

}  // namespace clscope::heat_view
