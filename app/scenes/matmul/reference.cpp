#include "scenes/matmul/factors.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <numeric>
#include <vector>

#include "core/heat_guide.hpp"

namespace clscope::matmul {
namespace {

constexpr double kRoundoff = 0x1p-24;
/// Roundoffs that a term may lose at worst, before it joins the running sum. The matrix units lose most: 8 in
/// its pieces, 1 to underflow and 21 to truncation.
constexpr double kTermRoundoffs = 30;
/// By Azuma's inequality, unbiased roundings add up to this many times the root of the sum of their squared
/// limits with a chance under 3e-14.
constexpr double kDeviations = 8;

/// Columns of the product that are summed side by side.
constexpr int kStrip = 16;
using Strip = std::array<double, kStrip>;

struct Sums {
  Strip terms{};
  Strip magnitudes{};
  Strip squared_partial_sums{};
};

// Wider vectors let the default size be checked in full. Each clone gives the same bits. Only ELF has a
// loader that can choose one.
#if defined(__x86_64__) && defined(__ELF__)
[[gnu::target_clones("avx512f", "avx", "default")]]
#endif
Sums sum_strip(const float* row, const Strip* columns, int n) {
  Sums sums;
  for (int k = 0; k < n; ++k) {
#pragma GCC unroll 1
    for (int i = 0; i < kStrip; ++i) {
      const double term = row[k] * columns[k][i];
      sums.terms[i] += term;
      sums.magnitudes[i] += std::abs(term);
      sums.squared_partial_sums[i] += sums.terms[i] * sums.terms[i];
    }
  }
  return sums;
}

/// Fills `numbers`, a row at a time, with the entries where these rows and columns cross.
void expect_entries(const Array& a, const Array& b, std::span<const int> rows, std::span<const int> columns,
                    std::span<Expected> numbers) {
  const int n = a.size().x;
  const float* const left = a.as<float>().data();
  const float* const right = b.as<float>().data();
  std::vector<Strip> strip(n);
  for (std::size_t first = 0; first < columns.size(); first += kStrip) {
    const std::size_t count = std::min<std::size_t>(kStrip, columns.size() - first);
    for (int k = 0; k < n; ++k) {
      for (std::size_t i = 0; i < count; ++i) strip[k][i] = right[k * n + columns[first + i]];
    }
    for (std::size_t y = 0; y < rows.size(); ++y) {
      const Sums sums = sum_strip(left + rows[y] * n, strip.data(), n);
      for (std::size_t i = 0; i < count; ++i) {
        const double roundoffs =
            kTermRoundoffs * sums.magnitudes[i] + kDeviations * std::sqrt(sums.squared_partial_sums[i]);
        // A device may flush each subnormal product and sum to zero.
        numbers[y * columns.size() + first + i] = {sums.terms[i], kRoundoff * roundoffs + 2.0 * n * FLT_MIN};
      }
    }
  }
}

std::vector<int> run_of(int first, int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace

Reference product_reference(const Array& a, const Array& b) {
  return {.tile = {kStrip, 256},
          .nanoseconds_per_element = 10 + 0.19 * a.size().x,
          .fill = [&a, &b](const Box& box, std::span<Expected> numbers) {
            expect_entries(a, b, run_of(box.origin.y, box.size.y), run_of(box.origin.x, box.size.x), numbers);
          }};
}

Array product_guide(const Array& a, const Array& b) {
  const Extent size = a.size();
  // A blank guide tells the grid, whose entries are much quicker to sum together than one by one.
  const int side = heat_guide(0, 1, size, [](Index) { return ExactValue{}; }).size().x;
  std::vector<int> lines(side);
  for (int cell = 0; cell < side; ++cell) lines[cell] = guide_sample({cell}, {side}, size).x;
  std::vector<Expected> exact(lines.size() * lines.size());
  expect_entries(a, b, lines, lines, exact);

  double squares = 0;
  for (const Expected& entry : exact) squares += entry.value * entry.value;
  const double typical = std::sqrt(squares) / side;
  const auto cell_of = [&](int line) { return std::ranges::lower_bound(lines, line) - lines.begin(); };
  return heat_guide(-3 * typical, 3 * typical, size, [&](Index place) {
    return ExactValue{exact[cell_of(place.y) * side + cell_of(place.x)].value, typical};
  });
}

double relative_error(const Array& product, const Array& guide) {
  double squared_errors = 0;
  double squares = 0;
  for (std::size_t number = 0; number < guide.size().count(); ++number) {
    const Index cell = index_at(number, guide.size());
    std::array<double, 2> pieces{};
    guide.read(cell, pieces);
    const double exact = pieces[0] + pieces[1];
    const Index place = guide_sample(cell, guide.size(), product.size());
    squared_errors += std::pow(product.number(product.layout().offset(place)) - exact, 2);
    squares += exact * exact;
  }
  return std::sqrt(squared_errors / squares);
}

}  // namespace clscope::matmul
