#pragma once

#include <optional>

#include "graphics/shader.hpp"

namespace clscope {

/// Fills textures from buffers with the same layout, on the device. A compute shader does that where it can,
/// since NVIDIA's own copy into a texture runs at as little as a hundredth of the memory's rate.
class TextureFiller {
 public:
  /// One dispatch reads at most `most_texels`.
  explicit TextureFiller(const Sources& sources, int most_texels = gl_limit(GL_MAX_TEXTURE_BUFFER_SIZE))
      : sources_(sources), most_texels_(most_texels) {}

  void fill(Storage& texture, const Storage& buffer);

 private:
  const Sources& sources_;
  int most_texels_;
  std::optional<Shader> for_pictures_;
  std::optional<Shader> for_volumes_;
  TextureHandle texels_;
};

}  // namespace clscope
