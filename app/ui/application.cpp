#include "ui/application.hpp"

#include <algorithm>
#include <cstdio>
#include <tuple>

#include "scenes/catalogue.hpp"
#include "scenes/sketch/sketch.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {

Application::Application(const Drivers& drivers, std::vector<Job> jobs, std::size_t first, Fault fault,
                         std::unique_ptr<Baseline> baseline, const std::string& kernel_dir)
    : edits(drivers.sources(), kernel_dir),
      player(drivers, fault),
      session(std::move(jobs), first, player.loader, player.playback, messages),
      tour(session, player.loader),
      measurements(player.playback, status, drivers.device().info().is_cpu),
      runner(drivers, fault, player, std::move(baseline), session, messages, status),
      files(session, runner.live, messages),
      presenter(session, tour, runner, messages) {
  files.open_talk = [this](const std::filesystem::path& file) { presenter.open_talk(file); };
  menu.show_scenes = [this] {
    if (shows_checks_) select(session.selected());
    edits.follow(*session.job().scene);
  };
  menu.use_camera = [this](const std::string& camera) { runner.live.choose(camera); };
  menu.note_renamed = [this](const std::string& old_name, bool is_gone) {
    renamed_sketch_ = old_name;
    if (is_gone) unnamed_sketch_ = old_name;
  };
  edits.follow(*session.job().scene);
}

bool Application::update(Extent canvas) {
  const Seconds passed = std::exchange(since_update_, {}).elapsed();
  measurements.update();
  const bool has_results = checks.update();
  if (shows_checks_) return has_results;
  follow_edits();
  presenter.update();
  // A talk opens the window on its first stop.
  if (tour.is_waiting() && player.current() == nullptr) {
    runner.watch_for_a_hang(passed);
    return false;
  }
  const Player::Update update = runner.update(canvas, edits.is_unconfirmed());
  follow_rejection(update.rejected);
  try {
    runner.update_race(update.has_frame, canvas);
  } catch (...) {
    if (const Failure failure = current_failure(); failure.status != ExitStatus::kInterrupted)
      recover_from_rival(failure.message);
  }
  // The timer must not change the scene under someone who is typing.
  tour.update(player.playback.paused() || window.editor_has_keyboard ? Seconds(0) : passed,
              runner.stats.steady().kernel, runner.live.name());
  if (edits.is_unconfirmed() && !runner.is_changing()) edits.confirm();
  runner.watch_for_a_hang(passed);
  return update.has_frame;
}

void Application::follow_edits() {
  if (const Scene* edited = edits.update(*session.job().scene)) {
    measurements.forget();
    const std::string notice = messages.notice;
    edited == session.job().scene ? session.request_edited() : session.load(job_for_sketch(*edited));
    // Saving a sketch has it built again, from its file.
    if (edits.drafts.unsaved().empty()) messages.notice = notice;
  }
  if (!unnamed_sketch_.empty() && !runner.is_changing() && session.remove(unnamed_sketch_))
    unnamed_sketch_.clear();
}

Job Application::job_for_sketch(const Scene& sketch) {
  Job job = default_job(sketch);
  if (runner.drivers.device().info().is_cpu) job.settings.apply(sketch.lighter_on_cpu);
  const auto& jobs = session.jobs();
  const auto name_of_job = [](const Job& one) { return one.scene->name; };
  auto before = std::ranges::find(jobs, sketch.name, name_of_job);
  if (before == jobs.end()) before = std::ranges::find(jobs, std::exchange(renamed_sketch_, {}), name_of_job);
  if (before != jobs.end()) job = carry_over(*before, std::move(job));
  if (sketch.takes == InputKind::kNone || (before != jobs.end() && before->scene->takes == sketch.takes))
    return job;
  // A new filter works on the picture that the window has already.
  const auto takes = [](const Job& one) { return one.scene->takes; };
  const Job& other =
      takes(session.job()) == sketch.takes ? session.job() : *std::ranges::find(jobs, sketch.takes, takes);
  std::tie(job.input, job.raw, job.data) = std::tie(other.input, other.raw, other.data);
  return job;
}

void Application::select(std::size_t place) {
  if (place == session.jobs().size()) show_checks();
  if (place >= session.jobs().size()) return;
  session.select(place);
  edits.follow(*session.job().scene);
  edits.turn_to(std::string(session.job().scene->name));
  if (std::exchange(shows_checks_, false)) session.request();
}

std::size_t Application::place_of_key(std::size_t key) const {
  const std::size_t built_in = all_scenes().size();
  if (key == built_in) return session.jobs().size();
  return key > built_in && key <= session.jobs().size() ? key - 1 : key;
}

void Application::show_checks() {
  if (!checks.validate || std::exchange(shows_checks_, true)) return;
  // A speaker's next click comes back to the talk.
  if (tour.is_on() && !tour.has_speaker()) presenter.toggle();
  if (session.is_comparing()) session.toggle_baseline();
  measurements.cancel();
  runner.suspend();
  messages = {};
  if (checks.phase() == CheckRun::Phase::kNotBegun) checks.start();
}

void Application::follow_rejection(const std::optional<Player::Rejection>& rejected) {
  if (!player.loader.has_newest_failed()) refused_edit_.reset();
  if (rejected && !refused_edit_) {
    if (!edits.is_unconfirmed() || !player.loader.has_newest_failed()) return recover(*rejected);
    refused_edit_ = rejected;
  }
  if (refused_edit_ && !player.loader.is_changing()) recover(*std::exchange(refused_edit_, std::nullopt));
}

void Application::recover(const Player::Rejection& rejection) {
  const Failure& failure = rejection.failure;
  // If a newer job is on its way, there is nothing to go back to.
  const bool is_newest = !player.loader.is_changing();
  if (is_newest) {
    session.revert(rejection.scene);
    if (tour.skip(failure.message)) return;
    if (player.current() != nullptr) {
      runner.fall_back();
    } else if (checks.phase() != CheckRun::Phase::kNotBegun) {
      show_checks();
    } else {
      throw Error(failure.status, failure.message);
    }
  }
  fmt::print(stderr, "clscope: {}\n", failure.message);
  if (is_newest ? edits.refuse(failure.message, *session.job().scene)
                : edits.is_unconfirmed() || rejection.scene->name != session.job().scene->name)
    return;
  messages.error = failure.message;
  // Checking a paused frame would run the failing kernels again and again.
  if (player.playback.paused()) session.verifies = false;
}

void Application::recover_from_rival(const std::string& message) {
  fmt::print(stderr, "clscope: {}\n", message);
  if (edits.is_unconfirmed()) {
    edits.refuse(message, *session.job().scene);
    return session.request();
  }
  const std::string rival = std::exchange(session.rivals[session.shown_job().scene], "");
  messages.error = fmt::format("{} cannot race: {}", rival, message);
}

void Application::copy_command() {
  const std::string line = command_line();
  copy_and_print(line);
  messages.notice = (edits.build_error() ? "Copied, with the edit that failed: " : "Copied: ") + line;
}

}  // namespace clscope
