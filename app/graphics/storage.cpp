#include "graphics/storage.hpp"

#include <algorithm>
#include <future>

#include "graphics/context.hpp"
#include "graphics/volume/brick_maxima.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

struct TextureFormat {
  GLint internal;
  GLenum channels;
  GLenum type;
};

TextureFormat format_of(const Layout& layout) {
  const bool colour = layout.channels == 4;
  const GLenum channels = colour ? GL_RGBA : GL_RED;
  if (layout.scalar == Scalar::kU8) return {colour ? GL_RGBA8 : GL_R8, channels, GL_UNSIGNED_BYTE};
  if (layout.scalar == Scalar::kF16) return {colour ? GL_RGBA16F : GL_R16F, channels, GL_HALF_FLOAT};
  return {colour ? GL_RGBA32F : GL_R32F, channels, GL_FLOAT};
}

GLenum target_of(Use use) {
  return use == Use::kTexture3d ? GL_TEXTURE_3D : use == Use::kTexture2d ? GL_TEXTURE_2D : GL_ARRAY_BUFFER;
}

void allocate_texture(GLenum target, const Layout& layout) {
  const Extent size = layout.size;
  const bool deep = target == GL_TEXTURE_3D;
  const int limit = gl_limit(deep ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE);
  if (std::max({size.x, size.y, size.z}) > limit) {
    throw BeyondDevice("{} is too large to show: this OpenGL driver allows {} along each side",
                       to_string(size, deep ? 3 : 2), limit);
  }
  const auto [internal, channels, type] = format_of(layout);
  if (deep) {
    glTexImage3D(target, 0, internal, size.x, size.y, size.z, 0, channels, type, nullptr);
  } else {
    glTexImage2D(target, 0, internal, size.x, size.y, 0, channels, type, nullptr);
  }
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(target, filter, GL_LINEAR);
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTexParameteri(target, wrap, GL_CLAMP_TO_EDGE);
  }
  glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
}

/// Reads through a second buffer. NVIDIA's driver keeps a host copy of any buffer that is read directly, and
/// renews it after every OpenGL write, which is slow, but never after an OpenCL write, which is wrong.
void download_in_chunks(GLuint buffer, std::span<std::byte> bytes) {
  const std::size_t step = std::min<std::size_t>(16 << 20, bytes.size());
  const BufferHandle readback;
  glBindBuffer(GL_COPY_READ_BUFFER, buffer);
  glBindBuffer(GL_COPY_WRITE_BUFFER, readback.name());
  glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(step), nullptr, GL_STREAM_READ);
  for (std::size_t done = 0; done < bytes.size(); done += step) {
    const auto size = static_cast<GLsizeiptr>(std::min(step, bytes.size() - done));
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(done), 0, size);
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, size, bytes.data() + done);
  }
  glBindBuffer(GL_COPY_READ_BUFFER, 0);
}

}  // namespace

Storage::Storage(const Layout& layout, Use use) : layout_(layout), target_(target_of(use)) {
  if (target_ == GL_ARRAY_BUFFER) {
    buffer_.emplace();
    bind();
    glBufferData(target_, static_cast<GLsizeiptr>(layout.bytes()), nullptr, GL_DYNAMIC_DRAW);
  } else {
    texture_.emplace();
    bind();
    allocate_texture(target_, layout);
  }
  require_no_gl_error("making room for the scene");
}

Storage::Storage(const Array& array, Use use) : Storage(array.layout(), use) {
  hints_ = array.hints;
  mirror(array.as().data());
}

Storage::Storage(const Layout& layout, const MemoryHandle& memory)
    : layout_(layout), target_(GL_ARRAY_BUFFER), buffer_(std::in_place) {
  bind();
  glBufferStorageMemEXT(target_, static_cast<GLsizeiptr>(layout.bytes()), memory.name(), 0);
  require_no_gl_error("making a buffer in imported memory");
}

void Storage::copy_from(const Storage& buffer) {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.name());
  upload(nullptr, 0, layers());
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void Storage::bind() const { (texture_ ? glBindTexture : glBindBuffer)(target_, name()); }

void Storage::bind_as_vertices(int floats) const {
  const auto bytes = static_cast<GLsizei>(floats * sizeof(float));
  bind();
  for (const GLuint attribute : {0U, 1U}) {
    glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, 2 * bytes,
                          buffer_offset(std::size_t{attribute} * bytes));
    glEnableVertexAttribArray(attribute);
  }
}

GLenum Storage::texel_format() const { return format_of(layout_).internal; }

void Storage::upload(const std::byte* data, int first, int count) {
  brick_maxima_.reset();
  bind();
  if (buffer_) {
    const auto layer = static_cast<GLintptr>(layer_bytes(layout_));
    return glBufferSubData(target_, first * layer, count * layer, data);
  }
  const Extent size = layout_.size;
  const Box box = size.z > 1 ? Box{{0, 0, first}, {size.x, size.y, count}} : Box{{0, first}, {size.x, count}};
  const TextureFormat format = format_of(layout_);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  if (target_ == GL_TEXTURE_3D) {
    glTexSubImage3D(target_, 0, 0, box.origin.y, box.origin.z, box.size.x, box.size.y, box.size.z,
                    format.channels, format.type, data);
  } else {
    glTexSubImage2D(target_, 0, 0, box.origin.y, box.size.x, box.size.y, format.channels, format.type, data);
  }
}

void Storage::mirror(const std::byte* data) {
  const bool is_volume = target_ == GL_TEXTURE_3D && layout_.channels == 1 &&
                         (layout_.scalar == Scalar::kF16 || layout_.scalar == Scalar::kF32);
  if (!is_volume || !renders_in_software()) return upload(data, 0, layers());
  std::future<Array> maxima = std::async(std::launch::async, find_brick_maxima, layout_, data);
  upload(data, 0, layers());
  brick_maxima_ = maxima.get();
}

Array Storage::download() const {
  Array array = Array::resident(layout_);
  download(array);
  return array;
}

void Storage::download(Array& into) const {
  bind();
  if (buffer_) {
    download_in_chunks(name(), into.as());
  } else {
    const TextureFormat format = format_of(layout_);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTexImage(target_, 0, format.channels, format.type, into.as().data());
  }
  require_no_gl_error("reading data back");
}

}  // namespace clscope
