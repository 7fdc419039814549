#include "ui/editor/file_menu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "platform/camera.hpp"
#include "platform/environment.hpp"
#include "platform/stop.hpp"
#include "scenes/sketch/lookup.hpp"
#include "scenes/sketch/sketch.hpp"
#include "ui/attempt.hpp"
#include "ui/files/recent_files.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOpenTitle = "Open a sketch, picture, video, volume, preset or talk";
constexpr const char* kBrowsing = "Choose a file in the desktop's dialog";

/// Typing replaces the last part of the path, without its extension.
Prompt path_prompt(const fs::path& offered, std::function<void(const std::string&)> enter) {
  Prompt prompt{TextBuffer(offered.string()), "Save", std::move(enter)};
  const std::size_t size = prompt.text.text().size();
  prompt.text.select(size - offered.filename().string().size(), size - offered.extension().string().size());
  return prompt;
}

std::string where_paths_start() {
  std::error_code unknown;
  return "A name without a folder goes in " + fs::current_path(unknown).string();
}

}  // namespace

void FileMenu::offer_new() {
  Question question{.title = "New sketch"};
  for (const BuiltInSketch& starter : starter_sketches()) {
    const auto start = [this, &starter] {
      edit_sketch(edits_.drafts.add_new_sketch("new-" + starter.name, starter.text));
    };
    question.choices.push_back({starter.title, starter.summary, start});
  }
  if (!list_cameras().empty()) {
    const auto filter = std::ranges::find(starter_sketches(), "filter", &BuiltInSketch::name);
    const auto start = question.choices[filter - starter_sketches().begin()].act;
    question.choices.push_back({"Webcam", "A filter of the camera's picture", [this, start] {
                                  use_camera("camera");
                                  start();
                                }});
  }
  for (const BuiltInSketch& example : example_sketches()) {
    const auto start = [this, &example] {
      edits_.drafts.add_sketch(example.name, example.text, {});
      edit_sketch(example.name);
    };
    question.choices.push_back(
        {example.title, example.summary, start, &example == example_sketches().data() ? "Examples" : ""});
  }
  question_ = std::move(question);
}

void FileMenu::edit_sketch(const std::string& name) {
  show_scenes();
  edits_.turn_to(name);
  window_.open_editor();
}

void FileMenu::browse() {
  try {
    const std::vector<std::string> recent = recent_files();
    chooser_.emplace(kOpenTitle,
                     recent.empty() ? fs::current_path() : fs::path(recent.front()).parent_path());
    messages_.notice = kBrowsing;
  } catch (...) {
    offer_recent(current_failure().message + ". ");
  }
}

void FileMenu::update() {
  if (!chooser_) return;
  std::optional<std::string> file;
  try {
    file = chooser_->poll();
    if (!file) return;
  } catch (...) {
    offer_recent(current_failure().message + ". ");
  }
  chooser_.reset();
  if (messages_.notice == kBrowsing) messages_.notice.clear();
  if (file && !file->empty()) open(*file);
}

void FileMenu::offer_recent(const std::string& note) {
  Question question{
      .title = kOpenTitle,
      .note = note + "You can type a path, or drop a file on the window.",
      .prompt = Prompt{{}, "Open", [this](const std::string& typed) { open(with_home(typed)); }}};
  if (note.empty()) question.choices.push_back({"Browse…", "Ctrl+O", [this] { browse(); }});
  const std::vector<std::string> recent = recent_files();
  for (const std::string& file : recent) {
    question.choices.push_back({fs::path(file).filename().string(), fs::path(file).parent_path().string(),
                                [this, file] { open(file); }, file == recent.front() ? "Recent files" : ""});
  }
  question.chosen = question.choices.empty() ? -1 : 0;
  question_ = std::move(question);
}

void FileMenu::open(const std::string& file) {
  show_scenes();
  remember_recent_file(file);
  if (!names_sketch_file(file)) return files_.open(file);
  attempt(messages_, [&] { edits_.turn_to(edits_.drafts.open_sketch(file)); });
}

