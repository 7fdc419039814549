#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <optional>
#include <utility>

#include "commands/denoise_method.hpp"
#include "filters/nlm/array_denoiser.hpp"
#include "filters/nlm/filter.hpp"
#include "filters/nlm/video_fields.hpp"
#include "scenes/nlm/parameters.hpp"

namespace clscope {
namespace {

/// What checking a run's first picture or frame may cost, and the first of each further size. All others get
/// one spot in each tile.
constexpr double kFirstCheckSeconds = 0.012;
constexpr double kNewSizeCheckSeconds = 0.0005;
/// Enough for a folder of upright and sideways photos from two cameras.
constexpr std::size_t kMostLayoutsKept = 4;
constexpr int kMostVideoLanes = 3;

/// The noise in a video. One level serves a whole file, so that its look does not flicker. A pipe cannot be
/// searched for a typical frame, so its level is estimated again as it goes.
class VideoNoise {
 public:
  VideoNoise(const FrameStream& video, Settings& settings)
      : video_(video), asked_(settings), settings_(settings) {
    if (!video.read_typical && is_estimated()) return;
    Array typical({{static_cast<int>(video.format.bytes())}, 1, Scalar::kU8});
    if (is_estimated()) video.read_typical(typical.as());
    estimate(typical);
  }

  /// Call it for each frame in turn.
  double sigma_of(std::int64_t number, const Array& frame) {
    constexpr int kFramesPerEstimate = 25;
    // A black frame shows no noise, and must not stand for those after it.
    if (!video_.read_typical && is_estimated() &&
        (number % kFramesPerEstimate == 0 || settings_[nlm::kSigma] == 0))
      estimate(frame);
    return sigma_;
  }

 private:
  [[nodiscard]] bool is_estimated() const {
    return asked_.is(nlm::kSigma, kAuto) && !leaves_unchanged(asked_);
  }

  void estimate(const Array& frame) {
    if (leaves_unchanged(asked_)) return;
    nlm::planes_to_rgba(video_.format, video_.luma_shares, frame.as(), {}, picture_);
    settings_ = asked_;
    sigma_ = nlm::resolve_sigma(settings_, picture_, white_of(video_.format.scalar()));
  }

  const FrameStream& video_;
  const Settings asked_;
  Settings& settings_;
  Array picture_{nlm::FrameRows().layout(video_.format)};
  double sigma_ = 0;
};

class ClassicMethod : public DenoiseMethod {
 public:
  explicit ClassicMethod(FileRun& run) : run_(run) {}
  ~ClassicMethod() override {
    run_.watched([this] { built_.clear(); });
  }

  void prepare(const Layout& layout) override { lanes_for(layout, 1); }

  /// Pages and channels each get their own estimate of the noise. The first is the one reported.
  void denoise(std::vector<PictureLayer>& layers, Settings& settings, Progress& progress) override {
    const Settings asked = settings;
    for (std::size_t number = 0; number < layers.size(); ++number) {
      PictureLayer& layer = layers[number];
      Settings own = asked;
      if (leaves_unchanged(asked)) {
        if (number == 0) nlm::resolve_sigma(own, layer.pixels, layer.levels_to_white);
      } else {
        Lane& lane = lanes_for(layer.pixels.layout(), 1).front();
        Array result(layer.pixels.layout());
        Progress of_layer = progress.piece(number, layers.size());
        nlm::filter_visible(layer.pixels, result, of_layer, [&](const Array& in, Array& out) {
          run(lane, in, out, nlm::resolve_sigma(own, in, layer.levels_to_white), of_layer);
        });
        layer.pixels = std::move(result);
      }
      if (number == 0) settings = own;
    }
  }

