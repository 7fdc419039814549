#include "filters/camera/from_host.hpp"
#include "filters/camera/reference.hpp"
#include "filters/result_checks.hpp"
#include "filters/transfers.hpp"

namespace clscope::camera {
namespace {

/// How far from a pixel the whole pyramid reads. It is a multiple of 16, so that all tiles share one grid.
int halo_of(const Filter& filter) {
  return divide_up((5 + filter.search_radius + filter.patch_radius) * ((1 << kLevels) - 1), 16) * 16;
}

}  // namespace

PictureDenoiser::PictureDenoiser(Device& device, const Layout& largest, const Filter& filter,
                                 Extent largest_tile)
    : device_(device),
      largest_tile_(largest_tile),
      halo_(halo_of(filter)),
      window_(picture_layout(window_for(largest.size), largest.scalar)),
      denoiser_(device, {Format::of_picture(window_), filter.search_radius, filter.patch_radius, 1,
                         lanes_for(device.info())}),
      noise_(device.allocate(kNoiseLayout.bytes())) {
  const Layout cells =
      picture_layout({kCellSide * kMostCellsASide, kCellSide * kMostCellsASide}, largest.scalar);
  const std::size_t bytes = std::max(window_.bytes(), cells.bytes());
  noisy_ = device.allocate(bytes);
  denoised_ = device.allocate(window_.bytes());
  pinned_ = pinned_memory(device, device.queue(), bytes);
}

bool PictureDenoiser::takes(const Layout& layout) const {
  const Extent window = window_for(layout.size);
  return layout.scalar == window_.scalar && within(window, window_.size) == window;
}

Noise PictureDenoiser::denoise(const Array& in, float to_levels, const Filter& filter, Array& out,
                               Progress& progress) {
  Format format = Format::of_picture(in.layout());
  format.to_levels = to_levels;
  estimate(in, format, filter, progress);
  const ExactDenoiser exact({{format, in.as()}}, filter);

  const Extent size = in.size();
  const Extent whole = window_for(size);
  const Extent tile{whole.x == size.x ? size.x : largest_tile_.x,
                    whole.y == size.y ? size.y : largest_tile_.y};
  const Extent tiles = divide_up(size, tile);
  Verdict verdict;
  for (std::size_t number = 0; number < tiles.count(); ++number) {
    const Box box = tiles_to_elements({index_at(number, tiles), {}}, tile, size);
    const Box window = clipped(grown(box, halo_), size);
    const Layout layout = picture_layout(window.size, window_.scalar);
    copy_pixels(in.as().data(), in.layout(), window.origin, pinned_.get(), layout, {}, window.size);
    upload(layout);
    Format of_window = format;
    of_window.frame = window.size;
    const std::vector<Launch> launches = denoiser_.denoise_part(noisy_, of_window, denoised_);
    Progress of_tile = progress.piece(number, tiles.count());
    run_launches(device_, launches, of_tile);
    device_.queue().enqueueReadBuffer(denoised_, CL_TRUE, 0, layout.bytes(), pinned_.get());
    copy_pixels(pinned_.get(), layout, {box.origin.x - window.origin.x, box.origin.y - window.origin.y},
                out.as().data(), out.layout(), box.origin, box.size);
    if (spots_ == 0) require_no_stray_write(device_, launches);
    verdict.merge(exact.check_spot({format, out.as()}, box, spots_++));
  }
  require_right(verdict, kVariant, device_.info());
  Noise noise{};
  device_.queue().enqueueReadBuffer(noise_, CL_TRUE, 0, sizeof noise, &noise);
  return noise;
}

Extent PictureDenoiser::window_for(Extent size) const {
  return within(size, {largest_tile_.x + 2 * halo_, largest_tile_.y + 2 * halo_});
}

/// The cells that are measured make up a small picture of their own, so the device never needs the whole.
void PictureDenoiser::estimate(const Array& in, Format format, const Filter& filter, Progress& progress) {
  const Extent size = in.size();
  const Extent cell = within(size, {kCellSide, kCellSide});
  const Extent cells{cells_along(size.x), cells_along(size.y)};
  format.frame = {cells.x * cell.x, cells.y * cell.y};
  const Layout layout = picture_layout(format.frame, window_.scalar);
  for_each_in({{}, cells}, [&](int x, int y) {
    copy_pixels(in.as().data(), in.layout(), {start_of_cell(x, size.x), start_of_cell(y, size.y)},
                pinned_.get(), layout, {x * cell.x, y * cell.y}, cell);
  });
  upload(layout);
  std::vector<Launch> launches = denoiser_.estimator().measure({noisy_}, format);
  launches.push_back(denoiser_.estimator().predict({noisy_}, {}, filter, noise_));
  run_launches(device_, launches, progress);
}

void PictureDenoiser::upload(const Layout& layout) {
  device_.queue().enqueueWriteBuffer(noisy_, CL_TRUE, 0, layout.bytes(), pinned_.get());
}

}  // namespace clscope::camera
