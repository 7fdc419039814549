#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>

#include "core/extent.hpp"
#include "platform/memory.hpp"

namespace clscope {

/// What a view needs to show an array well: its orientation and its range. The defaults suit the built-in
/// volume.
struct DisplayHints {
  /// The array's axes that run to the right, upward and toward the viewer, and whether each runs backward.
  std::array<int, 3> axes{0, 1, 2};
  std::array<bool, 3> is_reversed{};
  std::array<double, 3> spacing{1, 1, 1};  ///< Along the array's axes. The smallest is 1.

  double low = 0;  ///< Nearly all the values lie between this and `high`.
  double high = 1;
  double surface = 0.33;  ///< The value that best separates the object from its background.

  bool is_from_file = false;
  /// Whether the file says which side is the patient's left. If so, that is on the right of the view.
  bool has_known_sides = false;
  /// Whether the faces cut through much of the object, so that a solid would show little but those cuts.
  bool is_cropped = false;

  std::string label;       ///< What a heat map calls the array, such as "A".
  bool is_factor = false;  ///< Whether a heat map's input is a factor of a matrix product.
};

/// How one number is stored. kU8 and kU16 are whole levels, from 0 to white_of(scalar).
enum class Scalar { kU8, kU16, kF16, kF32 };

constexpr int white_of(Scalar scalar) {
  return scalar == Scalar::kU8 ? 255 : scalar == Scalar::kU16 ? 65535 : 1;
}

constexpr std::size_t bytes_of(Scalar scalar) {
  return scalar == Scalar::kU8 ? 1 : scalar == Scalar::kF32 ? 4 : 2;
}

/// The distance between neighbouring numbers of this type near `value`.
double ulp(Scalar scalar, double value);

/// A tightly packed array: channels vary fastest, then x, y and z. Pictures have their top row first.
struct Layout {
  Extent size;
  int channels = 1;
  Scalar scalar = Scalar::kF32;

  [[nodiscard]] constexpr std::size_t numbers() const { return size.count() * channels; }
  [[nodiscard]] constexpr std::size_t bytes() const { return numbers() * bytes_of(scalar); }
  /// How many numbers lie before the element at `index`.
  [[nodiscard]] constexpr std::size_t offset(Index index) const {
    return ((static_cast<std::size_t>(index.z) * size.y + index.y) * size.x + index.x) * channels;
  }
  bool operator==(const Layout&) const = default;
};

constexpr Layout picture_layout(Extent size, Scalar scalar = Scalar::kU8) { return {size, 4, scalar}; }

/// Page-aligned host memory with a layout. It starts as zeros.
class Array {
 public:
  explicit Array(const Layout& layout);

  /// An array whose pages are already mapped, by all cores at once. A driver that filled a new array would
  /// fault them in on one core, several times slower.
  [[nodiscard]] static Array resident(const Layout& layout);
  [[nodiscard]] Array copy() const;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] Extent size() const { return layout_.size; }

  template <class T = std::byte>
  [[nodiscard]] std::span<T> as() {
    return {static_cast<T*>(memory_.get()), layout_.bytes() / sizeof(T)};
  }
  template <class T = std::byte>
  [[nodiscard]] std::span<const T> as() const {
    return {static_cast<const T*>(memory_.get()), layout_.bytes() / sizeof(T)};
  }

  /// Converts consecutive numbers, from the first channel of the element at `start`, to float64.
  void read(Index start, std::span<double> numbers) const;
  /// One number, counted from the start of the array.
  [[nodiscard]] double number(std::size_t position) const;
  /// Stores consecutive numbers there, rounded to the nearest, and clamped if they are integers.
  void write(Index start, std::span<const float> numbers);

  DisplayHints hints;  ///< For a volume or a heat map.

 private:
  void read_from(std::size_t first, std::span<double> numbers) const;

  Layout layout_;
  Pages memory_;
};

}  // namespace clscope
