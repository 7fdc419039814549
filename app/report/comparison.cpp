#include "report/comparison.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "core/text.hpp"
#include "platform/stop.hpp"
#include "report/check_comparison.hpp"
#include "report/number_sample.hpp"
#include "report/picture_difference.hpp"

namespace clscope {
namespace {

void add_changes(const std::string& kind, const Facts& before, const Facts& after,
                 std::vector<Change>& changes) {
  std::map<std::string, std::pair<std::string, std::string>> both;
  for (const auto& [name, value] : before) both[name].first = value;
  for (const auto& [name, value] : after) both[name].second = value;
  for (const auto& [name, values] : both) {
    if (values.first != values.second) changes.push_back({kind, name, values.first, values.second});
  }
}

/// All that must be equal for two results to be compared, besides the scene, variant and route.
Facts conditions_of(const Result& result) {
  Facts conditions = result.chosen_settings();
  // The count that was used is compared instead: it decides what the outputs and pictures hold.
  conditions.erase("parts");
  // Older reports lack these settings. At these values, their numbers can still be compared.
  static const Facts newer{{"inputs", "shown"}, {"method", "auto"}, {"luma", "1"},
                           {"chroma", "1"},     {"frames", "auto"}, {"noise", "auto"}};
  for (const auto& [name, value] : newer) {
    if (conditions.contains(name) && conditions.at(name) == value) conditions.erase(name);
  }
  conditions.insert({{"--size", result.size},
                     {"--seed", std::to_string(result.seed)},
                     {"--frame", std::to_string(result.frame)},
                     {"--input", result.input.empty() ? "built in" : "a file"}});
  return conditions;
}

/// Joins the scene, variant and route. A shader's route is left out, since it runs on whichever comes first.
std::string family_of(const Result& result) {
  return join({result.scene, result.variant, result.api == "opengl" ? "" : result.interop});
}

bool has_failed(const Result* result) { return result != nullptr && result->has_failed(); }

bool has_run(const Result* result) { return result != nullptr && result->status != Status::kUnsupported; }

bool is_known_failure(const CaseComparison& one, const KnownFailures& known) {
  if (!has_failed(one.after) || !one.after->was_reached()) return false;
  const bool was_expected = one.before != nullptr && one.before->is_expected_failure &&
                            (one.after->status == Status::kFail || one.before->status == Status::kError);
  return was_expected || one.after->is_expected_failure || known.expects(*one.after);
}

/// A check that only the later version makes, and that passed, says nothing about what has changed.
Outcome outcome_if_compared(const StageComparison& stage) {
  return stage.outcome == Outcome::kNew ? Outcome::kIdentical : stage.outcome;
}

/// Whether a picture of the earlier run has no counterpart in the later one, because its view has changed.
bool draws_other_pictures(const CaseComparison& one) {
  return std::ranges::any_of(one.before->stages, [&](const StageCheck& old) {
    return old.stage == kPixelStage && std::ranges::count(one.stages, &old, &StageComparison::before) == 0;
  });
}

class Comparer {
 public:
  Comparer(const Recording& before, const Recording& after)
      : comparison_{before, after},
        before_(before.report()),
        after_(after.report()),
        same_device_(before_.fact("cl_device") == after_.fact("cl_device")) {}

  Comparison run(const KnownFailures& known) {
    add_changes("system", before_.system, after_.system, comparison_.changes);
    add_changes("environment", before_.environment, after_.environment, comparison_.changes);
    add_changes("library", before_.libraries, after_.libraries, comparison_.changes);
    if (before_.command != "bench") comparison_.timing_note = "only bench times for long enough to tell";
    if (!same_device_) comparison_.timing_note = "the devices differ";

    pair_cases();
    std::ranges::move(compare_checks(before_, after_, same_device_), std::back_inserter(comparison_.cases));
    for (CaseComparison& one : comparison_.cases) {
      one.is_known = is_known_failure(one, known);
      if (one.is_known) one.is_regression = false;
    }
    std::ranges::stable_sort(comparison_.cases, {}, [](const CaseComparison& one) {
      return std::pair(!one.is_regression, one.outcome);
    });
    return comparison_;
  }

