#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "ui/state/job_loader.hpp"
#include "ui/state/playback.hpp"

namespace clscope {

enum class Fault;

/// What the window is telling the user. The next change to a job clears it all.
struct Messages {
  std::string error;
  std::string notice;
  std::string tried_input;  ///< Stays in its field while the error shows, so that a typo can be corrected.
};

/// How long a notice stays on screen while the panel is hidden.
constexpr Seconds kNoticeLife{4};

/// One picture of the recording that --baseline names.
struct RecordedPicture {
  Job job;  ///< With the look of the picture.
  std::int64_t frame = 0;
  std::string file;
  std::string title;
};

/// What the user has chosen: a job for each scene, and which of them is selected. Each change is requested
/// from the loader. The shown scene lags the selected one until its job has been accepted.
class Session {
 public:
  /// `jobs` has one for each scene, and `first` is the index of the one to open.
  Session(std::vector<Job> jobs, std::size_t first, JobLoader& loader, Playback& playback,
          Messages& messages);

  void select(std::size_t index);
  /// Sets a parameter of the selected scene or its view. A bad value becomes the error message.
  void set(std::string_view name, std::string_view value);
  /// Selects the scene too.
  void set_variant(const Scene* scene, std::string_view variant);
  /// 1 is down the scene's list, and -1 up.
  void next_variant(int direction);
  /// Gives a file to the selected scene, or else to the first that takes its kind, and selects that. With
  /// kNone, the selected scene goes back to its built-in input.
  void set_input(InputKind kind, const std::string& input, const std::string& raw);
  /// Gives the selected job a camera's or video's newest picture, and requests nothing.
  void set_data(std::shared_ptr<const Array> data) { jobs_[selected_].data = std::move(data); }
  /// Gives the selected job, which has kMouseX and kMouseY, the nearest values, and requests nothing.
  void set_mouse(double x, double y) {
    jobs_[selected_].settings.set_nearest(kMouseX, x);
    jobs_[selected_].settings.set_nearest(kMouseY, y);
  }
  /// Replaces the job of the scene with that name, or adds one for a new sketch, and selects it.
  void load(const Job& job);
  /// The same, and nothing is left of what ran before: the job plays from its first frame, with this rival
  /// and this fault, and without Verify.
  void start_afresh(const Job& job, const std::string& rival, Fault injected);
  /// Takes a sketch's job out of the list. Returns false if it is selected or shown. Call it only while no
  /// job is being prepared.
  bool remove(std::string_view name);
  void reset_view();
  /// Moves the view's first choice, such as lit or wireframe, on by one.
  void next_view();
  void toggle_pause();
  /// An empty name ends the race.
  void set_rival(const std::string& variant);
  void toggle_race();
  /// Has the job prepared again, with that fault in its frames.
  void inject(Fault injected);
  /// Holds the scene at a recorded frame, beside its picture.
  void compare_with(const RecordedPicture& picture);
  void toggle_baseline();
  void leave_baseline() { compared_ = nullptr; }
  /// Has the selected job prepared again. It ends any comparison, and clears the messages.
  void request();
  /// The same after an edit. It stays on the running variant, since `auto` would pass over a wrong edit.
  void request_edited();

  /// A requested job now runs, as `running`. Returns whether it does the same work as the one before.
  bool accept(Job requested, const Job& running);
  /// A job has failed: its scene goes back to its last good job, but keeps its look.
  void revert(const Scene* scene);
  /// Selects the scene that is still running, and drops any change to its job that has not run.
  void select_shown() {
    selected_ = shown_;
    revert(job().scene);
  }

  [[nodiscard]] const std::deque<Job>& jobs() const { return jobs_; }
  [[nodiscard]] std::size_t selected() const { return selected_; }
  [[nodiscard]] const Job& job() const { return jobs_[selected_]; }
  /// The running job, as it was requested.
  [[nodiscard]] const Job& shown_job() const { return last_good_[shown_]; }
  /// Its variant, with "auto" resolved. Empty until a job has been accepted.
  [[nodiscard]] const std::string& running_variant() const { return running_variant_; }
  /// The look of the running scene, which the mouse changes.
  [[nodiscard]] Settings& shown_look();
  /// The look that the panel edits.
  [[nodiscard]] const Settings& look() const { return is_comparing() ? baseline_look : job().look; }
  [[nodiscard]] std::string rival_in(const Scene* scene) const {
    return rivals.contains(scene) ? rivals.at(scene) : "";
  }
  [[nodiscard]] const RecordedPicture* compared() const { return compared_; }
  [[nodiscard]] bool is_comparing() const { return compared_ != nullptr; }

  bool verifies = false;
  Fault fault{};                               ///< For the jobs that start from now on.
  std::map<const Scene*, std::string> rivals;  ///< The variant that races each scene's own, if any does.
  /// Finds the recorded picture most like a job, or null if there is none of its scene. Empty without
  /// --baseline.
  std::function<const RecordedPicture*(const Job&)> find_recorded;
  Settings baseline_look;  ///< Of the view that wipes between the recorded and the live picture.

 private:
  [[nodiscard]] std::size_t index_of(const Scene* scene) const;
  /// Whether a job's look also fits the last good job in its place. An edit can change a sketch's view.
  [[nodiscard]] bool has_same_view(std::size_t index) const;
  void keep_look(std::size_t index);

  JobLoader& loader_;
  Playback& playback_;
  Messages& messages_;
  std::deque<Job> jobs_;  ///< References to them outlive the adding of a sketch.
  std::deque<Job> last_good_;
  std::size_t selected_;
  std::size_t shown_;
  std::string running_variant_;
  std::string tried_variant_;
  const RecordedPicture* compared_ = nullptr;
};

}  // namespace clscope
