#include "ui/presenting/presenter.hpp"

#include <cstdio>
#include <tuple>
#include <utility>

#include "platform/environment.hpp"
#include "platform/stop.hpp"
#include "ui/attempt.hpp"

namespace clscope {

Presenter::Presenter(Session& session, Tour& tour, Runner& runner, Messages& messages)
    : session_(session), tour_(tour), runner_(runner), messages_(messages) {
  options.on_cpu = runner.drivers.device().info().is_cpu;
  tour.open_input = [this](std::size_t place, Job& job) {
    // A camera or a video starts with the picture that the stop was built with.
    job.data = runner_.builder.data(place);
    runner_.live.choose(is_live(job.input, job.raw) ? std::exchange(job.input, "") : "");
  };
}

void Presenter::start() {
  end();
  const bool has_timer = kind != TourKind::kTalk || times_talks;
  if (kind == TourKind::kWalk) {
    tour_.start_walk(has_timer);
  } else {
    std::vector<TourStop> stops =
        kind == TourKind::kTalk ? load_talk(talk_file, options) : load_story(options);
    std::vector<TourStop> to_build = stops;
    for (TourStop& stop : to_build) {
      // A camera that is running cannot be opened a second time.
      if (runner_.live.status() && stop.job.input == runner_.live.name()) stop.job.data = session_.job().data;
    }
    runner_.builder.start(to_build);
    tour_.start(kind, std::move(stops), left_at_[kind], has_timer);
  }
}

void Presenter::end() {
  if (tour_.is_on()) left_at_[tour_.kind()] = tour_.place();
  tour_.end();
  runner_.builder.start({});
}

void Presenter::toggle() {
  if (tour_.is_on()) return end();
  attempt(messages_, [&] { start(); });
}

void Presenter::move(int direction) { tour_.is_on() ? tour_.move(direction) : take_over(); }

void Presenter::take_over() {
  if (!tour_.is_on()) toggle();
  tour_.take_over();
}

void Presenter::open_talk(const std::filesystem::path& file) {
  // The wrong file must not end a talk that is running.
  if (attempt(messages_, [&] { load_talk(file, options); }) != ExitStatus::kPass) return;
  const bool was_on = tour_.is_on();
  end();
  before_opening_.reset();
  if (was_on) before_opening_ = {kind, talk_file, left_at_[TourKind::kTalk]};
  talk_file = file;
  left_at_.erase(TourKind::kTalk);
  kind = TourKind::kTalk;
  toggle();
}

void Presenter::add_stop(const Preset& preset) {
  attempt(messages_, [&] {
    const std::filesystem::path file = !talk_file.empty()                     ? talk_file.string()
                                       : std::filesystem::exists("talk.json") ? unused_name("talk", ".json")
                                                                              : "talk.json";
    const TourStop stop{.job = preset.job,
                        .race = preset.race,
                        .verifies = session_.verifies,
                        .fault = session_.fault,
                        .title = std::string(preset.job.scene->title),
                        .caption = caption};
    const std::size_t number = add_to_talk(file, stop, options.on_cpu);
    talk_file = file;
    caption.clear();
    if (!tour_.is_on()) kind = TourKind::kTalk;
    if (tour_.is_on() && tour_.kind() == TourKind::kTalk && !tour_.is_waiting()) tour_.append(stop);
    messages_ = {.notice = fmt::format("Added stop {} to {}", number, file.string())};
  });
}

void Presenter::update() {
  StopBuilder& builder = runner_.builder;
  // What the user has asked for goes first.
  const bool is_free = !runner_.is_computing() && (tour_.is_waiting() || !runner_.is_changing());
  if (builder.is_computing() || is_free) builder.update(tour_.place());
  // A stop cuts the building short, which says nothing about the talk.
  if (stop_requested()) return;
  if (tour_.is_waiting() && builder.built() == tour_.stops().size()) refuse_bad_stops();
  if (tour_.is_scripted()) tour_.note_built(builder.built());
}

void Presenter::refuse_bad_stops() {
  std::vector<TourStop> stops = tour_.stops();
  for (std::size_t place = 0; place < stops.size(); ++place)
    stops[place].problem = runner_.builder.problem(place);
  const std::string problems = describe_problems(talk_file, stops);
  const std::optional<Choice> before = std::exchange(before_opening_, std::nullopt);
  if (problems.empty()) return;
  end();
  // The next click goes back to the tour that the bad talk has interrupted.
  if (before)
    std::tie(kind, talk_file, left_at_[TourKind::kTalk]) =
        std::tie(before->kind, before->file, before->place);
  if (runner_.player.current() == nullptr) throw UsageError("{}", problems);
  fmt::print(stderr, "clscope: {}\n", problems);
  messages_.error = problems;
}

}  // namespace clscope
