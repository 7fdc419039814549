#include "filters/camera/live.hpp"

namespace clscope::camera {

LiveDenoiser::LiveDenoiser(Device& device, const Layout& layout, const Filter& filter, int frames,
                           bool as_video)
    : filter_(filter),
      denoiser_(device, {as_video ? live_format(layout.size) : Format::of_picture(layout),
                         filter.search_radius, filter.patch_radius, frames, lanes_for(device.info())}),
      maker_(device, {.format = Format::of_picture(layout), .lanes = lanes_for(device.info())}) {
  if (!as_video) return;
  to_planes_ = maker_.build_for_samples("live", "to_planes");
  from_planes_ = maker_.build_for_samples("live", "from_planes");
  for (int frame = 0; frame <= frames; ++frame)
    planes_.push_back(device.allocate(PlanarFormat{.size = layout.size, .bits = 16}.bytes()));
}

std::vector<Launch> LiveDenoiser::denoise(std::span<const cl::Buffer> frames, const cl::Buffer& denoised,
                                          const cl::Buffer& noise) const {
  const bool as_video = !planes_.empty();
  const Extent size = denoiser_.task().format.size();
  std::vector<Launch> launches;
  std::vector<Frame> analysed;
  for (int age = 0; age < std::ssize(frames); ++age) {
    analysed.push_back({as_video ? planes_[1 + age] : frames[age], age});
    if (as_video) {
      launches.push_back(
          maker_.for_pixels(to_planes_, {frames[age], planes_[1 + age], size.x, size.y}, size));
      launches.back().scratch = {planes_[0], planes_[1 + age]};
    }
    append(launches, denoiser_.analyse(analysed.back()));
  }
  append(launches, denoiser_.denoise(analysed.front(), std::span(analysed).subspan(1), filter_,
                                     as_video ? planes_[0] : denoised, noise));
  if (as_video) {
    launches.push_back(maker_.for_pixels(
        from_planes_, {planes_[0], frames.front(), denoised, noise, filter_.chroma, size.x, size.y}, size));
  }
  return launches;
}

}  // namespace clscope::camera
