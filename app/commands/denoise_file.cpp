#include "commands/denoise_file.hpp"

#include "filters/nlm/filter.hpp"
#include "media/video_file.hpp"

namespace clscope {

PictureDenoising::PictureDenoising(const DenoiseRun& run, const std::filesystem::path& in,
                                   const std::filesystem::path& out)
    : run_(run), edit_(in, out), result_{.settings = run.files.settings} {}

void PictureDenoising::load(Progress& progress) {
  layers_ = edit_.read(progress);
  result_.times.read = since_opening_.elapsed();
}

void PictureDenoising::denoise(Progress& progress) {
  const Stopwatch stopwatch;
  run_.method.denoise(layers_, result_.settings, progress);
  result_.times.compute = stopwatch.elapsed();
}

DenoisedFile PictureDenoising::write(Progress& progress) {
  const Stopwatch stopwatch;
  edit_.write(layers_, run_.quality, !leaves_unchanged(run_.files.settings), progress);
  result_.times.write = stopwatch.elapsed();
  const Layout& first = layers_.front().pixels.layout();
  result_.what =
      fmt::format("{}, denoised at {} bits", to_string(first.size, 2), nlm::depth_of(first.scalar));
  result_.notes = edit_.notes();
  return result_;
}

DenoisedFile denoise_video(const DenoiseRun& run, const std::filesystem::path& in,
                           const std::filesystem::path& out, Progress& progress) {
  Settings settings = run.files.settings;
  const VideoTimes video = filter_video(
      in, out, run.quality, [&](const FrameStream& stream) { return run.method.denoise(stream, settings); },
      [&](double fraction) { progress.reach(fraction); });
  return {fmt::format("{}, {} frames of {}, denoised at {} bits", to_string(video.format.size, 2),
                      video.items, video.coding, video.format.bits),
          settings, video, video.notes};
}

}  // namespace clscope