 private:
  void pair_cases() {
    std::map<std::pair<std::string, Facts>, std::deque<const Result*>> unpaired;
    for (const Result& result : before_.results) {
      if (!result.is_check()) unpaired[{family_of(result), conditions_of(result)}].push_back(&result);
    }
    std::map<std::string, std::deque<const Result*>> only_after;
    for (const Result& result : after_.results) {
      if (result.is_check()) continue;
      auto& matches = unpaired[{family_of(result), conditions_of(result)}];
      if (matches.empty()) {
        only_after[family_of(result)].push_back(&result);
      } else {
        add_case(take_first(matches), &result);
      }
    }
    // What is left of one scene, variant and route on both sides was run with different settings.
    for (const auto& [key, results] : unpaired) {
      for (const Result* result : results) {
        // A parameter that only one side knows leaves the label as it was.
        std::deque<const Result*>& others =
            only_after[only_after[key.first].empty() ? family_instead_of(*result) : key.first];
        std::stable_partition(others.begin(), others.end(),
                              [&](const Result* other) { return other->label == result->label; });
        add_case(result, take_first(others));
      }
    }
    for (const auto& entry : only_after) {
      for (const Result* result : entry.second) add_case(nullptr, result);
    }
  }

  /// `auto` may take either zero-copy route where both work. Returns the family on the other, or nothing.
  [[nodiscard]] std::string family_instead_of(Result before) const {
    if ((before.interop != "share" && before.interop != "external") ||
        !after_.fact("why_not_" + before.interop).empty())
      return "";
    before.interop = before.interop == "share" ? "external" : "share";
    return family_of(before);
  }

  static const Result* take_first(std::deque<const Result*>& results) {
    if (results.empty()) return nullptr;
    const Result* first = results.front();
    results.pop_front();
    return first;
  }

  void add_case(const Result* before, const Result* after) {
    throw_if_stopped();
    if (!has_run(before) && !has_run(after)) return;
    CaseComparison& one = comparison_.cases.emplace_back(CaseComparison{before, after});
    const bool has_both = has_run(before) && has_run(after);
    const std::string mismatch = has_both ? settings_that_differ(*before, *after) : "";
    const bool is_comparable = has_both && mismatch.empty();
    compare_stages(one, is_comparable ? before : nullptr);
    const bool is_redrawn = is_comparable && !has_failed(after) && draws_other_pictures(one);
    if (is_comparable) {
      compare_timings(one, is_redrawn);
      compare_fingerprints(*before, *after);
    }

    if (has_failed(after)) {
      one.outcome = is_comparable && has_failed(before) ? Outcome::kStillFailing : Outcome::kNewlyFailing;
      one.detail = after->reason;
    } else if (!has_run(after)) {
      mark_missing(one);
    } else if (!has_run(before)) {
      one.outcome = Outcome::kNew;
      one.detail = "it passes, and did not run before";
    } else if (!is_comparable) {
      one.outcome = Outcome::kNotCompared;
      one.detail = "the settings differ: " + mismatch;
    } else if (has_failed(before)) {
      one.outcome = Outcome::kFixed;
      one.detail = "before: " + before->reason;
    } else if (const auto worst = std::ranges::min_element(one.stages, {}, outcome_if_compared);
               worst != one.stages.end() && outcome_if_compared(*worst) != Outcome::kIdentical) {
      one.outcome = worst->outcome == Outcome::kDifferent ? Outcome::kDifferent : Outcome::kWithinTolerance;
      one.detail =
          fmt::format("{} stage, {}: {}", worst->either().stage, worst->either().subject, worst->detail);
    }
    if (one.outcome >= Outcome::kWithinTolerance && is_redrawn) {
      one.outcome = Outcome::kNotCompared;
      one.detail = "its numbers agree, but the two versions of clscope draw different pictures of them";
    }
    one.is_regression |= one.outcome <= Outcome::kStillFailing || one.is_slower();
  }

  static std::string settings_that_differ(const Result& before, const Result& after) {
    std::vector<Change> changes;
    add_changes("", conditions_of(before), conditions_of(after), changes);
    if (!before.input_digest.empty() && !after.input_digest.empty() &&
        before.input_digest != after.input_digest) {
      changes.push_back({"", "--input", "one file", "another"});
    }
    if (family_of(before) != family_of(after))
      changes.push_back({"", "--interop", before.interop, after.interop});
    if (before.parts() != after.parts()) changes.push_back({"", "parts", before.parts(), after.parts()});
    return list_names(changes, [](const Change& change) {
      if (change.before.empty()) return change.name + " is new";
      return fmt::format("{} was {} and is {}", change.name, change.before, change.after);
    });
  }

