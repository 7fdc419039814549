#pragma once

#include <array>
#include <optional>

#include "core/progress.hpp"
#include "core/read_compute_write.hpp"
#include "filters/camera/denoiser.hpp"

// Pictures and videos from host memory to host memory. A sample of the results is checked against the
// reference, and if that fails, these throw Error with ExitStatus::kWrong.
namespace clscope::camera {

/// Denoises RGBA pictures of one depth, a tile at a time.
class PictureDenoiser {
 public:
  /// `largest_tile` is a multiple of 16 each way.
  PictureDenoiser(Device& device, const Layout& largest, const Filter& filter,
                  Extent largest_tile = {2048, 2048});

  /// Whether it has the kernels and the room for such a picture.
  [[nodiscard]] bool takes(const Layout& layout) const;
  /// `to_levels` brings samples to the scale of 8 bits. The filter's radii must be those that it was built
  /// for.
  Noise denoise(const Array& in, float to_levels, const Filter& filter, Array& out, Progress& progress);

 private:
  [[nodiscard]] Extent window_for(Extent size) const;
  void estimate(const Array& in, Format format, const Filter& filter, Progress& progress);
  void upload(const Layout& layout);

  Device& device_;
  Extent largest_tile_;
  int halo_;
  Layout window_;
  Denoiser denoiser_;
  cl::Buffer noisy_, denoised_, noise_;
  std::shared_ptr<std::byte> pinned_;
  std::uint32_t spots_ = 0;
};

/// Runs a piece of work that calls the driver.
using DriverCall = std::function<void(const std::function<void()>& work)>;

struct VideoResult {
  StreamTimes times;
  Noise noise{};  ///< That of the noisiest frame.
};

/// Each result draws on up to `frames` frames around it, of the same shot. Interlaced frames are filtered
/// field by field. `denoiser` is built for the video's whole frames, with slots_for(frames) slots.
VideoResult denoise_video(Device& device, const Denoiser& denoiser, const FrameStream& video,
                          const Filter& filter, int frames, const DriverCall& call_driver);
int slots_for(int frames);

}  // namespace clscope::camera
