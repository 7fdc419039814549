#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "media/picture/codecs_vips.hpp"
#include "platform/files.hpp"
#include "platform/stop.hpp"

namespace clscope::pictures {
namespace {

constexpr std::size_t kBmpFileHeader = 14;
/// The lengths of the header that follows it, by version.
constexpr std::uint32_t kOs2Header = 12, kPlainHeader = 40, kHeaderWithMasks = 108, kHeaderWithProfile = 124;
enum BmpCompression : std::uint32_t {
  kRows,
  kRuns8,
  kRuns4,
  kMasks,
  kJpegInside,
  kPngInside,
  kMasksWithAlpha
};

using BmpPixel = std::array<std::uint8_t, 4>;  // Red, green, blue and alpha.

std::size_t padded_row_bytes(int width, int bits) { return (std::size_t{1} * width * bits + 31) / 32 * 4; }

class BmpReader {
 public:
  explicit BmpReader(const std::filesystem::path& path)
      : file_(read_file(path, std::numeric_limits<int>::max())), header_(number(kBmpFileHeader)) {
    const bool is_os2 = header_ == kOs2Header;
    const std::int64_t width = is_os2 ? number(18, 2) : std::int64_t{static_cast<std::int32_t>(number(18))};
    const std::int64_t height = is_os2 ? number(20, 2) : std::int64_t{static_cast<std::int32_t>(number(22))};
    PixelLimit(path).add(std::abs(width), std::abs(height));
    if (width < 1 || height == 0 || std::max(width, std::abs(height)) > 10'000'000) {
      throw vips::VError("its size is out of range");
    }
    size_ = {static_cast<int>(width), static_cast<int>(std::abs(height))};
    is_top_down_ = height < 0;
    bits_ = static_cast<int>(number(is_os2 ? 24 : 28, 2));
  }

  VImage decode() {
    const std::uint32_t compression = field(30);
    const std::size_t start = number(10);
    if (bits_ == 0 && (compression == kJpegInside || compression == kPngInside)) {
      return with_header_facts(embedded_picture(compression, part(start, field(34))));
    }
    const bool has_runs = (compression == kRuns8 && bits_ == 8) || (compression == kRuns4 && bits_ == 4);
    const bool has_masks = (compression == kMasks || compression == kMasksWithAlpha) && bits_ % 16 == 0;
    if (std::ranges::count(std::array{1, 2, 4, 8, 16, 24, 32}, bits_) == 0 ||
        (compression != kRows && !has_runs && !has_masks)) {
      throw vips::VError("its depth or compression is unknown");
    }
    bits_ <= 8 ? read_palette(start) : read_masks(compression);
    pixels_ = allocate_image(size_, 4, VIPS_FORMAT_UCHAR);
    has_runs ? read_runs(start) : read_rows(start);
    return with_header_facts(used_bands());
  }

 private:
  [[nodiscard]] std::string_view part(std::size_t place, std::size_t size) const {
    if (place > file_.size() || size > file_.size() - place) throw vips::VError("it ends early");
    return std::string_view(file_).substr(place, size);
  }

  [[nodiscard]] std::uint32_t number(std::size_t place, int bytes = 4) const {
    std::uint32_t value = 0;
    int shift = 0;
    for (const char byte : part(place, bytes)) {
      value |= std::uint32_t{static_cast<std::uint8_t>(byte)} << std::exchange(shift, shift + 8);
    }
    return value;
  }

  /// Zero if this version of the header ends before it.
  [[nodiscard]] std::uint32_t field(std::size_t place) const {
    return place + 4 <= kBmpFileHeader + header_ ? number(place) : 0;
  }

  [[nodiscard]] VImage embedded_picture(std::uint32_t compression, std::string_view bytes) const {
    const auto source = vips::VSource::new_from_memory(bytes.data(), bytes.size());
    auto* options = VImage::option()->set("fail_on", VIPS_FAIL_ON_ERROR);
    const VImage image = compression == kJpegInside ? VImage::jpegload_source(source, options)
                                                    : VImage::pngload_source(source, options);
    if (size_of(image) != size_) throw vips::VError("the picture inside it has another size");
    return image.colourspace(VIPS_INTERPRETATION_sRGB).copy_memory();
  }

