#include "scenes/catalogue.hpp"

#include "core/text.hpp"

namespace clscope {
namespace {

struct ViewNeeds {
  std::size_t arrays;
  Use use;
  int channels;  ///< Of the last array.
  std::vector<Scalar> scalars;
  std::string_view words;
};

ViewNeeds needs_of(ViewKind view) {
  using enum Scalar;
  switch (view) {
    case ViewKind::kMesh:
      return {1, Use::kBuffer, 6, {kF32}, "a mesh view takes one kBuffer of 6 floats a vertex"};
    case ViewKind::kPicture:
      return {2, Use::kTexture2d, 4, {kU8}, "a picture view takes two kTexture2d of 4 bytes a pixel"};
    case ViewKind::kVolume:
      return {2, Use::kTexture3d, 1, {kF16, kF32}, "a volume view takes two kTexture3d of halves or floats"};
    case ViewKind::kPoints:
      return {1, Use::kBuffer, 8, {kF32}, "a points view takes one kBuffer of 8 floats a body"};
    case ViewKind::kHeat:
      break;
  }
  return {2, Use::kBuffer, 1, {kF32}, "a heat view takes a heat_guide and then floats, each as a kBuffer"};
}

}  // namespace

void require_complete(const Scene& scene) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw DeviceError("the declaration of scene '{}' needs {}", scene.name, what);
  };
  const auto names_variants = [&](const std::vector<std::string_view>& names) {
    return !names.empty() && std::ranges::all_of(names, [&](std::string_view name) {
      return scene.find_variant(name) != nullptr;
    });
  };
  require(!scene.name.empty() && scene.name == lower_case(scene.name), "a name in lower case");
  require(scene.prepare != nullptr, "prepare");
  require(names_variants(scene.fastest_on_gpu), "names of its variants in fastest_on_gpu");
  require(names_variants(scene.fastest_on_cpu), "names of its variants in fastest_on_cpu");
  require(!scene.awkward_cases.empty(), "awkward_cases");
  require(!scene.tiny_cases.empty(), "tiny_cases");
}

void require_drawable(ViewKind view, const Workload& workload) {
  std::vector<Output> shown;
  for (const auto& [input, use] : workload.shown_inputs()) shown.push_back({"", input->host->layout(), use});
  for (const Output& output : workload.outputs()) {
    if (output.use != Use::kHidden) shown.push_back(output);
  }
  const ViewNeeds needs = needs_of(view);
  // A heat view may have two heat_inputs as well.
  const std::size_t inputs = view == ViewKind::kHeat && shown.size() == 4 ? 2 : 0;
  if (shown.size() != needs.arrays + inputs ||
      std::ranges::any_of(shown, [&](const Output& array) { return array.use != needs.use; }) ||
      shown.back().layout.channels != needs.channels ||
      std::ranges::count(needs.scalars, shown.back().layout.scalar) == 0)
    throw DeviceError("the scene's arrays do not suit its view: {}", needs.words);
}

}  // namespace clscope
