#pragma once

#include <array>
#include <string_view>

#include "core/statistics.hpp"

namespace clscope {

enum class Pace { kSlower, kFaster, kSame, kNotJudged };
constexpr std::array<std::string_view, 4> kPaceNames{"slower", "faster", "same", "not judged"};
constexpr std::string_view name_of(Pace pace) { return kPaceNames.at(static_cast<std::size_t>(pace)); }

/// How much slower the machine itself was the second time.
struct HostRatio {
  double median = 1;
  double min = 1;
};

/// Whether two sets of timings from one device differ by more than noise explains; docs/compare.md has the
/// rule.
Pace judge_timing(const Statistics& before, const Statistics& after, HostRatio host = {});

}  // namespace clscope
