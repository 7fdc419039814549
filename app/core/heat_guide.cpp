#include "core/heat_guide.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/progress.hpp"

namespace clscope {
namespace {

constexpr int kGuideSide = 128;
constexpr int kInputSide = 1024;

Array guide_with(const Layout& layout, double low, double high) {
  Array guide(layout);
  guide.hints.low = low;
  guide.hints.high = high;
  return guide;
}

}  // namespace

Extent folded(Extent values) {
  if (values.y > 1) return values;
  const int columns = std::min(static_cast<int>(std::ceil(std::sqrt(values.x * 4.0 / 3))), values.x);
  return {columns, divide_up(values.x, columns)};
}

Array heat_guide(double low, double high) { return guide_with({}, low, high); }

Array heat_guide(double low, double high, Extent values, const std::function<ExactValue(Index)>& exact) {
  const Extent grid{std::min(values.x, kGuideSide), std::min(values.y, kGuideSide)};
  Array guide = guide_with({grid, 4}, low, high);
  parallel_for(grid.y, [&](int y) {
    for (int x = 0; x < grid.x; ++x) {
      const auto [value, scale] = exact(guide_sample({x, y}, grid, values));
      const auto leading = static_cast<float>(value);
      guide.write({x, y},
                  std::array{leading, static_cast<float>(value - leading), static_cast<float>(scale)});
    }
  });
  return guide;
}

Array heat_input(const Array& operand, const DisplayHints& hints) {
  const Extent map = folded(operand.size());
  const Extent grid{std::min(map.x, kInputSide), std::min(map.y, kInputSide)};
  Array input = grid == map ? operand.copy() : Array({grid});
  input.hints = hints;
  if (grid == map) return input;
  parallel_for(grid.y, [&, all = operand.as<float>(), some = input.as<float>()](int y) {
    for (int x = 0; x < grid.x; ++x) {
      const std::size_t place = Layout{map}.offset(guide_sample({x, y}, grid, map));
      some[input.layout().offset({x, y})] = all[std::min(place, all.size() - 1)];
    }
  });
  return input;
}

}  // namespace clscope
