#include "report/check_comparison.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "report/wall.hpp"

namespace clscope {
namespace {

/// Why the two runs did not do the same work, or nothing if they did.
std::string why_incomparable(const Result& before, const Result& after) {
  if (before.seed != after.seed) return fmt::format("--seed was {} and is {}", before.seed, after.seed);
  // A failure of one of clscope's own checks shows the kernel that failed, or the shrunk program, in place of
  // its usual source. That difference must not hide the failure.
  const bool has_usual_sources = after.scene == kTestsScene || (!before.has_failed() && !after.has_failed());
  const bool differ = before.outcome && after.outcome && before.outcome->source != after.outcome->source;
  return has_usual_sources && differ ? "its source differs" : "";
}

/// How the results of two passes differ, or nothing if they do not.
std::string describe_movement(const Result& before, const Result& after) {
  if (!before.outcome || !after.outcome) return "";
  const FeatureOutcome& was = *before.outcome;
  const FeatureOutcome& now = *after.outcome;
  // Further digits depend on the host's references, which differ between systems.
  const auto rounded = [](const FeatureOutcome& outcome) {
    return fmt::format("{:.4g}", outcome.worst_error);
  };
  if (rounded(was) == rounded(now))
    return was.digest == now.digest ? "" : "some results differ, and both runs passed";
  return fmt::format("the worst error moved from {} to {} {}{}", rounded(was), rounded(now), now.unit,
                     now.limit ? fmt::format(", within its limit of {:.4g}", *now.limit) : "");
}

CaseComparison compare_check(const Result* before, const Result* after, bool is_same_device) {
  const auto verdict = [&](Outcome outcome, const std::string& detail, bool is_regression = false) {
    return CaseComparison{before, after, outcome, detail, is_regression};
  };
  if (after == nullptr) return verdict(Outcome::kMissing, "it was not run this time");
  if (!after->was_reached()) return verdict(Outcome::kMissing, after->reason, true);
  if (after->status == Status::kUnsupported)
    return verdict(Outcome::kMissing, "it is unsupported now: " + after->reason, is_same_device);
  const std::string state = after->has_failed() ? "it fails: " + after->reason : "it passes";
  if (before == nullptr) return verdict(Outcome::kNew, "it did not run before, and " + state);
  if (const std::string why = why_incomparable(*before, *after); !why.empty())
    return verdict(Outcome::kNotCompared, fmt::format("{}, and {}", why, state));
  if (after->has_failed())
    return verdict(before->has_failed() ? Outcome::kStillFailing : Outcome::kNewlyFailing, after->reason,
                   true);
  if (before->has_failed()) return verdict(Outcome::kFixed, "before: " + before->reason);
  if (before->status == Status::kUnsupported)
    return verdict(Outcome::kNew, "it was unsupported, and passes now");
  const std::string movement = describe_movement(*before, *after);
  return verdict(movement.empty() ? Outcome::kIdentical : Outcome::kWithinTolerance, movement);
}

}  // namespace

std::vector<CaseComparison> compare_checks(const Report& before, const Report& after, bool is_same_device) {
  using Pair = std::pair<const Result*, const Result*>;
  std::map<std::pair<std::string, std::string>, Pair> pairs;
  for (const Result& result : before.results) {
    if (result.is_check() && result.was_reached()) pairs[{result.scene, result.name()}].first = &result;
  }
  std::vector<Pair> matched;
  for (const Result& result : after.results) {
    if (!result.is_check()) continue;
    Pair& pair = pairs[{result.scene, result.name()}];
    pair.second = &result;
    matched.push_back(pair);
  }
  for (const auto& entry : pairs) {
    if (entry.second.second == nullptr) matched.push_back(entry.second);
  }

  const auto is_supported = [](const Result* result) {
    return result != nullptr && result->status != Status::kUnsupported;
  };
  std::vector<CaseComparison> cases;
  for (const auto& [was, now] : matched) {
    if (is_supported(was) || is_supported(now)) cases.push_back(compare_check(was, now, is_same_device));
  }
  return cases;
}

bool is_uncompared_failure(const CaseComparison& one) {
  return (one.outcome == Outcome::kNew || one.outcome == Outcome::kNotCompared) && !one.is_known &&
         one.after->has_failed();
}

std::string_view change_name(const CaseComparison& one) {
  if (one.is_known) return "known failure";
  if (is_uncompared_failure(one)) return "failing, not compared";
  if (one.outcome == Outcome::kMissing)
    return one.after != nullptr && one.after->was_reached() ? "no longer supported" : "not run";
  return one.outcome == Outcome::kWithinTolerance ? "moved" : name_of(one.outcome);
}

CheckCases checks_in_running_order(const Comparison& comparison) {
  CheckCases checks;
  for (const CaseComparison& one : comparison.cases) {
    if (one.either().is_check()) checks.cases.push_back(&one);
  }
  // Each run's results lie in one vector, so their addresses give their order.
  std::ranges::sort(checks.cases, [](const CaseComparison* one, const CaseComparison* other) {
    if ((one->after == nullptr) != (other->after == nullptr)) return other->after == nullptr;
    return std::less<>()(&one->either(), &other->either());
  });
  for (const CaseComparison* one : checks.cases) checks.results.push_back(one->either());
  return checks;
}

std::vector<ChangedTile> changed_tiles(const Comparison& comparison) {
  constexpr std::array<std::string_view, 8> kListed{
      "newly failing", "still failing", "failing, not compared", "no longer supported",
      "fixed",         "moved",         "not compared",          "known failure"};
  const CheckCases checks = checks_in_running_order(comparison);
  const std::vector<TileGroup> groups = arrange_tiles(checks.results);
  std::vector<ChangedTile> tiles;
  for (const std::string_view change : kListed) {
    for (const TileGroup& group : groups) {
      for (const Tile& tile : group.tiles) {
        ChangedTile changed;
        for (const Tile::Cell& cell : tile.cells) {
          if (change_name(*checks.cases[cell.result]) != change) continue;
          changed.name =
              cell.type.empty() ? checks.results[cell.result].name() : group.name + '/' + tile.name;
          changed.types.push_back(cell.type);
          changed.cases.push_back(checks.cases[cell.result]);
        }
        if (!changed.cases.empty()) tiles.push_back(std::move(changed));
      }
    }
  }
  return tiles;
}

}  // namespace clscope
