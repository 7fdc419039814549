#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "ui/files/talk.hpp"
#include "ui/playback/runner.hpp"
#include "ui/state/tour.hpp"

namespace clscope {

/// Decides which tour runs: it reads the story or the user's talk, has the stops built, and adds to the talk.
class Presenter {
 public:
  Presenter(Session& session, Tour& tour, Runner& runner, Messages& messages);
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;

  /// Starts the chosen kind of tour. A story or a talk is read anew, and goes on from where it was left.
  /// Throws UsageError if the file is no talk.
  void start();
  // For those below, a failure becomes the error message.
  /// Ends the tour, or starts it.
  void toggle();
  /// Tour::move, except that it starts a tour without a timer if none is on.
  void move(int direction);
  /// Starts a tour if none is on, and ends its timer.
  void take_over();
  /// Chooses this talk, and starts it at its first stop.
  void open_talk(const std::filesystem::path& file);
  /// Adds what is on screen, with `caption`, to the end of the talk. If there is no talk, it starts a file in
  /// the current folder.
  void add_stop(const Preset& preset);

  /// Gives the builder its turn. A talk with bad stops ends with a list of them, which is thrown as a
  /// UsageError if the window has shown nothing yet.
  void update();

  TourKind kind = TourKind::kStory;
  std::filesystem::path talk_file;  ///< Empty until there is a talk.
  StopOptions options;
  bool times_talks = false;  ///< Whether a talk starts with a timer, as the other tours do.
  std::string caption;       ///< For the next stop that is added.

 private:
  struct Choice {
    TourKind kind;
    std::filesystem::path file;  ///< Of the talk.
    std::size_t place;           ///< In the talk.
  };

  void end();
  void refuse_bad_stops();

  Session& session_;
  Tour& tour_;
  Runner& runner_;
  Messages& messages_;
  std::map<TourKind, std::size_t> left_at_;
  std::optional<Choice> before_opening_;  ///< While a talk that interrupts a tour is being built.
};

}  // namespace clscope
