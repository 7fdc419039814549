#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "platform/files.hpp"

// Files and pipes that are read and written with no buffer in between, for data that must not be copied.
namespace clscope {

/// The name that stands for standard input or output.
constexpr std::string_view kStandardStream = "-";

/// Whether the name is "-", or leads to the pipe that standard output is, as /dev/stdout may.
bool is_standard_output(const std::filesystem::path& path);

/// Keeps standard output for a ByteWriter. Whatever the process prints there from now on, a driver included,
/// goes to standard error.
void reserve_standard_output();

/// Reads a file, a pipe, or with "-" standard input. Throws UsageError, or Interrupted while it waits.
class ByteReader {
 public:
  explicit ByteReader(const std::filesystem::path& path);

  /// Returns how many bytes it read, which is all of them unless the stream ends.
  std::size_t read(std::span<std::byte> bytes);
  /// The same for an ordinary file, from any place. It does not move on.
  [[nodiscard]] std::size_t read_at(std::int64_t place, std::span<std::byte> bytes) const;
  /// Makes a read that waits on another thread, and all later ones, throw Interrupted.
  void cancel() { is_cancelled_ = true; }

  [[nodiscard]] std::int64_t position() const { return position_; }
  /// Only an ordinary file has one.
  [[nodiscard]] std::optional<std::int64_t> size() const { return size_; }
  /// Throws UsageError as "cannot read 'clip.y4m': cause".
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  std::filesystem::path path_;
  Descriptor file_;
  std::int64_t position_ = 0;
  std::optional<std::int64_t> size_;
  std::atomic<bool> is_cancelled_ = false;
};

/// Writes a file under a temporary name, or else a pipe, a device, or with "-" standard output. It refuses a
/// terminal. Throws UsageError, or Interrupted while it waits.
class ByteWriter {
 public:
  explicit ByteWriter(const std::filesystem::path& path);

  void write(std::initializer_list<std::span<const std::byte>> pieces);
  /// Gives a file its name.
  void commit();
  /// Throws UsageError as "cannot write 'clip.y4m': cause".
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  int open_target();

  std::filesystem::path path_;
  std::optional<PendingFile> pending_;
  Descriptor file_;
};

}  // namespace clscope