  /// A case that was simply not asked for is no regression; one that this device can no longer run is.
  void mark_missing(CaseComparison& one) const {
    const auto undrawn = std::ranges::find_if(after_.results, [&old = *one.before](const Result& result) {
      return result.interop == kNoRoute && result.scene == old.scene && result.variant == old.variant &&
             conditions_of(result) == conditions_of(old);
    });
    const std::string refusal =
        undrawn != after_.results.end() ? undrawn->warning : after_.fact("why_not_" + one.before->interop);
    const bool lost_route = !refusal.empty();
    const bool same_system =
        same_device_ && before_.fact("gl_window_system") == after_.fact("gl_window_system");
    one.outcome = Outcome::kMissing;
    one.detail = one.after != nullptr ? "it is unsupported now: " + one.after->reason
                 : lost_route         ? "its route is gone: " + refusal
                                      : "it was not run this time";
    one.is_regression = same_system && (one.after != nullptr || lost_route);
  }

  void compare_stages(CaseComparison& one, const Result* before) {
    if (!has_run(one.after)) return;
    std::map<std::pair<std::string, std::string>, const StageCheck*> olds;
    if (before != nullptr) {
      for (const StageCheck& check : before->stages) olds[{check.stage, check.subject}] = &check;
    }
    for (const StageCheck& check : one.after->stages) {
      StageComparison& stage =
          one.stages.emplace_back(StageComparison{olds[{check.stage, check.subject}], &check});
      const bool failed_before = stage.before != nullptr && stage.before->failed();
      if (stage.before != nullptr) {
        compare_outputs(stage);
      } else {
        stage.outcome = Outcome::kNew;
      }
      if (check.failed()) {
        stage.outcome = failed_before ? Outcome::kStillFailing : Outcome::kNewlyFailing;
        stage.detail = check.problem();
      } else if (failed_before && !check.skipped) {
        stage.outcome = Outcome::kFixed;
      }
    }
  }

  void compare_outputs(StageComparison& stage) {
    if (stage.before->digest == stage.after->digest) return;
    if (stage.after->stage == kKernelStage && (stage.before->skipped || stage.after->skipped)) {
      stage.outcome = Outcome::kNotCompared;
      stage.detail = "the bytes differ, and an unchecked sketch has no tolerance to hold them to";
      return;
    }
    stage.outcome = Outcome::kWithinTolerance;
    stage.detail = "the bytes differ, and each side passed its own check";
    const std::string& old_file = stage.before->file;
    const std::string& new_file = stage.after->file;
    // A look that has gained a reference may be drawn more exactly than it was.
    if (old_file.empty() || new_file.empty() || (stage.before->skipped && !stage.after->skipped)) return;

    if (stage.after->stage != kPixelStage) {
      const NumberDifference numbers =
          compare_numbers(comparison_.before.read(old_file), comparison_.after.read(new_file));
      if (numbers.changed == 0) return;
      stage.detail = fmt::format("{} of {} sampled numbers differ, by up to {:.3g}", numbers.changed,
                                 numbers.count, numbers.largest);
      if (numbers.beyond == 0) return;
      stage.outcome = Outcome::kDifferent;
      stage.detail += fmt::format("; {} beyond tolerance", numbers.beyond);
      return;
    }
    const PictureDifference& pixels = difference_of(old_file, new_file);
    if (pixels.wrong > 0) stage.outcome = Outcome::kDifferent;
    stage.detail = pixels.describe();
    stage.spots = pixels.spots;
  }

  const PictureDifference& difference_of(const std::string& old_file, const std::string& new_file) {
    const auto [known, is_new] = pictures_.try_emplace(old_file + new_file);
    if (!is_new) return known->second;
    const Array before = comparison_.before.picture(old_file);
    const Array after = comparison_.after.picture(new_file);
    if (before.size() != after.size())
      throw UsageError("a recording is damaged: {} and {} should have one size", old_file, new_file);
    return known->second = compare_pictures(before, after);
  }

  void compare_fingerprints(const Result& before, const Result& after) {
    // A case that crashed has no fingerprint.
    if (before.fingerprint.empty() || after.fingerprint.empty()) return;
    std::vector<Change> changes;
    add_changes("fingerprint", before.fingerprint, after.fingerprint, changes);
    if (changes.empty()) return;
    auto& known = comparison_.fingerprints;
    const auto same = std::ranges::find(known, changes, &FingerprintChange::changes);
    (same != known.end() ? *same : known.emplace_back(FingerprintChange{changes}))
        .cases.push_back(after.title());
  }

