#include "ui/files/user_files.hpp"

#include "platform/environment.hpp"
#include "ui/attempt.hpp"
#include "ui/files/talk.hpp"

namespace clscope {

void UserFiles::open(const std::string& typed) {
  const std::string input = with_home(typed);
  if (names_preset(input)) return load(input);
  const std::string raw = input == session_.job().input ? session_.job().raw : "";
  // Until a camera or video has a frame, the built-in picture stands in.
  const bool is_moving = is_live(input, raw);
  session_.set_input(kind_of_input(input, raw), is_moving ? "" : input, raw);
  if (session_.job().scene->takes == InputKind::kPicture) live_.choose(is_moving ? input : "");
  messages_.tried_input = input;
}

void UserFiles::load(const std::filesystem::path& preset_file) {
  if (open_talk && is_talk(preset_file)) return open_talk(preset_file);
  attempt(messages_, [&] {
    auto [job, rival] = load_preset(preset_file);
    if (job.scene->takes == InputKind::kPicture)
      live_.choose(is_live(job.input, job.raw) ? std::exchange(job.input, "") : "");
    session_.rivals[job.scene] = rival;
    session_.load(job);
    messages_.notice = "Loaded " + preset_file.string();
  });
}

void UserFiles::save(const std::filesystem::path& preset_file) {
  attempt(messages_, [&] {
    save_preset(preset_file, preset());
    messages_ = {.notice = "Saved " + preset_file.string()};
  });
}

Preset UserFiles::preset() const {
  Preset now{session_.job(), session_.rival_in(session_.job().scene)};
  if (now.job.scene->takes == InputKind::kPicture && !live_.name().empty()) now.job.input = live_.name();
  return now;
}

}  // namespace clscope
