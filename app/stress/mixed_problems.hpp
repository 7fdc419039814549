#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/sources.hpp"

namespace clscope {

/// What cl/stress/mixed.cl computes over and over, with the answers that the CPU gets.
///
/// The table has fields of 16 words for each of 32 rows. The first four hold where 16 points start and where
/// the shears leave them. Each of two matrix products then has two fields of factors, and two of sums. The
/// factors are whole numbers, so small that every partial sum is exact in a float, however a unit rounds.
class MixedProblems {
 public:
  static constexpr int kRows = 32;
  /// A round has this many steps, each with one matrix product and `shears` pairs of shears.
  static constexpr int kSteps = 16;

  MixedProblems(bool uses_matrix_units, int shears, std::uint32_t seed);

  [[nodiscard]] std::span<const std::uint32_t> table() const { return table_; }
  /// What the kernel must be built with to solve these problems.
  [[nodiscard]] Defines defines() const;

  /// The first word of each answer that a group's first work-item gets in a round.
  [[nodiscard]] std::uint32_t arithmetic_sample(std::uint32_t round) const;
  [[nodiscard]] std::uint32_t matrix_sample(std::uint32_t round) const;
  /// Of one work-item in one round. A multiply-add counts as two.
  [[nodiscard]] double arithmetic_operations() const { return 2.0 * 32 * shears_ * kSteps; }
  [[nodiscard]] double matrix_operations() const { return 2.0 * 32 * (uses_matrix_units_ ? 16 : 1) * kSteps; }

 private:
  bool uses_matrix_units_;
  int shears_;
  std::vector<std::uint32_t> table_;
};

}  // namespace clscope
