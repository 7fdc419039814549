#include "graphics/element_reader.hpp"

#include <utility>

namespace clscope {
namespace {

// Each of these queues a copy to this offset of the bound pixel pack buffer.

void copy_number(const Storage& buffer, Index index, std::size_t offset) {
  glBindBuffer(GL_COPY_READ_BUFFER, buffer.name());
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_PIXEL_PACK_BUFFER,
                      static_cast<GLintptr>(sizeof(float) * buffer.layout().offset(index)),
                      static_cast<GLintptr>(offset), sizeof(float));
  glBindBuffer(GL_COPY_READ_BUFFER, 0);
}

void copy_texel(const Storage& texture, Index index, std::size_t offset) {
  const FramebufferHandle framebuffer;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer.name());
  if (texture.target() == GL_TEXTURE_3D) {
    glFramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture.name(), 0, index.z);
  } else {
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.name(), 0);
  }
  glReadPixels(index.x, index.y, 1, 1, GL_RGBA, GL_FLOAT, const_cast<void*>(buffer_offset(offset)));
}

}  // namespace

void ElementReader::start(std::span<const Request> requests) {
  count_ = requests.size();
  const std::vector zeros(count_, glm::vec4(0));
  glBindBuffer(GL_PIXEL_PACK_BUFFER, elements_.name());
  glBufferData(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(count_ * sizeof(glm::vec4)), zeros.data(),
               GL_STREAM_READ);
  for (std::size_t offset = 0; const auto& [array, index] : requests) {
    (array->is_texture() ? copy_texel : copy_number)(*array, index, offset);
    offset += sizeof(glm::vec4);
  }
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glDeleteSync(std::exchange(fence_, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
}

std::optional<std::vector<glm::vec4>> ElementReader::poll() {
  if (!is_reading() || glClientWaitSync(fence_, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED)
    return std::nullopt;
  glDeleteSync(std::exchange(fence_, nullptr));
  std::vector<glm::vec4> elements(count_);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, elements_.name());
  glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, static_cast<GLsizeiptr>(count_ * sizeof(glm::vec4)),
                     elements.data());
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  return elements;
}

}  // namespace clscope
