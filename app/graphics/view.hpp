#pragma once

#include <cmath>
#include <functional>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/settings.hpp"
#include "core/sources.hpp"
#include "graphics/storage.hpp"

namespace clscope {

// Positions are in pixels from the canvas's bottom left corner, like gl_FragCoord.

enum class Detail {
  kHurried,  ///< A live window on a software renderer, where a view may trade detail for speed.
  kFull,
  kExact,  ///< To be held against a painter, so a view must not amplify what OpenGL leaves imprecise.
};

struct Canvas {
  Extent size;
  Detail detail = Detail::kFull;
  /// Unless it is 0, the data is the same as in earlier draws with this number, so a hurried view may improve
  /// on their picture.
  std::uint64_t edition = 0;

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
  virtual void draw(std::span<const Storage* const> data, const Settings& look, const Canvas& canvas) = 0;
  /// Straight after draw, lays the colours of an ErrorMap of the data over it. Blending is on.
  virtual void draw_errors(std::span<const Storage* const> data, const Storage& errors, const Settings& look,
                           const Canvas& canvas) = 0;
  virtual void react(const Gesture& gesture, std::span<const Storage* const> data, Settings& look) const = 0;
  /// Whether drawing the same again would give a better picture.
  [[nodiscard]] virtual bool is_refining() const { return false; }
};

/// A view's CPU twin: the colour, with channels from 0 to 1, that belongs at a position on the canvas.
/// It is called from many threads at once, and may refer to the arrays that it was made from.
using Painter = std::function<glm::dvec3(glm::dvec2 position)>;

/// What a painter returns where OpenGL leaves the colour open.
constexpr glm::dvec3 kAnyColour{NAN, NAN, NAN};

/// Words that the window lays over a view.
struct Caption {
  std::string text;
  glm::dvec2 position;
  glm::dvec2
      anchor;  ///< The point of the text that lies there: {0, 0} is its top left, {1, 1} its bottom right.
  bool is_small = false;
};

struct ViewType {
  std::vector<Parameter> parameters;  ///< Of the look. Their names differ from every scene's.
  std::string_view mouse_help;        ///< One short line: "Drag to orbit, scroll to zoom".
  bool has_edges = false;             ///< Whether it draws geometry that multisampling would smooth.
  /// Looks, as "name=value name=value", whose pixels `validate` checks. The first is "", the default.
  std::vector<std::string_view> checked_looks;
  std::unique_ptr<View> (*create)(const Sources& sources) = nullptr;
  /// Returns no function for a look that has no painter.
  Painter (*paint)(std::span<const Array* const> data, const Settings& look, Extent canvas) = nullptr;
  /// What the panel offers, if not every parameter: those that apply to this look, with ranges and automatic
  /// values fitted to the first array. That is null until one is shown.
  std::vector<Parameter> (*controls)(const Storage* first, const Settings& look) = nullptr;
  /// Null if it has none. `subject` is the name of the scene's last output.
  std::vector<Caption> (*captions)(std::string_view subject, std::span<const Storage* const> data,
                                   const Settings& look, Extent canvas) = nullptr;
  /// If the view of this data shows its rounding errors, in which two right drivers may differ altogether:
  /// the change to the look that hides them. Null if it never does.
  std::string_view (*hide_rounding)(std::span<const Storage* const> data) = nullptr;
};

const ViewType& view_type(ViewKind kind);

inline glm::dvec2 to_vector(Extent size) { return {size.x, size.y}; }

}  // namespace clscope
