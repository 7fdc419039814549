#include "scenes/catalogue.hpp"

#include <mutex>
#include <set>

#include "core/text.hpp"
#include "platform/error.hpp"
#include "scenes/sketch/lookup.hpp"
#include "scenes/sketch/sketch.hpp"

namespace clscope {
namespace {

std::vector<const Scene*> checked(std::vector<const Scene*> scenes) {
  for (const Scene* scene : scenes) require_complete(*scene);
  return scenes;
}

}  // namespace

const std::vector<const Scene*>& all_scenes() {
  static const std::vector<const Scene*> scenes = checked({
      &deformer::scene(),
      &nlm::scene(),
      &volume::scene(),
      &nbody::scene(),
      &matmul::scene(),
      &vecadd::scene(),
      &alu::scene(),
  });
  return scenes;
}

std::string_view lasting_text(std::string text) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static std::set<std::string> texts;
  return *texts.insert(std::move(text)).first;
}

const Scene& find_scene(std::string_view name) {
  for (const Scene* scene : all_scenes()) {
    if (scene->name == lower_case(name)) return *scene;
  }
  if (names_sketch(name)) return find_sketch(name);
  throw UsageError("unknown scene '{}'; there are {}, the sketches {}, and any FILE.cl", name,
                   list_names(all_scenes(), &Scene::name),
                   list_names(example_sketches(), &BuiltInSketch::name));
}

}  // namespace clscope
