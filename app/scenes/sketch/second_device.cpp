#include "scenes/sketch/second_device.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

namespace clscope::sketch {
namespace {

constexpr float kStep = 1.0F / 32;
constexpr double kTimeStep = 0x1p-21;
/// The corners of a tetrahedron, so that no edge can run between a place and all four.
const std::array<Nudge, 4> kNudges{{{{kStep, kStep, kStep}, kTimeStep},
                                    {{kStep, -kStep, -kStep}, -kTimeStep},
                                    {{-kStep, kStep, -kStep}, -kTimeStep},
                                    {{-kStep, -kStep, kStep}, kTimeStep}}};
constexpr double kTimesTheMovement = 3;

double fixed_tolerance(const Layout& layout, int channel, double value) {
  if (layout.scalar == Scalar::kU8) return 2;
  const bool is_mesh = layout.channels == 6;
  if (is_mesh) return channel < 3 ? 2e-4 : 0.02;
  return 0.002 * std::max(std::abs(value), 1.0);
}

}  // namespace

Reference reference_from(const std::function<Array(const Nudge&)>& compute) {
  const auto results = std::make_shared<std::vector<Array>>();
  results->push_back(compute({}));
  for (const Nudge& nudge : kNudges) results->push_back(compute(nudge));

  return {
      .nanoseconds_per_element = 0, .fill = [results](const Box& box, std::span<Expected> numbers) {
        const Layout& layout = results->front().layout();
        std::vector<double> plain(static_cast<std::size_t>(box.size.x) * layout.channels);
        std::vector<double> nudged(plain.size());
        for (int row = 0; row < box.size.y * box.size.z; ++row) {
          const Index start = box.origin + Index{0, row % box.size.y, row / box.size.y};
          results->front().read(start, plain);
          std::vector<double> moved(plain.size());
          for (const Array& other : std::span(*results).subspan(1)) {
            other.read(start, nudged);
            for (std::size_t place = 0; place < plain.size(); ++place)
              moved[place] = std::max(moved[place], std::abs(nudged[place] - plain[place]));
          }
          for (std::size_t place = 0; place < plain.size(); ++place) {
            const double fixed =
                fixed_tolerance(layout, static_cast<int>(place % layout.channels), plain[place]);
            numbers[row * plain.size() + place] = {plain[place], fixed + kTimesTheMovement * moved[place]};
          }
        }
      }};
}

}  // namespace clscope::sketch
