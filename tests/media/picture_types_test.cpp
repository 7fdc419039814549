// A picture that is not changed comes back with the same samples, type and pages, or is refused.

#if CLSCOPE_MEDIA

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>

#include "tests/media/picture_copy.hpp"
#include "tests/media/tiff_pages.hpp"

namespace clscope::picture_test {
namespace {

using PictureTypes = PictureCopy;

/// Any bits at all, so floats include NaN, infinities and the smallest and largest there are.
TiffPage random_page(std::mt19937_64& random, int format, int bits, int photometric,
                     const std::vector<std::uint16_t>& extra) {
  const int colours = photometric == PHOTOMETRIC_SEPARATED    ? 4
                      : photometric <= PHOTOMETRIC_MINISBLACK ? 1
                                                              : 3;
  TiffPage page{1 + static_cast<int>(random() % 20),
                1 + static_cast<int>(random() % 20),
                static_cast<std::uint16_t>(colours + extra.size()),
                static_cast<std::uint16_t>(bits),
                static_cast<std::uint16_t>(format),
                static_cast<std::uint16_t>(photometric),
                extra};
  page.samples.resize(page.width * page.height * page.channels);
  for (std::uint64_t& sample : page.samples) {
    sample = random() >> (64 - bits);
    if (bits == 64 && format == SAMPLEFORMAT_UINT) sample >>= 11;
    if (bits == 64 && format == SAMPLEFORMAT_INT) sample = static_cast<std::int64_t>(sample) >> 11;
    // A half that is a signalling NaN may become a quiet one.
    if (bits == 16 && format == SAMPLEFORMAT_IEEEFP && (sample & 0x7FFF) > 0x7C00) sample |= 0x200;
  }
  return page;
}

TiffLayout random_layout(std::mt19937_64& random) {
  return {std::array{"wl", "wb", "wl8", "wb8"}[random() % 4], random() % 2 == 0, random() % 2 == 0,
          std::array{COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE}[random() % 3]};
}

TEST_F(PictureTypes, ATiffOfAnyTypeChannelsAndLayoutComesBackBitForBit) {
  std::mt19937_64 random(1);
  const std::vector<std::vector<std::uint16_t>> extras{
      {}, {EXTRASAMPLE_UNASSALPHA}, {EXTRASAMPLE_ASSOCALPHA}, {0, 0, 0}, {EXTRASAMPLE_UNASSALPHA, 0}};
  const std::array models{PHOTOMETRIC_MINISBLACK, PHOTOMETRIC_MINISWHITE, PHOTOMETRIC_RGB,
                          PHOTOMETRIC_SEPARATED, PHOTOMETRIC_CIELAB};
  const std::vector<std::pair<int, std::vector<int>>> types{{SAMPLEFORMAT_UINT, {1, 2, 4, 8, 12, 16, 32, 64}},
                                                            {SAMPLEFORMAT_INT, {8, 16, 32, 64}},
                                                            {SAMPLEFORMAT_IEEEFP, {16, 32, 64}}};
  for (const auto& [format, depths] : types) {
    for (const int bits : depths) {
      for (int round = 0; round < 4; ++round) {
        std::vector<TiffPage> pages(1 + random() % 3);
        for (TiffPage& page : pages)
          page = random_page(random, format, bits, models[random() % 5], extras[random() % 5]);
        EXPECT_EQ(
            copy_through_edit(write_tiff(path("in.tif"), pages, random_layout(random)), path("out.tif")), "");
        EXPECT_TRUE(read_tiff(path("out.tif")) == pages)
            << format << " of " << bits << " bits, round " << round;
      }
    }
  }
}

TEST_F(PictureTypes, EveryFormatThatHoldsTheSamplesGivesThemBack) {
  struct Case {
    int format, bits, channels;
    const char* extensions;
  };
  std::mt19937_64 random(2);
  for (const auto& [format, bits, channels, extensions] :
       std::vector<Case>{{SAMPLEFORMAT_UINT, 1, 1, "png pbm"},
                         {SAMPLEFORMAT_UINT, 8, 1, "png pgm jp2 jxl"},
                         {SAMPLEFORMAT_UINT, 8, 2, "png jp2 jxl"},
                         {SAMPLEFORMAT_UINT, 8, 3, "png ppm jp2 jxl webp bmp"},
                         {SAMPLEFORMAT_UINT, 8, 4, "png jp2 jxl"},
                         {SAMPLEFORMAT_UINT, 16, 1, "png pgm jp2 jxl"},
                         {SAMPLEFORMAT_UINT, 16, 3, "png ppm jp2 jxl"},
                         {SAMPLEFORMAT_UINT, 16, 4, "png jp2 jxl"},
                         {SAMPLEFORMAT_INT, 8, 1, "jp2"},
                         {SAMPLEFORMAT_INT, 16, 3, "jp2"},
                         {SAMPLEFORMAT_IEEEFP, 16, 4, "exr"},
                         {SAMPLEFORMAT_IEEEFP, 32, 1, "exr"},
                         {SAMPLEFORMAT_IEEEFP, 32, 3, "exr"}}) {
    for (const std::string& extension : split(extensions, ' ')) {
      SCOPED_TRACE(fmt::format("{} channels of {} bits through {}", channels, bits, extension));
      const std::vector<std::uint16_t> alpha(
          1 - channels % 2, extension == "exr" ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA);
      const TiffPage page =
          random_page(random, format, bits, channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB, alpha);
      copy_through_edit(write_tiff(path("in.tif"), {page}, random_layout(random)),
                        path("between." + extension));
      copy_through_edit(path("between." + extension), path("again." + extension));
      copy_through_edit(path("again." + extension), path("out.tif"));
      EXPECT_TRUE(read_tiff(path("out.tif")) == std::vector{page});
    }
  }
}

TEST_F(PictureTypes, EveryTiffLayoutShowsItsSamples) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 12; ++round) {
    const bool is_grey = round % 2 == 0;
    const TiffPage page =
        random_page(random, SAMPLEFORMAT_UINT, 8, is_grey ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB,
                    {EXTRASAMPLE_UNASSALPHA});
    Levels expected;
    for (std::size_t at = 0; at < page.samples.size(); ++at) {
      expected.insert(expected.end(), is_grey && at % 2 == 0 ? 3 : 1,
                      static_cast<std::uint8_t>(page.samples[at]));
    }
    EXPECT_EQ(levels(load_picture(write_tiff(path("in.tif"), {page}, random_layout(random)))), expected);
  }
}

