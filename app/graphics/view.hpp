#pragma once

#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <string>
#include <vector>

#include "core/check.hpp"
#include "core/settings.hpp"
#include "core/sources.hpp"
#include "graphics/shader.hpp"
#include "graphics/storage.hpp"

namespace clscope {

/// While it lives, what is drawn is laid over what is there, by its alpha.
class Blending {
 public:
  Blending() {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  }
  ~Blending() { glDisable(GL_BLEND); }
  Blending(const Blending&) = delete;
  Blending& operator=(const Blending&) = delete;
};

/// Stretches a picture over a rectangle of the canvas.
class Overlay {
 public:
  explicit Overlay(const Sources& sources) : shader_(sources, "glsl/overlay.frag") {}

  void draw(const Storage& picture, glm::dvec2 top_left, glm::dvec2 size) const {
    shader_.use();
    shader_.set("corner", top_left);
    shader_.set("size", size);
    shader_.set_texture("picture", 0, picture);
    shader_.draw();
  }

 private:
  ScreenShader shader_;
};

// Positions are in pixels from the canvas's bottom left corner, like gl_FragCoord.

enum class Detail {
  kHurried,  ///< A live window on a software renderer, where a view may trade detail for speed.
  kFull,
  kExact,  ///< For the pixel check, where a view must not amplify what OpenGL leaves imprecise.
};

struct Canvas {
  Extent size;
  Detail detail = Detail::kFull;
  /// Draws with the same nonzero number have the same data, so a hurried view may refine its last picture.
  std::uint64_t data_version = 0;

  [[nodiscard]] bool hurried() const { return detail == Detail::kHurried; }
};

/// What the mouse did on the canvas since the last frame.
struct Gesture {
  Extent canvas;
  glm::dvec2 position;
  glm::dvec2 drag;   ///< Zero unless a button is held.
  double wheel = 0;  ///< Notches; positive zooms in.
};

/// Draws a scene's arrays; ViewKind says which. All that a user can change, camera included, is in the
/// `look` settings, so that any picture can be made again from the command line.
class View {
 public:
  virtual ~View() = default;

