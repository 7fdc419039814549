#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>

// The calls on descriptors that platform/byte_stream.hpp is built from. One that fails returns false or a
// negative number, and sets errno.
namespace clscope::raw_io {

/// A descriptor for what standard output was at the first call, which joins standard output to standard
/// error.
int reserved_output();

/// A file, a pipe, or with "-" standard input.
int open_to_read(const std::filesystem::path& path);
/// A device, a pipe, or with "-" the reserved output.
int open_to_write(const std::filesystem::path& path);
/// A new file, for writing.
int create(const std::filesystem::path& path);
bool close(int descriptor);

bool is_terminal(int descriptor);
/// Only an ordinary file has one.
std::optional<std::int64_t> size_of(int descriptor);
std::int64_t position_in(int descriptor);

/// Reads at least one byte, or none at the end. `may_wait` is for pipes and devices: a stop, or
/// `is_cancelled`, then ends the wait with Interrupted.
std::int64_t read(int descriptor, std::span<std::byte> bytes, bool may_wait,
                  const std::atomic<bool>& is_cancelled);
/// It leaves the position where it was.
std::int64_t read_at(int descriptor, std::int64_t place, std::span<std::byte> bytes);
/// Writes all of every piece.
bool write(int descriptor, std::initializer_list<std::span<const std::byte>> pieces, bool may_wait);

}  // namespace clscope::raw_io
