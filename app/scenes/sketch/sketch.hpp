#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/clock.hpp"
#include "scenes/job.hpp"

// A sketch is a user's OpenCL C text that defines `vertex`, `pixel` or `voxel`. find_scene turns a path that
// ends in .cl, or an example's name, into a Scene. Any thread may call the functions here.
namespace clscope {

/// What a Scene was made from. It never changes: another text gives another Scene, with the same name.
struct Sketch {
  std::string text;  ///< UTF-8, with LF line endings and no byte-order mark.
  /// The file from which another process can read this text. It is empty for an example.
  std::filesystem::path file;
};

/// A text that is built into the program.
struct BuiltInSketch {
  std::string name;
  std::string title;
  std::string summary;
  std::string_view text;
};

/// The examples. find_scene knows their names.
const std::vector<BuiltInSketch>& example_sketches();
/// What New offers: "mesh", "picture", "filter" and "volume". find_scene does not know their names.
const std::vector<BuiltInSketch>& starter_sketches();

/// Whether this is a path that ends in .cl, or the name of an example.
bool names_sketch(std::string_view name);

/// The scene of a text, which lives as long as the process. The same arguments give the same scene. `name`
/// stands for the text in messages and reports, and `file` becomes Sketch::file. It compiles nothing, and
/// throws UsageError for a bad SLIDER line, or unless the text defines exactly one of the three functions.
const Scene& sketch_scene(const std::string& name, std::string_view text, const std::filesystem::path& file);

/// A file's text, in the form of Sketch::text. Throws UsageError.
std::string read_sketch(const std::filesystem::path& file);

/// Gives `fresh`, the default job of an edited sketch, what the user chose in `old`: the input, the look, and
/// each value that was moved. A slider whose initial value was edited starts at that instead.
Job carry_over(const Job& old, Job fresh);

struct SketchError {
  int line = 0;  ///< Counted from 1. It is 0 if the message names no line.
  std::string words;
};

/// The first error in the message with which sketch_scene or prepare refused the sketch called `name`. Such
/// messages have lines of the form "NAME:LINE: error: WORDS", perhaps with a column after the line.
SketchError first_sketch_error(std::string_view name, std::string_view message);

/// Notices when a sketch's file is saved, even through a rename. Only one thread may call it.
class SketchWatch {
 public:
  /// `text` is what the file is known to hold.
  SketchWatch(std::filesystem::path file, std::string text);

  /// Call it often: it looks at the disk only a few times a second. It returns each new text once, when that
  /// has stopped changing. A file that is missing or unreadable counts as unchanged.
  std::optional<std::string> poll();

 private:
  std::filesystem::path file_;
  std::string known_;
  std::string seen_;
  Stopwatch since_poll_;
};

}  // namespace clscope