  StreamTimes denoise(const FrameStream& video, Settings& settings) override {
    struct Frame {
      Scan scan;
      double sigma;
    };
    const bool is_copy = leaves_unchanged(settings);
    VideoNoise noise(video, settings);
    // With no bus to cross, a second lane already hides the copies and checks.
    const int lanes = run_.device().info().shares_memory ? 2 : kMostVideoLanes;
    const int buffers = lanes + 2;  // One more for the codec, and one to even out its pace.
    std::vector<Frame> frames(buffers);
    const auto read = [&](std::int64_t number, Array& in) {
      const std::optional<Scan> scan = video.read(in.as());
      if (scan) frames[number % buffers] = {*scan, noise.sigma_of(number, in)};
      return scan.has_value();
    };
    const auto compute = [&](int lane, std::int64_t number, const Array& in, Array& out) {
      std::ranges::copy(in.as(), out.as().begin());
      if (is_copy) return;
      const Frame frame = frames[number % buffers];
      const int fields = frame.scan == Scan::kProgressive ? 1 : 2;
      for (int field = 0; field < fields; ++field) {
        const nlm::FrameRows rows{field, fields};
        denoise_rows(lanes_for(rows.layout(video.format), lanes)[lane], video, rows, frame.sigma, in, out);
      }
    };
    return run_stream(
        {.layout = {{static_cast<int>(video.format.bytes())}, 1, Scalar::kU8},
         .lanes = lanes,
         .buffers = buffers,
         .read = read,
         .compute = compute,
         .write = [&](std::int64_t /*number*/, const Array& out) { video.write(out.as()); },
         .set_up = [&] { lanes_for(nlm::FrameRows().layout(video.format), is_copy ? 1 : lanes); }},
        Progress());
  }

 private:
  struct Lane {
    nlm::ArrayDenoiser denoiser;
    /// For a video's frames. Pictures never touch them, so they then take up no memory.
    Array noisy;
    Array denoised;
    bool is_new = true;
  };

  struct Built {
    Layout layout;
    std::vector<Lane> lanes;
  };

  /// They stay valid until more lanes, or kMostLayoutsKept other layouts, are asked for.
  std::vector<Lane>& lanes_for(const Layout& layout, int count) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(built_, layout, &Built::layout);
    if (found != built_.end() && std::ssize(found->lanes) >= count) {
      built_.splice(built_.begin(), built_, found);
      return found->lanes;
    }
    run_.watched([&] {
      if (found != built_.end()) built_.erase(found);
      if (built_.size() == kMostLayoutsKept) built_.pop_back();
    });
    return built_.emplace_front(Built{layout, build(layout, count)}).lanes;
  }

  std::vector<Lane> build(const Layout& layout, int count) {
    const nlm::Filter filter{run_.settings[nlm::kSearch], run_.settings[nlm::kPatch]};
    const Extent window = nlm::window_of(layout, filter).size;
    std::vector<Lane> lanes;
    run_.set_up(
        {{"depth", std::to_string(nlm::depth_of(layout.scalar))}, {"resolution", to_string(window, 2)}},
        [&](Device& device, std::string_view variant, const Settings& tuned) {
          const nlm::KernelChoice choice{variant, unless_auto(tuned, nlm::kTile)};
          Progress progress;
          lanes.clear();
          for (int lane = 0; lane < count; ++lane) {
            lanes.push_back({nlm::build_array_denoiser(device, choice, filter, layout, progress),
                             Array(layout), Array(layout)});
          }
        });
    return lanes;
  }

  void denoise_rows(Lane& lane, const FrameStream& video, nlm::FrameRows rows, double sigma, const Array& in,
                    Array& out) {
    nlm::planes_to_rgba(video.format, video.luma_shares, in.as(), rows, lane.noisy);
    Progress progress;
    run(lane, lane.noisy, lane.denoised, sigma, progress);
    nlm::add_rgba_change(video.format, video.luma_shares, in.as(), lane.denoised, rows, out.as());
  }

  void run(Lane& lane, const Array& in, Array& out, double sigma, Progress& progress) {
    const std::uint32_t number = runs_++;
    const bool is_new = std::exchange(lane.is_new, false);
    const double check_seconds = number == 0 ? kFirstCheckSeconds : is_new ? kNewSizeCheckSeconds : 0;
    run_.watched([&] { lane.denoiser(in, out, sigma, number, check_seconds, progress); });
  }

  FileRun& run_;
  std::mutex mutex_;        ///< Guards built_.
  std::list<Built> built_;  ///< The one that was used last is first.
  std::atomic<std::uint32_t> runs_ = 0;
};

}  // namespace

bool leaves_unchanged(const Settings& settings) {
  return settings[nlm::kStrength] == 0 || unless_auto(settings, nlm::kSigma) == 0.0;
}

std::unique_ptr<DenoiseMethod> make_classic_method(FileRun& run) {
  return std::make_unique<ClassicMethod>(run);
}

}  // namespace clscope
