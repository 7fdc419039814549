#pragma once

#include <memory>
#include <optional>

#include "core/array.hpp"
#include "graphics/handle.hpp"
#include "graphics/storage.hpp"

namespace clscope {

/// How many samples a multisampled picture has for each pixel.
constexpr int kSamples = 4;

/// An offscreen picture with a depth buffer, optionally multisampled.
class Framebuffer {
 public:
  /// Throws BeyondDevice if OpenGL cannot draw at this size.
  explicit Framebuffer(Extent size, int samples = 0);

  [[nodiscard]] Extent size() const { return size_; }
  /// Directs drawing here, over the whole picture.
  void bind() const;
  /// Copies the picture into a rectangle of framebuffer `target`, scaled to fit.
  void blit(GLuint target, const Box& place) const;
  [[nodiscard]] Array read() const;

 private:
  /// This picture with one sample a pixel. OpenGL cannot scale, convert or read a multisampled one.
  [[nodiscard]] const Framebuffer& resolved() const;
  void copy_to(GLuint target, const Box& place) const;

  Extent size_;
  int samples_;
  std::unique_ptr<Framebuffer> single_sample_;
  FramebufferHandle framebuffer_;
  std::optional<Storage> colour_;  ///< With one sample it is a texture, which compute shaders can write.
  RenderbufferHandle multisampled_colour_;
  RenderbufferHandle depth_;
};

/// The colours in framebuffer `name` as an opaque picture, top row first.
Array read_pixels(GLuint name, Extent size);

}  // namespace clscope
