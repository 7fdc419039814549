#include "commands/denoise_plan.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "media/picture_edit.hpp"
#include "media/video_file.hpp"
#include "platform/byte_stream.hpp"
#include "platform/file_identity.hpp"
#include "platform/files.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

// The extensions of the formats that are read but not written.
constexpr std::string_view kOtherPictureExtensions = ".jpe .jfif .hif .j2k .pnm .pfm";
constexpr std::string_view kOtherVideoExtensions =
    ".mpg .mpeg .vob .m2v .flv .asf .wmv .ogv .nut .mxf .dv .ivf .3gp .h264 .264 .hevc .h265 .265 .mjpeg "
    ".mjpg";

bool has_media_extension(const fs::path& file) {
  const auto is_among = [&](std::string_view extensions) {
    return std::ranges::count(split(extensions, ' '), lower_case(file.extension().string())) > 0;
  };
  return can_write_picture(file) || can_write_video(file) || is_among(kOtherPictureExtensions) ||
         is_among(kOtherVideoExtensions);
}

bool names_folder(const fs::path& path) {
  std::error_code absent;
  return path != kStandardStream && fs::is_directory(path, absent);
}

/// The input's own name, unless its format cannot be written. Then it is one that holds whatever it has.
fs::path result_name(const fs::path& in) {
  if (can_write_picture(in) || can_write_video(in)) return in.filename();
  return in.filename().replace_extension(is_video(in) ? ".mkv" : ".tif");
}

/// Adds the pictures and videos in a folder to `wanted`, and its other entries to `others`.
void list_media(const fs::path& folder, std::vector<fs::path>& wanted, std::vector<fs::path>& others,
                std::vector<std::string>& notes) {
  std::vector<std::string> passed_over;
  for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    std::error_code absent;
    const bool is_hidden = entry.filename().string().starts_with('.');
    const bool is_wanted =
        !is_hidden && !names_folder(entry) && !fs::is_other(entry, absent) && has_media_extension(entry);
    (is_wanted ? wanted : others).push_back(entry);
    if (!is_wanted && !is_hidden) passed_over.push_back(entry.filename().string());
  }
  if (passed_over.empty()) return;
  constexpr std::size_t kMostNamed = 5;
  if (const std::size_t count = passed_over.size(); count > kMostNamed + 1) {
    passed_over.resize(kMostNamed);
    passed_over.push_back(fmt::format("and {} more", count - kMostNamed));
  }
  notes.push_back(fmt::format("in '{}', these are not named as pictures or videos, and are passed over: {}",
                              folder.string(), join(passed_over)));
}

void require_output_folder(const fs::path& folder) {
  if (names_folder(folder)) return;
  // After `denoise *.jpg`, the last picture must not be taken for the folder.
  std::error_code absent;
  if (folder == kStandardStream || fs::exists(folder, absent) || has_media_extension(folder)) {
    throw UsageError(
        "with several files or a folder to read, the last name must be a folder, and '{}' is none",
        folder.string());
  }
}

/// Keeps results from replacing what must stay.
class Reservations {
 public:
  void keep_input(const fs::path& in) {
    if (const auto identity = identity_of(in)) inputs_.emplace(*identity, in);
  }

  /// Throws UsageError if the place is taken.
  void reserve(const PlannedFile& file) {
    const auto refuse = [&](std::string_view what, const fs::path& other) {
      throw UsageError("cannot write '{}' from '{}': it would replace {} '{}'", file.out.string(),
                       file.in.string(), what, other.string());
    };
    std::error_code absent;
    // A missing input is refused now, since by its turn it might be another file's result.
    if (!fs::exists(fs::status(file.in, absent)))
      throw UsageError("cannot read '{}': {}", file.in.string(), absent.message());
    if (fs::is_other(file.in, absent) || fs::is_other(file.out, absent)) {
      throw UsageError("cannot use '{}': it is not an ordinary file",
                       (fs::is_other(file.in, absent) ? file.in : file.out).string());
    }
    if (const auto identity = identity_of(file.out); identity && inputs_.contains(*identity))
      refuse("the input", inputs_.at(*identity));
    const auto [earlier, is_free] = results_.emplace(folded_name(destination_of(file.out)), file.in);
    if (!is_free) refuse("the result of", earlier->second);
  }

 private:
  std::map<FileIdentity, fs::path> inputs_;
  std::map<std::string, fs::path> results_;  ///< The input of each.
};

}  // namespace

bool is_into_folder(const std::vector<std::string>& inputs, const std::string& out) {
  return inputs.size() > 1 || names_folder(inputs.front()) || names_folder(out) ||
         (!out.empty() && !fs::path(out).has_filename());
}

FolderPlan plan_folder(const std::vector<std::string>& inputs, const fs::path& folder) {
  require_output_folder(folder);
  FolderPlan plan{folder};
  std::vector<fs::path> wanted;
  std::vector<fs::path> others;
  for (const std::string& input : inputs) {
    if (input == kStandardStream)
      throw UsageError("standard input has no name, so it cannot go into a folder");
    if (!names_folder(input)) {
      wanted.emplace_back(input);
    } else if (identity_of(input) == identity_of(folder)) {
      throw UsageError("the results would replace the inputs in '{}'; give them another folder", input);
    } else {
      list_media(input, wanted, others, plan.notes);
    }
  }
  if (wanted.empty()) throw UsageError("there is no picture or video in '{}'", join(inputs, "', '"));

  Reservations reservations;
  for (const fs::path& file : wanted) reservations.keep_input(file);
  for (const fs::path& file : others) reservations.keep_input(file);
  std::set<std::pair<FileIdentity, fs::path>> seen;
  for (const fs::path& in : wanted) {
    // A file may be named twice, as by itself and by its folder.
    if (const auto identity = identity_of(in); identity && !seen.emplace(*identity, in.filename()).second)
      continue;
    PlannedFile& file = plan.files.emplace_back(PlannedFile{in, folder / result_name(in)});
    try {
      reservations.reserve(file);
    } catch (const UsageError& error) {
      file.refusal = error.what();
    }
  }
  return plan;
}

}  // namespace clscope
