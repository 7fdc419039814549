#pragma once

#include <cstddef>
#include <string>

namespace clscope {

struct Index {
  int x = 0;
  int y = 0;
  int z = 0;
  constexpr Index operator+(Index other) const { return {x + other.x, y + other.y, z + other.z}; }
  bool operator==(const Index&) const = default;
};

/// A size in up to three dimensions; x varies fastest in memory.
struct Extent {
  int x = 1;
  int y = 1;
  int z = 1;
  [[nodiscard]] constexpr std::size_t count() const { return static_cast<std::size_t>(x) * y * z; }
  bool operator==(const Extent&) const = default;
};

struct Box {
  Index origin;
  Extent size;
  bool operator==(const Box&) const = default;
};

constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

/// How many tiles cover `size` along each axis.
constexpr Extent divide_up(Extent size, Extent tile) {
  return {divide_up(size.x, tile.x), divide_up(size.y, tile.y), divide_up(size.z, tile.z)};
}

constexpr Index middle_of(Extent size) { return {size.x / 2, size.y / 2, size.z / 2}; }

/// The place of the element that is `position` elements into an array of this size.
constexpr Index index_at(std::size_t position, Extent size) {
  return {static_cast<int>(position % size.x), static_cast<int>(position / size.x % size.y),
          static_cast<int>(position / size.x / size.y)};
}

/// Turns a box counted in tiles into one counted in elements, cut off at `limit`.
Box tiles_to_elements(const Box& tiles, Extent tile, Extent limit);

/// The largest box of at most `most` cells that starts `done` cells into `grid` and keeps to memory order.
Box next_slice(Extent grid, std::size_t done, std::size_t most);

/// "WxH", or "WxHxD" when `dimensions` is 3.
std::string to_string(Extent size, int dimensions);

}  // namespace clscope
