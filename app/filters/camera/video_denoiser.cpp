#include <atomic>
#include <future>
#include <map>
#include <thread>

#include "filters/camera/cuts.hpp"
#include "filters/camera/from_host.hpp"
#include "filters/camera/reference.hpp"
#include "filters/result_checks.hpp"
#include "filters/transfers.hpp"

namespace clscope::camera {
namespace {

int frames_ahead(int frames) { return (frames - 1) / 2; }
int frames_behind(int frames) { return frames / 2; }
/// One frame is read, one denoised and one written, all at once.
int frames_under_way(int frames) { return frames_ahead(frames) + 3; }

/// A frame's memory on the host and on the device.
struct Memory {
  cl::Buffer buffer;
  std::shared_ptr<std::byte> host;
};

struct NoisyFrame : Memory {
  bool is_interlaced = false;
  std::int64_t shot = 0;
};

struct DenoisedFrame : Memory {
  cl::Buffer noise;
  /// If the frame is to be checked: copies of it and of its neighbours, and the rows to check.
  std::vector<std::vector<std::byte>> sources;
  int checked_field = kAllRows;
};

class VideoRun {
 public:
  VideoRun(Device& device, const Denoiser& denoiser, const FrameStream& video, const Filter& filter,
           int frames, const DriverCall& call_driver)
      : device_(device),
        video_(video),
        filter_(filter),
        frames_(frames),
        call_driver_(call_driver),
        denoisers_{{kAllRows, denoiser}} {
    const auto memory = [&](const cl::CommandQueue& queue) {
      return Memory{device.allocate(bytes_), pinned_memory(device, queue, bytes_)};
    };
    call_driver_([&] {
      for (int slot = 0; slot < frames_behind(frames) + frames_under_way(frames); ++slot)
        noisy_.push_back({memory(uploads_)});
      for (int slot = 0; slot < frames_under_way(frames); ++slot)
        denoised_.push_back({memory(downloads_), device.allocate(kNoiseLayout.bytes())});
      device.queue().finish();
    });
  }

  VideoResult run() {
    const StreamTimes times = run_steps({.buffers = frames_under_way(frames_),
                                         .lookahead = frames_ahead(frames_),
                                         .read = [this](std::int64_t number) { return read(number); },
                                         .compute = [this](int, std::int64_t number) { denoise(number); },
                                         .write = [this](std::int64_t number) { write(number); }},
                                        Progress());
    finish_check();
    return {times, noise_};
  }

 private:
  NoisyFrame& noisy(std::int64_t number) { return noisy_[number % std::ssize(noisy_)]; }
  DenoisedFrame& denoised(std::int64_t number) { return denoised_[number % std::ssize(denoised_)]; }
  Frame on_device(std::int64_t number) {
    return {noisy(number).buffer, frames_ > 1 ? static_cast<int>(number % std::ssize(noisy_)) : 0};
  }

  bool read(std::int64_t number) {
    NoisyFrame& frame = noisy(number);
    const std::span bytes(frame.host.get(), bytes_);
    const std::optional<Scan> scan = video_.read(bytes);
    if (!scan) {
      count_ = number;
      return false;
    }
    // Each field needs a row of every plane.
    const bool is_interlaced = scan != Scan::kProgressive && video_.format.plane_size(1).y > 1;
    call_driver_([&] {
      uploads_.enqueueWriteBuffer(frame.buffer, CL_FALSE, 0, bytes_, bytes.data());
      uploads_.flush();
      const Thumbnail thumbnail({Format::of_video(video_.format), bytes});
      if (last_ && (thumbnail.is_cut_from(*last_) || is_interlaced != noisy(number - 1).is_interlaced))
        ++shot_;
      last_ = thumbnail;
      uploads_.finish();
    });
    frame.is_interlaced = is_interlaced;
    frame.shot = shot_;
    return true;
  }

  /// The denoisers of a frame's fields, or the one for all its rows.
  std::vector<const Denoiser*> denoisers_of(std::int64_t number) {
    if (!noisy(number).is_interlaced) return {&denoisers_.at(kAllRows)};
    for (const int field : {0, 1}) {
      Task task = denoisers_.at(kAllRows).task();
      task.format.field = field;
      denoisers_.try_emplace(field, device_, task);
    }
    return {&denoisers_.at(0), &denoisers_.at(1)};
  }

