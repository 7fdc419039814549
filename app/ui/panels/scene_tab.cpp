#include <algorithm>

#include "core/text.hpp"
#include "graphics/picture/picture_view.hpp"
#include "ui/panels/tabs.hpp"
#include "ui/viewport/pane.hpp"
#include "ui/widgets/chart.hpp"
#include "ui/widgets/parameter_widget.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

void draw_baseline(Session& session, const Baseline& baseline, const Baseline::Pair* pair) {
  heading("Baseline");
  if (toggle("Wipe against the recording", session.is_comparing(), share_of_line(1), "Key B"))
    session.toggle_baseline();
  if (!session.is_comparing()) return;
  if (begin_combo("##picture", session.compared()->title)) {
    for (const RecordedPicture& entry : baseline.entries()) {
      if (entry.job.scene != session.job().scene) continue;
      if (ImGui::Selectable(entry.title.c_str(), &entry == session.compared())) session.compare_with(entry);
    }
    end_combo();
  }
  const Report& report = baseline.recording().report();
  text(fmt::format("Frame {}, recorded on {}, driver {}, drawn by {}", session.compared()->frame,
                   report.fact("cl_device"), report.fact("cl_driver"), report.fact("gl_renderer")),
       colour::kMuted, Font::kSmall);
  if (pair != nullptr) {
    const bool is_wrong = pair->difference.wrong > 0;
    text((is_wrong ? "Different: " : "Alike: ") + pair->difference.describe(),
         is_wrong ? colour::kError : colour::kAccent);
  }
}

/// Names and values under a heading, two to a line if they are short.
void draw_facts(const char* head, const std::vector<std::pair<std::string, std::string>>& facts) {
  if (facts.empty()) return;
  float names = 0;
  float values = 0;
  for (const auto& [name, value] : facts) {
    names = std::max(names, text_size(name, Font::kSmall).x + 0.5F * em());
    values = std::max(values, text_size(value, Font::kSmall).x + 0.3F * em());
  }
  const float half = share_of_line(1) / 2;
  const int across = facts.size() > 2 && names + values <= half ? 2 : 1;
  if (across == 1) names = std::max(names, label_column());
  heading(head);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0.1F * em()});
  for (int place = 0; const auto& [name, value] : facts) {
    const float start = half * static_cast<float>(place++ % across);
    if (start > 0) ImGui::SameLine(start);
    named_value(name, start + names, value);
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
}

/// The scene's fingerprint, its newest readings, and the plot of the one that has one.
void draw_readings(const Readings& readings) {
  draw_facts("Fingerprint of the driver", {readings.fingerprint().begin(), readings.fingerprint().end()});
  const std::vector<Reading>& newest = readings.newest();
  std::vector<std::pair<std::string, std::string>> figures;
  figures.reserve(newest.size());
  for (const Reading& reading : newest) {
    figures.emplace_back(as_words(reading.label.empty() ? reading.name : reading.label),
                         fmt::format("{:.4g} {}", reading.value, reading.unit));
  }
  draw_facts("Readings", figures);
  if (newest.empty()) return;
  const std::vector<glm::dvec2>& history = readings.history();
  if (history.empty()) return;
  const auto [low, high] = std::ranges::minmax(history, {}, [](glm::dvec2 point) { return point.y; });
  const Reading& plotted = *std::ranges::find(newest, true, &Reading::is_plotted);
  Chart({0, std::max(history.back().x, 100.0), false, "Frame"},
        {std::min(low.y, 0.0), std::max(high.y, 0.0), false, std::string(plotted.unit)}, 8)
      .line(history, colour::kAccent);
}

void draw_input(UserFiles& files, const LiveInput& live, const Messages& messages) {
  const Job job = files.preset().job;
  const bool takes_picture = job.scene->takes == InputKind::kPicture;
  row_label("Input",
            takes_picture
                ? "Drop a picture or a video on the window, type its path and press Enter, or pick a camera"
                : "Drop a NIfTI or NRRD file on the window, or type its path and press Enter");
  const std::string now =
      messages.error.empty() || messages.tried_input.empty() ? job.input : messages.tried_input;
  const auto offers = [&] {
    if (!takes_picture) return std::vector<Offer>{{"Built-in volume", ""}};
    std::vector<Offer> inputs{{"Built-in picture", ""}, {"Any camera", "camera"}};
    for (const auto& [index, name] : list_cameras())
      inputs.push_back({fmt::format("Camera {}: {}", index, name), fmt::format("camera:{}", index)});
    return inputs;
  };
  ImGui::PushID("input");
  if (const auto input = text_with_offers(now, "Built in; or drop a file", offers)) files.open(*input);
  ImGui::PopID();
  if (const auto status = live.status()) {
    text(status->text, status->state > LiveStatus::State::kPaused ? colour::kError : colour::kMuted,
         Font::kSmall);
  }
}