TEST_F(PictureTypes, SamplesWithARangeOfTheirOwnAreShownFromTheLeastToTheGreatest) {
  const auto shown = [&](const TiffPage& page) {
    const Levels rgba = levels(load_picture(write_tiff(path("in.tif"), {page})));
    return Levels{rgba[0], rgba[4], rgba[8]};
  };
  EXPECT_EQ(shown(grey_page<std::int16_t>(3, {-1000, -600, 1000})), (Levels{0, 51, 255}));
  EXPECT_EQ(shown(grey_page<std::uint32_t>(3, {0, 762, 3810})), (Levels{0, 51, 255}));
  EXPECT_EQ(shown(grey_page<float>(4, {1e-9F, 2e-9F, 6e-9F, NAN})), (Levels{0, 51, 255}));
  EXPECT_EQ(shown(grey_page<double>(4, {100, 300, 1100, -1e300})), (Levels{0, 51, 255}));
  EXPECT_EQ(shown(grey_page<float>(3, {0.2F, NAN, 0.6F})), (Levels{51, 0, 153}));
}

TEST_F(PictureTypes, ATiffsColourModelIsResolvedForOtherFormats) {
  TiffPage page = grey_page<std::uint8_t>(2, {0, 3});
  page.bits = 2;
  page.photometric = PHOTOMETRIC_MINISWHITE;
  EXPECT_EQ(levels(load_picture(write_tiff(path("in.tif"), {page}))),
            (Levels{255, 255, 255, 255, 0, 0, 0, 255}));

  page.photometric = PHOTOMETRIC_PALETTE;
  const std::array<std::uint16_t, 4> red{257, 0, 0, 65535}, other{514, 0, 0, 0};
  const auto add_map = [&](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_COLORMAP, red.data(), other.data(), other.data());
  };
  copy_through_edit(write_tiff(path("in.tif"), {page}, {.add_tags = add_map}), path("out.tif"));
  EXPECT_THAT(read_tiff(path("out.tif"))[0].samples, testing::ElementsAre(1, 2, 2, 255, 0, 0));

  TiffPage premultiplied = grey_page<std::uint8_t>(2, {40, 51});
  premultiplied.width = 1;
  premultiplied.channels = 2;
  premultiplied.extra_samples = {EXTRASAMPLE_ASSOCALPHA};
  EXPECT_THAT(copied(write_tiff(path("in.tif"), {premultiplied}), "out.png").getpoint(0, 0),
              testing::ElementsAre(200, 51));
}

