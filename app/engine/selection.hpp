#pragma once

#include <string>
#include <vector>

#include "engine/job.hpp"

namespace clscope {

/// What the user asked for, as typed.
struct Selection {
  std::vector<std::string> scenes;       ///< None means all.
  std::vector<std::string> assignments;  ///< "name=value" or "name=A,B,C". A later one replaces an earlier.
  std::string variant{kAuto};            ///< A name, several with commas, "auto" or "all".
  std::string input;
  std::string raw;  ///< "WxHxD:TYPE", if the input is a volume with no header.
  std::uint32_t seed = 1;

  /// The user's files that it names, which no output may replace.
  [[nodiscard]] std::vector<std::string> files() const;
  [[nodiscard]] bool has_input_for(const Scene& scene) const {
    return !input.empty() && scene.takes == kind_of_input(input, raw);
  }
};

/// A job for each scene, combination of swept values, and variant. A parameter, variant or input applies to
/// those scenes that have it. Throws UsageError if none does, or for a bad value.
std::vector<Job> expand(const Selection& selection);

/// The same for one scene's jobs, with `base` ("name=value name=value") applied before the assignments.
/// It ignores what the scene does not have.
std::vector<Job> expand_scene(const Scene& scene, const Selection& selection, std::string_view base = "");

/// For commands that show one thing. Throws UsageError for a sweep.
Job only_job(const std::vector<Job>& jobs);

/// For commands that show one scene: the one named, else the first that can use the input.
std::string shown_scene(const Selection& selection);

/// The scenes that the selection names, after the checks that expand() makes.
std::vector<const Scene*> scenes_of(const Selection& selection);

}  // namespace clscope
