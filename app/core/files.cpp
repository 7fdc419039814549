#include "core/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "core/error.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(std::string_view verb, const fs::path& path, std::error_code cause) {
  throw UsageError("cannot {} '{}': {}", verb, path.string(), cause.message());
}

bool is_device_or_pipe(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

}  // namespace

fs::path destination_of(const fs::path& path) {
  std::error_code error;
  fs::path destination = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) fail("write", path, error);
  return destination;
}

std::string read_file(const fs::path& path, std::size_t limit) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) fail("read", path, error);
  if (size > limit) throw UsageError("'{}' is larger than the limit of {} MiB", path.string(), limit >> 20);
  std::string contents(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(contents.data(), std::ssize(contents))) {
    fail("read", path, last_error());
  }
  return contents;
}

void require_writable(const fs::path& path) {
  if (is_device_or_pipe(path)) return;
  const fs::path destination = destination_of(path);
  if (fs::is_directory(destination)) fail("write", path, std::make_error_code(std::errc::is_a_directory));
  if (access((destination.parent_path() / ".").c_str(), W_OK) != 0) fail("write", path, last_error());
}

void write_file(const fs::path& path, std::string_view contents) {
  const auto write_to = [&](const fs::path& target) {
    std::ofstream file(target, std::ios::binary);
    file << contents;
    file.close();
    if (!file) fail("write", path, last_error());
  };
  if (is_device_or_pipe(path)) return write_to(path);

  require_writable(path);
  const StagedFile staged(path);
  write_to(staged.path());
  staged.commit();
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::string name = parent / (std::string(kTemporaryPrefix) + "XXXXXX");
  if (mkdtemp(name.data()) == nullptr) fail("write in", parent, last_error());
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

StagedFile::StagedFile(const fs::path& output)
    : destination_(destination_of(output)), folder_(destination_.parent_path()) {}

void StagedFile::commit() const {
  std::error_code error;
  if (const fs::file_status old = fs::status(destination_, error); fs::is_regular_file(old))
    fs::permissions(path(), old.permissions(), error);
  fs::rename(path(), destination_, error);
  if (error) fail("write", destination_, error);
}

}  // namespace clscope