  void denoise(std::int64_t number) {
    const std::int64_t end = std::min<std::int64_t>(number + frames_ahead(frames_) + 1, count_);
    std::vector<std::int64_t> sources{number};
    std::vector<Frame> neighbours;
    for (std::int64_t other = std::max<std::int64_t>(number - frames_behind(frames_), 0); other < end;
         ++other) {
      if (other == number || noisy(other).shot != noisy(number).shot) continue;
      sources.push_back(other);
      neighbours.push_back(on_device(other));
    }
    DenoisedFrame& result = denoised(number);
    call_driver_([&] {
      std::vector<Launch> launches;
      for (; analysed_ < end; ++analysed_) {
        for (const Denoiser* denoiser : denoisers_of(analysed_))
          append(launches, denoiser->analyse(on_device(analysed_)));
      }
      for (const Denoiser* denoiser : denoisers_of(number))
        append(launches,
               denoiser->denoise(on_device(number), neighbours, filter_, result.buffer, result.noise));
      Progress progress;
      run_launches(device_, launches, progress);
      if (number == 0) require_no_stray_write(device_, launches);
    });
    if (!wants_check_.exchange(false)) return;
    result.checked_field = noisy(number).is_interlaced ? static_cast<int>(number % 2) : kAllRows;
    for (const std::int64_t source : sources)
      result.sources.emplace_back(noisy(source).host.get(), noisy(source).host.get() + bytes_);
  }

  void write(std::int64_t number) {
    DenoisedFrame& frame = denoised(number);
    Noise noise{};
    call_driver_([&] {
      downloads_.enqueueReadBuffer(frame.buffer, CL_FALSE, 0, bytes_, frame.host.get());
      downloads_.enqueueReadBuffer(frame.noise, CL_TRUE, 0, sizeof noise, &noise);
    });
    if (noise.in_samples > noise_.in_samples) noise_ = noise;
    if (!frame.sources.empty()) start_check(frame, static_cast<std::uint32_t>(number));
    if (checking_.valid() && checking_.wait_for(Seconds(0)) == std::future_status::ready) finish_check();
    if (rest_ && since_check_.elapsed() > *rest_) {
      rest_.reset();
      wants_check_ = true;
    }
    video_.write({frame.host.get(), bytes_});
  }

  /// The reference takes longer than many frames do, so it runs beside them.
  void start_check(DenoisedFrame& frame, std::uint32_t seed) {
    since_check_ = {};
    auto check = [seed, filter = filter_, format = Format::of_video(video_.format, frame.checked_field),
                  sources = std::exchange(frame.sources, {}),
                  result = std::vector(frame.host.get(), frame.host.get() + bytes_)] {
      std::vector<Picture> pictures;
      pictures.reserve(sources.size());
      for (const std::vector<std::byte>& source : sources) pictures.push_back({format, source});
      return ExactDenoiser(pictures, filter).check_spot({format, result}, {{}, format.size()}, seed);
    };
    checking_ = std::async(std::launch::async, std::move(check));
  }

  void finish_check() {
    if (!checking_.valid()) return;
    require_right(checking_.get(), kVariant, device_.info());
    // Checks take about a twentieth of all the cores' time.
    rest_ = since_check_.elapsed() * 20 / std::max(std::thread::hardware_concurrency(), 1U);
  }

  Device& device_;
  const FrameStream& video_;
  const Filter filter_;
  const int frames_;
  const DriverCall& call_driver_;
  const std::size_t bytes_ = video_.format.bytes();
  const cl::CommandQueue uploads_{device_.context(), device_.info().handle};
  const cl::CommandQueue downloads_{device_.context(), device_.info().handle};
  std::vector<NoisyFrame> noisy_;
  std::vector<DenoisedFrame> denoised_;
  std::atomic<std::int64_t> count_ = INT64_MAX;
  std::atomic<bool> wants_check_ = true;

  // The reader's.
  std::optional<Thumbnail> last_;
  std::int64_t shot_ = 0;
  // The denoiser's.
  std::map<int, Denoiser> denoisers_;  ///< By field.
  std::int64_t analysed_ = 0;
  // The writer's.
  Noise noise_;
  Stopwatch since_check_;
  std::optional<Seconds> rest_;
  std::future<Verdict> checking_;
};

}  // namespace

VideoResult denoise_video(Device& device, const Denoiser& denoiser, const FrameStream& video,
                          const Filter& filter, int frames, const DriverCall& call_driver) {
  return VideoRun(device, denoiser, video, filter, frames, call_driver).run();
}

int slots_for(int frames) { return frames > 1 ? frames_behind(frames) + frames_under_way(frames) : 1; }

}  // namespace clscope::camera
