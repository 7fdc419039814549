#include "media/picture_file.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <random>

#include "platform/error.hpp"
#include "platform/files.hpp"
#include "tests/support/fixtures.hpp"

#if CLSCOPE_MEDIA
#include "tests/media/pictures.hpp"
#endif

namespace clscope::picture_test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

void expect_refused(const fs::path& path, const std::string& cause) {
  testing::internal::CaptureStderr();
  EXPECT_THAT([&] { load_picture(path); },
              testing::ThrowsMessage<UsageError>(AllOf(HasSubstr(path.string()), HasSubstr(cause),
                                                       Not(HasSubstr("\n")), Not(HasSubstr("/dev/fd")))));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

#if !CLSCOPE_MEDIA

TEST(PictureFile, ALeanBuildSaysWhyItCannotReadPictures) {
  expect_refused("photo.png", "no media libraries");
}

#else

TEST_F(PictureFile, LosslessFilesComeBackExactlyWithTheirAlpha) {
  std::mt19937 random(1);
  std::uniform_int_distribution side(1, 70);
  for (unsigned round = 0; round < 5; ++round) {
    const Extent size = round == 0 ? Extent{1, 1} : Extent{side(random), side(random)};
    const Levels pixels = random_levels(4 * size.count(), round);
    for (const char* name : {"a.png", "a.png[interlace]", "a.tif", "a.tif[tile,compression=deflate]"}) {
      const Array picture = load_picture(save(name, srgb_image(pixels, size)));
      EXPECT_EQ(picture.layout(), picture_layout(size)) << name;
      EXPECT_EQ(levels(picture), pixels) << name;
    }
  }
}

TEST_F(PictureFile, GreyDeepAndFloatSamplesBecomeRgba8) {
  const auto load = [&](const char* name, const VImage& image) {
    return levels(load_picture(save(name, image)));
  };
  EXPECT_EQ(load("grey.png", image_of<std::uint8_t>({70, 9}, {}, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_B_W)),
            (Levels{70, 70, 70, 9}));
  EXPECT_EQ(load("deep.png", image_of<std::uint16_t>({0, 0x4040, 0xFFFF, 0x8080}, {}, VIPS_FORMAT_USHORT,
                                                     VIPS_INTERPRETATION_RGB16)),
            (Levels{0, 64, 255, 128}));
  EXPECT_EQ(
      load("float.tif", image_of<float>({-1, 0.2F, 7}, {}, VIPS_FORMAT_FLOAT, VIPS_INTERPRETATION_scRGB)),
      (Levels{0, 51, 255, 255}));
  EXPECT_EQ(levels(load_picture(write("ten_bits.pgm", "P5 1 1 1023\n\x03\xFF"))),
            (Levels{255, 255, 255, 255}));
}

TEST_F(PictureFile, ColourProfilesAreApplied) {
  const Levels orange{200, 110, 70, 255};
  const VImage source = srgb_image({200, 110, 70}, {});
  for (const char* profile : {"p3", "cmyk"}) {
    const VImage converted = source.icc_transform(profile, VImage::option()->set("input_profile", "srgb"));
    ASSERT_GT(std::abs(converted.getpoint(0, 0)[0] - 200), 8) << "the stored numbers must differ";
    EXPECT_LT(mean_difference(levels(load_picture(save("a.tif", converted))), orange), 3) << profile;
  }
}

TEST_F(PictureFile, EveryOrientationIsTurnedUpright) {
  // The stored rows are 1 2 3 and 4 5 6.
  const std::vector<Levels> upright{{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                    {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                    {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    VImage stored = image_of(upright[0], {3, 2}, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_B_W);
    stored.set(VIPS_META_ORIENTATION, orientation);
    const Array picture = load_picture(save("a.tif", stored));
    EXPECT_EQ(picture.size().x, orientation <= 4 ? 3 : 2);
    for (int at = 0; at < 6; ++at)
      EXPECT_EQ(levels(picture)[4 * at], upright[orientation - 1][at]) << orientation;
  }
}

TEST_F(PictureFile, OrientationInsideAPngIsHonoured) {
  // One EXIF entry: tag 0x112 (orientation), a short, 6. The last word is the chunk's CRC.
  const std::string chunk = std::string(
                                "\0\0\0\x1A"
                                "eXIfII*\0\x08\0\0\0\x01\0",
                                18) +
                            little_endian({0x30112, 1, 6, 0, 0x291148B7});
  std::string png = encode("a.png[strip]", srgb_image({1, 2, 3, 4, 5, 6}, {2, 1}));
  const Array picture = load_picture(write("a.png", png.insert(33, chunk)));
  EXPECT_EQ(picture.size(), (Extent{1, 2}));
  EXPECT_EQ(levels(picture), (Levels{1, 2, 3, 255, 4, 5, 6, 255}));
}

TEST_F(PictureFile, NamesArePlainText) {
  const std::string png = encode("a.png", srgb_image({1, 2, 3}, {}));
  const std::string bmp = bmp_header(4, 1) + "cbacbacbacba";
  for (const char* name : {"a[1].png", "b.png[1]", "two words.jpg", "été 写真.png", "%d{}"}) {
    EXPECT_EQ(levels(load_picture(write(name, png))), (Levels{1, 2, 3, 255})) << name;
    EXPECT_EQ(levels(load_picture(write(name, bmp)))[0], 'a') << name;
    EXPECT_EQ(levels(load_picture(write(name, "P6 1 1 255 abc")))[0], 'a') << name;
  }
}

TEST_F(PictureFile, AChangedFileIsReadAnew) {
  for (const std::uint8_t red : Levels{10, 20}) {
    EXPECT_EQ(
        levels(load_picture(write("a.ppm", "P6 1 1 255\n" + std::string(3, static_cast<char>(red)))))[0],
        red);
  }
}

TEST_F(PictureFile, WhatIsNoPictureIsRefusedWithItsCause) {
  expect_refused(folder_.path() / "missing.png", "No such file");
  expect_refused(folder_.path(), "folder");
  expect_refused(write("empty.png", ""), "empty");
  expect_refused(write("words.png", "These are words."), "not a picture");
  expect_refused(write("table.png", "2 2\n1 2\n3 4\n"), "not a picture");
}

TEST_F(PictureFile, AFileCutAnywhereIsRefused) {
  const VImage noise = srgb_image(random_levels(3 * 96 * 96, 1), {96, 96});
  std::vector<std::string> files{bmp_header(96, 96) + std::string(3 * 96 * 96, 'a')};
  for (const char* name :
       {"a.jpg", "a.jpg[interlace]", "a.png", "a.png[interlace]", "a.tif", "a.webp", "a.ppm"}) {
    files.push_back(encode(name, noise));
  }
  std::mt19937 random(2);
  for (const std::string& whole : files) {
    ASSERT_EQ(load_picture(write("whole", whole)).size(), (Extent{96, 96}));
    // Half of the cuts fall in the last rows, where libvips can lose the error.
    for (int round = 0; round < 20; ++round) {
      const std::size_t lost = 20 + random() % (round % 2 == 0 ? whole.size() - 20 : whole.size() / 20);
      SCOPED_TRACE(whole.substr(0, 4) + " less " + std::to_string(lost));
      expect_refused(write("cut", whole.substr(0, whole.size() - lost)), "cannot read");
    }
  }
}

TEST_F(PictureFile, AJpegThatEndsEarlyIsRefusedButPaddingIsHarmless) {
  const std::string whole = encode("a.jpg", srgb_image(random_levels(3 * 96 * 96, 1), {96, 96}));
  expect_refused(write("early.jpg", whole.substr(0, whole.size() / 2) + "\xFF\xD9"), "truncated");
  const std::string padded = std::string(whole).insert(whole.find("\xFF\xDB"), "pad");
  EXPECT_EQ(levels(load_picture(write("padded.jpg", padded))), levels(load_picture(write("a.jpg", whole))));
}

TEST_F(PictureFile, TooManyPixelsAreRefusedFromTheHeaderAlone) {
  std::string jpeg = encode("a.jpg[strip]", srgb_image({1, 2, 3}, {}));
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\x27\x11\x4E\x20");
  expect_refused(write("huge.jpg", jpeg), "20000x10001 is over the limit of 200 megapixels");
  expect_refused(write("huge.bmp", bmp_header(20000, 10001)), "200 megapixels");
}

TEST_F(PictureFile, ThreadsKeepTheirOwnResultsAndErrors) {
  const Levels pixels = random_levels(4 * 64 * 64, 3);
  const std::string whole = encode("a.png", srgb_image(pixels, {64, 64}));
  const fs::path good = write("good.png", whole), bad = write("bad.png", whole.substr(0, whole.size() / 2));
  for (int round = 0; round < 10; ++round) {
    auto loaded = std::async(std::launch::async, load_picture, good);
    auto refused = std::async(std::launch::async, load_picture, bad);
    EXPECT_EQ(levels(loaded.get()), pixels);
    EXPECT_THROW(refused.get(), UsageError);
  }
}

TEST_F(PictureSamples, AllOpenInSilence) {
  int opened = 0;
  testing::internal::CaptureStderr();
  for (const char* folder : {"bmp", "exif", "jpeg", "made", "photos", "png", "tiff", "webp"}) {
    for (const fs::path& file : fs::directory_iterator(samples_ / folder)) {
      if (file.extension() == ".nrrd" || file.extension() == ".raw") continue;
      EXPECT_NO_THROW(load_picture(file)) << file;
      ++opened;
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_GE(opened, 100);
}

TEST_F(PictureSamples, OnePhotoLooksTheSameInEveryEncoding) {
  const Levels cat = load("photos/chelsea.png");
  for (const char* name : {"chelsea_420.jpg", "chelsea_progressive.jpg", "chelsea_lossless.webp"}) {
    EXPECT_LT(mean_difference(load(std::string("made/") + name), cat), 3) << name;
  }
  EXPECT_LT(mean_difference(load("made/chelsea.avif"), load("made/chelsea.heic")), 4);
  EXPECT_LT(mean_difference(load("made/coffee_p3.jpg"), load("photos/coffee.png")), 2);
  EXPECT_LT(mean_difference(load("made/chelsea_orient6.png"), load("made/chelsea_orient6.tif")), 1);
  const Levels landscape = load("exif/Landscape_1.jpg");
  for (const char* name : {"exif/Landscape_2.jpg", "exif/Landscape_6.jpg", "exif/Landscape_7.jpg"}) {
    EXPECT_LT(mean_difference(load(name), landscape), 3) << name;
  }
}

#endif

}  // namespace
}  // namespace clscope::picture_test
