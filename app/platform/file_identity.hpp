#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

namespace clscope {

/// It is the same for all of a file's names and links, and differs from any other file's.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

/// Nothing if there is no such file.
std::optional<FileIdentity> identity_of(const std::filesystem::path& path);
/// Nothing if the stream is a pipe or a terminal.
std::optional<FileIdentity> identity_of_file_behind(std::FILE* stream);

/// It is the same for names that a memory card or a network share may take for one, because they differ only
/// in case or in how an accent is encoded.
std::string folded_name(const std::filesystem::path& path);

}  // namespace clscope
