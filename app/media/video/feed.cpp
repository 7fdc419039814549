#include "media/video/feed.hpp"

#include <utility>

namespace clscope {

LiveFrame LiveFeed::newest() const {
  const std::lock_guard lock(mutex_);
  return newest_;
}

LiveStatus LiveFeed::status() const {
  const std::lock_guard lock(mutex_);
  if (!paused_ || status_.state != LiveStatus::State::kPlaying) return status_;
  return {LiveStatus::State::kPaused, status_.text + ", paused"};
}

void LiveFeed::set_paused(bool paused) {
  const std::lock_guard lock(mutex_);
  paused_ = paused;
  changed_.notify_all();
}

bool LiveFeed::close(Seconds patience) {
  std::unique_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
  return changed_.wait_for(lock, patience, [&] { return ended_; });
}

std::unique_ptr<Array> LiveFeed::take_spare(Extent size) {
  std::erase_if(spare_, [&](const auto& array) { return array->size() != size; });
  if (spare_.empty()) return std::make_unique<Array>(picture_layout(size));
  auto array = std::move(spare_.back());
  spare_.pop_back();
  return array;
}

void LiveFeed::publish(Extent size, const std::function<void(Array&)>& fill) {
  std::unique_lock lock(mutex_);
  if (holds_picture()) return;
  Array* array = take_spare(size).release();
  lock.unlock();
  std::shared_ptr<const Array> picture(array, [array, owner = weak_from_this()](const Array*) {
    std::unique_ptr<Array> used(array);
    if (const auto feed = owner.lock()) {
      const std::lock_guard returning(feed->mutex_);
      feed->spare_.push_back(std::move(used));
    }
  });
  fill(*array);
  // The picture that is left over must be dropped after this lock, since that takes the lock too.
  const std::lock_guard swapping(mutex_);
  if (holds_picture()) return;
  std::swap(newest_.picture, picture);
  ++newest_.serial;
}

void LiveFeed::report(LiveStatus status) {
  const std::lock_guard lock(mutex_);
  status_ = std::move(status);
}

bool LiveFeed::wait(Seconds time) {
  std::unique_lock lock(mutex_);
  return !changed_.wait_for(lock, time, [&] { return closing_; });
}

Seconds LiveFeed::wait_while_paused() {
  const Stopwatch watch;
  std::unique_lock lock(mutex_);
  if (!holds_picture()) return {};
  changed_.wait(lock, [&] { return closing_ || !paused_; });
  return watch.elapsed();
}

void LiveFeed::mark_ended() {
  const std::lock_guard lock(mutex_);
  ended_ = true;
  changed_.notify_all();
}

}  // namespace clscope
