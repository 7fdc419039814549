#include "scenes/nlm/denoising.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "assets/picture.hpp"
#include "filters/nlm/reference.hpp"
#include "platform/error.hpp"
#include "scenes/nlm/parameters.hpp"

namespace clscope::nlm {
namespace {

/// Kernels number pixels with an int, and the noise numbers each channel with a uint.
constexpr std::size_t kMostPixels = 1 << 30;

std::shared_ptr<const Input> load_picture(const Setup& setup, double added_noise) {
  const Extent size = setup.data ? setup.data->size() : setup.settings[kResolution];
  if (size.count() > kMostPixels) {
    throw UsageError("a picture of {} is too large: the limit is {} pixels", to_string(size, 2), kMostPixels);
  }
  std::vector buffers(added_noise > 0 ? 3 : 2, picture_layout(size).bytes());
  if (setup.settings[kDepth] == 16)
    buffers.resize(2 * buffers.size(), picture_layout(size, Scalar::kU16).bytes());
  setup.device.require_room(buffers);
  if (std::max(size.x, size.y) <= kResolution.max) setup.settings.set(kResolution.name, to_string(size, 2));
  if (setup.data) return setup.device.input(setup.data);
  return setup.device.input("picture " + to_string(size, 2), [size] { return built_in_picture(size); });
}

std::shared_ptr<const Input> at_depth(Device& device, int depth,
                                      const std::shared_ptr<const Input>& picture) {
  if (depth == 8) return picture;
  const auto deep = std::make_shared<Array>(picture_layout(picture->host->size(), Scalar::kU16));
  std::ranges::transform(picture->host->as<std::uint8_t>(), deep->as<std::uint16_t>().begin(),
                         [](std::uint8_t level) { return static_cast<std::uint16_t>(level * 257); });
  return device.input(deep);
}

/// Of the colours of two RGBA8 pictures, in decibels.
double psnr(const Array& picture, const Array& clean) {
  const auto levels = picture.as<std::uint8_t>();
  const auto wanted = clean.as<std::uint8_t>();
  // Alpha is the same in both, so it adds nothing.
  const auto squares =
      std::transform_reduce(levels.begin(), levels.end(), wanted.begin(), std::int64_t{0}, std::plus(),
                            [](int level, int other) { return (level - other) * (level - other); });
  return 10 * std::log10(3 * 255.0 * 255 * static_cast<double>(picture.size().count()) /
                         static_cast<double>(squares));
}

Launch for_each_pixel(const Kernel& kernel, std::vector<Argument> arguments, Extent size) {
  return {kernel, std::move(arguments), size, Extent{std::min(256, kernel.largest_group)}};
}

}  // namespace

Denoising::Denoising(const Setup& setup)
    : added_noise_(setup.settings[kAddNoise]),
      is_like_a_camera_(setup.settings.is(kNoiseKind, kCamera)),
      is_shaded_(setup.api != kOpenClApi),
      seed_(setup.seed),
      shown_picture_(load_picture(setup, added_noise_)),
      picture_(at_depth(setup.device, setup.settings[kDepth], shown_picture_)) {
  if (is_shaded_ && is_deep()) throw Unsupported("the fragment shader takes 8-bit pictures only");
  if (adds_noise()) {
    add_noise_ = setup.device.kernel("cl/nlm/noise.cl", is_like_a_camera_ ? "add_camera_noise" : "add_noise",
                                     {{"DEPTH", depth_of(layout().scalar)}});
  }
  if (is_deep()) narrow_ = setup.device.kernel("cl/nlm/narrow.cl", "narrow");
}

std::vector<Output> Denoising::outputs() const {
  std::vector<Output> outputs;
  if (adds_noise()) outputs.push_back({"noisy", picture_layout(size()), Use::kTexture2d});
  outputs.push_back({"denoised", picture_layout(size()), Use::kTexture2d, is_shaded_});
  if (is_deep() && adds_noise()) outputs.push_back({"noisy16", layout()});
  if (is_deep()) outputs.push_back({"denoised16", layout()});
  return outputs;
}

std::vector<ShownInput> Denoising::shown_inputs() const {
  if (adds_noise()) return {};
  return {{shown_picture_, Use::kTexture2d}};
}

std::vector<Launch> Denoising::step(std::int64_t frame, std::span<const cl::Buffer> outputs) const {
  const std::span<const cl::Buffer> own = outputs.subspan(is_deep() ? picture_count() : 0);
  const cl::Buffer& noisy = adds_noise() ? own.front() : picture_->buffer;
  std::vector<Launch> launches = denoise(frame, noisy, own.subspan(picture_count() - 1));
  if (adds_noise()) launches.insert(launches.begin(), add_noise(*picture_, noise_at(frame), noisy));
  const auto pixels = static_cast<int>(size().count());
  for (std::size_t picture = 0; is_deep() && picture < picture_count(); ++picture)
    launches.push_back(for_each_pixel(narrow_, {own[picture], outputs[picture], pixels}, {pixels}));
  return launches;
}

Reference Denoising::reference(std::size_t output, std::int64_t frame) const {
  const Reference exact =
      is_noisy(output) ? noisy_reference(*picture_->host, noise_at(frame)) : exactly_denoised(frame);
  return is_deep() && output < picture_count() ? narrowed(exact) : exact;
}

std::vector<Reading> Denoising::readings(std::span<const Array> outputs, Progress& /*progress*/) const {
  if (!adds_noise()) return {};
  return {{"noisy_psnr_db", "PSNR with noise", "dB", psnr(outputs[0], *shown_picture_->host)},
          {"psnr_db", "PSNR denoised", "dB", psnr(outputs[1], *shown_picture_->host)}};
}

void Denoising::take_picture(Device& device, const std::shared_ptr<const Array>& picture) {
  shown_picture_ = device.input(picture);
  picture_ = at_depth(device, depth_of(layout().scalar), shown_picture_);
}

Launch Denoising::add_noise(const Input& clean, const AddedNoise& noise, const cl::Buffer& noisy) const {
  if (is_like_a_camera_) {
    return for_each_pixel(
        add_noise_,
        {clean.buffer, noisy, size().x, size().y, noise.key, noise.gain, noise.pan.x, noise.pan.y}, size());
  }
  const auto pixels = static_cast<int>(size().count());
  return for_each_pixel(add_noise_, {clean.buffer, noisy, pixels, noise.key, noise.gain}, {pixels});
}

AddedNoise Denoising::noise_at(std::int64_t frame) const {
  AddedNoise noise(added_noise_, seed_, frame);
  noise.is_like_a_camera = is_like_a_camera_ && adds_noise();
  return noise;
}

}  // namespace clscope::nlm
