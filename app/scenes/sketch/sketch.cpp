#include "scenes/sketch/sketch.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

#include "core/text.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/sketch/lookup.hpp"
#include "scenes/sketch/workload.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSketchFolder = "assets/sketches/";
constexpr std::string_view kOnlyVariant = "sketch";

/// A built-in text opens with the comment "// Title: Summary."
BuiltInSketch built_in_sketch(std::string_view file) {
  const std::string_view text = embedded_files().at(file);
  const std::string_view heading = text.substr(3, text.find(".\n") - 3);
  const std::size_t colon = heading.find(": ");
  return {fs::path(file).stem().string(), std::string(heading.substr(0, colon)),
          std::string(heading.substr(colon + 2)), text};
}

const BuiltInSketch* find_example(std::string_view name) {
  const auto found = std::ranges::find(example_sketches(), lower_case(name), &BuiltInSketch::name);
  return found == example_sketches().end() ? nullptr : &*found;
}

Scene make_sketch_scene(const std::string& name, const Sketch& from) {
  const auto shared = std::make_shared<sketch::Shared>(sketch::Program(name, from.text));
  const sketch::Declarations& declared = shared->program.declared();
  const BuiltInSketch* example = find_example(name);
  Scene scene{.name = lasting_text(name),
              .title = lasting_text(example != nullptr ? example->title : fs::path(name).stem().string()),
              .summary = lasting_text(example != nullptr ? example->summary : "A sketch"),
              .variants = {{.name = kOnlyVariant, .help = "One work-item calls the sketch's function once"}},
              .fastest_on_gpu = {kOnlyVariant},
              .fastest_on_cpu = {kOnlyVariant},
              .view = declared.view,
              .takes = declared.reads_input() ? InputKind::kPicture : InputKind::kNone,
              .is_simulation = declared.reads_previous(),
              .sketch = std::make_shared<const Sketch>(from),
              .prepare = [shared](const Setup& setup) { return sketch::make_workload(shared, setup); }};
  for (const sketch::Slider& slider : declared.sliders) scene.parameters.emplace_back(slider.parameter);
  if (declared.uses_mouse) scene.parameters.insert(scene.parameters.end(), {kMouseX, kMouseY});
  if (declared.view == ViewKind::kMesh) {
    scene.parameters.emplace_back(sketch::kMeshSide);
    // Frames that were computed ahead would lag behind the mouse.
    if (!declared.uses_mouse) scene.parameters.emplace_back(kFramesAhead);
    scene.lighter_on_cpu = "mesh=256";
    scene.awkward_cases = {"mesh=67"};
  } else {
    const bool is_picture = declared.view == ViewKind::kPicture;
    scene.parameters.emplace_back(is_picture ? sketch::kPictureSize : sketch::kVolumeSize);
    scene.look = "wipe=0";
    scene.lighter_on_cpu = is_picture ? "" : "size=80";
    scene.awkward_cases = {is_picture ? "size=131x67" : "size=35x33x31"};
  }
  scene.tiny_cases = scene.awkward_cases;
  return scene;
}

/// Gives `fresh` each value of `old` that the user moved, unless the parameter now starts elsewhere.
void keep_moved_values(const Settings& old, Settings& fresh) {
  for (const Settings::Entry& entry : old.entries()) {
    const auto now = std::ranges::find(fresh.entries(), entry.name(), &Settings::Entry::name);
    if (now == fresh.entries().end() || default_of(now->parameter) != default_of(entry.parameter) ||
        entry.value == default_of(entry.parameter))
      continue;
    if (const auto* real = std::get_if<RealParam>(&now->parameter); real != nullptr && !real->automatic) {
      fresh.set_nearest(*real, std::get<double>(entry.value));
    } else {
      fresh.set(entry.name(), entry.text());
    }
  }
}

}  // namespace

const std::vector<BuiltInSketch>& example_sketches() {
  static const std::vector<BuiltInSketch> examples = [] {
    std::vector<BuiltInSketch> found;
    for (const auto& file : embedded_files()) {
      if (file.first.starts_with(kSketchFolder) && file.first.rfind('/') + 1 == kSketchFolder.size())
        found.push_back(built_in_sketch(file.first));
    }
    return found;
  }();
  return examples;
}

const std::vector<BuiltInSketch>& starter_sketches() {
  const auto starter = [](std::string_view name) {
    return built_in_sketch(fmt::format("{}starters/{}.cl", kSketchFolder, name));
  };
  static const std::vector starters{starter("mesh"), starter("picture"), starter("filter"),
                                    starter("volume")};
  return starters;
}

bool names_sketch_file(std::string_view name) { return lower_case(name).ends_with(".cl"); }

bool names_sketch(std::string_view name) { return names_sketch_file(name) || find_example(name) != nullptr; }

const Scene& sketch_scene(const std::string& name, std::string_view text, const fs::path& file) {
  static std::mutex mutex;
  static std::map<std::tuple<std::string, std::string, fs::path>, Scene> scenes;
  const std::scoped_lock lock(mutex);
  const std::tuple key(name, std::string(text), file);
  if (!scenes.contains(key)) scenes.emplace(key, make_sketch_scene(name, {std::string(text), file}));
  return scenes.at(key);
}

const Scene& find_sketch(std::string_view name) {
  if (const BuiltInSketch* example = find_example(name))
    return sketch_scene(example->name, example->text, {});
  return sketch_scene(std::string(name), read_sketch(name), name);
}

Job carry_over(const Job& old, Job fresh) {
  fresh.seed = old.seed;
  if (fresh.scene->takes == old.scene->takes) {
    std::tie(fresh.input, fresh.raw, fresh.input_frame, fresh.data) =
        std::tie(old.input, old.raw, old.input_frame, old.data);
  }
  keep_moved_values(old.settings, fresh.settings);
  if (fresh.scene->view == old.scene->view) fresh.look = old.look;
  return fresh;
}

SketchError first_sketch_error(std::string_view name, std::string_view message) {
  constexpr std::string_view kError = " error: ";
  const std::string start = std::string(trim(name)) + ':';
  const std::vector<std::string> lines = split(message, '\n');
  for (const std::string& line : lines) {
    const std::size_t words = line.find(kError, start.size());
    if (!line.starts_with(start) || words == std::string::npos) continue;
    const std::string number = split(line.substr(start.size()), ':').front();
    return {parse_number<int>(number).value_or(0), line.substr(words + kError.size())};
  }
  return {.words = join(lines, " ")};
}

Sources sources_of(const Scene& scene, const Sources& base) {
  return scene.sketch ? sketch::Program(std::string(scene.name), scene.sketch->text).sources(base) : base;
}

void refuse_slider_name(const Scene& scene, std::string_view slider) {
  const std::vector<sketch::Slider> sliders = sketch::declarations_of(scene.name, scene.sketch->text).sliders;
  const auto name_of_slider = [](const sketch::Slider& one) { return one.parameter.name; };
  sketch::refuse_taken_name(scene.name,
                            sliders.at(std::ranges::find(sliders, slider, name_of_slider) - sliders.begin()));
}

bool follows_canvas(const Job& job) {
  return job.scene->sketch && job.scene->view == ViewKind::kPicture && job.input.empty() && !job.data &&
         job.settings.is(sketch::kPictureSize, kAuto);
}

Job fitted_to_canvas(Job job, Extent canvas) {
  if (follows_canvas(job)) job.settings.resolve(sketch::kPictureSize, canvas);
  return job;
}

}  // namespace clscope
