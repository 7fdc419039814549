#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/array.hpp"
#include "core/progress.hpp"

namespace clscope {

/// Three colours of a page, or one channel that fills all three, as RGBA of 8 or 16 bits. Alpha is 0 where
/// the page is fully transparent, and where a sample is NaN or infinite.
struct PictureLayer {
  Array pixels;
  /// How many levels lie between black and white. For floats, signed and 32-bit samples it may be any number.
  double levels_to_white = 255;
};

/// Whether the extension is that of a format that PictureEdit writes.
bool can_write_picture(const std::filesystem::path& file);

/// Takes a picture from one file to another, and lets the caller change its pixels on the way. All else is
/// kept: sample type, channels, colour space, pages and metadata. If the new format would lose more of the
/// picture than precision, it is refused. Each call throws UsageError, one line with a file's name and the
/// cause, or Interrupted.
class PictureEdit {
 public:
  /// Reads only the header. The extension of `out` names its format.
  PictureEdit(const std::filesystem::path& in, const std::filesystem::path& out);
  ~PictureEdit();

  /// The layout of the first layer, as far as the header tells.
  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// Returns a line for the user about each conversion. The list is complete after read().
  [[nodiscard]] std::vector<std::string> notes() const;

  /// The layers of every page, upright and in the picture's own colour space. Call it once.
  std::vector<PictureLayer> read(Progress& progress);

  /// `quality` is for lossy formats, from 1 to 100; at 100 those that can be lossless are. With none it is
  /// 95, but WebP and JPEG XL are lossless if the input was, or if the caller says that nothing
  /// `was_changed`. Call it once. If it fails, any old file stays as it was.
  void write(std::span<const PictureLayer> layers, std::optional<int> quality, bool was_changed,
             Progress& progress);

 private:
  struct State;
  std::unique_ptr<State> state_;
  Layout layout_;
};

}  // namespace clscope
