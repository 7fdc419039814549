// The scene with method=camera.
#include <deque>

#include "filters/camera/cuts.hpp"
#include "filters/camera/live.hpp"
#include "scenes/nlm/denoising.hpp"
#include "scenes/nlm/parameters.hpp"

namespace clscope::nlm {
namespace {

/// A camera that is simulated from a still picture turns by this many pixels a frame.
constexpr Index kPan{3, -1};
/// A processor keeps up with a camera on this many frames.
constexpr int kLiveFramesOnCpu = 3;

int resolve_frames(const Setup& setup) {
  const int live = setup.device.info().is_cpu ? kLiveFramesOnCpu : kFrames.initial;
  setup.settings.resolve(kFrames, setup.is_live ? live : 1);
  // A still picture has other frames only if each gets noise of its own.
  return setup.is_live || setup.settings[kAddNoise] > 0 ? setup.settings[kFrames] : 1;
}

camera::Picture as_picture(const Array& rgba) {
  return {camera::Format::of_picture(rgba.layout()), rgba.as()};
}

/// It draws on past frames only, and so adds no delay. Its own output is the noise that it has measured.
class CameraDenoising : public Denoising {
 public:
  explicit CameraDenoising(const Setup& setup)
      : Denoising(setup),
        filter_(camera_filter(setup.settings)),
        frames_(resolve_frames(setup)),
        is_live_(setup.is_live),
        as_video_((is_live_ || frames_ > 1) && !is_deep()),
        denoiser_(setup.device, layout(), filter_, frames_, as_video_),
        past_(is_live_ ? 0 : frames_ - 1, picture()) {
    for (int age = 1; age < frames_ && adds_noise(); ++age)
      noisy_past_.push_back(setup.device.allocate(layout().bytes()));
  }

  [[nodiscard]] std::vector<Output> outputs() const override {
    std::vector<Output> outputs = Denoising::outputs();
    outputs.push_back({"measured noise", camera::kNoiseLayout});
    return outputs;
  }

  [[nodiscard]] Reference reference(std::size_t output, std::int64_t frame) const override {
    if (output + 1 < outputs().size()) return Denoising::reference(output, frame);
    constexpr double kRelativeError = 1e-3;
    return {.fill = [noise = exact_frame(frame)->estimate().noise](const Box& box, auto numbers) {
      for (int place = box.origin.x; Expected & number : numbers) {
        number = {noise.at(place), kRelativeError * noise.at(place)};
        ++place;
      }
    }};
  }

  [[nodiscard]] Cost cost() const override {
    return {.bytes = static_cast<double>((2 * picture_count() + past_.size()) * layout().bytes())};
  }

  [[nodiscard]] bool has_readings() const override { return true; }
  [[nodiscard]] std::vector<Reading> readings(std::span<const Array> outputs,
                                              Progress& progress) const override {
    std::vector<Reading> readings = Denoising::readings(outputs, progress);
    readings.push_back({"luma_noise", "Brightness noise", "levels", outputs.back().number(0)});
    readings.push_back({"chroma_noise", "Colour noise", "levels", outputs.back().number(1)});
    return readings;
  }

  [[nodiscard]] bool follows_its_data() const override { return true; }
  [[nodiscard]] std::unique_ptr<Workload> with_data(Device& device,
                                                    const std::shared_ptr<const Array>& data) const override {
    auto next = std::make_unique<CameraDenoising>(*this);
    next->take_picture(device, data);
    if (frames_ == 1) return next;
    next->past_.push_front(picture());
    const camera::Thumbnail before(as_picture(*picture()->host));
    const bool is_cut = camera::Thumbnail(as_picture(*next->picture()->host)).is_cut_from(before);
    next->past_.resize(is_cut ? 0 : std::min<std::size_t>(next->past_.size(), frames_ - 1));
    return next;
  }

 private:
  [[nodiscard]] AddedNoise past_noise(std::int64_t frame, int age) const {
    AddedNoise noise = noise_at(frame - age);
    if (noise.is_like_a_camera && !is_live_) noise.pan = {age * kPan.x, age * kPan.y};
    return noise;
  }

  [[nodiscard]] std::vector<Launch> denoise(std::int64_t frame, const cl::Buffer& noisy,
                                            std::span<const cl::Buffer> rest) const override {
    std::vector<Launch> launches;
    std::vector frames{noisy};
    for (int age = 1; age <= std::ssize(past_); ++age) {
      frames.push_back(adds_noise() ? noisy_past_[age - 1] : past_[age - 1]->buffer);
      if (!adds_noise()) continue;
      launches.push_back(add_noise(*past_[age - 1], past_noise(frame, age), frames.back()));
      launches.back().scratch = {frames.back()};
    }
    camera::append(launches, denoiser_.denoise(frames, rest[0], rest[1]));
    return launches;
  }

  [[nodiscard]] std::shared_ptr<const camera::ExactLiveDenoiser> exact_frame(std::int64_t frame) const {
    std::vector<std::shared_ptr<const Array>> frames;
    for (int age = 0; age <= std::ssize(past_); ++age) {
      const std::shared_ptr<const Array>& clean = (age == 0 ? picture() : past_[age - 1])->host;
      frames.push_back(adds_noise() ? std::make_shared<const Array>(past_noise(frame, age).on(*clean))
                                    : clean);
    }
    return std::make_shared<const camera::ExactLiveDenoiser>(std::move(frames), filter_, as_video_);
  }

  [[nodiscard]] Reference exactly_denoised(std::int64_t frame) const override {
    return {
        .tile = {256, 192},
        .nanoseconds_per_element = 2500 + 2500 * static_cast<double>(past_.size()),
        .fill = [exact = exact_frame(frame)](const Box& box, auto numbers) { exact->fill(box, numbers); }};
  }

  camera::Filter filter_;
  int frames_;
  bool is_live_;
  bool as_video_;
  camera::LiveDenoiser denoiser_;
  std::deque<std::shared_ptr<const Input>> past_;  ///< Of the same shot, the newest first.
  std::vector<cl::Buffer> noisy_past_;
};

}  // namespace

std::unique_ptr<Workload> prepare_camera(const Setup& setup) {
  return std::make_unique<CameraDenoising>(setup);
}

}  // namespace clscope::nlm