TEST_F(PictureTypes, ValuesAreConvertedOnlyIfNoneIsClipped) {
  const auto tiff = [&](const TiffPage& page) { return write_tiff(path("in.tif"), {page}); };
  EXPECT_EQ(copied(tiff(grey_page<std::int32_t>(2, {0, 3810})), "out.png").max(), 3810);
  EXPECT_EQ(copied(tiff(grey_page<float>(2, {0, 0.2F})), "out.png").max(), 13107);
  expect_no_copy(tiff(grey_page<std::int32_t>(2, {0, 3810})), "a.jpg", "from 0 to 3810; TIFF (.tif) can");
  expect_no_copy(tiff(grey_page<std::int16_t>(2, {-1000, 1921})), "a.png", "from -1000 to 1921; TIFF");
  expect_no_copy(tiff(grey_page<float>(2, {0, 3969})), "a.png", "from 0 to 3969; TIFF");
  expect_no_copy(tiff(grey_page<float>(2, {0, 1e-7F})), "a.png", "TIFF");
  expect_no_copy(tiff(grey_page<float>(2, {0.5F, NAN})), "a.png", "NaN");
  expect_no_copy(tiff(grey_page<double>(2, {0, 1e300})), "a.exr", "TIFF");
  expect_no_copy(tiff(grey_page<float>(2, {-1, 1})), "a.hdr", "TIFF");
  expect_no_copy(tiff(grey_page<std::int64_t>(2, {0, INT64_MAX})), "a.tif", "2^53");
}

TEST_F(PictureTypes, PagesAndChannelsWithNoPlaceAreRefused) {
  std::mt19937_64 random(4);
  const auto page = [&](const std::vector<std::uint16_t>& extra) {
    return random_page(random, SAMPLEFORMAT_UINT, 8, PHOTOMETRIC_RGB, extra);
  };
  write_tiff(path("pages.tif"), {page({}), page({})});
  expect_no_copy(path("pages.tif"), "a.png", "2 pages; TIFF");
  expect_no_copy(path("pages.tif"), "a.webp", "differ in size");
  expect_no_copy(write_tiff(path("in.tif"), {page({0, 0})}), "a.png", "5 channels; TIFF");
  const auto as_stack = [](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.53\nimages=9\n");
  };
  expect_no_copy(write_tiff(path("in.tif"), {page({})}, {.add_tags = as_stack}), "a.tif", "stack");

  const std::string whole = read_file(path("pages.tif"), 1 << 20);
  expect_no_copy(write("cut.tif", whole.substr(0, whole.size() - 100)), "a.tif", "truncated");
}

TEST_F(PictureTypes, FloatsAboveWhiteStayInJpegXlAndRadiance) {
  TiffPage page = grey_page<float>(3, {0.25F, 2, 7.5F});
  page.width = 1;
  page.channels = 3;
  page.photometric = PHOTOMETRIC_RGB;
  for (const auto& [name, tolerance] : {std::pair("between.jxl", 0.0F), {"between.hdr", 1 / 32.0F}}) {
    copy_through_edit(write_tiff(path("in.tif"), {page}), path(name));
    copy_through_edit(path(name), path("out.tif"));
    EXPECT_THAT(values_of<float>(read_tiff(path("out.tif"))[0]),
                testing::Pointwise(testing::FloatNear(tolerance), values_of<float>(page)));
  }
}

TEST_F(PictureTypes, AnOpenExrKeepsEveryChannelAndAttribute) {
  const Imath::Box2i window({-2, 5}, {-1, 5});
  std::map<std::string, std::array<float, 2>> samples{{"R", {0.214F, 1e6F}},
                                                      {"G", {1, -3}},
                                                      {"B", {0, INFINITY}},
                                                      {"Z", {5, 1e30F}},
                                                      {"id", {0x1p-140F, 77}}};
  const auto frame_for = [&](auto& channels) {
    Imf::FrameBuffer frame;
    for (auto& [name, values] : channels) {
      frame.insert(name, Imf::Slice::Make(name == "id" ? Imf::UINT : Imf::FLOAT, values.data(), window));
    }
    return frame;
  };
  {
    Imf::Header header(window, window);
    Imf::addOwner(header, "Ada");
    for (const auto& [name, values] : samples)
      header.channels().insert(name, name == "id" ? Imf::UINT : Imf::FLOAT);
    Imf::OutputFile file(path("in.exr").string().c_str(), header);
    file.setFrameBuffer(frame_for(samples));
    file.writePixels(1);
  }
  EXPECT_EQ(copy_through_edit(path("in.exr"), path("out.exr")), "");
  auto found = samples;
  for (auto& [name, values] : found) values = {};
  Imf::InputFile file(path("out.exr").string().c_str());
  ASSERT_EQ(file.header().dataWindow(), window);
  file.setFrameBuffer(frame_for(found));
  file.readPixels(5);
  EXPECT_EQ(found, samples);
  EXPECT_EQ(Imf::owner(file.header()), "Ada");

  EXPECT_EQ(levels(load_picture(path("in.exr"))), (Levels{127, 255, 0, 255, 255, 0, 255, 255}));
  expect_no_copy(path("in.exr"), "a.tif", "'Z' by its name; OpenEXR (.exr) can");
  const std::string whole = read_file(path("in.exr"), 1 << 20);
  expect_no_copy(write("cut.exr", whole.substr(0, whole.size() - 9)), "a.exr", "truncated");
}

