#include "ui/state/session.hpp"

#include <algorithm>
#include <iterator>

#include "platform/error.hpp"

namespace clscope {

Session::Session(std::vector<Job> jobs, std::size_t first, JobLoader& loader, Playback& playback,
                 Messages& messages)
    : loader_(loader),
      playback_(playback),
      messages_(messages),
      jobs_(std::make_move_iterator(jobs.begin()), std::make_move_iterator(jobs.end())),
      last_good_(jobs_),
      selected_(first),
      shown_(first) {
  request();
}

void Session::select(std::size_t index) {
  if (index >= jobs_.size() || index == selected_) return;
  const bool was_comparing = is_comparing();
  selected_ = index;
  request();
  if (was_comparing) toggle_baseline();
}

void Session::set(std::string_view name, std::string_view value) {
  try {
    if (is_comparing()) return baseline_look.set(name, value);
    jobs_[selected_].set(name, value);
    if (job().settings.has(name)) request();
  } catch (const UsageError& refusal) {
    messages_.error = refusal.what();
  }
}

void Session::set_variant(const Scene* scene, std::string_view variant) {
  selected_ = index_of(scene);
  jobs_[selected_].variant = variant;
  request();
}

void Session::next_variant(int direction) {
  const Scene& scene = *job().scene;
  // Going on from the variant that was tried last gets past one that cannot run.
  const Variant* now = scene.find_variant(tried_variant_);
  if (now == nullptr) now = scene.find_variant(job().variant);
  if (now == nullptr && selected_ == shown_) now = scene.find_variant(running_variant_);
  const auto count = std::ssize(scene.variants);
  const auto next = now == nullptr ? 0 : (now - scene.variants.data() + count + direction) % count;
  set_variant(&scene, scene.variants[next].name);
  tried_variant_ = job().variant;
}

void Session::set_input(InputKind kind, const std::string& input, const std::string& raw) {
  const auto takes = [](const Job& one) { return one.scene->takes; };
  const bool stays = kind == InputKind::kNone || kind == takes(job());
  Job opened = stays ? job() : jobs_.at(std::ranges::find(jobs_, kind, takes) - jobs_.begin());
  opened.input = input;
  opened.raw = raw;
  opened.data = nullptr;
  // Whatever the look derives from the data, it now derives from the new data.
  for (const Settings::Entry& entry : opened.look.entries()) {
    if (default_of(entry.parameter) == Value(std::string(kAuto))) opened.look.set(entry.name(), kAuto);
  }
  if (opened.scene->view == ViewKind::kPicture) opened.look.apply("zoom=1");
  load(opened);
}

void Session::load(const Job& job) {
  selected_ = index_of(job.scene);
  if (selected_ == jobs_.size()) {
    jobs_.push_back(job);
    last_good_.push_back(job);
  }
  keep_look(selected_);
  jobs_[selected_] = job;
  request();
}

void Session::start_afresh(const Job& job, const std::string& rival, Fault injected) {
  rivals[job.scene] = rival;
  fault = injected;
  verifies = false;
  load(job);
  playback_.restart();
}

bool Session::remove(std::string_view name) {
  const auto found = std::ranges::find(jobs_, name, [](const Job& job) { return job.scene->name; });
  const std::size_t index = found - jobs_.begin();
  if (index == selected_ || index == shown_) return false;
  if (found == jobs_.end()) return true;
  last_good_.erase(last_good_.begin() + (found - jobs_.begin()));
  jobs_.erase(found);
  for (std::size_t* place : {&selected_, &shown_}) *place -= *place > index ? 1 : 0;
  return true;
}

void Session::reset_view() {
  if (is_comparing()) return baseline_look.apply("zoom=1");
  for (const Settings::Entry& entry : job().look.entries())
    jobs_[selected_].look.set(entry.name(), format_value(entry.parameter, default_of(entry.parameter)));
}

void Session::next_view() {
  for (const Settings::Entry& entry : look().entries()) {
    if (const auto* choice = std::get_if<ChoiceParam>(&entry.parameter)) {
      const std::size_t now = std::ranges::find(choice->choices, entry.text()) - choice->choices.begin();
      return set(choice->name, choice->choices[(now + 1) % choice->choices.size()]);
    }
  }
}

void Session::toggle_pause() {
  leave_baseline();
  playback_.set_paused(!playback_.paused());
}

void Session::set_rival(const std::string& variant) {
  if (!variant.empty() && job().scene->variants.size() < 2) {
    messages_.error = fmt::format("{} has only one variant, so it cannot race", job().scene->title);
    return;
  }
  rivals[job().scene] = variant;
  // The scene starts again, so that both variants start from the same frame.
  if (!variant.empty()) request();
}

void Session::toggle_race() {
  if (!rival_in(job().scene).empty()) return set_rival("");
  const std::string_view plainest = job().scene->variants.front().name;
  set_rival(std::string(job().variant == plainest ? kAuto : plainest));
}

void Session::inject(Fault injected) {
  fault = injected;
  // Beside a recording, the fault shows as a difference.
  is_comparing() ? compare_with(*compared_) : request();
}

void Session::compare_with(const RecordedPicture& picture) {
  load(picture.job);
  playback_.hold_at(picture.frame);
  compared_ = &picture;
}

void Session::toggle_baseline() {
  if (!find_recorded) return;
  if (is_comparing()) return toggle_pause();
  if (const RecordedPicture* picture = find_recorded(job())) return compare_with(*picture);
  messages_.error = fmt::format("The recording has no picture of {}", job().scene->name);
  playback_.set_paused(false);
}

void Session::request() {
  leave_baseline();
  messages_ = {};
  tried_variant_.clear();
  loader_.request(job());
}

void Session::request_edited() {
  if (!running_variant_.empty() && selected_ == shown_ && job().variant == kAuto)
    jobs_[selected_].variant = running_variant_;
  request();
}

bool Session::accept(Job requested, const Job& running) {
  const auto work_of = [](const Job& job) {
    return std::tie(job.scene, job.settings, job.variant, job.input);
  };
  const bool is_same_work = work_of(requested) == work_of(shown_job());
  shown_ = index_of(requested.scene);
  running_variant_ = running.variant;
  // The file's data is kept, so that it is not read again for each change of a parameter.
  requested.data = running.data;
  if (!loader_.is_changing()) jobs_[shown_].data = running.data;
  last_good_[shown_] = std::move(requested);
  // The job has started afresh, and those after it go on from its frame.
  if (!loader_.is_changing() && !playback_.paused()) playback_.set_paused(false);
  return is_same_work;
}

void Session::revert(const Scene* scene) {
  const std::size_t index = index_of(scene);
  keep_look(index);
  jobs_[index] = last_good_[index];
  leave_baseline();
}

Settings& Session::shown_look() { return (has_same_view(shown_) ? jobs_ : last_good_)[shown_].look; }

std::size_t Session::index_of(const Scene* scene) const {
  // Each text of a sketch is a Scene of its own, and they share a name.
  return std::ranges::find(jobs_, scene->name, [](const Job& job) { return job.scene->name; }) -
         jobs_.begin();
}

bool Session::has_same_view(std::size_t index) const {
  return jobs_[index].scene->view == last_good_[index].scene->view;
}

void Session::keep_look(std::size_t index) {
  if (has_same_view(index)) last_good_[index].look = jobs_[index].look;
}

}  // namespace clscope
