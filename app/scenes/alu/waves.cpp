#include "scenes/alu/waves.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace clscope::alu {
namespace {

/// The largest relative error of one correctly rounded operation.
constexpr double kRounding = 0x1p-24;
constexpr double kPeriodsAcross = 26;

/// Shears by `angle` turn a point by 2 asin(angle / 2), on an ellipse that reaches out to `reach`.
Expected turned_point(double turn, const Chains& chains) {
  const int whole_turns = (chains.rounds + 1) / 2;
  const double angle = (turn + whole_turns) * chains.scale();
  const double steps = kStepsPerRound * chains.rounds;
  const double reach = 1 / std::sqrt(1 - angle * angle / 4);
  return {reach * std::cos((2 * steps + 1) * std::asin(angle / 2)),
          kRounding * reach * reach * (steps * (2 + 5 * angle) + kWaves)};
}

/// Sines of evenly spaced angles add up to the middle one's times Dirichlet's kernel.
Expected mean_sine(double turn, const Chains& chains) {
  constexpr double kHalfSpacing = 0x1p-20;
  const double middle = (turn - 0.5) * 6.28125 + (chains.rounds - 1) * kHalfSpacing;
  const double error = chains.operation != Operation::kSin ? 0x1p-10 : chains.is_relaxed ? 0x1p-11 : 0x1p-21;
  // Relaxed maths may add all the sines in one chain.
  const int additions = chains.is_relaxed ? kWaves * chains.rounds : kWaves + chains.rounds;
  return {std::sin(middle) * std::sin(chains.rounds * kHalfSpacing) / kHalfSpacing * chains.scale(),
          error + additions * kRounding};
}

Expected pixel_at(const Array& waves, const Chains& chains, double cycle, int x, int y) {
  const auto turn_of = [&](std::size_t wave) {
    const auto numbers = waves.as<float>().subspan(4 * wave);
    const double turns = double{numbers[0]} * x + double{numbers[1]} * y + numbers[2] + cycle;
    return turns - std::floor(turns);
  };
  if (chains.operation == Operation::kNone) return {4 * (turn_of(1) - turn_of(kWaves - 1)), 0};
  Expected sum;
  for (std::size_t wave = 0; wave < kWaves; ++wave) {
    const Expected one = (chains.multiplies() ? turned_point : mean_sine)(turn_of(wave), chains);
    sum = {sum.value + one.value, sum.tolerance + one.tolerance};
  }
  return sum;
}

}  // namespace

float Chains::scale() const {
  return static_cast<float>((multiplies() ? 2 * std::numbers::pi / kStepsPerRound : 1) / std::max(rounds, 1));
}

double Chains::operations_per_pixel() const {
  if (operation == Operation::kNone) return 16;
  return kWaves * rounds * (multiplies() ? 4 * kStepsPerRound : 1);
}

Array make_waves(Extent grid, std::uint32_t seed) {
  Array waves({{kWaves}, 4});
  const auto snapped = [](double turns) { return static_cast<float>(std::round(turns * 0x1p16) / 0x1p16); };
  // A small grid gets fewer periods, so that each still spans some pixels.
  const double frequency = std::min(kPeriodsAcross / std::max(grid.x, grid.y), 0.11);
  const Index middle = middle_of(grid);
  for (int wave = 0; wave < kWaves; ++wave) {
    const double direction = std::numbers::pi * wave / kWaves + 0.1 * ((seed - 1) % 63);
    const float along_x = snapped(frequency * std::cos(direction));
    const float along_y = snapped(frequency * std::sin(direction));
    // All the crests meet in the middle.
    waves.write({wave}, std::array{along_x, along_y,
                                   snapped(-double{along_x} * middle.x - double{along_y} * middle.y)});
  }
  return waves;
}

Reference waves_reference(const Array& waves, const Chains& chains, double cycle) {
  return {.nanoseconds_per_element = 35 * kWaves,
          .fill = [=, &waves](const Box& box, std::span<Expected> numbers) {
            for (std::size_t place = 0; place < numbers.size(); ++place) {
              const Index at = box.origin + index_at(place, box.size);
              numbers[place] = pixel_at(waves, chains, cycle, at.x, at.y);
            }
          }};
}

}  // namespace clscope::alu
