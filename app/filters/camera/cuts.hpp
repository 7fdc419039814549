#pragma once

#include <array>

#include "filters/camera/picture.hpp"

namespace clscope::camera {

/// A small copy of a frame, which is enough to tell where a video cuts to another shot.
class Thumbnail {
 public:
  explicit Thumbnail(const Picture& picture);

  /// Very fast motion counts as a cut too, which costs little: such frames would hardly merge.
  [[nodiscard]] bool is_cut_from(const Thumbnail& before) const;

 private:
  static constexpr Extent kSize{24, 16, 3};

  std::array<float, kSize.count()> means_{};  ///< On the scale of 8 bits.
  int planes_ = 0;
  float contrast_ = 0;  ///< Their mean distance from their plane's mean.
  float noise_ = 0;     ///< How far noise and fine detail move one.
};

}  // namespace clscope::camera
