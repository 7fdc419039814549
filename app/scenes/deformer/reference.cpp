#include "scenes/deformer/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <numbers>

namespace clscope::deformer {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
/// The largest relative size of one unit in the last place of a float.
constexpr double kUlp = 0x1p-23;

/// The largest error of a sine, cosine or square root, relative to 1.
double function_error(Sine sine) { return sine == Sine::kRegular ? 4 * kUlp : 8192 * kUlp; }

struct Ripple {
  glm::dvec2 centre;
  double turns_per_unit;
  double amplitude;
  double turns_per_cycle;
};
constexpr std::array kRipples{Ripple{{-0.1, -0.05}, 4.25, 0.085, 4}, Ripple{{0.55, 0.5}, 9, 0.012, 7}};

struct Height {
  double value = 0;
  double error = 0;        ///< How far float32 may be from it.
  double slope_error = 0;  ///< The same for each of its two slopes.
};

Height height_at(glm::dvec2 place, double cycle, Sine sine) {
  Height height;
  const auto add_wave = [&](double amplitude, double turns, double turns_per_unit, double turns_per_cycle) {
    height.value += amplitude * std::sin(kTurn * (turns - turns_per_cycle * cycle));
    // The angle is off by up to 8 ULP of the distance travelled and 1 of the phase; the rest adds 16 ULP.
    const double angle_error = kTurn * kUlp * (8 * std::abs(turns) + 3 * turns_per_unit + turns_per_cycle);
    const double error = amplitude * (angle_error + function_error(sine) + 16 * kUlp);
    height.error += error;
    height.slope_error += error * (kTurn * turns_per_unit + 3);
  };
  add_wave(0.075, 0.55 * place.x + 0.3 * place.y, 0.85, 1);
  for (const Ripple& ripple : kRipples) {
    const double squared = glm::dot(place - ripple.centre, place - ripple.centre) + 0.004;
    add_wave(ripple.amplitude / (1 + 5 * squared), std::sqrt(squared) * ripple.turns_per_unit,
             ripple.turns_per_unit, ripple.turns_per_cycle);
  }
  return height;
}

/// A reference from a function of a vertex's column and row that returns an array of Expected.
template <class Function>
Reference for_each_vertex(double nanoseconds, Function expected_at) {
  return {.nanoseconds_per_element = nanoseconds, .fill = [=](const Box& box, std::span<Expected> numbers) {
            auto next = numbers.begin();
            for (int row = box.origin.y; row < box.origin.y + box.size.y; ++row) {
              for (int column = box.origin.x; column < box.origin.x + box.size.x; ++column) {
                next = std::ranges::copy(expected_at(column, row), next).out;
              }
            }
          }};
}

glm::dvec2 place_of(int column, int row, int side) {
  return 2.0 * glm::dvec2(column, row) / (side - 1.0) - 1.0;
}

/// The map x -> multiplier * x + increment, modulo 2^24.
struct Generator {
  std::uint32_t multiplier = 1;
  std::uint32_t increment = 0;
  std::uint32_t operator()(std::uint32_t state) const { return (multiplier * state + increment) & 0xFFFFFF; }
};

}  // namespace

Reference vertex_reference(int side, double cycle, Sine sine) {
  // Normals come from central differences, which are good to 1e-9, so that a slip in the kernel's derivatives
  // is not repeated here.
  constexpr double kStep = 1e-6;
  return for_each_vertex(350, [=](int column, int row) {
    const glm::dvec2 place = place_of(column, row, side);
    const Height height = height_at(place, cycle, sine);
    const auto near = [&](double x, double z) {
      return height_at(place + kStep * glm::dvec2(x, z), cycle, sine).value;
    };
    const glm::dvec3 normal =
        glm::normalize(glm::dvec3(near(-1, 0) - near(1, 0), 2 * kStep, near(0, -1) - near(0, 1)));
    const double tolerance = std::numbers::sqrt2 * height.slope_error + 6 * kUlp;
    return std::array<Expected, 6>{{{place.x, 2.5 * kUlp},
                                    {height.value, height.error},
                                    {place.y, 2.5 * kUlp},
                                    {normal.x, tolerance},
                                    {normal.y, tolerance},
                                    {normal.z, tolerance}}};
  });
}

Reference workload_reference(int side, std::uint32_t salt, int rounds, Sine sine) {
  constexpr double kRoundNanoseconds = 35;
  // A round at least halves any difference in the value, so only the last few decide it to float32 precision.
  // The generator is taken through the others in one jump.
  const int last_few = std::min(rounds, 28);
  constexpr Generator kRound{1664525, 1013904223};
  Generator jump;
  for (int round = last_few; round < rounds; ++round) {
    jump = {kRound.multiplier * jump.multiplier, kRound(jump.increment)};
  }
  // The total needs every round, so it is worked out for as many vertices as take about a second.
  const int spacing = static_cast<int>(kRoundNanoseconds * 1e-9 * rounds * side * side) | 1;
  // One round errs by at most 3 function errors and 5 ULP, and the halving bounds the sum at twice that.
  const double tolerance = 2 * (3 * function_error(sine) + 5 * kUlp);
  const double per_round = std::ldexp(1.0, -total_split(rounds));

  return for_each_vertex(
      kRoundNanoseconds * (last_few + static_cast<double>(rounds) / spacing), [=](int column, int row) {
        const int vertex = row * side + column;
        const bool in_full = vertex % spacing == 0;
        std::uint32_t state = (in_full ? Generator() : jump)(vertex + salt);
        double value = 1;
        double total = 0;
        for (int round = 0; round < (in_full ? rounds : last_few); ++round) {
          state = kRound(state);
          const double angle = state / 8388608.0 - 1;
          value = std::sqrt(2 + std::sin(value + angle) * std::cos(value - angle));
          total += value;
        }
        // From 0.5 to a value of 1 or more there are value * 2^23 floats. The low bits depend on the device.
        const Expected high{total * per_round, rounds * per_round * tolerance + kUlp};
        return std::array<Expected, 4>{
            {{value, tolerance}, {static_cast<double>(state), 0}, in_full ? high : kAnyFinite, kAnyFinite}};
      });
}

}  // namespace clscope::deformer