  /// Covers every pixel of the bound framebuffer. Depth testing and blending are off before and after.
  virtual void draw(Storages data, const Settings& look, const Canvas& canvas) = 0;
  /// Lays the colours of an ErrorMap over the picture. Call it straight after draw, with blending on.
  virtual void draw_errors(Storages data, const Storage& errors, const Settings& look,
                           const Canvas& canvas) = 0;
  /// Changes the look as the mouse asks.
  virtual void react(const Gesture& gesture, Storages data, Settings& look) const = 0;
  /// Whether drawing the same again would give a better picture.
  [[nodiscard]] virtual bool is_refining() const { return false; }
};

/// A view's CPU reference. It returns the colour, from 0 to 1, that belongs at a position on the canvas.
/// It is called from many threads at once, and may refer to the arrays that it was made from.
using Painter = std::function<glm::dvec3(glm::dvec2 position)>;

/// What a painter returns where OpenGL's specification allows any colour.
constexpr glm::dvec3 kAnyColour{NAN, NAN, NAN};

/// Words that the window lays over a view. It leaves out a caption that would cover an earlier one.
struct Caption {
  std::string text;
  glm::dvec2 position;
  glm::dvec2 anchor;  ///< The point of the text at `position`: {0, 0} is top left, {1, 1} bottom right.
  bool is_small = false;
};

/// One element of one of a view's arrays. The window reads it without waiting, and shows it after its name.
struct Element {
  std::string name;       ///< Such as "Before" or "C[3, 4]".
  std::size_t array = 0;  ///< Its array's place among the view's arrays and then the scene's operands.
  Index index;
};

/// A rectangle of the canvas that the window outlines.
struct Outline {
  glm::dvec2 low;
  glm::dvec2 size;
};

/// What lies at a position on the canvas.
struct Probe {
  std::string heading;            ///< Where that is, such as "x 3, y 4, z 5".
  std::vector<Element> elements;  ///< Empty if nothing lies there.
  std::vector<Outline> outlines;  ///< Those elements, and any that they are computed from.
};

struct ViewType {
  std::vector<Parameter> parameters;  ///< The settings of a look. No scene may use the same names.
  std::string_view mouse_help;        ///< One short line: "Drag to orbit, scroll to zoom".
  bool has_edges = false;             ///< Whether it draws geometry that multisampling would smooth.
  /// Looks, as "name=value name=value", whose pixels `validate` checks. The first is "", the default.
  std::vector<std::string_view> checked_looks;
  std::unique_ptr<View> (*create)(const Sources& sources) = nullptr;
  /// Returns no function for a look that has no painter.
  Painter (*paint)(Arrays data, const Settings& look, Extent canvas) = nullptr;
  /// Returns the parameters that the panel offers for this look, with ranges fitted to the `first` array,
  /// which is null until a frame is shown. Without this function the panel offers every parameter.
  std::vector<Parameter> (*controls)(const Storage* first, const Settings& look) = nullptr;
  /// Null if the view has no captions. `subject` is the name of the scene's last output.
  std::vector<Caption> (*captions)(std::string_view subject, Storages data, const Settings& look,
                                   Extent canvas) = nullptr;
  /// Null if the view has no values to show under the cursor.
  Probe (*probe)(glm::dvec2 position, Storages data, const Settings& look, Extent canvas) = nullptr;
  /// Returns what to pick out at this time while the cursor is elsewhere. It may be null.
  Probe (*idle_probe)(double seconds, Storages data, const Settings& look, Extent canvas) = nullptr;
  /// Returns the change to the look that hides rounding errors, which differ even between two correct
  /// drivers. It is null if the view never draws them.
  std::string_view (*hide_rounding)(Storages data) = nullptr;
};

template <class Kind>
std::unique_ptr<View> make_view(const Sources& sources) {
  return std::make_unique<Kind>(sources);
}

const ViewType& view_type(ViewKind kind);

inline glm::dvec2 to_vector(Extent size) { return {size.x, size.y}; }

/// Compares every pixel with the painter's. The picture must be drawn with Detail::kExact and one sample.
///
/// OpenGL lets a driver snap vertices to 1/16 of a pixel and filter textures with 8-bit weights. So a channel
/// is right if it is within 2 levels of the range of colours that the painter gives within 1/16 of a pixel.
Verdict check_pixels(const Array& picture, const Painter& painter, const TileObserver& observe = {});

/// The CPU reference of backdrop in glsl/backdrop.glsl.
inline glm::dvec3 backdrop(glm::dvec2 position, Extent canvas) {
  const glm::dvec2 from_glow = position / to_vector(canvas) - glm::dvec2(0.5, 0.62);
  const double glow = 1 / (1 + 5 * glm::dot(from_glow, from_glow));
  return glm::mix(glm::dvec3(0.016, 0.02, 0.04), glm::dvec3(0.095, 0.115, 0.21), glow * glow);
}

/// A view that lists this shows "before" left of the line and "after" right of it. The window adds the
/// handle and the captions, and does the dragging.
constexpr RealParam kWipe{.name = "wipe",
                          .label = "Divider",
                          .initial = 0.5,
                          .min = 0,
                          .max = 1,
                          .help = "Where the line between before and after stands"};

/// For the uniform `wipe_x` of glsl/wipe.glsl: a whole number of pixels.
inline double wipe_x(const Settings& look, Extent canvas) { return std::round(look[kWipe] * canvas.x); }

/// The CPU reference of with_wipe_line in glsl/wipe.glsl.
inline glm::dvec3 with_wipe_line(glm::dvec3 colour, double x, double line_x, Extent canvas) {
  return line_x > 0 && line_x < canvas.x && std::abs(x - line_x) < 1 ? glm::dvec3(0.95) : colour;
}

}  // namespace clscope
