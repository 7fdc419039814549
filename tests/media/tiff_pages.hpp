#pragma once

// Writes and reads TIFF files one sample at a time, with none of the product's code.

#include <gtest/gtest.h>
#include <tiffio.h>

#include <cstring>
#include <filesystem>
#include <functional>
#include <vector>

namespace clscope::picture_test {

struct TiffPage {
  int width = 1;
  int height = 1;
  std::uint16_t channels = 1;
  std::uint16_t bits = 32;
  std::uint16_t format = SAMPLEFORMAT_IEEEFP;
  std::uint16_t photometric = PHOTOMETRIC_MINISBLACK;
  std::vector<std::uint16_t> extra_samples;
  std::vector<std::uint64_t> samples;  ///< The bits of each, with the channels varying fastest.

  bool operator==(const TiffPage&) const = default;
};

struct TiffLayout {
  const char* mode = "w";
  bool is_planar = false;
  bool is_tiled = false;
  int compression = COMPRESSION_NONE;
  std::function<void(TIFF*)> add_tags = [](TIFF*) {};
};

template <class Sample>
TiffPage grey_page(int width, const std::vector<Sample>& values) {
  TiffPage page{.width = width,
                .height = static_cast<int>(values.size()) / width,
                .bits = 8 * sizeof(Sample),
                .format = std::is_floating_point_v<Sample> ? SAMPLEFORMAT_IEEEFP
                          : std::is_signed_v<Sample>       ? SAMPLEFORMAT_INT
                                                           : SAMPLEFORMAT_UINT};
  for (const Sample& value : values) std::memcpy(&page.samples.emplace_back(), &value, sizeof value);
  return page;
}

template <class Sample>
std::vector<Sample> values_of(const TiffPage& page) {
  EXPECT_EQ(page.bits, 8 * sizeof(Sample));
  std::vector<Sample> values;
  for (const std::uint64_t& bits : page.samples) std::memcpy(&values.emplace_back(), &bits, sizeof(Sample));
  return values;
}

/// Moves every sample of the current directory to the file, or from it.
inline void transfer_samples(TIFF* tiff, TiffPage& page, bool writes) {
  std::uint16_t planar = 0;
  std::uint32_t width = page.width, height = 0;
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
  TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
  TIFFGetFieldDefaulted(tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &height);
  const std::uint32_t planes = planar == PLANARCONFIG_SEPARATE ? page.channels : 1,
                      each = page.channels / planes;
  const std::uint32_t row_bytes = (width * each * page.bits + 7) / 8;
  const std::uint32_t across = (page.width + width - 1) / width, down = (page.height + height - 1) / height;
  for (std::uint32_t number = 0; number < planes * down * across; ++number) {
    const std::uint32_t left = number % across * width, top = number / across % down * height;
    const std::uint32_t rows = std::min(height, page.height - top);
    std::vector<std::uint8_t> block((is_tiled ? height : rows) * row_bytes);
    if (!writes) {
      ASSERT_GT((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, number, block.data(), -1), 0);
    }
    for (std::uint32_t y = 0; y < rows; ++y) {
      for (std::uint32_t at = 0; at < std::min(width, page.width - left) * each; ++at) {
        std::uint64_t& sample = page.samples[((top + y) * page.width + left + at / each) * page.channels +
                                             at % each + number / across / down];
        for (int bit = 0; bit < page.bits; ++bit) {
          // Whole bytes are in this machine's order. Other samples start with their top bit.
          const bool is_whole = page.bits % 8 == 0;
          const std::uint32_t place = at * page.bits + (is_whole ? bit : page.bits - 1 - bit);
          std::uint8_t& byte = block[y * row_bytes + place / 8];
          const std::uint32_t shift = is_whole ? place % 8 : 7 - place % 8;
          byte |= static_cast<std::uint8_t>((sample >> bit & 1) << shift);
          sample |= (std::uint64_t{byte} >> shift & 1) << bit;
        }
      }
    }
    if (writes)
      (is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, number, block.data(),
                                                                std::ssize(block));
  }
}

inline std::filesystem::path write_tiff(const std::filesystem::path& path, std::vector<TiffPage> pages,
                                        const TiffLayout& layout = {}) {
  TIFF* tiff = TIFFOpen(path.string().c_str(), layout.mode);
  for (TiffPage& page : pages) {
    for (const auto& [tag, value] : std::vector<std::pair<std::uint32_t, int>>{
             {TIFFTAG_IMAGEWIDTH, page.width},
             {TIFFTAG_IMAGELENGTH, page.height},
             {TIFFTAG_SAMPLESPERPIXEL, page.channels},
             {TIFFTAG_BITSPERSAMPLE, page.bits},
             {TIFFTAG_SAMPLEFORMAT, page.format},
             {TIFFTAG_PHOTOMETRIC, page.photometric},
             {TIFFTAG_COMPRESSION, layout.compression},
             {TIFFTAG_PLANARCONFIG, layout.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG}}) {
      TIFFSetField(tiff, tag, value);
    }
    TIFFSetField(tiff, layout.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, layout.is_tiled ? 16 : 5);
    if (layout.is_tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    if (const auto& extra = page.extra_samples; !extra.empty())
      TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extra.size()), extra.data());
    layout.add_tags(tiff);
    transfer_samples(tiff, page, true);
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
  return path;
}

inline std::vector<TiffPage> read_tiff(const std::filesystem::path& path) {
  TIFF* tiff = TIFFOpen(path.string().c_str(), "r");
  std::vector<TiffPage> pages;
  do {
    TiffPage& page = pages.emplace_back();
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &page.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &page.height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &page.photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &page.channels);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &page.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &page.format);
    std::uint16_t count = 0;
    const std::uint16_t* extra = nullptr;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &extra);
    page.extra_samples.assign(extra, extra + count);
    page.samples.resize(page.width * page.height * page.channels);
    transfer_samples(tiff, page, false);
  } while (TIFFReadDirectory(tiff) != 0);
  TIFFClose(tiff);
  return pages;
}

}  // namespace clscope::picture_test
