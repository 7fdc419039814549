#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/selection.hpp"
#include "ui/files/preset.hpp"
#include "ui/state/tour.hpp"

namespace clscope {

/// What the device and the command line mean for every stop.
struct StopOptions {
  bool on_cpu = false;  ///< Whether heavy scenes start smaller, as they do in the window.
  /// Its assignments override those of each stop that has the parameter. Its seed and its input are for the
  /// stops that name none.
  Selection selection;
  bool verifies = false;
  Fault fault{};
};

/// Whether the file can be read and says that it is a talk, be it a good one or not.
bool is_talk(const std::filesystem::path& file);

/// There is at least one stop. A bad one has its `problem` set, so that all can be reported at once. Throws
/// UsageError if the file as a whole is bad.
std::vector<TourStop> load_talk(const std::filesystem::path& file, const StopOptions& options);
/// The built-in talk. Throws UsageError for an option that one of its stops refuses.
std::vector<TourStop> load_story(const StopOptions& options);

/// A message that lists the stops that have a problem, by number. It is empty if none has.
std::string describe_problems(const std::filesystem::path& file, const std::vector<TourStop>& stops);

/// Writes the stop after the last one, and returns its number. All that the file holds stays as it is,
/// comments and layout too. A file that does not exist is made. Throws UsageError, and then changes nothing.
std::size_t add_to_talk(const std::filesystem::path& file, const TourStop& stop, bool on_cpu);

}  // namespace clscope