void draw_settings(Session& session, const Settings& settings, const Settings& in_use) {
  for (std::size_t place = 0; place < settings.entries().size(); ++place) {
    const Settings::Entry& entry = settings.entries()[place];
    const Settings::Entry& used = in_use.entries()[place];
    // A file sets its own size.
    const bool is_fixed = session.job().data && std::holds_alternative<Extent>(entry.value) && used != entry;
    ImGui::BeginDisabled(is_fixed);
    const auto edit =
        parameter_widget(is_fixed ? used : entry, entry.text() == kAuto ? used.value : entry.value);
    ImGui::EndDisabled();
    if (edit) session.set(entry.name(), *edit);
  }
}

/// `running` is the pipeline on screen if that is of the selected scene, or else null.
void draw_look(Session& session, const Pipeline* running) {
  if (session.is_comparing()) return draw_settings(session, session.look(), session.look());
  const Scene& scene = *session.job().scene;
  const ViewType& view = view_type(scene.view);
  const bool is_shown = running != nullptr && !running->shown().empty();
  for (const Parameter& parameter :
       view.controls != nullptr ? view.controls(is_shown ? running->shown()[0] : nullptr, session.look())
                                : view.parameters) {
    const bool compares =
        name_of(parameter) == kWipe.name ||
        (scene.view == ViewKind::kPicture && name_of(parameter) == picture_view::kAfter.name);
    if (compares && !has_before(scene)) continue;
    const Value value =
        std::ranges::find(session.look().entries(), name_of(parameter), &Settings::Entry::name)->value;
    if (const auto edit = parameter_widget({parameter, value}, value)) session.set(name_of(parameter), *edit);
  }
}

/// Says so while a scene still has the lighter settings that it was started with.
void draw_cpu_note(const Job& job) {
  Settings lighter = job.settings;
  lighter.apply(job.scene->lighter_on_cpu);
  if (job.scene->lighter_on_cpu.empty() || job.data || lighter != job.settings) return;
  std::vector<std::string> changes;
  for (const std::string& change : split(job.scene->lighter_on_cpu, ' ')) {
    const Assignment assignment = parse_assignment(change);
    const auto entry = std::ranges::find(lighter.entries(), assignment.name, &Settings::Entry::name);
    changes.push_back(fmt::format("{} {}", lower_case(label_of(entry->parameter)), assignment.value));
  }
  text("Started smaller for this CPU device: " + join(changes), colour::kWarning, Font::kSmall);
}

/// A button for each route that works, with what it cost a frame when it last ran.
void draw_routes(Runner& runner) {
  const std::vector<const Route*>& routes = runner.drivers.routes();
  const Pipeline* current = runner.player.current();
  const float width = share_of_line(static_cast<int>(routes.size()));
  push_font(Font::kSmall);
  for (const Route* route : routes) {
    const auto cost = runner.route_ms.find(route);
    const std::string label =
        fmt::format("{0}{1}###{0}", as_words(route->name),
                    cost == runner.route_ms.end()
                        ? ""
                        : fmt::format(" {:.{}f} ms", cost->second, cost->second < 0.01 ? 3 : 2));
    if (route != routes.front()) ImGui::SameLine();
    if (toggle(label.c_str(), current != nullptr && route == &current->route(), width,
               "The route by which OpenCL's results reach OpenGL, and its cost for each frame. Key I"))
      runner.set_route(*route);
  }
  ImGui::PopFont();
}

void draw_system(const Drivers& drivers) {
  const auto line = [](const char* label, const std::string& value, const std::string& more) {
    named_value(label, 3.8F * em(), value);
    tooltip(more);
  };
  const DeviceInfo& cl = drivers.device().info();
  const GlInfo& gl = drivers.context().info();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0.1F * em()});
  line("OpenCL", cl.name, join({cl.platform, cl.version, "driver " + cl.driver}, "\n"));
  line("OpenGL", fmt::format("{}, {}", gl.renderer, gl.window_system), join({gl.vendor, gl.version}, "\n"));
  if (const std::string note = drivers.route_note(); !note.empty())
    text("Route " + note, colour::kMuted, Font::kSmall);
  ImGui::PopStyleVar();
}

}  // namespace

void draw_scene_tab(Session& session, Runner& runner, UserFiles& files, const Messages& messages) {
  const Job& job = session.job();
  const Pipeline* running = job.scene == session.shown_job().scene ? runner.player.current() : nullptr;
  ImGui::PushID(job.scene);
  if (!session.is_comparing()) {
    if (job.scene->takes != InputKind::kNone) draw_input(files, runner.live, messages);
    draw_settings(session, job.settings, running != nullptr ? running->job().settings : job.settings);
    if (runner.drivers.device().info().is_cpu) draw_cpu_note(job);
    if (running != nullptr) draw_readings(runner.readings);
  }
  if (runner.baseline) draw_baseline(session, *runner.baseline, runner.compared_pair());
  heading("View");
  draw_look(session, running);
  ImGui::PopID();

  heading("Drivers");
  draw_routes(runner);
  draw_system(runner.drivers);
}

}  // namespace clscope