  /// A frame's time includes its drawing, so with other pictures only the kernels' times are judged.
  void compare_timings(CaseComparison& one, bool is_redrawn) const {
    const auto ratio_of = [&](const char* name) {
      const bool has_both = one.before->baselines.contains(name) && one.after->baselines.contains(name);
      return has_both ? one.after->baselines.at(name) / one.before->baselines.at(name) : 1;
    };
    const HostRatio host{ratio_of("host_ms"), ratio_of("host_min_ms")};
    const double host_ms =
        one.before->baselines.contains("host_ms") ? one.before->baselines.at("host_ms") : 0;
    for (const auto& [name, times] :
         {std::pair{"kernel", &Result::kernel_ms}, std::pair{"frame", &Result::frame_ms}}) {
      if (!(one.before->*times) || !(one.after->*times)) continue;
      TimingComparison& timing =
          one.timings.emplace_back(TimingComparison{name, *(one.before->*times), *(one.after->*times)});
      // Work much longer than the host's loop does not fit into the quiet moments that the loop finds.
      const bool is_long = timing.before.min > 10 * host_ms;
      const HostRatio own{host.median, is_long ? std::max(host.median, host.min) : host.min};
      if (comparison_.timing_note.empty() && !(is_redrawn && times == &Result::frame_ms))
        timing.pace = judge_timing(timing.before, timing.after, own);
    }
  }

  Comparison comparison_;
  const Report& before_;
  const Report& after_;
  bool same_device_;
  std::map<std::string, PictureDifference> pictures_;
};

}  // namespace

std::string Change::describe() const {
  return fmt::format("{} -> {}", before.empty() ? "(none)" : before, after.empty() ? "(none)" : after);
}

bool CaseComparison::is_slower() const {
  return std::ranges::count(timings, Pace::kSlower, &TimingComparison::pace) > 0;
}

std::string FingerprintChange::where() const {
  const std::size_t others = cases.size() - 1;
  if (others == 0) return cases.front();
  return fmt::format("{}, and {} more {}", cases.front(), others, others == 1 ? "case" : "cases");
}

Facts Comparison::properties() const {
  Facts facts = after.report().system;
  for (const FingerprintChange& fingerprint : fingerprints) {
    for (const Change& change : fingerprint.changes)
      facts[fmt::format("fingerprint of {}: {}", fingerprint.cases.front(), change.name)] = change.describe();
  }
  return facts;
}

ExitStatus Comparison::exit_status() const {
  if (std::ranges::any_of(cases, &CaseComparison::is_regression) || !after.report().trouble.empty())
    return ExitStatus::kWrong;
  const bool compared_any = std::ranges::any_of(cases, [](const CaseComparison& one) {
    return one.outcome >= Outcome::kFixed ||
           (one.is_known && one.outcome <= Outcome::kStillFailing && one.before != nullptr);
  });
  return compared_any ? ExitStatus::kPass : ExitStatus::kNothingRan;
}

std::string Comparison::summary() const {
  std::vector<std::string> counts;
  for (std::size_t outcome = 0; outcome < kOutcomeNames.size(); ++outcome) {
    const auto count = std::ranges::count(cases, static_cast<Outcome>(outcome), &CaseComparison::outcome);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, kOutcomeNames.at(outcome)));
  }
  std::string text = join(counts);
  if (const auto slower = std::ranges::count_if(cases, &CaseComparison::is_slower); slower > 0)
    text += fmt::format("; {} slower", slower);
  if (const auto known = std::ranges::count_if(cases, &CaseComparison::is_known); known > 0)
    text += fmt::format("; {} known to fail", known);
  if (const auto unmatched = std::ranges::count_if(cases, is_uncompared_failure); unmatched > 0)
    text += fmt::format("; {} failing with nothing to compare with", unmatched);
  if (!fingerprints.empty()) text += "; the fingerprint changed";
  if (!after.report().trouble.empty())
    return fmt::format("The second run ended early ({}). {}", after.report().trouble, text);

  const auto regressions = std::ranges::count_if(cases, &CaseComparison::is_regression);
  const std::string verdict = regressions > 0
                                  ? fmt::format("{} of {} cases need attention", regressions, cases.size())
                              : exit_status() == ExitStatus::kPass ? "No regressions"
                                                                   : "Nothing could be compared";
  return text.empty() ? verdict : verdict + ". In all: " + text;
}

Comparison compare(const Recording& before, const Recording& after, const KnownFailures& known) {
  if (before.report().command != after.report().command) {
    throw UsageError("'{}' is from {} and '{}' from {}; compare takes two recordings, or two bench reports",
                     before.name(), before.report().command, after.name(), after.report().command);
  }
  return Comparer(before, after).run(known);
}

}  // namespace clscope
