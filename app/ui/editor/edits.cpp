#include "ui/editor/edits.hpp"

#include <glib.h>

#include <memory>
#include <utility>

#include "core/text.hpp"
#include "engine/job.hpp"
#include "scenes/sketch/sketch.hpp"

namespace clscope {
namespace {

constexpr Seconds kTypingPause{0.7};

// Clang writes FILE:LINE:COLUMN, and other compilers FILE(LINE).
constexpr const char* kErrorPlace =
    R"(^(?:error: )?((?:cl|glsl)/[^:( ]+)[:(](\d+)[\d():]*(?: <[^>]*>)?[: ]*(?:(?:fatal |preprocessor )?error[^:]*: )?)";

}  // namespace

BuildError first_build_error(const std::string& message) {
  const std::vector<std::string> lines = split(message, '\n');
  for (const std::string& line : lines) {
    if (!contains_ignoring_case(line, "error") || !g_utf8_validate(line.c_str(), -1, nullptr)) continue;
    const std::unique_ptr<char*, void (*)(char**)> parts(
        g_regex_split_simple(kErrorPlace, line.c_str(), G_REGEX_CASELESS, {}), g_strfreev);
    if (g_strv_length(parts.get()) != 4) continue;
    return {parts.get()[1], parse_number<int>(parts.get()[2]).value_or(0), parts.get()[3]};
  }
  return {.words = join(lines, " ")};
}

Edits::Edits(Sources sources, std::filesystem::path folder)
    : drafts(sources.replacements(), std::move(folder)),
      sources_(std::move(sources)),
      first_(drafts.kernels()),
      good_(first_),
      in_use_(first_) {}

void Edits::follow(const Scene& selected) {
  if (selected.name == selected_) return;
  selected_ = selected.name;
  if (selected.sketch != nullptr) drafts.add_sketch(selected_, selected.sketch->text, selected.sketch->file);
  turn_to(selected_);
}

void Edits::turn_to(const std::string& name) {
  if (name != subject_ && std::exchange(is_unconfirmed_, false)) {
    trials_.at(subject_).is_due = true;
    use(good_);
  }
  Trial& trial = trials_[subject_ = name];
  is_asked_ = drafts.is_sketch(name) && name != selected_;
  trial.is_due |= is_asked_;
}

const Scene* Edits::update(const Scene& selected) {
  follow(selected);
  for (const std::string& name : drafts.poll()) note_change(name);
  const bool is_backed_up = drafts.back_up(false);
  Trial& trial = trials_.at(subject_);
  const bool is_sketch = drafts.is_sketch(subject_);
  // A tour or a preset may have selected an older text of the sketch.
  trial.is_due |= is_sketch && selected.name == subject_ && &selected != trial.sketch && !trial.error &&
                  selected.sketch->text != drafts.text_of(subject_);
  const bool has_paused = runs_as_typed && is_backed_up && since_typing_.elapsed() > kTypingPause;
  const bool is_time = std::exchange(is_asked_, false) || has_paused;
  if (!trial.is_due || !is_time || is_held(subject_)) return nullptr;
  if (!drafts.back_up(true) && is_backed_up) return nullptr;

  trial.is_due = false;
  trial.error.reset();
  const Scene* scene = &selected;
  try {
    if (is_sketch) {
      trial.sketch = scene =
          &sketch_scene(subject_, drafts.text_of(subject_), drafts.readable_file(subject_));
      default_job(*scene);  // It refuses a slider whose name is taken.
    }
  } catch (const UsageError& refusal) {
    set_error(refusal.what());
    return nullptr;
  }
  const SourceFiles kernels = wanted_kernels();
  if (scene == &selected && kernels == in_use_) {
    if (!is_unconfirmed_) trial.kernels.clear();
    return nullptr;
  }
  use(kernels);
  is_unconfirmed_ = true;
  return scene;
}

void Edits::confirm() {
  is_unconfirmed_ = false;
  good_ = in_use_;
  if (!is_due()) trials_.at(subject_).kernels.clear();
}

bool Edits::refuse(const std::string& message, const Scene& selected) {
  const bool names_own_line = drafts.is_sketch(subject_) && first_sketch_error(subject_, message).line > 0;
  if (!std::exchange(is_unconfirmed_, false) && !names_own_line) return false;
  set_error(message);
  use(good_);
  selected_ = selected.name;
  return true;
}

void Edits::type(const std::string& name, std::string text) {
  drafts.type(name, std::move(text));
  note_change(name);
  since_typing_ = {};
}

void Edits::run() {
  for (const std::string& name : std::set(held_)) {
    if (name != subject_ && drafts.is_sketch(name)) continue;
    held_.erase(name);
    note_change(name);
  }
  trials_.at(subject_).is_due = is_asked_ = true;
}

std::string Edits::restore() {
  const std::vector<std::string> names = drafts.restore();
  held_.insert(names.begin(), names.end());
  if (drafts.is_sketch(names.front())) turn_to(names.front());
  return names.front();
}

std::string Edits::save_sketch(const std::string& name, const std::filesystem::path& file) {
  std::string words = drafts.save_sketch(name, file);
  const std::string saved_as = drafts.name_of(file);
  if (held_.erase(name) > 0) held_.insert(saved_as);
  if (saved_as != name) trials_[name] = {};
  if (name == subject_) {
    turn_to(saved_as);
    if (saved_as != name) former_names_[saved_as] = name;
  }
  // Its scene must now name the file, and not the backup.
  note_change(saved_as);
  return words;
}

void Edits::note_change(const std::string& name) {
  if (drafts.is_sketch(name)) {
    trials_[name].is_due = true;
    return;
  }
  // The text, with any error in it, now belongs to this scene.
  for (auto& [scene, trial] : trials_) {
    if (scene != subject_ && trial.kernels.erase(name) > 0) trial.error.reset();
  }
  trials_.at(subject_).kernels.insert(name);
  trials_.at(subject_).is_due = true;
}

SourceFiles Edits::wanted_kernels() const {
  SourceFiles files = drafts.kernels();
  std::set<std::string> waiting = held_;
  for (const auto& [scene, trial] : trials_) {
    if (scene != subject_) waiting.insert(trial.kernels.begin(), trial.kernels.end());
  }
  for (const std::string& name : waiting) {
    files.erase(name);
    if (good_.contains(name)) files[name] = good_.at(name);
  }
  return files;
}

void Edits::use(const SourceFiles& kernels) {
  if (kernels != in_use_) sources_.replace(in_use_ = kernels);
}

void Edits::set_error(const std::string& message) {
  BuildError error = first_build_error(message);
  if (drafts.is_sketch(subject_)) {
    SketchError own = first_sketch_error(subject_, message);
    if (own.line > 0 || error.line == 0) error = {subject_, own.line, std::move(own.words)};
  }
  trials_.at(subject_).error = std::move(error);
}

}  // namespace clscope