TEST_F(PictureTypes, NetpbmKeepsItsRowsAndItsWhite) {
  const std::string bitmap("P4\n10 2\n\xF0\x40\x0F\x80");
  for (const std::string& in : {std::string("P1\n10 2\n1111000001\n0000111110\n"), bitmap}) {
    copy_through_edit(write("in.pbm", in), path("out.pbm"));
    EXPECT_EQ(read_file(path("out.pbm"), 100), bitmap);
    EXPECT_EQ(copied(path("in.pbm"), "out.png").getpoint(4, 1), std::vector{0.0});
  }
  for (const std::string in : {"P5\n2 1\n1023\n\x03\xFF\x01\x02", "P6\n1 1\n100\n\x01\x32\x64"}) {
    const fs::path out = path(in[1] == '5' ? "out.pgm" : "out.ppm");
    copy_through_edit(write("in.pnm", in), out);
    EXPECT_EQ(read_file(out, 100), in);
  }
  expect_no_copy(write("cut.pbm", bitmap.substr(0, 10)), "a.png", "cannot read");
  expect_no_copy(write("cut.pbm", "P1\n10 2\n1111000001\n00"), "a.png", "cannot read");
}

TEST_F(PictureTypes, NetpbmTakesCommentsAnywhereAndMakesNothingUp) {
  for (const char* in :
       {"P5\n# one\n# two\n2 # three\n1\n255\n\n#", "P2\r\n#\r\n#\r\n2 1 255\r\n10 # ten\r\n35"}) {
    copy_through_edit(write("in.pgm", in), path("out.pgm"));
    EXPECT_EQ(read_file(path("out.pgm"), 100), "P5\n2 1\n255\n\n#");
  }
  for (const char* in : {"P2 2 1 255 10", "P2 2 1 9 1 10", "P3 1 1 255 1 x 3", "P5 0 1 255 a", "P5 2 1 255 a",
                         "P5 1 1 255 aP5 2 1 255 a"}) {
    expect_no_copy(write("bad.pgm", in), "a.tif", "truncated, damaged");
  }
}

TEST_F(PictureTypes, EachPictureInANetpbmFileIsAPage) {
  const fs::path in = write("in.pnm", "P6 1 1 255 abcP5 2 1 255 de\nP4 2 1 \x80");
  EXPECT_EQ(copied(in, "out.tif").getpoint(0, 0), (std::vector<double>{'a', 'b', 'c'}));
  EXPECT_EQ(copied(in, "out.tif", "[page=1]").getpoint(1, 0), std::vector<double>{'e'});
  const VImage bitmap = copied(in, "out.tif", "[page=2]");
  EXPECT_EQ(bitmap.getpoint(0, 0), std::vector{0.0});
  EXPECT_EQ(bitmap.getpoint(1, 0), std::vector{255.0});
  expect_no_copy(in, "a.ppm", "3 pages");
}

TEST_F(PictureTypes, APfmIsReadFromTheBottomUpInEitherByteOrder) {
  using namespace std::string_literals;
  for (const std::string& in :
       {"Pf\n1 2\n1.0\n\xC0\x20\0\0\x44\x7A\0\0"s, "Pf\n1 2\n-1.0\n\0\0\x20\xC0\0\0\x7A\x44"s}) {
    const VImage result = copied(write("in.pfm", in), "out.tif");
    EXPECT_EQ(result.getpoint(0, 0), std::vector{1000.0});
    EXPECT_EQ(result.getpoint(0, 1), std::vector{-2.5});
  }
}

TEST_F(PictureTypes, AFourthChannelIsLeftOutOnlyIfItIsPadding) {
  const VImage rgb = random_image({5, 3}, 3, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_sRGB);
  const auto with_fourth = [&](double value) {
    std::string tiff = encode("in.tif", rgb.bandjoin_const({value}));
    const std::string extra_samples("\x52\x01\x03\0\x01\0\0\0", 8);
    tiff.at(tiff.rfind(extra_samples) + extra_samples.size()) = EXTRASAMPLE_UNSPECIFIED;
    return write("in.tif", tiff);
  };
  expect_same(copied(with_fourth(255), "out.png"), rgb);
  expect_no_copy(with_fourth(254), "a.png", "these 4 channels");
}

TEST_F(PictureTypes, AJpeg2000HasOnePageWhateverItsResolutionLevels) {
  const VImage image = srgb_image(random_levels(128 * 96 * 3, 5), {128, 96});
  expect_same(copied(save("in.jp2[lossless]", image), "out.tif", "[n=-1]"), image);
}

}  // namespace
}  // namespace clscope::picture_test

#endif
