#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clscope {

/// A way to run a scene.
struct Choice {
  std::string variant;
  std::string tuning;  ///< "name=value name=value", or nothing for the variant's own defaults.

  /// "tuned tile=64x64".
  [[nodiscard]] std::string title() const { return tuning.empty() ? variant : variant + ' ' + tuning; }
  bool operator==(const Choice&) const = default;
};

/// What `tune` measured on.
struct TunedTask {
  std::string device;
  std::string driver;
  std::string program = CLSCOPE_VERSION;
  std::string edits;  ///< The digest of a --kernel-dir, if there was one.
  std::string scene;
  std::map<std::string, std::string> settings;  ///< Those that decide the work, resolved.

  /// Whether `program` is this version of clscope, or an earlier one whose variants it still has.
  [[nodiscard]] bool is_by_known_version() const;
  bool operator==(const TunedTask&) const = default;
};

struct Tuning {
  TunedTask task;
  std::vector<std::string> automatic;  ///< Which of the task's settings were left to the scene.
  bool had_input = false;
  Choice best;
};

/// clscope/tunings.json in the user's state folder.
std::filesystem::path tunings_file();

/// Nothing if the file is missing, damaged or of another format.
std::vector<Tuning> load_tunings();
bool has_unreadable_tunings();

/// Lets `change` edit what the file holds, while other instances wait. A file that cannot be understood is
/// kept with ".old" after its name. Throws UsageError.
void update_tunings(const std::function<void(std::vector<Tuning>&)>& change);

}  // namespace clscope
