#pragma once

#include <filesystem>
#include <string_view>

namespace clscope::test {

/// ../shared/samples beside the source tree. Tests that need it skip when it does not exist.
std::filesystem::path samples_folder();

/// Writes the built-in source `file` under `folder`, with `right` replaced by `wrong`: a --kernel-dir with a
/// planted fault. Throws if the file does not contain `right`.
void plant_fault(const std::filesystem::path& folder, std::string_view file, std::string_view right,
                 std::string_view wrong);

}  // namespace clscope::test
