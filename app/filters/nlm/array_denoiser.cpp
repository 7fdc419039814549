#include "filters/nlm/array_denoiser.hpp"

#include <algorithm>
#include <memory>
#include <random>

#include "compute/launcher.hpp"
#include "filters/nlm/filter.hpp"
#include "filters/nlm/reference.hpp"
#include "filters/result_checks.hpp"
#include "filters/transfers.hpp"

namespace clscope::nlm {
namespace {

constexpr int kSpotSide = 16;

/// The size of the fewest equal tiles that cover a picture.
Extent even_tile(Extent size, Extent largest_tile) { return divide_up(size, divide_up(size, largest_tile)); }

struct TiledDenoiser {
  Device& device;
  std::string variant;
  Filter filter;
  Extent size;
  Extent tile;
  Layout window;
  Denoiser kernels;
  cl::CommandQueue transfers{device.context(), device.info().handle};
  cl::Buffer noisy = device.allocate(window.bytes());
  cl::Buffer denoised = device.allocate(window.bytes());
  std::shared_ptr<std::byte> to_upload = pinned_memory(device, transfers, window.bytes());
  std::shared_ptr<std::byte> downloaded = pinned_memory(device, transfers, window.bytes());

  void operator()(const Array& in, Array& out, double sigma, std::uint32_t seed, double check_seconds,
                  Progress& progress) {
    filter.sigma = sigma;
    for (std::size_t number = 0; number < tile_count(); ++number) {
      Progress of_tile = progress.piece(number, tile_count());
      denoise_box(in, out, tile_at(number), of_tile);
    }
    if (check_seconds > 0) require_no_stray_write(device, kernels.launches(noisy, denoised, sigma));
    spot_check(in, out, seed, check_seconds, progress);
  }

  [[nodiscard]] std::size_t tile_count() const { return divide_up(size, tile).count(); }
  [[nodiscard]] Box tile_at(std::size_t number) const {
    return tiles_to_elements({index_at(number, divide_up(size, tile)), {}}, tile, size);
  }

  void denoise_box(const Array& in, Array& out, const Box& box, Progress& progress) const {
    // At the picture's edges the window moves inward, so that the kernel repeats the right pixels.
    const Index corner{std::clamp(box.origin.x - filter.halo(), 0, size.x - window.size.x),
                       std::clamp(box.origin.y - filter.halo(), 0, size.y - window.size.y)};
    copy_pixels(in.as().data(), in.layout(), corner, to_upload.get(), window, {}, window.size);
    // A blocking write promises only that the host's copy is free again, and the kernel is on another queue.
    transfers.enqueueWriteBuffer(noisy, CL_FALSE, 0, window.bytes(), to_upload.get());
    transfers.finish();
    run_launches(device, kernels.launches(noisy, denoised, filter.sigma), progress);
    transfers.enqueueReadBuffer(denoised, CL_TRUE, 0, window.bytes(), downloaded.get());
    copy_pixels(downloaded.get(), window, {box.origin.x - corner.x, box.origin.y - corner.y}, out.as().data(),
                out.layout(), box.origin, box.size);
  }

  void spot_check(const Array& in, const Array& out, std::uint32_t seed, double seconds,
                  const Progress& progress) const {
    const Reference reference = denoised_reference(in, {}, filter, kernels.distance_error);
    const Extent spot = within({kSpotSide, kSpotSide}, size);
    const Extent places{size.x - spot.x + 1, size.y - spot.y + 1};
    const auto more =
        static_cast<std::size_t>(seconds * 1e9 / reference.nanoseconds_per_element) / spot.count();

    std::mt19937 random(seed);
    Verdict verdict;
    for (std::size_t number = 0; number < tile_count() + std::min(more, places.count() - 1); ++number) {
      progress.throw_if_cancelled();
      verdict.merge(check_spot(out, reference, tile_at(number % tile_count()), spot,
                               static_cast<std::uint32_t>(random())));
    }
    require_right(verdict, variant, device.info());
  }
};

}  // namespace

Layout window_of(const Layout& layout, const Filter& filter, Extent largest_tile) {
  const Extent tile = even_tile(layout.size, largest_tile);
  return picture_layout(within({tile.x + 2 * filter.halo(), tile.y + 2 * filter.halo()}, layout.size),
                        layout.scalar);
}

ArrayDenoiser build_array_denoiser(Device& device, const KernelChoice& choice, const Filter& filter,
                                   const Layout& layout, Progress& progress, Extent largest_tile) {
  const Layout window = window_of(layout, filter, largest_tile);
  TiledDenoiser denoiser{.device = device,
                         .variant = std::string(choice.variant),
                         .filter = filter,
                         .size = layout.size,
                         .tile = even_tile(layout.size, largest_tile),
                         .window = window,
                         .kernels = build_denoiser(device, choice, filter, window)};
  // Drivers finish compiling, and allocate, at the first launch; PoCL again at the first with an offset.
  device.fill(denoiser.noisy, 0);
  std::vector<Launch> launches = denoiser.kernels.launches(denoiser.noisy, denoiser.denoised, 1);
  Launch& last = launches.back();
  const Extent group = last.group.value_or(Extent{});
  last.items = within(last.items, {group.x * device.info().compute_units, group.y * 2});
  run_launches(device, launches, progress);
  return denoiser;
}

}  // namespace clscope::nlm
