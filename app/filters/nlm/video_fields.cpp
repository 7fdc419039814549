#include "filters/nlm/video_fields.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/progress.hpp"

namespace clscope::nlm {
namespace {

/// What one thread converts at a time. It is a multiple of every subsampling.
constexpr int kRowsInABand = 128;

/// Some rows of a frame whose samples are of the type Level, as are those of its RGBA picture.
template <class Level>
class PlaneRows {
 public:
  PlaneRows(const PlanarFormat& format, LumaShares shares, FrameRows rows)
      : format_(format),
        rows_(rows),
        width_(format.size.x),
        highest_((1 << format.bits) - 1),
        red_(static_cast<float>(shares.red)),
        blue_(static_cast<float>(shares.blue)) {
    const auto step = static_cast<float>(1 << (format.bits - 8));
    const auto highest = static_cast<float>(highest_);
    black_ = format.full_range ? 0 : 16 * step;
    neutral_ = 128 * step;
    luma_gain_ = kWhite / (format.full_range ? highest : 219 * step);
    chroma_gain_ = kWhite / (format.full_range ? highest : 224 * step);
  }

  void to_rgba(const Level* planes, int top, int bottom, Level* picture) const {
    ColourRows tints = colour_rows();
    ColourRows colours = colour_rows();
    for (int y = top; y < bottom; ++y) {
      read_colours(planes, y, tints, colours);
      round_row({colours[0].data(), colours[1].data(), colours[2].data()},
                picture + std::size_t{4} * width_ * y);
    }
  }

  void add_change(const Level* original, const Level* filtered, int top, int bottom, Level* planes) const {
    bottom = std::min(bottom, count(0));
    ColourRows tints = colour_rows();
    ColourRows changes = colour_rows();
    // The changes of blue and red beyond that of luma, summed over the rows that share their chroma.
    std::vector<float> blues(width_);
    std::vector<float> reds(width_);
    for (int y = top; y < bottom; ++y) {
      read_colours(original, y, tints, changes);
      for (int colour = 0; colour < 3; ++colour)
        subtract_row(filtered + std::size_t{4} * width_ * y + colour, changes[colour].data());
      if (format_.colours == PlanarFormat::Colours::kRgb) {
        for (int plane = 0; plane < 3; ++plane)
          add_row(changes[plane].data(), 1 / luma_gain_, width_, planes + start(plane, y));
        continue;
      }
      split_row(changes[0].data(), changes[1].data(), changes[2].data(), reds.data(), blues.data());
      add_row(changes[1].data(), 1 / luma_gain_, width_, planes + start(0, y));
      const int summed = y % format_.subsampling.y + 1;
      if (!has_chroma() || (summed < format_.subsampling.y && y + 1 < bottom)) continue;
      add_chroma(blues, summed, 2 * (1 - blue_), 1, y / format_.subsampling.y, planes);
      add_chroma(reds, summed, 2 * (1 - red_), 2, y / format_.subsampling.y, planes);
    }
  }

 private:
  /// Red, green and blue along a row, in the picture's levels.
  using ColourRows = std::array<std::vector<float>, 3>;

  static constexpr int kWhite = std::numeric_limits<Level>::max();

  static Level rounded(float value, int highest) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it vectorises, and what is negative becomes 0 anyway.
    return static_cast<Level>(std::clamp(static_cast<int>(value + 0.5F), 0, highest));
  }

  [[nodiscard]] ColourRows colour_rows() const {
    const std::vector<float> zeros(width_);
    return {zeros, zeros, zeros};
  }

  [[nodiscard]] bool has_chroma() const { return format_.colours == PlanarFormat::Colours::kYuv; }

  /// How many of a plane's rows are among these.
  [[nodiscard]] int count(int plane) const {
    return divide_up(format_.plane_size(plane).y - rows_.first, rows_.step);
  }

  /// Where one of them starts. Beyond the last, that one is repeated.
  [[nodiscard]] std::size_t start(int plane, int y) const {
    const int row = count(plane) == 0 ? 0 : rows_.first + rows_.step * std::min(y, count(plane) - 1);
    return format_.plane_start(plane) + static_cast<std::size_t>(row) * format_.plane_size(plane).x;
  }

  /// `tints` is what chroma adds to the colours. It is kept for the next row, which may share it.
  void read_colours(const Level* planes, int y, ColourRows& tints, ColourRows& colours) const {
    if (has_chroma() && y % format_.subsampling.y == 0) read_tints(planes, y / format_.subsampling.y, tints);
    for (int colour = 0; colour < 3; ++colour) {
      const int plane = format_.colours == PlanarFormat::Colours::kRgb ? colour : 0;
      convert_row(planes + start(plane, y), tints[colour].data(), colours[colour].data());
    }
  }

  void read_tints(const Level* planes, int y, ColourRows& tints) const {
    const Level* u = planes + start(1, y);
    const Level* v = planes + start(2, y);
    const int shift = std::countr_zero(static_cast<unsigned>(format_.subsampling.x));
    const float neutral = neutral_;
    const float red_gain = 2 * (1 - red_) * chroma_gain_;
    const float blue_gain = 2 * (1 - blue_) * chroma_gain_;
    const float red_share = red_ / (1 - red_ - blue_);
    const float blue_share = blue_ / (1 - red_ - blue_);
    float* reds = tints[0].data();
    float* greens = tints[1].data();
    float* blues = tints[2].data();
    for (int x = 0; x < width_; ++x) {
      reds[x] = v[x >> shift];
      blues[x] = u[x >> shift];
    }
    for (int x = 0; x < width_; ++x) {
      reds[x] = (reds[x] - neutral) * red_gain;
      blues[x] = (blues[x] - neutral) * blue_gain;
      greens[x] = -(red_share * reds[x] + blue_share * blues[x]);
    }
  }

