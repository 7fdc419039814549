#pragma once

// For builds with media libraries only.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vips/vips8>

#include "media/picture_file.hpp"
#include "platform/files.hpp"
#include "tests/support/fixtures.hpp"

namespace clscope::picture_test {

namespace fs = std::filesystem;
using vips::VImage;
using Levels = std::vector<std::uint8_t>;

inline Levels levels(const Array& picture) {
  return {picture.as<std::uint8_t>().begin(), picture.as<std::uint8_t>().end()};
}

inline double mean_difference(const Levels& left, const Levels& right) {
  EXPECT_EQ(left.size(), right.size());
  double sum = 0;
  for (std::size_t at = 0; at < std::min(left.size(), right.size()); ++at)
    sum += std::abs(left[at] - right[at]);
  return sum / static_cast<double>(left.size());
}

template <class Sample>
VImage image_of(std::vector<Sample> samples, Extent size, VipsBandFormat format, VipsInterpretation space) {
  const int bands = static_cast<int>(samples.size() / size.count());
  return VImage::new_from_memory(samples.data(), samples.size() * sizeof(Sample), size.x, size.y, bands,
                                 format)
      .copy(VImage::option()->set("interpretation", space))
      .copy_memory();
}

inline VImage srgb_image(const Levels& samples, Extent size) {
  return image_of(samples, size, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_sRGB);
}

inline Levels random_levels(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  Levels result(count);
  for (std::uint8_t& level : result) level = static_cast<std::uint8_t>(random());
  return result;
}

inline std::string little_endian(std::initializer_list<std::uint32_t> words) {
  std::string bytes;
  for (const std::uint32_t word : words) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

inline std::string bmp_header(std::uint32_t width, std::uint32_t height) {
  const std::uint32_t bytes = 3 * width * height;
  return "BM" + little_endian({54 + bytes, 0, 54, 40, width, height, 24 << 16 | 1, 0, bytes, 0, 0, 0, 0});
}

class PictureFile : public testing::Test {
 protected:
  static void SetUpTestSuite() { ASSERT_EQ(VIPS_INIT("tests"), 0); }

  fs::path write(const std::string& name, std::string_view contents) {
    write_file(folder_.path() / name, contents);
    return folder_.path() / name;
  }
  // `name` may end in libvips's [options].
  fs::path save(const std::string& name, const VImage& image) {
    image.write_to_file((folder_.path() / name).string().c_str());
    return folder_.path() / name.substr(0, name.find('['));
  }
  std::string encode(const std::string& name, const VImage& image) {
    return read_file(save(name, image), 1 << 24);
  }

  TemporaryFolder folder_;
};

class PictureSamples : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(samples_)) GTEST_SKIP() << samples_ << " is missing";
  }
  Levels load(const std::string& name) const { return levels(load_picture(samples_ / name)); }

  fs::path samples_ = test::samples_folder();
};

}  // namespace clscope::picture_test
