#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "commands/denoise_method.hpp"

// The steps that denoise one file, alone or as one of many.
namespace clscope {

/// What all the files of a run share.
struct DenoiseRun {
  FileRun& files;
  DenoiseMethod& method;
  std::optional<int> quality;
};

struct DenoisedFile {
  std::string what;  ///< Such as "640x480, denoised at 8 bits".
  Settings settings;
  StreamTimes times;
  std::vector<std::string> notes;
};

/// Call the three steps in turn. Other files' loading and writing may go on meanwhile, on other threads.
class PictureDenoising {
 public:
  /// Reads only the header.
  PictureDenoising(const DenoiseRun& run, const std::filesystem::path& in, const std::filesystem::path& out);

  [[nodiscard]] const Layout& layout() const { return edit_.layout(); }
  void load(Progress& progress);
  void denoise(Progress& progress);
  DenoisedFile write(Progress& progress);

 private:
  const DenoiseRun& run_;
  Stopwatch since_opening_;
  PictureEdit edit_;
  std::vector<PictureLayer> layers_;
  DenoisedFile result_;
};

DenoisedFile denoise_video(const DenoiseRun& run, const std::filesystem::path& in,
                           const std::filesystem::path& out, Progress& progress);

}  // namespace clscope
