#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "platform/clock.hpp"
#include "scenes/job.hpp"

namespace clscope {

/// Prepares jobs on another thread, one at a time. A job is requested, prepared, started and then finished,
/// which means that its first frame has come or failed. Call every method from the same thread.
class JobLoader {
 public:
  explicit JobLoader(std::function<Prepared(const Job&)> prepare) : prepare_(std::move(prepare)) {}

  /// Replaces any request whose preparation has not begun.
  void request(const Job& job) {
    if (!is_changing()) since_request_ = {};
    requested_ = job;
    has_newest_failed_ = false;
  }
  /// Begins to prepare the request if the thread is free, and waits at most `patience` for the result. If the
  /// preparation failed, this throws its exception, and preparing_scene() says whose it was.
  void update(Seconds patience) {
    if (requested_ && !preparing_.valid()) {
      preparing_scene_ = requested_->scene;
      preparing_ = std::async(std::launch::async, [this, job = *std::exchange(requested_, std::nullopt)] {
        return std::pair(job, prepare_(job));
      });
    }
    if (!is_ready(preparing_, patience)) return;
    has_newest_failed_ = !requested_;
    prepared_ = std::exchange(preparing_, {}).get();
    has_newest_failed_ = false;
  }
  /// Hands over the job that prepared_scene() announces.
  Prepared start() {
    starting_ = std::move(prepared_->first);
    return std::exchange(prepared_, std::nullopt)->second;
  }
  /// Returns the job that was started, as it was requested.
  std::optional<Job> finish() { return std::exchange(starting_, std::nullopt); }

  [[nodiscard]] const Scene* preparing_scene() const { return preparing_scene_; }
  /// Null unless a job is ready to start.
  [[nodiscard]] const Scene* prepared_scene() const { return prepared_ ? prepared_->first.scene : nullptr; }
  [[nodiscard]] bool is_changing() const {
    return requested_ || preparing_.valid() || prepared_ || starting_;
  }
  /// Whether the last request could not be prepared. An older job may still be on its way.
  [[nodiscard]] bool has_newest_failed() const { return has_newest_failed_; }
  [[nodiscard]] Seconds changing_for() const { return since_request_.elapsed(); }

 private:
  std::function<Prepared(const Job&)> prepare_;
  Stopwatch since_request_;
  std::optional<Job> requested_;
  bool has_newest_failed_ = false;
  const Scene* preparing_scene_ = nullptr;
  std::optional<std::pair<Job, Prepared>> prepared_;
  std::optional<Job> starting_;
  std::future<std::pair<Job, Prepared>> preparing_;  ///< Last, so that its thread ends first.
};

}  // namespace clscope
