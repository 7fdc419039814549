#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/sources.hpp"
#include "platform/clock.hpp"
#include "scenes/sketch/sketch.hpp"
#include "ui/editor/backup.hpp"

namespace clscope {

/// The texts that the editor shows, and their files. A text is a kernel or shader, named as in
/// embedded_files(), or a sketch, named as its scene is. It is the draft typed in the window if there is one,
/// and otherwise the saved text: its file's, or the built-in one. All have LF line ends.
class Drafts {
 public:
  /// `in_folder` is what was read from the kernel folder, if there is one.
  Drafts(SourceFiles in_folder, std::filesystem::path folder);
  /// Call it as the window closes. It backs up any drafts, and says where.
  void close();

  [[nodiscard]] std::string_view text_of(const std::string& name) const;
  [[nodiscard]] std::string_view saved_text_of(const std::string& name) const;
  void type(const std::string& name, std::string text);
  /// The drafts, by their names.
  [[nodiscard]] const SourceFiles& unsaved() const { return drafts_; }
  [[nodiscard]] bool has_kernel_draft() const;
  /// The texts that replace built-in kernels and shaders.
  [[nodiscard]] SourceFiles kernels() const;
  /// Reads what other programs have saved, and returns the names whose text has changed by that. A draft is
  /// never replaced.
  std::vector<std::string> poll();
  /// A folder that cannot be read or written, or a draft that hides a newer file.
  [[nodiscard]] std::string warning() const;

  /// Does nothing if the name is known. `file` is empty for an example.
  void add_sketch(const std::string& name, std::string_view text, const std::filesystem::path& file);
  /// Adds a sketch that has no file yet, and returns its name: `stem`, perhaps a number, and ".cl".
  std::string add_new_sketch(const std::string& stem, std::string_view text);
  /// Returns its name. Throws UsageError.
  std::string open_sketch(const std::filesystem::path& file);
  [[nodiscard]] bool is_sketch(const std::string& name) const { return sketches_.contains(name); }
  /// Empty until the sketch has been given one.
  [[nodiscard]] const std::filesystem::path& file_of(const std::string& sketch) const {
    return sketches_.at(sketch).file;
  }

  // Saving keeps a file's line ends and byte-order mark. If the file no longer holds the saved text, what it
  // holds is first copied beside it. Each of these returns words for the user, and throws.
  /// With another folder than the kernel folder, that takes its place.
  std::string save_kernels(const std::filesystem::path& folder);
  /// With another file than its own, the draft moves to the sketch that name_of() then gives for that file.
  std::string save_sketch(const std::string& name, const std::filesystem::path& file);
  [[nodiscard]] std::string name_of(const std::filesystem::path& file) const;
  /// The kernel folder, if there is one.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// Brings the backup up to date, and returns whether that worked. With `flushes`, it waits for the disk.
  bool back_up(bool flushes);
  /// The --kernel-dir that gives another process the same kernels, or nothing if all are built in.
  [[nodiscard]] std::string kernel_dir() const;
  /// The file that gives another process this sketch's text, or nothing for an example as it is built in.
  [[nodiscard]] std::filesystem::path readable_file(const std::string& sketch) const;

  /// The names of the drafts that an earlier run left. There are none while they could overwrite one.
  [[nodiscard]] std::vector<std::string> restorable() const;
  /// Makes them drafts again, and returns the names that they have now. Throws.
  std::vector<std::string> restore();
  /// Throws.
  void discard_restorable() { backup_.discard_earlier(); }

 private:
  struct SketchFile {
    std::string saved;
    std::filesystem::path file;
    bool is_new = false;  ///< It has no file, and is no example.
    std::optional<SketchWatch> watch;
  };

  void set_sketch(const std::string& name, std::string_view text, const std::filesystem::path& file);
  /// Follows a change of the saved text.
  void note_saved(const std::string& name, std::vector<std::string>& changed);
  void watch_folder(std::vector<std::string>& changed);
  [[nodiscard]] KeptText kept(const std::string& name) const;

  std::filesystem::path folder_;
  SourceFiles in_folder_;
  std::map<std::string, SketchFile> sketches_;
  SourceFiles drafts_;
  std::set<std::string> changed_on_disk_;  ///< Drafts whose file has changed since they were begun.

  Stopwatch since_poll_;
  std::string seen_stamp_;
  std::string read_stamp_;
  std::string folder_error_;

  Backup backup_;
  bool is_backed_up_ = true;
  std::string backup_error_;
};

}  // namespace clscope
