#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/array.hpp"
#include "core/stop.hpp"

namespace clscope {

/// Takes a picture from one file to another, and lets the caller change its pixels on the way. All else is
/// kept where the new format can hold it: alpha, depth, greyness, inks, profile, pages and metadata.
/// Each call throws UsageError, one line with a file's name and the cause, or Interrupted.
class PictureEdit {
 public:
  /// Reads only the header, and refuses what `out` could not be. Its extension names its format.
  PictureEdit(const std::filesystem::path& in, const std::filesystem::path& out);
  ~PictureEdit();
  PictureEdit(const PictureEdit&) = delete;
  PictureEdit& operator=(const PictureEdit&) = delete;

  /// That of every layer: upright RGBA of 8 or 16 bits.
  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// For the user, a line each: what the output cannot keep.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  /// A layer for each page, in the picture's own colour space; grey fills all three colours. A CMYK page has
  /// two: its colour inks, and its black as grey. Call it once.
  std::vector<Array> read(Progress& progress);

  /// `quality` is for lossy formats, from 1 to 100; at 100 those that can be lossless are.
  /// If this fails, any old file stays as it was.
  void write(std::span<const Array> layers, int quality, Progress& progress) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
  Layout layout_;
  std::vector<std::string> notes_;
};

}  // namespace clscope
