#include "core/stop.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>

namespace clscope {
namespace {

constexpr Seconds kGrace{1.5};

std::atomic<bool> stopping = false;
std::atomic<ExitStatus> status_when_stuck;
std::atomic<std::uint64_t> checkpoints = 0;

}  // namespace

void handle_stop_signals(ExitStatus status) {
  // Blocked signals reach only the thread below, whatever handlers drivers install later. LLVM does.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  set_status_when_stuck(status);
  std::thread([signals] {
    const timespec tick{.tv_sec = 0, .tv_nsec = 100'000'000};
    while (!stopping && sigtimedwait(&signals, nullptr, &tick) < 0) {
    }
    request_stop();
    std::this_thread::sleep_for(kGrace);
    std::_Exit(static_cast<int>(status_when_stuck.load()));
  }).detach();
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

Seconds Silence::after(Seconds waited) {
  const std::uint64_t now = checkpoints;
  return length_ = std::exchange(seen_, now) == now ? length_ + waited : Seconds(0);
}

void throw_if_stopped() {
  ++checkpoints;
  if (stopping) throw Interrupted("interrupted");
}

void Progress::reach(double done, double device_ms) {
  fraction = static_cast<float>(done);
  throw_if_stopped();
  if (cancelled || device_ms > most_device_ms) throw Interrupted("cancelled");
}

}  // namespace clscope
