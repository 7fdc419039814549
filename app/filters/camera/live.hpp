#pragma once

#include "filters/camera/denoiser.hpp"
#include "filters/camera/reference.hpp"

// RGBA pictures as the window has them. Those of a video or a camera are filtered as the 4:2:0 that they
// were.
namespace clscope::camera {

/// Denoises the newest of a few RGBA pictures on the device, with nothing kept from one call to the next.
class LiveDenoiser {
 public:
  LiveDenoiser(Device& device, const Layout& layout, const Filter& filter, int frames, bool as_video);

  /// `frames` holds the picture, and then up to `frames - 1` earlier ones. `noise` has kNoiseLayout.
  [[nodiscard]] std::vector<Launch> denoise(std::span<const cl::Buffer> frames, const cl::Buffer& denoised,
                                            const cl::Buffer& noise) const;

 private:
  Filter filter_;
  Denoiser denoiser_;
  KernelMaker maker_;
  Kernel to_planes_, from_planes_;
  std::vector<cl::Buffer> planes_;  ///< For a video: the result's, and then each frame's.
};

/// What LiveDenoiser should give.
class ExactLiveDenoiser {
 public:
  ExactLiveDenoiser(std::vector<std::shared_ptr<const Array>> frames, const Filter& filter, bool as_video);

  [[nodiscard]] const Estimate& estimate() const { return denoiser_.estimate(); }
  /// As Reference::fill.
  void fill(const Box& box, std::span<Expected> numbers) const;

 private:
  [[nodiscard]] std::vector<Picture> pictures() const;

  std::vector<std::shared_ptr<const Array>> frames_;
  std::vector<std::vector<std::uint16_t>> planes_;
  double chroma_;
  ExactDenoiser denoiser_;
};

/// The planes that a video's RGBA pictures become.
inline Format live_format(Extent size) { return Format::of_video({.size = size, .bits = 16}); }

}  // namespace clscope::camera
