#include "commands/denoise_folder.hpp"

#include <cstdio>
#include <future>
#include <map>
#include <tuple>
#include <utility>

#include "engine/failure.hpp"
#include "media/video_file.hpp"
#include "platform/files.hpp"
#include "platform/stop.hpp"
#include "scenes/nlm/parameters.hpp"

namespace clscope {
namespace {

/// While one picture is denoised, the next is loaded and the one before is written. A video overlaps those
/// steps by itself, and has the device alone.
class FolderRun {
 public:
  FolderRun(const DenoiseRun& run, const FolderPlan& plan) : run_(run), plan_(plan) {}

  ExitStatus all() {
    Loading next = start_loading(0);
    for (std::size_t number = 0; number < plan_.files.size() && !fatal_; ++number) {
      Loading loading = std::exchange(next, start_loading(number + 1));
      attempt(number, [&] { denoise(number, loading); });
    }
    finish_writing();
    return summarise();
  }

 private:
  /// It gives null for a video.
  using Loading = std::future<std::unique_ptr<PictureDenoising>>;

  Loading start_loading(std::size_t number) {
    if (number == plan_.files.size()) return {};
    return std::async(std::launch::async, [this, &file = plan_.files[number]] {
      if (!file.refusal.empty()) throw UsageError("{}", file.refusal);
      if (is_video(file.in)) return std::unique_ptr<PictureDenoising>();
      auto picture = std::make_unique<PictureDenoising>(run_, file.in, file.out);
      Progress progress;
      picture->load(progress);
      return picture;
    });
  }

  void denoise(std::size_t number, Loading& loading) {
    throw_if_stopped();
    const PlannedFile& file = plan_.files[number];
    const std::string activity = fmt::format("Denoising {} of {}", number + 1, plan_.files.size());
    std::shared_ptr<PictureDenoising> picture;
    with_meter(activity.c_str(), [&](Progress& progress) {
      picture = loading.get();
      if (picture) picture->denoise(progress);
    });
    finish_writing();
    if (!picture) {
      DenoisedFile video;
      with_meter(activity.c_str(),
                 [&](Progress& progress) { video = denoise_video(run_, file.in, file.out, progress); });
      return announce(number, video);
    }
    being_written_ = number;
    writing_ = std::async(std::launch::async, [picture = std::move(picture)] {
      Progress progress;
      return picture->write(progress);
    });
  }

  void finish_writing() {
    if (!writing_.valid()) return;
    with_meter("Writing", [&](Progress& /*progress*/) { writing_.wait(); });
    attempt(being_written_, [&] { announce(being_written_, writing_.get()); });
  }

  void attempt(std::size_t number, const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      const Failure failure = current_failure();
      finish_writing();
      if (failure.status != ExitStatus::kUsage && !fatal_) fatal_ = failure.status;
      if (failure.status == ExitStatus::kInterrupted) return;
      const std::string in = plan_.files[number].in.string();
      failures_[number] =
          failure.message.find(in) == std::string::npos ? in + ": " + failure.message : failure.message;
      print_line(number, fmt::format("{}: failed", in));
    }
  }

  void announce(std::size_t number, const DenoisedFile& file) {
    const std::string out = plan_.files[number].out.string();
    const std::optional<double> sigma = unless_auto(file.settings, nlm::kSigma);
    print_line(number,
               fmt::format("{}: {}{}", out, file.what, sigma ? fmt::format(", sigma={:g}", *sigma) : ""));
    for (const std::string& note : file.notes) fmt::print(stderr, "clscope: note: {}: {}\n", out, note);
    ++times_.items;
    times_.read += file.times.read;
    times_.compute += file.times.compute;
    times_.write += file.times.write;
  }

  void print_line(std::size_t number, const std::string& text) const {
    fmt::print("[{}/{}] {}\n", number + 1, plan_.files.size(), text);
    std::fflush(stdout);
  }

  [[nodiscard]] ExitStatus summarise() const {
    const std::size_t count = plan_.files.size();
    if (times_.items > 0)
      run_.files.report(fmt::format("{} of {} files, denoised", times_.items, count), times_);
    std::fflush(stdout);
    if (!failures_.empty()) fmt::print(stderr, "clscope: {} of {} files failed:\n", failures_.size(), count);
    for (const auto& entry : failures_) fmt::print(stderr, "  {}\n", entry.second);
    if (!fatal_) return failures_.empty() ? ExitStatus::kPass : ExitStatus::kUsage;
    fmt::print(stderr, "clscope: {}, with {} of {} files still to do\n",
               fatal_ == ExitStatus::kInterrupted ? "interrupted" : "stopped because of the device",
               count - times_.items - failures_.size(), count);
    return *fatal_;
  }

  const DenoiseRun& run_;
  const FolderPlan& plan_;
  std::future<DenoisedFile> writing_;
  std::size_t being_written_ = 0;
  StreamTimes times_;  ///< Its items are the files that were written.
  std::map<std::size_t, std::string> failures_;
  std::optional<ExitStatus> fatal_;
};

}  // namespace

ExitStatus denoise_into_folder(const DenoiseRun& run, const FolderPlan& plan) {
  // A driver that does not start is no fault of any file.
  with_meter("Setting up", [&](Progress& /*progress*/) { std::ignore = run.files.device().info(); });
  std::filesystem::create_directories(plan.folder);
  std::ignore = TemporaryFolder(plan.folder);  // Nor is a folder that cannot be written in.
  for (const std::string& note : plan.notes) fmt::print(stderr, "clscope: note: {}\n", note);
  return FolderRun(run, plan).all();
}

}  // namespace clscope
