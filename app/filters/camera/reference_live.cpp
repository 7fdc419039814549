#include <cmath>

#include "filters/camera/live.hpp"

namespace clscope::camera {
namespace {

/// What blue less Y, and red less Y, are multiplied by to give U and V.
constexpr std::array kColourGains{0.5625, 0.6875};
constexpr int kNoColour = 32768;

/// Y, blue less Y, and red less Y. Beyond the right and the bottom, the nearest pixel repeats.
Channels differences_at(const Array& rgba, int x, int y) {
  const std::uint8_t* pixel = &rgba.as<std::uint8_t>()[rgba.layout().offset(
      {std::min(x, rgba.size().x - 1), std::min(y, rgba.size().y - 1)})];
  const double brightness = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) / 256.0;
  return {brightness, pixel[2] - brightness, pixel[0] - brightness};
}

std::vector<std::vector<std::uint16_t>> planes_of(std::span<const std::shared_ptr<const Array>> frames) {
  std::vector<std::vector<std::uint16_t>> all;
  for (const std::shared_ptr<const Array>& frame : frames) {
    const Format format = live_format(frame->size());
    std::vector<std::uint16_t>& planes = all.emplace_back(format.place(3, 0, 0));
    for_each_in({{}, format.size()}, [&](int x, int y) {
      planes[format.place(0, x, y)] = static_cast<std::uint16_t>(256 * differences_at(*frame, x, y)[0]);
    });
    for_each_in({{}, format.size(1)}, [&](int x, int y) {
      for (const int k : {1, 2}) {
        double mean = 0;
        for_each_in({{2 * x, 2 * y}, {2, 2}},
                    [&](int across, int down) { mean += differences_at(*frame, across, down)[k] / 4; });
        planes[format.place(k, x, y)] =
            static_cast<std::uint16_t>(kNoColour + 256 * kColourGains[k - 1] * mean);
      }
    });
  }
  return all;
}

}  // namespace

ExactLiveDenoiser::ExactLiveDenoiser(std::vector<std::shared_ptr<const Array>> frames, const Filter& filter,
                                     bool as_video)
    : frames_(std::move(frames)),
      planes_(planes_of(std::span(frames_).first(as_video ? frames_.size() : 0))),
      chroma_(filter.chroma),
      denoiser_(pictures(), filter) {}

std::vector<Picture> ExactLiveDenoiser::pictures() const {
  std::vector<Picture> pictures;
  for (std::size_t age = 0; age < frames_.size(); ++age) {
    const Array& frame = *frames_[age];
    pictures.push_back(planes_.empty()
                           ? Picture{Format::of_picture(frame.layout()), frame.as()}
                           : Picture{live_format(frame.size()), std::as_bytes(std::span(planes_[age]))});
  }
  return pictures;
}

void ExactLiveDenoiser::fill(const Box& box, std::span<Expected> numbers) const {
  const auto pixel_at = [&](int x, int y) {
    return numbers.subspan(picture_layout(box.size).offset({x - box.origin.x, y - box.origin.y}));
  };
  if (planes_.empty()) {
    return denoiser_.for_each_sample(
        box, [&](int channel, Index at, Expected expected) { pixel_at(at.x, at.y)[channel] = expected; });
  }

  const Array& noisy = *frames_.front();
  const Box colours = clipped(grown({{box.origin.x / 2, box.origin.y / 2}, divide_up(box.size, {2, 2})}, 2),
                              divide_up(noisy.size(), {2, 2}));
  const Box pixels = clipped(
      {{2 * colours.origin.x, 2 * colours.origin.y}, {2 * colours.size.x, 2 * colours.size.y}}, noisy.size());
  const auto zero = [](int /*x*/, int /*y*/) { return 0.0; };
  std::array planes{Patch<double>(pixels, zero), Patch<double>(colours, zero), Patch<double>(colours, zero)};
  double error = 0;
  denoiser_.for_each_sample(pixels, [&](int plane, Index at, Expected expected) {
    planes[plane](at.x, at.y) = (expected.value - (plane > 0 ? kNoColour : 0)) / 256;
    error = expected.tolerance / 256;
  });

  const double kept = 1 / (1 + std::pow(2 * chroma_ * estimate().noise[1], 2));
  for_each_in(box, [&](int x, int y) {
    const Channels old = differences_at(noisy, x, y);
    const auto difference = [&](int k) {
      return std::lerp(
          enlarged(x, y, [&](int across, int down) { return planes[k](across, down); }) / kColourGains[k - 1],
          old[k], kept);
    };
    const double red = planes[0](x, y) + difference(2);
    const double blue = planes[0](x, y) + difference(1);
    const double green = (256 * planes[0](x, y) - 77 * red - 29 * blue) / 150;
    // A colour has the error of Y, and under twice that of U or V.
    for (int channel = 0; const double level : {red, green, blue})
      pixel_at(x, y)[channel++] = {std::clamp(level, 0.0, 255.0), 0.5 + 3 * error};
    pixel_at(x, y)[3] = {noisy.number(noisy.layout().offset({x, y}) + 3)};
  });
}

}  // namespace clscope::camera
