#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/report.hpp"

namespace clscope {

// The wall shows checks as tiles, one for each function, with a cell for each type. The window, the pages
// and the terminal all arrange results with these functions.

/// How a result stands, worst first. A check that the run has not reached yet is `kNotReached`.
enum class Standing {
  kError,
  kFail,
  kFlaky,
  kNotReached,
  kExpectedFailure,
  kUnexpectedPass,
  kUnchecked,
  kPass,
  kUnsupported
};
constexpr std::array<std::string_view, 9> kStandingNames{
    "error",           "fail",      "flaky", "not run",    "expected failure",
    "unexpected pass", "unchecked", "pass",  "unsupported"};
constexpr std::string_view name_of(Standing standing) {
  return kStandingNames.at(static_cast<std::size_t>(standing));
}
Standing standing_of(const Result& result);

/// The worst error as a share of what the specification allows. Nothing for exact or unbounded results.
std::optional<double> share_of_limit(const Result& result);

struct Tile {
  struct Cell {
    std::string type;    ///< "long", or nothing for a check without a type.
    std::size_t result;  ///< Its place among the results.
  };
  std::string name;  ///< "mad_sat".
  std::vector<Cell> cells;
};

struct TileGroup {
  std::string name;  ///< "integer". Generated programs and people's tests are a group each.
  std::vector<Tile> tiles;
};

/// The checks among the results. Groups and generated programs keep their order, other tiles are sorted by
/// name, and cells by type. It depends only on the names, so tiles stay in place while a run fills them in.
std::vector<TileGroup> arrange_tiles(std::span<const Result> results);

/// Failures that probably have one cause.
struct FailureGroup {
  std::string title;  ///< "integer/mad_sat: long, ulong", or "Crash while compiling, in libLLVM.so".
  std::vector<std::size_t> results;  ///< Their places. The first serves as the example.
};

/// Groups the results that have this standing. Crashes are equal if their step and library are, and other
/// errors if their reason is. Wrong results are equal within a tile, and wherever the first wrong value is.
std::vector<FailureGroup> group_failures(std::span<const Result> results, Standing standing);

/// "Crash while compiling, in libLLVM.so".
std::string describe(const Crash& crash);

}  // namespace clscope
