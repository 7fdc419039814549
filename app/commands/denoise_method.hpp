#pragma once

#include <memory>
#include <vector>

#include "commands/file_run.hpp"
#include "core/frame_stream.hpp"
#include "media/picture_edit.hpp"

namespace clscope {

/// One way to remove noise. It serves all the files of a run, one at a time, and keeps what it has built.
/// `settings` starts as the user's, and is left with what `auto` came to for this file.
class DenoiseMethod {
 public:
  virtual ~DenoiseMethod() = default;

  /// Builds what pictures of this layout need. It is called, on any thread, while such a picture is loaded.
  virtual void prepare(const Layout& layout) = 0;
  /// Changes the layers in place. They may have other layouts than the one that was prepared.
  virtual void denoise(std::vector<PictureLayer>& layers, Settings& settings, Progress& progress) = 0;
  virtual StreamTimes denoise(const FrameStream& video, Settings& settings) = 0;
};

/// Whether the settings ask for no denoising at all. The kernels would still round a few pixels differently.
bool leaves_unchanged(const Settings& settings);

/// Non-local means on RGB, with one level of noise for a whole picture or video.
std::unique_ptr<DenoiseMethod> make_classic_method(FileRun& run);

}  // namespace clscope
