#include "core/read_compute_write.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace clscope {
namespace {

/// Item N is computed by lane N % lanes.
class StreamRun {
 public:
  StreamRun(const StreamSteps& steps, const Progress& progress) : steps_(steps), progress_(progress) {
    for (int lane = 0; lane < steps.lanes; ++lane) next_to_compute_.push_back(lane);
  }

  StreamTimes run() {
    std::vector<std::jthread> threads;
    keep_failure([&] {
      threads.emplace_back([this] { keep_failure([&] { read_all(); }); });
      if (steps_.set_up) steps_.set_up();
      for (int lane = 0; lane < steps_.lanes; ++lane)
        threads.emplace_back([this, lane] { keep_failure([&] { compute_all(lane); }); });
      write_all();
    });
    threads.clear();
    if (failure_) std::rethrow_exception(failure_);
    return {count_, reading_.total, computing_.total, writing_.total};
  }

 private:
  /// The time during which at least one thread is in a step.
  struct BusyTime {
    int threads = 0;
    Stopwatch since_idle;
    Seconds total{};
  };

  void read_all() {
    const auto has_free_input = [&](std::int64_t item) {
      return item < steps_.buffers || is_computed(item - steps_.buffers);
    };
    repeat(next_to_read_, 1, reading_, has_free_input, [&](std::int64_t item) {
      if (steps_.read(item)) return;
      const std::scoped_lock lock(mutex_);
      count_ = item;
    });
  }

  void compute_all(int lane) {
    const auto has_input_and_free_output = [&](std::int64_t item) {
      return (item + steps_.lookahead < next_to_read_ || count_ < INT64_MAX) &&
             item - steps_.buffers < next_to_write_;
    };
    repeat(next_to_compute_[lane], steps_.lanes, computing_, has_input_and_free_output,
           [&](std::int64_t item) { steps_.compute(lane, item); });
  }

  void write_all() {
    const auto has_output = [&](std::int64_t item) { return is_computed(item); };
    repeat(next_to_write_, 1, writing_, has_output, [&](std::int64_t item) { steps_.write(item); });
  }

  [[nodiscard]] bool is_computed(std::int64_t item) const {
    return item < next_to_compute_[item % steps_.lanes];
  }

  /// Does `work` on every `stride`th item from `next` on, each once it `is_ready`. Only `work` runs unlocked.
  void repeat(std::int64_t& next, int stride, BusyTime& busy,
              const std::function<bool(std::int64_t)>& is_ready,
              const std::function<void(std::int64_t)>& work) {
    for (std::unique_lock lock(mutex_);; next += stride) {
      changed_.notify_all();
      changed_.wait(lock, [&] { return failure_ || next >= count_ || is_ready(next); });
      if (failure_ || next >= count_) return;
      if (busy.threads++ == 0) busy.since_idle = {};
      lock.unlock();
      progress_.throw_if_cancelled();
      work(next);
      lock.lock();
      if (--busy.threads == 0) busy.total += busy.since_idle.elapsed();
    }
  }

  void keep_failure(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      changed_.notify_all();
    }
  }

  const StreamSteps& steps_;
  const Progress& progress_;
  std::mutex mutex_;  ///< Guards all that follows.
  std::condition_variable changed_;
  std::int64_t count_ = INT64_MAX;  ///< Until reading finds the end.
  std::int64_t next_to_read_ = 0;
  std::vector<std::int64_t> next_to_compute_;  ///< For each lane.
  std::int64_t next_to_write_ = 0;
  BusyTime reading_, computing_, writing_;
  std::exception_ptr failure_;
};

}  // namespace

StreamTimes run_stream(const ReadComputeWrite& steps, const Progress& progress) {
  std::vector<Array> inputs;
  std::vector<Array> outputs;
  for (int buffer = 0; buffer < steps.buffers; ++buffer) {
    inputs.emplace_back(steps.layout);
    outputs.emplace_back(steps.layout);
  }
  const auto compute = [&](int lane, std::int64_t item) {
    steps.compute(lane, item, inputs[item % steps.buffers], outputs[item % steps.buffers]);
  };
  return run_steps({.lanes = steps.lanes,
                    .buffers = steps.buffers,
                    .read = [&](std::int64_t item) { return steps.read(item, inputs[item % steps.buffers]); },
                    .compute = compute,
                    .write = [&](std::int64_t item) { steps.write(item, outputs[item % steps.buffers]); },
                    .set_up = steps.set_up},
                   progress);
}

StreamTimes run_steps(const StreamSteps& steps, const Progress& progress) {
  return StreamRun(steps, progress).run();
}

}  // namespace clscope