  void read_palette(std::size_t end) {
    const std::size_t start = kBmpFileHeader + header_, step = header_ == kOs2Header ? 3 : 4;
    for (std::size_t at = start; at + step <= end && palette_.size() < 1U << bits_; at += step) {
      const std::uint32_t colour = number(at, 3);
      palette_.push_back({static_cast<std::uint8_t>(colour >> 16), static_cast<std::uint8_t>(colour >> 8),
                          static_cast<std::uint8_t>(colour), 255});
    }
  }

  void read_masks(std::uint32_t compression) {
    if (compression != kRows) {
      masks_ = {number(54), number(58), number(62), compression == kMasksWithAlpha ? number(66) : field(66)};
    } else if (bits_ == 16) {
      masks_ = {0x7C00, 0x03E0, 0x001F, 0};
    } else {
      masks_ = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    }
  }

  /// `value` is a place in the palette, or else the pixel's bits.
  [[nodiscard]] BmpPixel colour_of(std::uint32_t value) const {
    if (bits_ <= 8) {
      if (value >= palette_.size()) throw vips::VError("a pixel's colour is not in its palette");
      return palette_[value];
    }
    BmpPixel pixel{};
    std::ranges::transform(masks_, pixel.begin(), [&](std::uint64_t mask) {
      return static_cast<std::uint8_t>(mask == 0 ? 0 : ((value & mask) * 255 + mask / 2) / mask);
    });
    return pixel;
  }

  /// Rows are counted as the file stores them.
  [[nodiscard]] std::span<BmpPixel> row(int y) const {
    return {reinterpret_cast<BmpPixel*>(row_of(pixels_, is_top_down_ ? y : size_.y - 1 - y)),
            static_cast<std::size_t>(size_.x)};
  }

  [[nodiscard]] std::uint32_t value_at(std::size_t start, int index) const {
    const std::size_t bit = std::size_t{1} * index * bits_;
    if (bits_ >= 8) return number(start + bit / 8, bits_ / 8);
    return (number(start + bit / 8, 1) >> (8 - bits_ - bit % 8)) & ((1U << bits_) - 1);
  }

  void read_rows(std::size_t start) {
    for (int y = 0; y < size_.y; ++y, start += padded_row_bytes(size_.x, bits_)) {
      throw_if_stopped();
      int x = 0;
      for (BmpPixel& pixel : row(y)) pixel = colour_of(value_at(start, x++));
    }
  }

  /// Each step is a count and a value to repeat, or a zero and a command. Skipped pixels get the first
  /// colour.
  void read_runs(std::size_t place) {
    enum Command { kEndOfRow, kEndOfPicture, kSkip };
    for (int y = 0; y < size_.y; ++y) std::ranges::fill(row(y), colour_of(0));
    int x = 0, y = 0;
    const auto put = [&](std::uint32_t value) {
      if (x < size_.x) row(y)[x++] = colour_of(value);
    };
    while (y < size_.y) {
      const auto count = static_cast<int>(number(place, 1)), second = static_cast<int>(number(place + 1, 1));
      place += 2;
      if (count > 0) {
        for (int index = 0; index < count; ++index) put(value_at(place - 1, index % (8 / bits_)));
      } else if (second == kEndOfRow) {
        throw_if_stopped();
        x = 0;
        ++y;
      } else if (second == kEndOfPicture) {
        return;
      } else if (second == kSkip) {
        x = std::min(size_.x, x + static_cast<int>(number(place, 1)));
        y += static_cast<int>(number(place + 1, 1));
        place += 2;
      } else {
        for (int index = 0; index < second; ++index) put(value_at(place, index));
        place += std::size_t{2} * divide_up(second * bits_, 16);
      }
    }
  }

