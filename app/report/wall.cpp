#include "report/wall.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace clscope {
namespace {

struct PlaceOnWall {
  std::string group;
  std::string tile;
  std::string type;
};

/// What comes before the first slash, and what comes after it.
std::pair<std::string, std::string> split_at_slash(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) return {text, ""};
  return {text.substr(0, slash), text.substr(slash + 1)};
}

PlaceOnWall place_on_wall(const Result& result) {
  const auto [group, rest] = split_at_slash(result.name());
  if (result.scene != kFeaturesScene || rest.empty())
    return {result.scene, group == result.scene && !rest.empty() ? rest : result.name(), ""};
  const auto [tile, type] = split_at_slash(rest);
  return {group, tile, type};
}

/// The place of a type in a tile. Any other word comes after OpenCL's scalar types.
std::ptrdiff_t rank_of_type(const Tile::Cell& cell) {
  static constexpr std::array<std::string_view, 11> kOrder{"char", "uchar", "short", "ushort", "int", "uint",
                                                           "long", "ulong", "float", "double", "half"};
  return std::ranges::find(kOrder, cell.type) - kOrder.begin();
}

/// Two failures are equal if they have any of these in common.
std::vector<std::string> symptoms_of(const Result& result) {
  if (result.crash) return {describe(*result.crash)};
  if (result.status == Status::kError) return {"error " + result.reason};
  if (!result.is_check()) return {fmt::format("scene {} {}", result.scene, result.reason)};
  const PlaceOnWall place = place_on_wall(result);
  std::vector<std::string> symptoms{fmt::format("tile {}/{}", place.group, place.tile)};
  // Wrong values of unrelated programs and tests are equal only by chance.
  if (result.scene == kFeaturesScene && result.outcome && !result.outcome->examples.empty()) {
    const WrongValue& value = result.outcome->examples.front();
    symptoms.push_back(
        fmt::format("value {}\n{}\n{}\n{}", place.group, value.inputs, value.expected, value.actual));
  }
  return symptoms;
}

std::string title_of_failures(std::span<const Result> results, const std::vector<std::size_t>& places) {
  const Result& first = results[places.front()];
  if (first.crash) return describe(*first.crash);
  if (places.size() == 1) return first.name();
  const PlaceOnWall tile = place_on_wall(first);
  std::vector<std::string> types;
  for (const std::size_t place : places) {
    const PlaceOnWall other = place_on_wall(results[place]);
    if (other.group != tile.group || other.tile != tile.tile || other.type.empty())
      return fmt::format("{} and {} more", first.name(), places.size() - 1);
    types.push_back(other.type);
  }
  return fmt::format("{}/{}: {}", tile.group, tile.tile, join(types));
}

}  // namespace

Standing standing_of(const Result& result) {
  if (!result.was_reached()) return Standing::kNotReached;
  if (result.is_expected_failure) return Standing::kExpectedFailure;
  if (result.is_flaky()) return Standing::kFlaky;
  if (result.has_failed()) return result.status == Status::kError ? Standing::kError : Standing::kFail;
  if (result.is_unexpected_pass) return Standing::kUnexpectedPass;
  if (result.status == Status::kUnchecked) return Standing::kUnchecked;
  return result.status == Status::kPass ? Standing::kPass : Standing::kUnsupported;
}

std::optional<double> share_of_limit(const Result& result) {
  if (!result.outcome || !result.outcome->limit || *result.outcome->limit <= 0) return std::nullopt;
  return result.outcome->worst_error / *result.outcome->limit;
}

std::vector<TileGroup> arrange_tiles(std::span<const Result> results) {
  std::vector<TileGroup> groups;
  std::map<std::pair<std::string, std::string>, std::size_t> tiles;
  for (std::size_t result = 0; result < results.size(); ++result) {
    if (!results[result].is_check()) continue;
    const PlaceOnWall place = place_on_wall(results[result]);
    const auto found = std::ranges::find(groups, place.group, &TileGroup::name);
    TileGroup& group = found != groups.end() ? *found : groups.emplace_back(TileGroup{place.group});
    const auto [tile, is_new] = tiles.try_emplace({place.group, place.tile}, group.tiles.size());
    if (is_new) group.tiles.push_back({place.tile});
    group.tiles[tile->second].cells.push_back({place.type, result});
  }
  for (TileGroup& group : groups) {
    if (group.name != kProgramsScene) std::ranges::sort(group.tiles, {}, &Tile::name);
    for (Tile& tile : group.tiles) std::ranges::stable_sort(tile.cells, {}, rank_of_type);
  }
  return groups;
}

std::vector<FailureGroup> group_failures(std::span<const Result> results, Standing standing) {
  std::vector<FailureGroup> groups;
  std::map<std::string, std::size_t> by_symptom;
  for (std::size_t place = 0; place < results.size(); ++place) {
    if (standing_of(results[place]) != standing) continue;
    const std::vector<std::string> symptoms = symptoms_of(results[place]);
    const auto seen =
        std::ranges::find_if(symptoms, [&](const std::string& one) { return by_symptom.contains(one); });
    const std::size_t group = seen == symptoms.end() ? groups.size() : by_symptom.at(*seen);
    if (group == groups.size()) groups.emplace_back();
    groups[group].results.push_back(place);
    for (const std::string& symptom : symptoms) by_symptom.try_emplace(symptom, group);
  }
  for (FailureGroup& group : groups) group.title = title_of_failures(results, group.results);
  return groups;
}

std::string describe(const Crash& crash) {
  return fmt::format("{}{}{}{}{}", crash.is_hang ? "Hang" : "Crash", crash.step.empty() ? "" : " while ",
                     crash.step, crash.library.empty() ? "" : ", in ", crash.library);
}

}  // namespace clscope
