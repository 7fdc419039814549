#include <cmath>
#include <filesystem>

#include "commands/cases.hpp"
#include "commands/commands.hpp"
#include "commands/status_line.hpp"
#include "core/text.hpp"
#include "engine/judge.hpp"
#include "graphics/framebuffer.hpp"
#include "media/live_source.hpp"
#include "media/picture_file.hpp"
#include "media/video_clip.hpp"
#include "platform/files.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

struct RenderOptions : CaseOptions {
  std::string out;

  void add_flags(const Flags& flags) {
    add_scene_names(flags, selection, 1);
    flags.text("--out", "FILE",
               "A picture (.png), or a clip at 60 frames a second (.mp4, .mov, .mkv or .webm)", out);
    add_scene_flags(flags, *this);
    add_length_flags(flags, *this, "that a clip lasts (5s), or to time a picture for");
    add_case_flags(flags, *this);
  }
};

constexpr std::array<std::string_view, 4> kClipExtensions{".mp4", ".mov", ".mkv", ".webm"};
constexpr Seconds kUsualClip{5};
constexpr int kMostClipFrames = 24 * 3600 * kClipFramesPerSecond;
constexpr Seconds kBriefTiming{0.3};
/// What the reference of each later frame of a clip may cost on one core. The last is checked as the first
/// is.
constexpr double kClipCheckSeconds = 0.004;

Framebuffer canvas_for(const Job& job, Extent size) {
  return Framebuffer(size, view_type(job.scene->view).has_edges ? kSamples : 0);
}

Array picture_of(const Pipeline& pipeline, const Framebuffer& canvas) {
  canvas.bind();
  pipeline.draw(pipeline.job().look, {canvas.size()});
  return canvas.read();
}

int frames_of_clip(const RenderOptions& options) {
  double frames = options.frames ? *options.frames : HUGE_VAL;
  if (options.duration || !options.frames)
    frames =
        std::min(frames, std::round(options.duration.value_or(kUsualClip).count() * kClipFramesPerSecond));
  if (frames > kMostClipFrames) throw UsageError("a clip lasts at most 24 hours");
  return std::max(static_cast<int>(frames), 1);
}

/// The pipeline shows the first frame, which has been checked. The first wrong frame adds to `checks`.
void record_clip(Pipeline& pipeline, const RenderOptions& options, const std::string& file,
                 std::vector<StageCheck>& checks) {
  const Job job = pipeline.job();
  const Framebuffer canvas = canvas_for(job, options.size);
  const VideoSteps video =
      is_live(job.input, job.raw) ? step_through_video(job.input, options.frame) : nullptr;
  const int frames = frames_of_clip(options);
  std::atomic<int> done = 0;
  const ProgressMeter meter("Recording", [&] { return static_cast<double>(done) / frames; });
  Progress progress;
  write_clip(file, options.out, options.size, frames, [&](int number) {
    done = number;
    if (number == 0 || job.scene->is_still) return picture_of(pipeline, canvas);
    if (const auto due = video ? video(Seconds(number) / kClipFramesPerSecond) : nullptr) pipeline.feed(due);
    const Capture capture = capture_data(pipeline, options.frame + number, progress);
    if (first_failure(checks).empty()) {
      add_failures((number + 1 < frames ? Judge(kClipCheckSeconds) : Judge()).judge(capture),
                   fmt::format(" of frame {}", capture.frame), checks);
    }
    // This spares a simulation computing the same step again on its way to the next.
    pipeline.take_state();
    if (job.scene->is_simulation && !pipeline.keeps_state())
      pipeline.feed(std::make_shared<const Array>(capture.computed.front().copy()));
    return picture_of(pipeline, canvas);
  });
}

/// A wrong result is saved too, so that it can be looked at.
bool was_drawn(const Report& report) {
  return report.count(Status::kPass) + report.count(Status::kUnchecked) + report.count(Status::kFail) > 0;
}

ExitStatus render_picture(const Job& job, const RenderOptions& options) {
  const Suite suite{.command = "render",
                    .cases = {{job, kSmallCanvas}},
                    .timing = {{options.frames, options.duration, kBriefTiming}, options.size},
                    .after_checks = [&](const Pipeline& pipeline, const auto&... /*unused*/) {
                      save_png(options.out, picture_of(pipeline, canvas_for(job, options.size)));
                    }};
  if (options.invocation.is_worker) return work_on(suite, options);
  const Report report = supervise(options, options.out);
  return publish(report, options.reports,
                 was_drawn(report)
                     ? fmt::format("The picture is in {}\n", std::filesystem::absolute(options.out).string())
                     : "");
}

ExitStatus render_clip(const Job& job, const RenderOptions& options) {
  const Suite suite{
      .command = "render",
      .cases = {{job, kSmallCanvas}},
      .timing = {{.usual = kBriefTiming}, options.size},
      .after_checks = [&](Pipeline& pipeline, const Task& task, std::vector<StageCheck>& checks) {
        record_clip(pipeline, options, task.pending_out, checks);
      }};
  RenderOptions workers = options;
  workers.duration.reset();  // It is the clip's length, and no limit on how long a frame may take.
  if (options.invocation.is_worker) return work_on(suite, workers);

  const int frames = frames_of_clip(options);
  require_clip_encoder(options.out, options.size);
  if (names_camera(job.input)) throw UsageError("a clip has a fixed time step, so it cannot follow a camera");
  // A worker may be killed at any time, so the unfinished file is this process's to remove.
  const PendingFile pending(options.out);
  const Report report = supervise(options, options.out, pending.path().string());
  if (!was_drawn(report) || stop_requested()) return publish(report, options.reports);
  pending.commit();
  return publish(
      report, options.reports,
      fmt::format("The clip, {} frame{} at {} a second, is in {}\n", frames, frames == 1 ? "" : "s",
                  kClipFramesPerSecond, std::filesystem::absolute(options.out).string()));
}

ExitStatus run_render(const RenderOptions& options) {
  Selection selection = options.selection;
  selection.scenes = {shown_scene(selection)};
  const Job job = only_job(expand(selection));
  const std::string extension = lower_case(std::filesystem::path(options.out).extension().string());
  const bool is_clip = std::ranges::count(kClipExtensions, extension) > 0;
  if (!is_clip && extension != ".png") {
    throw UsageError("render needs --out with a name that ends in .png, or for a clip in one of {}",
                     list_names(kClipExtensions, std::identity()));
  }
  require_writable(options.out);
  return is_clip ? render_clip(job, options) : render_picture(job, options);
}

}  // namespace

Command render_command() {
  return {"render", "Check a scene, and save a frame's picture or a clip that starts there", run_render};
}

}  // namespace clscope
