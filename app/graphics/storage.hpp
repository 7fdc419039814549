#pragma once

#include <optional>
#include <span>

#include "core/array.hpp"
#include "core/view_kind.hpp"
#include "graphics/handle.hpp"

namespace clscope {

/// A layer is a plane of a 3D array and a row of any other.
constexpr int layers_of(const Layout& layout) { return layout.size.z > 1 ? layout.size.z : layout.size.y; }
constexpr std::size_t layer_bytes(const Layout& layout) { return layout.bytes() / layers_of(layout); }

/// An array as OpenGL holds it: a buffer, or a texture with linear filtering and clamped edges.
class Storage {
 public:
  /// Throws BeyondDevice if OpenGL cannot hold it.
  Storage(const Layout& layout, Use use);
  Storage(const Array& array, Use use);
  /// A buffer in imported memory.
  Storage(const Layout& layout, const MemoryHandle& memory);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// The display hints of the array that this was made from.
  [[nodiscard]] const DisplayHints& hints() const { return hints_; }
  [[nodiscard]] bool is_texture() const { return texture_.has_value(); }
  [[nodiscard]] GLenum target() const { return target_; }
  [[nodiscard]] GLuint name() const { return texture_ ? texture_->name() : buffer_->name(); }
  void bind() const;
  /// Feeds attributes 0 and 1 of the bound vertex array from this buffer, with `floats` numbers each.
  void bind_as_vertices(int floats) const;
  /// A texture's internal format, such as GL_R16F.
  [[nodiscard]] GLenum texel_format() const;

  [[nodiscard]] int layers() const { return layers_of(layout_); }
  /// Replaces `count` layers from `first` on with the bytes at `data`.
  void upload(const std::byte* data, int first, int count);
  void upload(const Array& array) { upload(array.as().data(), 0, layers()); }
  /// Replaces all the layers, of a storage that nothing but this function fills. For a software renderer,
  /// which is slow to search a volume, it finds the brick maxima on the way.
  void mirror(const std::byte* data);
  /// The highest voxel in each brick of a volume, if `mirror` has found them.
  [[nodiscard]] const Array* brick_maxima() const { return brick_maxima_ ? &*brick_maxima_ : nullptr; }
  /// Fills a texture from a buffer with the same layout, on the device.
  void copy_from(const Storage& buffer);
  [[nodiscard]] Array download() const;
  void download(Array& into) const;

 private:
  Layout layout_;
  DisplayHints hints_;
  GLenum target_;
  std::optional<BufferHandle> buffer_;
  std::optional<TextureHandle> texture_;
  std::optional<Array> brick_maxima_;
};

/// A scene's arrays, in the order that its ViewKind lists, as OpenGL holds them and as the host does.
using Storages = std::span<const Storage* const>;
using Arrays = std::span<const Array* const>;

}  // namespace clscope
