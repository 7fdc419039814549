#include "graphics/framebuffer.hpp"

#include <algorithm>

#include "platform/error.hpp"

namespace clscope {

Framebuffer::Framebuffer(Extent size, int samples)
    : size_(size), samples_(std::min(samples, gl_limit(GL_MAX_SAMPLES))) {
  if (const int limit = gl_limit(GL_MAX_RENDERBUFFER_SIZE); std::max(size.x, size.y) > limit) {
    throw BeyondDevice("{} is too large to draw: this OpenGL driver allows {} along each side",
                       to_string(size, 2), limit);
  }
  if (samples_ > 0) single_sample_ = std::make_unique<Framebuffer>(size);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  const auto attach = [&](const RenderbufferHandle& buffer, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer.name());
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples_, format, size.x, size.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.name());
  };
  if (samples_ > 0) {
    attach(multisampled_colour_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
  } else {
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                         colour_.emplace(picture_layout(size), Use::kTexture2d).name(), 0);
  }
  attach(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
  require_no_gl_error("making an offscreen picture");
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw BeyondDevice("OpenGL cannot make an offscreen picture of {}", to_string(size, 2));
  }
}

void Framebuffer::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, size_.x, size_.y);
}

void Framebuffer::blit(GLuint target, const Box& place) const { resolved().copy_to(target, place); }

Array Framebuffer::read() const { return read_pixels(resolved().framebuffer_.name(), size_); }

const Framebuffer& Framebuffer::resolved() const {
  if (!single_sample_) return *this;
  copy_to(single_sample_->framebuffer_.name(), {{}, size_});
  return *single_sample_;
}

void Framebuffer::copy_to(GLuint target, const Box& place) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target);
  glBlitFramebuffer(0, 0, size_.x, size_.y, place.origin.x, place.origin.y, place.origin.x + place.size.x,
                    place.origin.y + place.size.y, GL_COLOR_BUFFER_BIT,
                    place.size == size_ ? GL_NEAREST : GL_LINEAR);
}

Array read_pixels(GLuint name, Extent size) {
  Array picture(picture_layout(size));
  const auto bytes = picture.as<std::uint8_t>();
  glBindFramebuffer(GL_READ_FRAMEBUFFER, name);
  glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
  require_no_gl_error("drawing");
  const auto row = [&](int y) {
    return bytes.subspan(picture.layout().offset({0, y}), std::size_t{4} * size.x);
  };
  for (int y = 0; y < size.y / 2; ++y) std::ranges::swap_ranges(row(y), row(size.y - 1 - y));
  for (std::size_t alpha = 3; alpha < bytes.size(); alpha += 4) bytes[alpha] = 255;
  return picture;
}

}  // namespace clscope
