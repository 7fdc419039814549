#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/clock.hpp"

namespace clscope {

/// How every message about a hang ends.
constexpr std::string_view kAdviceOnAHang = "; if it is only slow, raise --timeout";

/// One end of the two-way stream of bytes between a parent and its child. It does not own the descriptor or
/// handle.
struct Channel {
  std::intptr_t end = -1;

  /// Drops the bytes if the other process has ended.
  void write(std::string_view bytes) const;
  /// The bytes that arrive within `wait`, which may be none. Returns nothing once the other end is closed.
  [[nodiscard]] std::optional<std::string> read(Seconds wait) const;
};

/// This program, started again. The child is killed when this object goes, or when this process
/// ends. On Linux it also ends with the thread that made it.
class Subprocess {
 public:
  /// What the child and its drivers print goes to standard error, unless `keeps_output` is set.
  Subprocess(std::vector<std::string> arguments, bool keeps_output);
  ~Subprocess();
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  [[nodiscard]] Channel channel() const { return channel_; }
  /// Waits at most a second for the child to end, and says how it did: "crashed (Segmentation fault)".
  std::string wait();
  /// With `keeps_output`, what the child has printed since the last call.
  std::string new_output();
  /// The file name of the library that ended the child, if it called watch_for_fatal_library. Else nothing.
  [[nodiscard]] std::string fatal_library() const;

 private:
  struct Child;
  std::unique_ptr<Child> child_;
  Channel channel_;
  std::string ending_ = "stopped answering";
};

/// The child's end of the channel. From now on this process dies with its parent, and its crash leaves no
/// core file and opens no dialog.
Channel connect_to_parent();

}  // namespace clscope
