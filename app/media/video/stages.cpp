#include "media/video/stages.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace clscope {
namespace {

class StageRun {
 public:
  explicit StageRun(const Stages& stages) : stages_(stages), transformed_(stages.slots) {}

  std::int64_t run() {
    std::vector<std::jthread> threads;
    guarded([&] {
      threads.emplace_back([this] { guarded([&] { produce(); }); });
      for (int lane = 0; lane < stages_.lanes; ++lane) {
        threads.emplace_back([this, lane] { guarded([&] { transform(lane); }); });
      }
      consume();
    });
    threads.clear();
    if (failure_) std::rethrow_exception(failure_);
    return consumed_;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void guarded(const std::function<void()>& stage) {
    try {
      stage();
    } catch (...) {
      const Lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
    changed_.notify_all();
  }

  /// Waits until `ready`. False if the stage should end instead.
  bool await(Lock& lock, const std::int64_t& done, const std::function<bool()>& ready) {
    changed_.notify_all();
    changed_.wait(lock, [&] { return failure_ || ready() || (ended_ && done == produced_); });
    return !failure_ && ready();
  }

  void produce() {
    Lock lock(mutex_);
    while (!ended_ && await(lock, produced_, [&] { return produced_ - consumed_ < stages_.slots; })) {
      lock.unlock();
      const bool made = stages_.produce(produced_);
      lock.lock();
      produced_ += made ? 1 : 0;
      ended_ = !made;
    }
  }

  void transform(int lane) {
    Lock lock(mutex_);
    while (await(lock, taken_, [&] { return taken_ < produced_; })) {
      const std::int64_t item = taken_++;
      lock.unlock();
      stages_.transform(lane, item);
      lock.lock();
      transformed_[item % stages_.slots] = true;
    }
  }

  void consume() {
    Lock lock(mutex_);
    while (await(lock, consumed_, [&]() -> bool { return transformed_[consumed_ % stages_.slots]; })) {
      lock.unlock();
      stages_.consume(consumed_);
      lock.lock();
      transformed_[consumed_++ % stages_.slots] = false;
    }
  }

  const Stages& stages_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::int64_t produced_ = 0;
  std::int64_t taken_ = 0;
  std::int64_t consumed_ = 0;
  std::vector<bool> transformed_;
  bool ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace

std::int64_t run_stages(const Stages& stages) { return StageRun(stages).run(); }

}  // namespace clscope
