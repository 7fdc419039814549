#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "core/sources.hpp"
#include "platform/clock.hpp"
#include "scenes/scene.hpp"
#include "ui/editor/drafts.hpp"

namespace clscope {

/// Why an edit was refused.
struct BuildError {
  std::string file;   ///< Empty if the message names no place.
  int line = 0;       ///< 0 if it names no line.
  std::string words;  ///< Of the first error.

  [[nodiscard]] std::string describe() const {
    return line == 0 ? words : fmt::format("{}:{}: {}", file, line, words);
  }
};

/// Finds the first error in the message of a failed build.
BuildError first_build_error(const std::string& message);

/// Live editing: it decides when a changed text runs, and takes it out again if the scene fails with it. A
/// text that has not run yet, and its error, belong to the scene in which it was changed; other scenes go on
/// with the last good text.
///
/// An edited kernel can crash the process or hang the machine, so drafts are on disk before they run.
class Edits {
 public:
  /// `folder` is the one that `sources` were read from, if any.
  Edits(Sources sources, std::filesystem::path folder);

  /// The name of the scene that is being edited. It is the selected one, unless a sketch has been opened that
  /// does not run yet.
  [[nodiscard]] const std::string& subject() const { return subject_; }
  /// Makes the selected scene the subject, if the selection has changed since the last call.
  void follow(const Scene& selected);
  /// Makes a scene, or a sketch that the drafts know, the subject. A sketch runs as soon as it can.
  void turn_to(const std::string& name);

  /// Returns the scene to build again, if any: `selected`, or a sketch's new one. Once that has run or
  /// failed, call confirm() or refuse().
  const Scene* update(const Scene& selected);
  void confirm();
  /// Returns false if the failure is none of an edit's or a sketch's text. Otherwise the sources go back to
  /// the last that were confirmed, and the subject stays, even if the window has gone back to `selected`.
  bool refuse(const std::string& message, const Scene& selected);
  [[nodiscard]] bool is_unconfirmed() const { return is_unconfirmed_; }
  /// Whether the kernels and shaders that run are no longer the ones that the window opened with.
  [[nodiscard]] bool has_changed() const { return good_ != first_; }
  /// Whether the scene is a sketch with another text than its saved one.
  [[nodiscard]] bool is_edited(const Scene& scene) const {
    const std::string name(scene.name);
    return drafts.is_sketch(name) && scene.sketch->text != drafts.saved_text_of(name);
  }
  /// Why the subject's last change was refused. It is cleared when the next one is built.
  [[nodiscard]] const std::optional<BuildError>& build_error() const { return trials_.at(subject_).error; }

  /// The text is built once the typing pauses.
  void type(const std::string& name, std::string text);
  /// Builds the subject's texts at once, restored ones too.
  void run();
  /// Restores an earlier run's drafts, which do not run until run() is called. Returns the first one's name.
  /// Throws.
  std::string restore();
  /// Whether this text is such a draft.
  [[nodiscard]] bool is_held(const std::string& name) const { return held_.contains(name); }
  /// Saves a sketch, perhaps in another file, which then gives the subject its name. Returns words for the
  /// user, and throws.
  std::string save_sketch(const std::string& name, const std::filesystem::path& file);
  /// Once after a sketch has been saved as `name`, this gives the name that it had. Otherwise it is empty.
  std::string take_former_name(const std::string& name) { return std::exchange(former_names_[name], {}); }
  /// Whether the subject has a change that has not been built.
  [[nodiscard]] bool is_due() const { return trials_.at(subject_).is_due; }

  Drafts drafts;  ///< Change a text only through type().
  bool runs_as_typed = true;

 private:
  /// What has become of the changes that were made in one scene.
  struct Trial {
    std::set<std::string> kernels;  ///< Those whose text has not been confirmed.
    bool is_due = false;
    const Scene* sketch = nullptr;  ///< The last that was built.
    std::optional<BuildError> error;
  };

  void note_change(const std::string& name);
  [[nodiscard]] SourceFiles wanted_kernels() const;
  void use(const SourceFiles& kernels);
  void set_error(const std::string& message);

  Sources sources_;
  SourceFiles first_;
  SourceFiles good_;
  SourceFiles in_use_;
  std::string selected_;
  std::string subject_;
  std::map<std::string, std::string> former_names_;
  std::map<std::string, Trial> trials_{{"", {}}};
  std::set<std::string> held_;
  bool is_asked_ = false;  ///< Whether the next change is built without a pause.
  bool is_unconfirmed_ = false;
  Stopwatch since_typing_;
};

}  // namespace clscope
