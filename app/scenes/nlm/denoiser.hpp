#pragma once

#include <string_view>
#include <vector>

#include "compute/device.hpp"
#include "core/settings.hpp"
#include "scenes/nlm/filter.hpp"

namespace clscope::nlm {

/// A distance is a sum of positive terms, each of which goes through at most 32 roundings to float32.
constexpr double kFloatError = 32 * 0x1p-24;

/// The one variant that is a shader, and so has no Denoiser.
constexpr std::string_view kFragmentVariant = "fragment";

/// The macros that describe a filter to a kernel or shader.
Defines defines_for(const Filter& filter);

/// One variant's kernels, built for a device, a filter's widths, and RGBA pictures of one layout.
class Denoiser {
 public:
  /// It resolves the settings' tile. Throws Unsupported if the device lacks what the variant needs.
  Denoiser(Device& device, std::string_view variant, const Filter& filter, const Layout& layout,
           Settings& settings);

  /// `sigma` takes the place of the filter's, so that kernels can be built before it is known.
  [[nodiscard]] std::vector<Launch> launches(const cl::Buffer& noisy, const cl::Buffer& denoised,
                                             double sigma) const;

  /// How far the kernel's patch distances may be from the true ones, as a share of them.
  [[nodiscard]] double distance_error() const { return plan_.distance_error; }

  struct Plan {
    Extent group;
    Extent tile;  ///< The pixels that one work-group denoises.
    double distance_error = 0;
    bool takes_any_group = false;
  };

 private:
  Plan plan_;
  Extent size_;
  Kernel kernel_;
  Kernel fill_texture_;
  cl::Image2D texture_;  ///< Null, but for the variant that reads one.
};

}  // namespace clscope::nlm
