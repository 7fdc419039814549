#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clscope {

/// The files that were last opened or saved in the window and are still there, with the newest first.
std::vector<std::string> recent_files();
/// A failure is only reported on standard error.
void remember_recent_file(const std::filesystem::path& file);

}  // namespace clscope
