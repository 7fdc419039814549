#include <algorithm>
#include <climits>
#include <cmath>
#include <mutex>

#include "commands/denoise_method.hpp"
#include "filters/camera/from_host.hpp"
#include "filters/nlm/array_denoiser.hpp"
#include "filters/transfers.hpp"
#include "scenes/nlm/parameters.hpp"

namespace clscope {
namespace {

/// The noise model knows photos, which use much of their range. A deep picture may use a sliver of its own,
/// as 12 bits in 16 do, or reach far above white. It is then taken to be a photo of its own contrast.
double levels_as_a_photo(const PictureLayer& layer) {
  if (layer.pixels.layout().scalar == Scalar::kU8) return layer.levels_to_white;
  constexpr std::size_t kMostSamples = 30'000;
  const std::span<const std::uint16_t> samples = layer.pixels.as<std::uint16_t>();
  std::vector<int> some;
  for (std::size_t pixel = 0; pixel < samples.size() / 4; pixel += (samples.size() / 4 / kMostSamples) | 1)
    some.insert(some.end(), &samples[4 * pixel], &samples[4 * pixel + 3]);
  std::ranges::sort(some);
  const auto width_without = [&](std::size_t one_in) {
    return some[some.size() - 1 - some.size() / one_in] - some[some.size() / one_in];
  };
  // Stars, or marks for missing data, may be far from all else.
  const int bulk = width_without(6);
  const double range = std::max(std::min(width_without(200), bulk > 0 ? 5 * bulk : INT_MAX), 64);
  return std::clamp(layer.levels_to_white, range / 2, range * 4);
}

class CameraMethod : public DenoiseMethod {
 public:
  explicit CameraMethod(FileRun& run) : run_(run), filter_(nlm::camera_filter(run.settings)) {}
  ~CameraMethod() override {
    run_.watched([this] { pictures_.reset(); });
  }

  void prepare(const Layout& layout) override {
    const std::scoped_lock lock(mutex_);
    make_room_for(layout);
  }

  /// Pages and channels each get their own estimate of the noise.
  void denoise(std::vector<PictureLayer>& layers, Settings& settings, Progress& progress) override {
    settings.set(nlm::kFrames.name, "1");
    const std::scoped_lock lock(mutex_);
    for (std::size_t number = 0; number < layers.size(); ++number) {
      PictureLayer& layer = layers[number];
      make_room_for(layer.pixels.layout());
      const double to_levels = 255 / levels_as_a_photo(layer);
      const camera::Filter filter = nlm::camera_filter(run_.settings, layer.levels_to_white * to_levels);
      Array result(layer.pixels.layout());
      Progress of_layer = progress.piece(number, layers.size());
      nlm::filter_visible(layer.pixels, result, of_layer, [&](const Array& in, Array& out) {
        run_.watched([&] {
          const camera::Noise noise =
              pictures_->denoise(in, static_cast<float>(to_levels), filter, out, of_layer);
          if (number == 0) report_sigma(settings, noise.in_samples / (layer.levels_to_white * to_levels));
        });
      });
      layer.pixels = std::move(result);
    }
  }

  StreamTimes denoise(const FrameStream& video, Settings& settings) override {
    settings.resolve(nlm::kFrames, nlm::kFrames.initial);
    const int frames = settings[nlm::kFrames];
    std::optional<camera::Denoiser> denoiser;
    run_.set_up({}, [&](Device& device, std::string_view /*variant*/, const Settings& /*tuned*/) {
      denoiser.emplace(device, camera::Task{camera::Format::of_video(video.format), filter_.search_radius,
                                            filter_.patch_radius, camera::slots_for(frames),
                                            camera::lanes_for(device.info())});
    });
    const camera::VideoResult result = camera::denoise_video(
        run_.device(), *denoiser, video, filter_, frames, [this](const auto& work) { run_.watched(work); });
    report_sigma(settings, result.noise.in_samples / 255);
    return result.times;
  }

 private:
  static void report_sigma(Settings& settings, double sigma) {
    settings.resolve(nlm::kSigma, std::min(std::round(sigma * 1e5) / 1e5, nlm::kSigma.max));
  }

  /// The buffers only grow, so that a folder of many sizes soon needs no new ones.
  void make_room_for(const Layout& layout) {
    if (pictures_ && pictures_->takes(layout)) return;
    largest_ = {std::max(largest_.x, layout.size.x), std::max(largest_.y, layout.size.y)};
    run_.set_up({}, [&](Device& device, std::string_view /*variant*/, const Settings& /*tuned*/) {
      pictures_.emplace(device, picture_layout(largest_, layout.scalar), filter_);
    });
  }

  FileRun& run_;
  const camera::Filter filter_;
  std::mutex mutex_;  ///< Guards all that follows.
  Extent largest_;
  std::optional<camera::PictureDenoiser> pictures_;
};

}  // namespace

std::unique_ptr<DenoiseMethod> make_camera_method(FileRun& run) {
  return std::make_unique<CameraMethod>(run);
}

}  // namespace clscope
