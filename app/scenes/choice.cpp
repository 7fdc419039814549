#include "scenes/choice.hpp"

#include <cmath>
#include <tuple>

#include "core/text.hpp"
#include "platform/error.hpp"
#include "scenes/parts.hpp"

namespace clscope {
namespace {

/// A whole number that can be this large counts something, where a smaller one selects a kernel.
constexpr int kLeastRangeOfACount = 1000;

double doublings_between(int one, int other) {
  return one == other ? 0 : std::abs(std::log2(static_cast<double>(one) / other));
}

/// In doublings of a count, or of a width or height. Other differences are infinite.
double distance_to(const Tuning& tuned, const Settings::Entry& wanted, const Array* data) {
  const std::string name(wanted.name());
  if (!tuned.task.settings.contains(name)) {
    // A parameter that is newer than the tuning had its default then, or its first choice.
    const ChoiceParam* choice = std::get_if<ChoiceParam>(&wanted.parameter);
    const bool is_first_choice = choice != nullptr && wanted.text() == choice->choices.front();
    return is_first_choice || wanted.value == default_of(wanted.parameter) ? 0 : INFINITY;
  }
  if (wanted.text() == kAuto) {
    const bool resolves_alike =
        std::ranges::count(tuned.automatic, name) > 0 && tuned.had_input == (data != nullptr);
    return resolves_alike ? 0 : INFINITY;
  }
  const Value value = parse_value(wanted.parameter, tuned.task.settings.at(name));
  if (const Extent* set = std::get_if<Extent>(&wanted.value)) {
    const Extent size = data != nullptr ? data->size() : *set;
    return std::max(doublings_between(size.x, std::get<Extent>(value).x),
                    doublings_between(size.y, std::get<Extent>(value).y));
  }
  if (value == wanted.value) return 0;
  const IntParam* number = std::get_if<IntParam>(&wanted.parameter);
  if (number == nullptr || number->max < kLeastRangeOfACount) return INFINITY;
  return doublings_between(std::get<int>(value), std::get<int>(wanted.value));
}

double distance_to(const Tuning& tuned, const Request& request) {
  const Variant* variant = request.scene.find_variant(tuned.best.variant);
  if (tuned.task.scene != request.scene.name || variant == nullptr || variant->api != kOpenClApi)
    return INFINITY;
  // An entry that was edited, or is from other kernels, must not change the task.
  if (!tuned.best.tuning.empty() && std::ranges::count(variant->tunings, tuned.best.tuning) == 0)
    return INFINITY;
  double farthest = 0;
  try {
    for (const Settings::Entry& entry : request.settings.entries()) {
      if (decides_the_work(request.scene, entry.parameter))
        farthest = std::max(farthest, distance_to(tuned, entry, request.data));
    }
  } catch (const std::exception&) {
    return INFINITY;  // Its settings are not this scene's.
  }
  return farthest;
}

std::vector<Choice> choices_for(const Request& request, const Device& device, std::vector<Tuning> tunings) {
  if (request.variant == kAuto && request.scene.variant_for_auto) {
    const std::string_view only = request.scene.variant_for_auto(request.settings, request.data != nullptr);
    if (!only.empty()) return {{std::string(only)}};
  }
  // Tunings of the built-in kernels still count after an edit. Otherwise the first edit would make `auto`
  // switch away from the variant that is being edited.
  std::erase_if(tunings, [&](const Tuning& tuning) {
    const TunedTask& task = tuning.task;
    return task.device != device.info().name || task.driver != device.info().driver ||
           !task.is_by_known_version() || (!task.edits.empty() && task.edits != device.sources().digest());
  });
  std::vector<Choice> choices;
  if (const std::optional<Choice> tuned = recall(request, tunings)) choices.push_back(*tuned);
  const std::vector<std::string_view> fastest = fastest_variants(request.scene, device.info());
  for (const std::string_view variant : request.variant == kAuto ? fastest : std::vector{request.variant}) {
    if (const Choice plain{std::string(variant)}; std::ranges::count(choices, plain) == 0)
      choices.push_back(plain);
  }
  return choices;
}

}  // namespace

bool is_tunable(const Scene& scene, std::string_view parameter) {
  const auto sets_it = [&](std::string_view tuning) {
    return fmt::format(" {}", tuning).find(fmt::format(" {}=", parameter)) != std::string::npos;
  };
  return std::ranges::any_of(
      scene.variants, [&](const Variant& variant) { return std::ranges::any_of(variant.tunings, sets_it); });
}

bool decides_the_work(const Scene& scene, const Parameter& parameter) {
  return !std::holds_alternative<RealParam>(parameter) && name_of(parameter) != kFramesAhead.name &&
         name_of(parameter) != kParts.name && !is_tunable(scene, name_of(parameter));
}

std::vector<std::string_view> fastest_variants(const Scene& scene, const DeviceInfo& device) {
  std::vector<std::string_view> fastest = device.is_cpu ? scene.fastest_on_cpu : scene.fastest_on_gpu;
  std::erase_if(fastest, [&](std::string_view name) {
    return scene.find_variant(name)->needs_fast_matrix_units && !device.has_fast_matrix_units();
  });
  return fastest;
}

std::optional<Choice> recall(const Request& request, const std::vector<Tuning>& tunings) {
  if (tunings.empty()) return std::nullopt;
  for (const Settings::Entry& entry : request.settings.entries()) {
    if (is_tunable(request.scene, entry.name()) && entry.text() != kAuto) return std::nullopt;
  }
  const Tuning& nearest = *std::ranges::min_element(tunings, {}, [&](const Tuning& tuned) {
    return std::tuple(distance_to(tuned, request), tuned.task.edits.empty(),
                      tuned.task.program != CLSCOPE_VERSION);
  });
  if (distance_to(nearest, request) > 1 ||
      (request.variant != kAuto && request.variant != nearest.best.variant))
    return std::nullopt;
  return nearest.best;
}

Chosen build_best(const Request& request, const Device& device, const std::vector<Tuning>& tunings,
                  const std::function<void(const Choice&)>& build,
                  const std::function<bool(const Choice&)>& is_right) {
  std::optional<Choice> wrong;
  std::string warning;
  std::exception_ptr refusal;
  const auto pass_over = [&](const Choice& choice, const char* why) {
    if (warning.empty())
      warning = fmt::format("auto passed over variant {}, {} on this driver", choice.title(), why);
  };
  for (const Choice& choice : choices_for(request, device, tunings)) {
    const bool is_named = choice == Choice{std::string(request.variant)};
    try {
      if (is_named || !is_right || is_right(choice)) {
        build(choice);
        return {choice, warning};
      }
      pass_over(choice, "whose results are wrong");
      wrong = wrong.value_or(choice);
    } catch (const Error& error) {
      const auto* unbuilt = dynamic_cast<const BuildFailure*>(&error);
      const bool cannot_run =
          error.status() == ExitStatus::kNothingRan || dynamic_cast<const BeyondDevice*>(&error) != nullptr;
      if (is_named || (unbuilt != nullptr ? unbuilt->is_users : !cannot_run)) throw;
      if (unbuilt != nullptr) pass_over(choice, "whose kernel does not build");
      refusal = std::current_exception();
    }
  }
  if (!wrong) std::rethrow_exception(refusal);
  // It is run all the same, so that the checks can show what is wrong with it.
  build(*wrong);
  return {*wrong, "these results are wrong, and no variant that auto knows is right on this driver"};
}

}  // namespace clscope
