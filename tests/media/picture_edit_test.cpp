#if CLSCOPE_MEDIA

#include "tests/media/picture_copy.hpp"
#include "tests/support/system.hpp"

namespace clscope::picture_test {
namespace {

/// conda-forge's libvips writes no GIF, and the one for Windows no AVIF.
bool lacks_encoder(std::string_view name) {
  if (name.ends_with(".avif")) return test::kOnWindows;
  return name.ends_with(".gif") && vips_type_find("VipsOperation", "gifsave") == 0;
}

TEST_F(PictureCopy, KeepsDepthGreynessAlphaAndInksExactly) {
  for (const bool deep : {false, true}) {
    for (const int bands : {1, 2, 3, 4}) {
      const auto grey = deep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
      const auto rgb = deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
      const VImage image =
          random_image({13, 7}, bands, deep ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR, bands < 3 ? grey : rgb);
      const fs::path in = save("in.png", image);
      for (const char* extension : {"png", "tif"}) {
        const std::string name = fmt::format("{}-{}.{}", deep, bands, extension);
        SCOPED_TRACE(name);
        expect_same(copied(in, name), image);
        EXPECT_EQ(notes_, "");
      }
    }
  }
  const VImage inks = random_image({13, 7}, 4, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_CMYK);
  const VImage result = copied(save("inks.tif", inks), "out.tif");
  expect_same(result, inks);
  EXPECT_EQ(result.interpretation(), VIPS_INTERPRETATION_CMYK);
}

TEST_F(PictureCopy, EveryFormatShowsTheSameColours) {
  const VImage orange = srgb_image({220, 120, 40}, {1, 1}).zoom(48, 32);
  const VImage grey = orange.colourspace(VIPS_INTERPRETATION_B_W);
  const std::vector<fs::path> inputs{
      save("wide.png", orange.icc_transform("p3", VImage::option()->set("input_profile", "srgb"))),
      save("inks.tif", orange.colourspace(VIPS_INTERPRETATION_CMYK)),
      save("deep.png", orange.colourspace(VIPS_INTERPRETATION_RGB16)),
      save("grey.png", grey.colourspace(VIPS_INTERPRETATION_GREY16))};
  for (const fs::path& in : inputs) {
    for (const char* name : {"o.png", "o.JPG", "o.tiff", "o.webp", "o.avif", "o.heic", "o.jxl", "o.jp2",
                             "o.gif", "o.bmp", "o.ppm"}) {
      if (lacks_encoder(name)) continue;
      SCOPED_TRACE(in.filename().string() + " to " + name);
      copy_through_edit(in, folder_.path() / name, 95);
      EXPECT_LT(mean_difference(levels(load_picture(folder_.path() / name)), levels(load_picture(in))), 2);
    }
  }
}

TEST_F(PictureCopy, AWideGamutKeepsItsNumbersAndItsProfile) {
  const VImage wide = srgb_image(random_levels(300, 1), {10, 10})
                          .icc_transform("p3", VImage::option()->set("input_profile", "srgb"));
  const VImage result = copied(save("in.png", wide), "out.tif");
  expect_same(result, wide);
  EXPECT_NE(result.get_typeof(VIPS_META_ICC_NAME), 0);
}

TEST_F(PictureCopy, APngTakesAPaddedProfileAndSaysSoIfItRefusesOne) {
  VImage wide = srgb_image({220, 120, 40}, {1, 1})
                    .icc_transform("p3", VImage::option()->set("input_profile", "srgb"))
                    .copy();
  std::size_t size = 0;
  const auto* bytes = static_cast<const char*>(wide.get_blob(VIPS_META_ICC_NAME, &size));
  std::string profile = std::string(bytes, size) + std::string(100, '\0');
  for (const bool is_faulty : {false, true}) {
    if (is_faulty) profile.replace(64, 4, "\0\1\0\0", 4);  // No such rendering intent.
    vips_image_set_blob_copy(wide.get_image(), VIPS_META_ICC_NAME, profile.data(), profile.size());
    const fs::path in = save("in.tif", wide);
    const fs::path out = folder_.path() / "out.png";
    // libpng refuses the faulty one, and libspng, which some builds of libvips use, keeps it.
    const bool keeps_profile = copied(in, "out.png").get_typeof(VIPS_META_ICC_NAME) != 0;
    EXPECT_TRUE(keeps_profile || is_faulty);
    EXPECT_EQ(notes_.empty(), keeps_profile);
    EXPECT_LT(mean_difference(levels(load_picture(out)), levels(load_picture(in))), 1);
  }
}

TEST_F(PictureCopy, TurnsThePixelsAndResetsTheOrientation) {
  VImage stored = srgb_image(random_levels(180, 2), {10, 6}).copy();
  stored.set(VIPS_META_ORIENTATION, 6);
  stored.set("exif-ifd0-Artist", "Ada (Ada, ASCII, 4 components, 4 bytes)");
  const VImage result = copied(save("in.jpg", stored), "out.jpg");
  EXPECT_EQ(result.width(), 6);
  EXPECT_EQ(vips_image_get_orientation(result.get_image()), 1);
  EXPECT_THAT(result.get_string("exif-ifd0-Artist"), HasSubstr("Ada"));
}

TEST_F(PictureCopy, KeepsEveryFrameAndItsDelayOrRefuses) {
  VImage film = srgb_image(random_levels(8 * 18 * 3, 3), {8, 18}).copy();
  film.set(VIPS_META_PAGE_HEIGHT, 6);
  film.set("delay", std::vector{50, 120, 70});
  const fs::path in = save("in.webp[lossless]", film);
  expect_same(copied(in, "out.tif", "[n=-1]").extract_band(0, VImage::option()->set("n", 3)), film);
  EXPECT_THAT(copied(in, "out.webp", "[n=-1]").get_array_int("delay"), testing::ElementsAre(50, 120, 70));
  EXPECT_EQ(notes_, "");
  expect_no_copy(in, "out.png", "3 frames; WebP (.webp) can");
}

TEST_F(PictureCopy, TransparencyIsNotDroppedButDepthAndOpaqueAlphaAre) {
  expect_no_copy(save("in.png", srgb_image({10, 20, 30, 254}, {1, 1})), "a.jpg",
                 "transparency; PNG (.png) can");
  const VImage opaque =
      image_of<std::uint16_t>({0x4040, 0xFFFF}, {}, VIPS_FORMAT_USHORT, VIPS_INTERPRETATION_GREY16);
  EXPECT_EQ(copied(save("in.png", opaque), "out.jpg").getpoint(0, 0), std::vector{64.0});
  EXPECT_THAT(notes_, HasSubstr("16 bits"));
}

TEST_F(PictureCopy, AnSrgbProfileIsLeftOutWithNoConversion) {
  const VImage image = srgb_image(random_levels(300, 1), {10, 10})
                           .icc_transform("srgb", VImage::option()->set("input_profile", "srgb"));
  expect_same(copied(save("in.tif", image), "out.jp2"), image);
  EXPECT_EQ(notes_, "");
}

TEST_F(PictureCopy, ColoursOutsideSrgbAreNotClipped) {
  const VImage p3 =
      srgb_image({0, 0, 0}, {}).icc_transform("p3", VImage::option()->set("input_profile", "srgb"));
  expect_no_copy(save("in.png", (p3 + std::vector{0., 255., 0.}).cast(VIPS_FORMAT_UCHAR)), "a.bmp",
                 "outside sRGB; TIFF");
  const VImage cyan = image_of(Levels{255, 0, 0, 0}, {}, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_CMYK);
  expect_no_copy(save("in.tif", cyan), "a.png", "CMYK");
}

TEST_F(PictureCopy, WebpIsLosslessByDefaultUnlessTheInputWasLossy) {
  const VImage image = srgb_image(random_levels(16 * 16 * 3, 1), {16, 16});
  expect_same(copied(save("in.webp[lossless]", image), "out.webp"), image);
  copy_through_edit(save("in.webp", image), path("out.webp"));
  EXPECT_THAT(read_file(path("out.webp"), 1 << 20), HasSubstr("VP8 "));
}

TEST_F(PictureCopy, RefusesWhatTheOutputCannotBeFromTheHeaderAlone) {
  const fs::path in = save("in.png", srgb_image({1, 2, 3}, {1, 1}).zoom(20000, 1));
  for (const auto& refusal : {std::pair("o.xyz", ".png"),
                              {"o.webp", "16383"},
                              {"o.pgm", "only grey"},
                              {"no/o.png", test::kOnWindows ? "File not found" : "No such file"}}) {
    EXPECT_THAT([&] { PictureEdit(in, folder_.path() / refusal.first); },
                testing::ThrowsMessage<UsageError>(HasSubstr(refusal.second)));
  }
}

TEST_F(PictureCopy, ATruncatedInputLeavesTheOldOutputAlone) {
  const VImage image = srgb_image(random_levels(96 * 96 * 3, 4), {96, 96});
  const fs::path out = write("out.png", "old");
  for (const char* name : {"a.png", "a.jpg", "a.tif", "a.webp", "a.gif"}) {
    if (lacks_encoder(name)) continue;
    const std::string whole = encode(name, image);
    EXPECT_THROW(copy_through_edit(write("cut", whole.substr(0, whole.size() * 9 / 10)), out), UsageError)
        << name;
    EXPECT_EQ(read_file(out, 100), "old");
  }
}

TEST_F(PictureSamples, AllLookTheSameAfterACopy) {
  const TemporaryFolder folder;
  for (const char* kind : {"bmp", "jpeg", "made", "png", "tiff", "webp"}) {
    for (const fs::path& file : fs::directory_iterator(samples_ / kind)) {
      if (file.extension() == ".nrrd" || file.extension() == ".raw") continue;
      copy_through_edit(file, folder.path() / "copy.tif");
      const Array copy = load_picture(folder.path() / "copy.tif");
      const Array original = load_picture(file);
      EXPECT_EQ(copy.size(), original.size()) << file;
      EXPECT_LT(mean_difference(levels(copy), levels(original)), 1) << file;
    }
  }
}

}  // namespace
}  // namespace clscope::picture_test

#endif
