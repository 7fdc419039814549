#include <algorithm>
#include <future>
#include <vector>

#include "commands/commands.hpp"
#include "commands/denoise_folder.hpp"
#include "media/video_file.hpp"
#include "platform/byte_stream.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/nlm/parameters.hpp"

namespace clscope {
namespace {

struct DenoiseOptions : FileOptions {
  std::vector<std::string> more_names;
  std::optional<int> quality;
  std::vector<std::string> arguments;

  void add_flags(const Flags& flags) {
    arguments = flags.invocation.arguments;
    add_file_flags(flags, *this);
    flags.positionals(
        "more", "With more names, all but the last are read, and the last is the folder for the results",
        more_names, 0, -1);
    flags.typed<int>(IntParam{.name = "--quality", .min = 1, .max = 100}, "N",
                     "Of a lossy picture or video, 1 to 100; 100 is lossless where it can be", quality);
  }

  /// Of all the files and folders, with the output last.
  [[nodiscard]] std::vector<std::string> names() const {
    // CLI11 would take "[2020]" for a list, and drop its brackets.
    for (const std::string& word : arguments) {
      if (word.starts_with('[') && word.ends_with(']') && word != selection.input && word != out)
        throw UsageError("write '{0}' as './{0}'", word);
    }
    std::vector<std::string> all{selection.input, out};
    all.insert(all.end(), more_names.begin(), more_names.end());
    return all;
  }
};

/// The one place that chooses how pictures and videos are denoised.
std::unique_ptr<DenoiseMethod> choose_method(FileRun& run) { return make_classic_method(run); }

DenoisedFile denoise_picture(const DenoiseRun& run, const FileOptions& options) {
  PictureDenoising picture(run, options.selection.input, options.out);
  std::future<void> building = std::async(std::launch::async, [&] { run.method.prepare(picture.layout()); });
  with_meter("Loading", [&](Progress& progress) { picture.load(progress); });
  with_meter("Setting up", [&](Progress& /*progress*/) { building.get(); });
  with_meter("Denoising", [&](Progress& progress) { picture.denoise(progress); });
  DenoisedFile result;
  with_meter("Writing", [&](Progress& progress) { result = picture.write(progress); });
  return result;
}

ExitStatus run_denoise(const DenoiseOptions& asked) {
  std::vector<std::string> inputs = asked.names();
  FileOptions options = asked;
  options.out = inputs.back();
  inputs.pop_back();
  const std::string& in = inputs.front();
  std::optional<FolderPlan> plan;
  if (is_into_folder(inputs, options.out)) plan = plan_folder(inputs, options.out);
  const bool reads_video = !plan && (is_y4m_pipe(in) || is_video(in));
  if (reads_video && is_standard_output(options.out)) {
    require_distinct(in, options.out);
    options.out = kStandardStream;
    reserve_standard_output();
  }

  FileRun files("denoise", options, nlm::scene(), denoise_parameters());
  const std::unique_ptr<DenoiseMethod> method = choose_method(files);
  const DenoiseRun run{files, *method, asked.quality};
  if (plan) return denoise_into_folder(run, *plan);

  DenoisedFile result;
  if (reads_video) {
    with_meter("Denoising",
               [&](Progress& progress) { result = denoise_video(run, in, options.out, progress); });
  } else {
    result = denoise_picture(run, options);
  }
  for (const std::string& note : result.notes) fmt::print(stderr, "clscope: note: {}\n", note);
  files.settings = result.settings;
  files.report(result.what, result.times);
  return ExitStatus::kPass;
}

}  // namespace

std::vector<Parameter> denoise_parameters() {
  return {nlm::kSearch, nlm::kPatch, nlm::kSigma, nlm::kStrength};
}

Command denoise_command() {
  return {"denoise",
          "Remove noise from a picture, a video, Y4M on - or a folder; --set takes search, patch, sigma and "
          "strength",
          run_denoise};
}

}  // namespace clscope
