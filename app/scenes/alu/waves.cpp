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

/// What the chains make of a wave, by how far through its period it is.
using Response = std::function<Expected(double turn)>;

/// Shears by `angle` turn a point by 2 asin(angle / 2), on an ellipse that reaches out to `reach`.
Response turned_height(const Chains& chains) {
  const double angle = chains.scale();
  const double steps = kStepsPerRound * chains.rounds;
  const double reach = 1 / std::sqrt(1 - angle * angle / 4);
  const double gain = reach * std::cos((2 * steps + 1) * std::asin(angle / 2));
  const double roundings = 2 * steps * (1 + angle) + kWaves;
  return [=](double turn) {
    const double crest = std::abs(2 * turn - 1);
    const double height = 3 * crest * crest * (3 - 2 * crest) - 1.5;
    return Expected{gain * height, kRounding * reach * reach * (roundings * std::abs(height) + 48)};
  };
}

/// Sines of evenly spaced angles add up to the middle one's times Dirichlet's kernel.
Response mean_sine(const Chains& chains) {
  constexpr double kHalfSpacing = 0x1p-20;
  const double gain = std::sin(chains.rounds * kHalfSpacing) / std::sin(kHalfSpacing) * chains.scale();
  const double error = chains.operation != Operation::kSin ? 0x1p-10 : chains.is_relaxed ? 0x1p-11 : 0x1p-21;
  // Relaxed maths may add all the sines in one chain.
  const int additions = chains.is_relaxed ? kWaves * chains.rounds : kWaves + chains.rounds;
  return [=](double turn) {
    return Expected{gain * std::sin((turn - 0.5) * 6.28125 + (chains.rounds - 1) * kHalfSpacing),
                    error + additions * kRounding};
  };
}

/// With no response, there were no rounds.
Expected pixel_at(const Array& waves, const Response& response, double cycle, Index at) {
  const auto turn_of = [&](std::size_t wave) {
    const auto numbers = waves.as<float>().subspan(4 * wave);
    const double turns = double{numbers[0]} * at.x + double{numbers[1]} * at.y + numbers[2] + cycle;
    return turns - std::floor(turns);
  };
  if (!response) return {4 * (turn_of(1) - turn_of(kWaves - 1)), 0};
  Expected sum;
  for (std::size_t wave = 0; wave < kWaves; ++wave) {
    const Expected one = response(turn_of(wave));
    sum = {sum.value + one.value, sum.tolerance + one.tolerance};
  }
  return sum;
}

}  // namespace

float Chains::scale() const {
  if (!multiplies()) return 1 / static_cast<float>(std::max(rounds, 1));
  // The steps end an eighth past a whole turn, where the height is neither small nor slow to change.
  const int whole_turns = (rounds + 1) / 2;
  return static_cast<float>(
      2 * std::sin(std::numbers::pi * (whole_turns + 0.125) / (kStepsPerRound * rounds + 0.5)));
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
  const Response response = chains.rounds == 0    ? nullptr
                            : chains.multiplies() ? turned_height(chains)
                                                  : mean_sine(chains);
  const auto fill = [=, &waves](const Box& box, std::span<Expected> numbers) {
    for (std::size_t place = 0; place < numbers.size(); ++place)
      numbers[place] = pixel_at(waves, response, cycle, box.origin + index_at(place, box.size));
  };
  return {.nanoseconds_per_element = 20 * kWaves, .fill = fill};
}

}  // namespace clscope::alu
