#include "graphics/texture_filler.hpp"

#include <algorithm>

namespace clscope {
namespace {

constexpr Extent kFillGroup{32, 4};
/// The rows that an invocation takes.
constexpr int kFillRun = 8;
/// Every driver can start a buffer texture at a multiple of this many texels.
constexpr int kRangeAlignment = 256;

}  // namespace

void TextureFiller::fill(Storage& texture, const Storage& buffer) {
  const Layout& layout = texture.layout();
  const std::int64_t slice_texels = std::int64_t{layout.size.x} * layout.size.y;
  const auto slices_at_once = static_cast<int>((most_texels_ - kRangeAlignment) / slice_texels);
  const auto texel_bytes = static_cast<GLintptr>(layout.bytes() / layout.size.count());
  const bool is_volume = texture.target() == GL_TEXTURE_3D;
  if ((texel_bytes != 2 && texel_bytes != 4) || GLAD_GL_VERSION_4_3 == 0 || slices_at_once < 1)
    return texture.copy_from(buffer);

  std::optional<Shader>& shader = is_volume ? for_volumes_ : for_pictures_;
  if (!shader) {
    shader.emplace(sources_, "glsl/fill_texture.comp",
                   Defines{{"GROUP_WIDTH", kFillGroup.x},
                           {"GROUP_HEIGHT", kFillGroup.y},
                           {"RUN", kFillRun},
                           {"AXES", is_volume ? 3 : 2}});
  }
  shader->use();
  shader->set("size", Index{layout.size.x, layout.size.y, layout.size.z});
  const GLenum format = texel_bytes == 2 ? GL_R16UI : GL_R32UI;
  glBindTexture(GL_TEXTURE_BUFFER, texels_.name());
  glBindImageTexture(0, texture.name(), 0, GL_TRUE, 0, GL_WRITE_ONLY, format);
  for (int first = 0; first < layout.size.z; first += slices_at_once) {
    const int slices = std::min(slices_at_once, layout.size.z - first);
    const auto early = static_cast<int>(first * slice_texels % kRangeAlignment);
    glTexBufferRange(GL_TEXTURE_BUFFER, format, buffer.name(), (first * slice_texels - early) * texel_bytes,
                     (slices * slice_texels + early) * texel_bytes);
    shader->set("first_slice", first);
    shader->set("first_texel", early);
    glDispatchCompute(divide_up(layout.size.x, kFillGroup.x),
                      divide_up(layout.size.y, kFillGroup.y * kFillRun), slices);
  }
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

}  // namespace clscope
