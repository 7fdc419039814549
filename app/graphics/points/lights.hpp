#pragma once

#include <memory>

#include "graphics/points/points_view.hpp"

namespace clscope::points_view {

/// Draws the first `count` bodies of the buffer as points, with the program in use.
void draw_points(const VertexArrayHandle& vertex_array, const Storage& bodies, int count);

/// Adds up the light of the bodies' spots in each layer.
class Lights {
 public:
  /// Blends points into the layers. Any OpenGL 3.3 can.
  static std::unique_ptr<Lights> blended(const Sources& sources);
  /// Adds whole numbers atomically in a compute shader, so every run gives the same bits.
  static std::unique_ptr<Lights> counted(const Sources& sources);
  /// Whether counted() can hold these layers.
  static bool can_count(const Layers& layers);

  virtual ~Lights() = default;

  /// It may leave another framebuffer bound.
  void add_up(const Storage& bodies, const Layers& layers, const glm::dmat4& to_clip, Extent canvas);
  /// A float32 texture, since a half would stop growing under thousands of faint stars.
  [[nodiscard]] const Storage& light(std::size_t layer) const { return *textures_.at(layer); }

 protected:
  /// Uses the shader, with the uniforms of glsl/points/spot.glsl.
  static void use_for(const Shader& shader, const Layer& layer, const glm::dmat4& to_clip, Extent canvas);

 private:
  /// Called whenever light(layer) is a new texture.
  virtual void fit(std::size_t layer) = 0;
  virtual void fill(const Storage& bodies, const Layers& layers, const glm::dmat4& to_clip,
                    Extent canvas) = 0;

  std::array<std::unique_ptr<Storage>, Layers().size()> textures_;
};

}  // namespace clscope::points_view
