#include "platform/byte_stream.hpp"

#include <cerrno>
#include <system_error>

#include "platform/error.hpp"
#include "platform/file_system.hpp"
#include "platform/raw_io.hpp"
#include "platform/stop.hpp"

namespace clscope {
namespace {

std::string cause_of_last_error() { return std::generic_category().message(errno); }

[[noreturn]] void refuse_stream(std::string_view verb, const std::filesystem::path& path,
                                std::string_view standard_name, std::string_view cause) {
  // Ctrl+C also ends the programs at the other ends of the pipes, which is then no fault of theirs.
  throw_if_stopped();
  if (path == kStandardStream) throw UsageError("cannot {} {}: {}", verb, standard_name, cause);
  throw UsageError("cannot {} '{}': {}", verb, path.string(), cause);
}

}  // namespace

void reserve_standard_output() { raw_io::reserved_output(); }

ByteReader::ByteReader(const std::filesystem::path& path) : path_(path), file_(raw_io::open_to_read(path)) {
  if (file_.number() < 0) refuse(cause_of_last_error());
  if (raw_io::is_terminal(file_.number())) refuse("it is a terminal; pipe a video into it, or name a file");
  size_ = raw_io::size_of(file_.number());
  if (size_) position_ = raw_io::position_in(file_.number());
}

std::size_t ByteReader::read(std::span<std::byte> bytes) {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const std::int64_t count = raw_io::read(file_.number(), bytes.subspan(done), !size_, is_cancelled_);
    if (count == 0) break;
    if (count < 0) refuse(cause_of_last_error());
    done += count;
  }
  position_ += static_cast<std::int64_t>(done);
  return done;
}

std::size_t ByteReader::read_at(std::int64_t place, std::span<std::byte> bytes) const {
  const std::int64_t count = raw_io::read_at(file_.number(), place, bytes);
  if (count < 0) refuse(cause_of_last_error());
  return count;
}

void ByteReader::refuse(std::string_view cause) const {
  refuse_stream("read", path_, "standard input", cause);
}

ByteWriter::ByteWriter(const std::filesystem::path& path) : path_(path), file_(open_target()) {
  if (file_.number() < 0) refuse(cause_of_last_error());
  if (raw_io::is_terminal(file_.number())) refuse("it is a terminal; pipe it into a program, or name a file");
}

int ByteWriter::open_target() {
  if (path_ == kStandardStream || is_device_or_pipe(path_)) return raw_io::open_to_write(path_);
  require_writable(path_);
  return raw_io::create(pending_.emplace(path_).path());
}

void ByteWriter::write(std::initializer_list<std::span<const std::byte>> pieces) {
  if (!raw_io::write(file_.number(), pieces, !pending_))
    refuse(errno == EPIPE ? "the program that was reading it closed the pipe" : cause_of_last_error());
}

void ByteWriter::commit() {
  // A network file system may report a full disk only now.
  const int number = file_.number();
  file_.release();
  if (!raw_io::close(number)) refuse(cause_of_last_error());
  if (pending_) pending_->commit();
}

void ByteWriter::refuse(std::string_view cause) const {
  refuse_stream("write", path_, "to standard output", cause);
}

}  // namespace clscope
