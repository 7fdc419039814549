#include "scenes/vecadd/operands.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "core/heat_guide.hpp"
#include "core/parallel.hpp"

namespace clscope::vecadd {
namespace {

/// One of the picture's 256 levels, and one unit of the tag, which is a sum's last place.
constexpr float kLevelUnit = 0x1p-8F;
constexpr float kTagUnit = 0x1p-23F;

/// Rings that spread from three points and fade. Lengths are in the picture's width.
class RippleTank {
 public:
  RippleTank() {
    for (std::size_t step = 0; step < heights_.size(); ++step) {
      const double distance = static_cast<double>(step) / kSteps;
      heights_[step] = static_cast<float>(78 * std::cos(150 * distance) / std::sqrt(1 + 16 * distance) +
                                          62 * std::exp(-18 * distance * distance));
    }
  }

  [[nodiscard]] int level_at(glm::vec2 place) const {
    float level = 72;
    for (const glm::vec2 source : kSources)
      level += heights_[static_cast<int>(kSteps * glm::distance(place, source))];
    return std::clamp(static_cast<int>(level), 1, 255);
  }

 private:
  static constexpr int kSteps = 8192;
  static constexpr std::array<glm::vec2, 3> kSources{{{0.3F, 0.27F}, {0.7F, 0.3F}, {0.47F, 0.54F}}};

  std::array<float, std::size_t{2} * kSteps> heights_{};
};

/// What the operands at one place have in common.
struct Marks {
  int tag;
  int noise;  ///< 0 to 63 levels, which one operand has and the other lacks.
  bool rounds_up;
};

/// `value_at` takes the marks and a place in the picture.
template <class Function>
Array operand_of(int count, std::uint32_t seed, Function value_at) {
  Array operand(Layout{{count}});
  const Extent picture = folded({count});
  const float pitch = 1 / static_cast<float>(picture.x);
  parallel_for(picture.y, [&, values = operand.as<float>()](int row) {
    const int first = row * picture.x;
    for (int column = 0; column < std::min(picture.x, count - first); ++column) {
      const std::uint32_t place = first + column + seed % kTagPeriod;
      const std::uint32_t hash = (place + seed) * 2654435761U;
      const Marks marks{static_cast<int>(place % kTagPeriod), static_cast<int>(hash >> 26),
                        (hash >> 25 & 1) != 0};
      values[first + column] = value_at(marks, pitch * glm::vec2(column, row));
    }
  });
  return operand;
}

}  // namespace

Array first_operand(int count, std::uint32_t seed) {
  return operand_of(count, seed, [](Marks marks, glm::vec2) {
    const float quarters = static_cast<float>(4 * marks.tag + 1 - 2 * static_cast<int>(marks.rounds_up));
    return 0.25F + static_cast<float>(marks.noise) * kLevelUnit + quarters * (kTagUnit / 4);
  });
}

Array second_operand(int count, std::uint32_t seed) {
  const RippleTank tank;
  return operand_of(count, seed, [&](Marks marks, glm::vec2 place) {
    return 0.75F + static_cast<float>(tank.level_at(place) - marks.noise) * kLevelUnit +
           static_cast<float>(marks.tag) * kTagUnit;
  });
}

}  // namespace clscope::vecadd
