#pragma once

#include <filesystem>

namespace clscope {

/// Waits until a folder and all in it would outlast a reset of the machine, as far as its disk can tell.
void flush_folder(const std::filesystem::path& folder);

}  // namespace clscope
