#pragma once

#include <filesystem>

namespace clscope::test {

/// For the few expectations whose wording or reach is the system's own.
constexpr bool kOnWindows = std::filesystem::path::preferred_separator == '\\';

}  // namespace clscope::test
