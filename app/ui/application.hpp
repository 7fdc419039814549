#pragma once

#include "ui/editor/edits.hpp"
#include "ui/editor/file_menu.hpp"
#include "ui/files/user_files.hpp"
#include "ui/files/window_state.hpp"
#include "ui/playback/measurements.hpp"
#include "ui/playback/runner.hpp"
#include "ui/presenting/presenter.hpp"
#include "ui/state/check_run.hpp"
#include "ui/state/tour.hpp"

namespace clscope {

/// Owns the parts behind the window, updates them in order, and decides what happens when a job fails. Only
/// the window, its keys and the panel's frame see all of it; they give everything else the parts it needs.
class Application {
 public:
  /// `jobs` has one for each scene, and `first` is the index of the one to open.
  Application(const Drivers& drivers, std::vector<Job> jobs, std::size_t first, Fault fault,
              std::unique_ptr<Baseline> baseline, const std::string& kernel_dir);

  /// Returns whether there is a new frame, or a new result on the wall of driver checks. A job that fails
  /// gives way to the last good one, or else to that wall; if there has been neither, this throws. `canvas`
  /// is the size that the scene is shown at.
  bool update(Extent canvas);
  /// Shows a scene by its place among the jobs. The place after the last is that of the driver checks.
  void select(std::size_t place);
  [[nodiscard]] std::size_t selected() const {
    return shows_checks_ ? session.jobs().size() : session.selected();
  }
  /// The place that a digit selects, from 0 for the key 1. The driver checks keep the key after the built-in
  /// scenes, and sketches follow them.
  [[nodiscard]] std::size_t place_of_key(std::size_t key) const;
  /// Shows the driver checks, which start the first time. No scene computes until one is selected.
  void show_checks();
  [[nodiscard]] bool shows_checks() const { return shows_checks_; }
  void copy_command();

  Messages messages;
  RunStatus status;
  WindowState window;
  Edits edits;
  Player player;
  Session session;
  Tour tour;
  Measurements measurements;
  Runner runner;
  UserFiles files;
  Presenter presenter;
  std::optional<Question> question;
  FileMenu menu{edits, files, window, messages, question};
  CheckRun checks{status};                    ///< It goes on while a scene is shown.
  std::function<std::string()> command_line;  ///< The command that opens the window as it is now.

 private:
  void follow_edits();
  /// The job for a new text of a sketch, with what the user has chosen for the text before.
  Job job_for_sketch(const Scene& sketch);
  void follow_rejection(const std::optional<Player::Rejection>& rejected);
  void recover(const Player::Rejection& rejection);
  void recover_from_rival(const std::string& message);

  Stopwatch since_update_;
  bool shows_checks_ = false;
  /// An edit that did not build, while the one before it is still computing its first frame.
  std::optional<Player::Rejection> refused_edit_;
  std::string renamed_sketch_;  ///< The old name of a sketch, until it runs under its new one.
  std::string
      unnamed_sketch_;  ///< The same if that name had no file, until its place in the session is gone.
};

}  // namespace clscope