  /// Many programs leave the fourth byte of a pixel zero, and mean no alpha by it.
  [[nodiscard]] VImage used_bands() const {
    const std::span pixels(reinterpret_cast<const BmpPixel*>(row_of(pixels_, 0)), size_.count());
    const bool is_grey = std::ranges::all_of(
        pixels, [](const BmpPixel& pixel) { return pixel[0] == pixel[1] && pixel[1] == pixel[2]; });
    const bool has_alpha =
        masks_[3] != 0 && (field(30) != kRows ||
                           std::ranges::any_of(pixels, [](const BmpPixel& pixel) { return pixel[3] != 0; }));
    return some_bands(pixels_, is_grey ? 2 : 0, (is_grey ? 1 : 3) + (has_alpha ? 1 : 0));
  }

  [[nodiscard]] VImage with_header_facts(VImage image) const {
    constexpr std::uint32_t kEmbeddedProfile = 0x4D424544;  // "MBED"
    if (field(38) > 0 && field(42) > 0)
      image = with_resolution(image, field(38) / 1000.0, field(42) / 1000.0);
    if (header_ < kHeaderWithProfile || field(70) != kEmbeddedProfile) return image;
    return with_blob(image, VIPS_META_ICC_NAME, part(kBmpFileHeader + field(126), field(130)));
  }

  std::string file_;
  std::uint32_t header_;
  Extent size_;
  bool is_top_down_ = false;
  int bits_ = 0;
  std::vector<BmpPixel> palette_;
  std::array<std::uint32_t, 4> masks_{};
  VImage pixels_;
};

}  // namespace

bool is_bmp(std::string_view start_of_file) {
  // The length of the header is small, which tells a picture from text that starts with these letters.
  return start_of_file.starts_with("BM") && start_of_file.size() >= 18 && start_of_file[14] >= 12 &&
         start_of_file.substr(15, 3) == std::string_view("\0\0\0", 3);
}

Picture open_bmp(const std::filesystem::path& path) {
  const VImage samples = BmpReader(path).decode();
  Page page{.image = samples, .colours = samples.bands() < 3 ? 1 : 3, .has_alpha = samples.bands() % 2 == 0};
  page.set_samples(samples);
  return {{page}};
}

std::string encode_bmp(const Page& page, Progress& progress) {
  const VImage image = in_memory(shrunk_to(page.image, 255).cast(VIPS_FORMAT_UCHAR), progress);
  const auto [width, height, depth] = size_of(image);
  const int bytes = page.has_alpha ? 4 : 3;
  const std::size_t row_bytes = padded_row_bytes(width, 8 * bytes), all_rows = row_bytes * height;
  const std::size_t start = kBmpFileHeader + (page.has_alpha ? kHeaderWithMasks : kPlainHeader);

  std::string file = "BM";
  const auto add = [&](auto... numbers) {
    for (const std::uint32_t value : {static_cast<std::uint32_t>(numbers)...}) {
      for (const int shift : {0, 8, 16, 24}) file += static_cast<char>(value >> shift);
    }
  };
  constexpr std::uint32_t kOnePlane = 1, kSrgb = 0x73524742;  // "sRGB"
  add(start + all_rows, 0, start);
  add(start - kBmpFileHeader, width, height, kOnePlane | (8 * bytes) << 16, page.has_alpha ? kMasks : kRows,
      all_rows, std::lround(image.xres() * 1000), std::lround(image.yres() * 1000), 0, 0);
  if (page.has_alpha) add(0xFF0000, 0xFF00, 0xFF, 0xFF000000, kSrgb);
  file.resize(start + all_rows);

  const std::array bands = page.colours == 1 ? std::array{0, 0, 0, 1} : std::array{2, 1, 0, 3};
  const int step = image.bands();
  for (int y = 0; y < height; ++y) {
    const std::byte* from = row_of(image, height - 1 - y);
    char* to = &file[start + row_bytes * y];
    for (int x = 0; x < width; ++x, from += step) {
      for (int band = 0; band < bytes; ++band) *to++ = static_cast<char>(from[bands[band]]);
    }
  }
  return file;
}

}  // namespace clscope::pictures