void FileMenu::save() {
  const Drafts& drafts = edits_.drafts;
  attempt(messages_, [&] { save_kernel_drafts(); });
  const std::string name = edits_.subject();
  if (!drafts.is_sketch(name)) return;
  if (drafts.file_of(name).empty()) return save_as();
  if (drafts.unsaved().contains(name)) save_sketch(name, drafts.file_of(name), {});
}

void FileMenu::save_as() {
  const Drafts& drafts = edits_.drafts;
  if (const std::string& name = edits_.subject(); drafts.is_sketch(name))
    return ask_for_file(name, fs::path(name).replace_extension(".cl").string(), where_paths_start(), {});
  if (drafts.kernels().empty()) {
    messages_.notice = "Nothing has been edited";
    return;
  }
  question_ =
      Question{.title = "Save the edited kernels and shaders in a folder",
               .note = where_paths_start(),
               .prompt = path_prompt(drafts.folder().empty() ? "clscope-kernels" : drafts.folder(),
                                     [this](const std::string& typed) { save_kernels(with_home(typed)); }),
               .chosen = -1};
}

void FileMenu::save_kernels(const fs::path& folder) {
  messages_ = {.notice = edits_.drafts.save_kernels(folder)};
}

void FileMenu::save_kernel_drafts() {
  const fs::path& folder = edits_.drafts.folder();
  if (edits_.drafts.has_kernel_draft())
    save_kernels(folder.empty() ? fs::path(unused_name("clscope-kernels")) : folder);
}

void FileMenu::ask_for_file(const std::string& name, const std::string& offered, const std::string& note,
                            const std::function<void()>& then) {
  const auto enter = [this, name, then](const std::string& typed) {
    const fs::path file = with_home(names_sketch_file(typed) ? typed : typed + ".cl");
    const auto write = [this, name, file, then] { save_sketch(name, file, then); };
    std::error_code absent;
    if (!fs::exists(file, absent) || fs::equivalent(file, edits_.drafts.file_of(name), absent))
      return write();
    const auto ask_again = [this, name, file, then] {
      ask_for_file(name, file.string(), where_paths_start(), then);
    };
    question_ = Question{.title = fmt::format("{} exists already", file.string()),
                         .choices = {{"Choose another name", "", ask_again}, {"Replace it", "", write}}};
  };
  question_ = Question{
      .title = "Save the sketch as", .note = note, .prompt = path_prompt(offered, enter), .chosen = -1};
}

void FileMenu::save_sketch(const std::string& name, const fs::path& file, const std::function<void()>& then) {
  const bool had_file = !edits_.drafts.file_of(name).empty();
  try {
    messages_ = {.notice = edits_.save_sketch(name, file)};
  } catch (...) {
    return ask_for_file(name, file.string(), "It is not saved: " + current_failure().message, then);
  }
  remember_recent_file(file);
  if (edits_.drafts.name_of(file) != name) note_renamed(name, !had_file);
  if (then) then();
}

void FileMenu::quit() {
  const SourceFiles& unsaved = edits_.drafts.unsaved();
  if (unsaved.empty()) return request_stop();
  const bool is_kept = edits_.drafts.back_up(false);
  question_ = Question{
      .title = "Save before you quit?",
      .note = "Not saved: " + list_names(unsaved, &SourceFiles::value_type::first),
      .choices = {{"Save and quit", "", [this] { save_all_and_quit(); }},
                  {"Quit without saving",
                   is_kept ? "The next start offers the text again" : "The text is printed", request_stop}}};
}

void FileMenu::save_all_and_quit() {
  const Drafts& drafts = edits_.drafts;
  save_kernel_drafts();
  if (drafts.unsaved().empty()) return request_stop();
  const std::string name = drafts.unsaved().begin()->first;
  const auto go_on = [this] { save_all_and_quit(); };
  if (!drafts.file_of(name).empty()) return save_sketch(name, drafts.file_of(name), go_on);
  ask_for_file(name, fs::path(name).replace_extension(".cl").string(), where_paths_start(), go_on);
}

}  // namespace clscope
