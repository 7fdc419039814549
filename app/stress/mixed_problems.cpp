#include "stress/mixed_problems.hpp"

#include <Imath/half.h>

#include <array>
#include <bit>
#include <cmath>
#include <random>

namespace clscope {
namespace {

enum TableField { kStartX, kStartY, kEndX, kEndY, kFirstProduct };
constexpr int kSumsField = 2;
constexpr int kFieldsPerProduct = 4;
/// As a float's bits, the shears of the rows run from 0.75 to just under 1.
constexpr int kFirstShear = 0x3F412345;
constexpr int kShearStep = 0x1F3A7;

using ProblemTable = std::vector<std::uint32_t>;

std::size_t place_of_word(int field, int row, int word) {
  return ((4 * static_cast<std::size_t>(field) + word / 4) * MixedProblems::kRows + row) * 4 + word % 4;
}

/// `word` may run on into the next field.
void put_float(ProblemTable& table, int field, int row, int word, float number) {
  table[place_of_word(field, row, word)] = std::bit_cast<std::uint32_t>(number);
}

/// As std::fma, which MinGW's library does not fuse. The product is exact in a double, and a sum that is
/// rounded to odd there can be rounded again without harm.
float fused(float a, float b, float c) {
  const double product = double{a} * b;
  const double sum = product + c;
  const double part = sum - product;
  const double error = (product - (sum - part)) + (c - part);
  auto bits = std::bit_cast<std::uint64_t>(sum);
  if (error != 0) bits = (bits - ((error < 0) != (sum < 0) ? 1 : 0)) | 1;
  return static_cast<float>(std::bit_cast<double>(bits));
}

void add_shear_problems(ProblemTable& table, int shears, std::mt19937& random) {
  const auto coordinate = [&] { return static_cast<float>(static_cast<std::int32_t>(random())) * 0x1p-31F; };
  for (int row = 0; row < MixedProblems::kRows; ++row) {
    const auto shear = std::bit_cast<float>(kFirstShear + row * kShearStep);
    for (int point = 0; point < 16; ++point) {
      float x = coordinate();
      float y = coordinate();
      put_float(table, kStartX, row, point, x);
      put_float(table, kStartY, row, point, y);
      for (int turn = 0; turn < shears * MixedProblems::kSteps; ++turn) {
        x = fused(shear, y, x);
        y = fused(-shear, x, y);
      }
      put_float(table, kEndX, row, point, x);
      put_float(table, kEndY, row, point, y);
    }
  }
}

/// A row of the left factor, or a column of the right.
using FactorLine = std::vector<int>;

/// The two numbers of a term have 16 bits between them, so that 256 terms fit in a float's 24. They take
/// turns at having all 11 bits of a half.
std::vector<FactorLine> random_lines(int count, int depth, bool of_right, std::mt19937& random) {
  std::vector<FactorLine> lines(count);
  for (FactorLine& line : lines) {
    for (int k = 0; k < depth; ++k) {
      const int left_bits = std::array{11, 5, 8}.at(k % 3);
      const int most = (1 << (of_right ? 16 - left_bits : left_bits)) - 1;
      line.push_back(static_cast<int>(random() % (2 * most + 1)) - most);
    }
  }
  return lines;
}

/// A sum starts at 1, which keeps it from ending at a zero of either sign, and gets each term in every other
/// step.
float sum_after_round(const FactorLine& row, const FactorLine& column) {
  int sum = 0;
  for (std::size_t k = 0; k < row.size(); ++k) sum += row[k] * column[k];
  const int total = 1 + MixedProblems::kSteps / 2 * sum;
  return static_cast<float>(total);
}

/// One product of 32 by 32, spread over the lanes of a warp as cl/matmul/units.cl describes.
void add_product_for_units(ProblemTable& table, int field, std::mt19937& random) {
  const std::vector<FactorLine> rows = random_lines(32, 32, false, random);
  const std::vector<FactorLine> columns = random_lines(32, 32, true, random);
  const auto two_halves = [](const FactorLine& line, int k) {
    return imath_float_to_half(static_cast<float>(line[k])) |
           std::uint32_t{imath_float_to_half(static_cast<float>(line[k + 1]))} << 16;
  };
  for (int lane = 0; lane < MixedProblems::kRows; ++lane) {
    const int quad = lane / 4;
    const int member = lane % 4;
    for (int step = 0; step < 2; ++step) {
      for (int word = 0; word < 8; ++word) {
        const int line = word / 4 * 16 + quad;
        const int k = 16 * step + 2 * member;
        const int odd = word % 2 * 8;
        const int upper = word % 4 / 2 * 8;
        table[place_of_word(field + step, lane, word)] = two_halves(rows[line + odd], k + upper);
        table[place_of_word(field + step, lane, word + 8)] = two_halves(columns[line + upper], k + odd);
      }
    }
    for (int word = 0; word < 32; ++word) {
      put_float(table, field + kSumsField, lane, word,
                sum_after_round(rows[word / 16 * 16 + word % 4 / 2 * 8 + quad],
                                columns[word % 16 / 4 * 8 + 2 * member + word % 2]));
    }
  }
}

/// A product of 4 by 8 for each row of the table.
void add_portable_products(ProblemTable& table, int field, std::mt19937& random) {
  for (int row = 0; row < MixedProblems::kRows; ++row) {
    const std::vector<FactorLine> rows = random_lines(4, 2, false, random);
    const std::vector<FactorLine> columns = random_lines(8, 2, true, random);
    for (int word = 0; word < 32; ++word) {
      for (int k = 0; k < 2; ++k) {
        put_float(table, field + k, row, word / 8, static_cast<float>(rows[word / 8][k]));
        put_float(table, field + k, row, 8 + word % 8, static_cast<float>(columns[word % 8][k]));
      }
      put_float(table, field + kSumsField, row, word, sum_after_round(rows[word / 8], columns[word % 8]));
    }
  }
}

}  // namespace

MixedProblems::MixedProblems(bool uses_matrix_units, int shears, std::uint32_t seed)
    : uses_matrix_units_(uses_matrix_units),
      shears_(shears),
      table_(place_of_word(kFirstProduct + 2 * kFieldsPerProduct, 0, 0)) {
  std::mt19937 random(seed);
  add_shear_problems(table_, shears, random);
  for (const int field : {+kFirstProduct, kFirstProduct + kFieldsPerProduct})
    (uses_matrix_units ? add_product_for_units : add_portable_products)(table_, field, random);
}

Defines MixedProblems::defines() const {
  return {{"USES_MATRIX_UNITS", uses_matrix_units_ ? 1 : 0},
          {"STEPS", kSteps},
          {"SHEARS", shears_},
          {"FIRST_SHEAR", kFirstShear},
          {"SHEAR_STEP", kShearStep}};
}

std::uint32_t MixedProblems::arithmetic_sample(std::uint32_t round) const {
  return table_[place_of_word(kEndX, static_cast<int>(round % kRows), 0)];
}

std::uint32_t MixedProblems::matrix_sample(std::uint32_t round) const {
  const int field = kFirstProduct + static_cast<int>(round % 2) * kFieldsPerProduct + kSumsField;
  return table_[place_of_word(field, uses_matrix_units_ ? 0 : static_cast<int>(round % kRows), 0)];
}

}  // namespace clscope
