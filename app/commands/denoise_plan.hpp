#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clscope {

struct PlannedFile {
  std::filesystem::path in;
  std::filesystem::path out;
  std::string refusal;  ///< Why it must not be written, if so.
};

/// Which files go into a folder, under which names.
struct FolderPlan {
  std::filesystem::path folder;
  std::vector<PlannedFile> files;
  std::vector<std::string> notes;  ///< On what was passed over.
};

/// Whether the last name is meant as a folder for the results, and not as the result of the one before it.
bool is_into_folder(const std::vector<std::string>& inputs, const std::string& out);

/// `inputs` are files and folders. No file that is not refused replaces an input or another result.
/// It changes nothing on disk. Throws UsageError if the request as a whole is wrong.
FolderPlan plan_folder(const std::vector<std::string>& inputs, const std::filesystem::path& folder);

}  // namespace clscope
