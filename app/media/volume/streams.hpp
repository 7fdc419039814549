#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <ostream>
#include <span>

// What these throw is a UsageError with only the cause; the caller adds the file's name.
namespace clscope::volume_file {

class Source {
 public:
  virtual ~Source() = default;

  /// Returns how many bytes it filled, which is all of them unless the data has ended.
  virtual std::size_t read(std::span<std::byte> bytes) = 0;
  /// Once all that is wanted has been read: throws if what follows shows that it was wrong.
  virtual void finish() {}

  /// Throws if the data ends first.
  void read_all(std::span<std::byte> bytes);
  /// Returns how many bytes there were to skip.
  std::uint64_t skip(std::uint64_t most);
};

[[noreturn]] void refuse_as_truncated();

/// Throws for all but an ordinary file, since a device or a pipe may never end, or never begin.
std::uint64_t size_of_ordinary(const std::filesystem::path& path);
std::unique_ptr<Source> open_file(const std::filesystem::path& path, std::uint64_t offset = 0);

std::unique_ptr<Source> from_gzip(std::unique_ptr<Source> packed);
std::unique_ptr<Source> from_bzip2(std::unique_ptr<Source> packed);
std::unique_ptr<Source> from_hex(std::unique_ptr<Source> text);
/// Numbers between blanks or commas, as float64.
std::unique_ptr<Source> from_text(std::unique_ptr<Source> text);

class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write(std::span<const std::byte> bytes) = 0;
  virtual void finish() = 0;
};

/// Writes one gzip member, compressing on all cores.
std::unique_ptr<Sink> to_gzip(std::ostream& file);

}  // namespace clscope::volume_file
