#include "platform/stop.hpp"

#include <atomic>
#include <future>
#include <thread>
#include <utility>

#include "platform/files.hpp"
#include "platform/process.hpp"
#include "platform/stop_signals.hpp"

namespace clscope {
namespace {

constexpr Seconds kGrace{1.5};

std::atomic<bool> stopping = false;
std::atomic<ExitStatus> status_when_stuck;
std::atomic<std::uint64_t> checkpoints = 0;
std::atomic<bool> stops_on_hang_up = false;

}  // namespace

void handle_stop_signals(ExitStatus status) {
  const StopSignals signals = take_stop_signals();
  stops_on_hang_up = signals.includes_hang_up;
  set_status_when_stuck(status);
  std::thread([signals] {
    while (!stopping && !signals.wait_briefly()) {
    }
    request_stop();
    std::this_thread::sleep_for(kGrace);
    exit_while_stuck(status_when_stuck);
  }).detach();
}

void exit_while_stuck(ExitStatus status) {
  // It may be the disk that is stuck.
  const std::future<void> removal = std::async(std::launch::async, remove_temporary_folders);
  removal.wait_for(kGrace);
  exit_at_once(status);
}

void hang_up() {
  if (stops_on_hang_up) request_stop();
}

void set_status_when_stuck(ExitStatus status) { status_when_stuck = status; }

void request_stop() { stopping = true; }

void request_stop_after(Seconds wait) {
  std::thread([wait] {
    std::this_thread::sleep_for(wait);
    request_stop();
  }).detach();
}

bool stop_requested() { return stopping; }

Seconds StallTimer::after(Seconds waited) {
  const std::uint64_t now = checkpoints;
  return length_ = std::exchange(seen_, now) == now ? length_ + waited : Seconds(0);
}

void throw_if_stopped() {
  ++checkpoints;
  if (stopping) throw Interrupted("interrupted");
}

}  // namespace clscope
