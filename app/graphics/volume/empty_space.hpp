#pragma once

#include <cstddef>

#include "graphics/shader.hpp"
#include "graphics/volume/volume_look.hpp"

namespace clscope::volume_view {

/// Finds, for each tile of pixels, the stretch of its rays outside which nothing is solid. Nothing is kept
/// from one search to the next, so the volume may change freely. It needs OpenGL 4.3.
class EmptySpace {
 public:
  explicit EmptySpace(const Sources& sources);

  /// Searches for the rays of `area`. It uses the volume's brick maxima if it has them, and else reads the
  /// voxels.
  void find(const Storage& volume, const ResolvedLook& look, const Box& area);
  /// Gives the result to the shader in use, which includes glsl/volume/stretch.glsl.
  void set_uniforms(const Shader& shader) const;

 private:
  void add_bricks_from_maxima(const Array& maxima, double threshold) const;
  void add_bricks_from_voxels(const Storage& volume, double threshold) const;

  Shader from_list_;
  Shader from_voxels_;
  BufferHandle occupied_;
  BufferHandle stretches_;
  TextureHandle stretches_as_texture_;
  std::size_t room_ = 0;  ///< How many tiles `stretches_` holds.
  int tile_side_ = 0;
  int tile_columns_ = 0;
};

/// The texture unit of the sampler in glsl/volume/stretch.glsl.
constexpr int kStretchesUnit = 1;

}  // namespace clscope::volume_view