  // The functions for one row copy the members that they use, which a store of bytes might otherwise change.
  // That lets the compiler vectorise them.

  void convert_row(const Level* levels, const float* tints, float* __restrict colours) const {
    const float black = black_;
    const float gain = luma_gain_;
    for (std::ptrdiff_t x = 0, width = width_; x < width; ++x)
      colours[x] = (levels[x] - black) * gain + tints[x];
  }

  void round_row(std::array<const float*, 3> colours, Level* __restrict pixels) const {
    for (std::ptrdiff_t x = 0, width = width_; x < width; ++x) {
      for (int colour = 0; colour < 3; ++colour) pixels[4 * x + colour] = rounded(colours[colour][x], kWhite);
      pixels[4 * x + 3] = kWhite;
    }
  }

  /// Replaces one colour of a row by its change. The filter did not see what was clipped off. Where it moved
  /// the value all the same, that part was noise, and goes too, up to a multiple of the move.
  void subtract_row(const Level* __restrict filtered, float* __restrict colours) const {
    constexpr float kMostPerMove = 2;
    for (std::ptrdiff_t x = 0, width = width_; x < width; ++x) {
      const int seen = rounded(colours[x], kWhite);
      const auto move = static_cast<float>(filtered[4 * x] - seen);
      const float unseen = static_cast<float>(seen) - colours[x];
      const float most = kMostPerMove * std::abs(move);
      colours[x] = move + std::max(-most, std::min(unseen, most));
    }
  }

  /// Turns the change of green into that of luma, and adds what is left of the other two to their sums.
  void split_row(const float* red, float* __restrict green, const float* blue, float* __restrict reds,
                 float* __restrict blues) const {
    const float red_weight = red_;
    const float blue_weight = blue_;
    for (std::ptrdiff_t x = 0, width = width_; x < width; ++x) {
      green[x] += red_weight * (red[x] - green[x]) + blue_weight * (blue[x] - green[x]);
      reds[x] += red[x] - green[x];
      blues[x] += blue[x] - green[x];
    }
  }

  void add_row(const float* changes, float gain, int width, Level* __restrict samples) const {
    const int highest = highest_;
    for (int x = 0; x < width; ++x) samples[x] = rounded(samples[x] + changes[x] * gain, highest);
  }

  /// Adds the mean of the sums under each sample of one row of chroma, and clears them.
  void add_chroma(std::vector<float>& sums, int rows, float scale, int plane, int y, Level* planes) const {
    int width = width_;
    for (int halved = 1; halved < format_.subsampling.x; halved *= 2, width = divide_up(width, 2)) {
      for (int x = 0; x < width / 2; ++x) sums[x] = (sums[2 * x] + sums[2 * x + 1]) / 2;
      if (width % 2 != 0) sums[width / 2] = sums[width - 1];
    }
    if (y < count(plane))
      add_row(sums.data(), 1 / (static_cast<float>(rows) * scale * chroma_gain_), width,
              planes + start(plane, y));
    std::ranges::fill(sums, 0);
  }

  PlanarFormat format_;
  FrameRows rows_;
  int width_;
  int highest_;
  float red_;
  float blue_;
  float black_;
  float neutral_;
  float luma_gain_;  ///< From the planes' levels to the picture's.
  float chroma_gain_;
};

/// Calls `work` with a value of the samples' type, and the first and last rows of each band, on all cores.
void for_each_band(const Array& picture, const auto& work) {
  const int height = picture.size().y;
  parallel_for(divide_up(height, kRowsInABand), [&](int band) {
    const int top = band * kRowsInABand;
    const int bottom = std::min(top + kRowsInABand, height);
    picture.layout().scalar == Scalar::kU8 ? work(std::uint8_t{}, top, bottom)
                                           : work(std::uint16_t{}, top, bottom);
  });
}

}  // namespace

void planes_to_rgba(const PlanarFormat& format, LumaShares shares, std::span<const std::byte> planes,
                    FrameRows rows, Array& picture) {
  for_each_band(picture, [&]<class Level>(Level /*type*/, int top, int bottom) {
    PlaneRows<Level>(format, shares, rows)
        .to_rgba(reinterpret_cast<const Level*>(planes.data()), top, bottom, picture.as<Level>().data());
  });
}

void add_rgba_change(const PlanarFormat& format, LumaShares shares, std::span<const std::byte> original,
                     const Array& filtered, FrameRows rows, std::span<std::byte> planes) {
  for_each_band(filtered, [&]<class Level>(Level /*type*/, int top, int bottom) {
    PlaneRows<Level>(format, shares, rows)
        .add_change(reinterpret_cast<const Level*>(original.data()), filtered.as<Level>().data(), top, bottom,
                    reinterpret_cast<Level*>(planes.data()));
  });
}

}  // namespace clscope::nlm
