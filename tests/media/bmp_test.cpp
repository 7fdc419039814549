#if CLSCOPE_MEDIA
#include "platform/error.hpp"
#include "tests/media/picture_copy.hpp"

namespace clscope::picture_test {
namespace {

using namespace std::string_literals;

class Bmp : public PictureFile {
 protected:
  /// `table` holds the palette or the masks. A longer header takes its first words.
  static std::string file_of(Extent size, std::uint32_t bits, std::uint32_t compression,
                             const std::string& table, const std::string& rows, std::uint32_t header = 40) {
    const auto word = [](auto number) { return static_cast<std::uint32_t>(number); };
    return "BM" +
           little_endian({0, 0, word(54 + table.size()), header, word(size.x), word(size.y), bits << 16 | 1,
                          compression, word(rows.size()), 0, 0, 0, 0}) +
           table + rows;
  }

  Levels read(const std::string& file) { return levels(load_picture(write("a.bmp", file))); }

  std::string reds(const std::string& file) {
    const Levels all = read(file);
    std::string found;
    for (std::size_t at = 0; at < all.size(); at += 4) found += static_cast<char>(all[at]);
    return found;
  }

  void expect_damaged(const std::string& file, const std::string& cause) {
    EXPECT_THAT([&] { read(file); }, testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause)));
  }

  const std::string palette_ = little_endian({'a' << 16, 'b' << 16, 'c' << 16});
};

TEST_F(Bmp, RowsArePaddedAndRunUpUnlessTheHeightIsNegative) {
  EXPECT_EQ(reds(file_of({3, 2}, 8, 0, palette_, "\0\1\2.\2\2\1."s)), "ccbabc");
  EXPECT_EQ(reds(file_of({3, -2}, 4, 0, palette_, "\x01\x20..\x22\x10.."s)), "abcccb");
  EXPECT_EQ(reds(file_of({3, 1}, 2, 0, palette_, "\x18..."s)), "abc");
  EXPECT_EQ(reds(file_of({9, 1}, 1, 0, palette_, "\x41\x80.."s)), "abaaaaabb");
  EXPECT_EQ(reds(file_of({1, 2}, 24, 0, "", "..x...y.")), "yx");
}

TEST_F(Bmp, RunsRepeatCopyAndSkip) {
  EXPECT_EQ(reds(file_of({5, -3}, 8, 1, palette_, "\2\1\0\3\2\0\2.\0\0\0\2\3\1\1\2\0\1"s)),
            "bbcacaaaaaaaaca");
  EXPECT_EQ(reds(file_of({6, 1}, 4, 2, palette_, "\3\x12\0\3\x20\x10\0\1"s)), "bcbcab");
  expect_damaged(file_of({6, 2}, 8, 1, palette_, "\6\1\0\0"s), "ends early");
}

TEST_F(Bmp, MasksMayHaveAnyPlaceAndWidth) {
  EXPECT_EQ(read(file_of({1, 1}, 16, 0, "", little_endian({0x7C10}))), (Levels{255, 0, 132, 255}));
  EXPECT_EQ(read(file_of({1, 1}, 32, 3, little_endian({0x3FF, 0x3FF << 10, 0x3FF << 20}),
                         little_endian({512 << 10 | 0x3FF}))),
            (Levels{255, 128, 0, 255}));
  EXPECT_EQ(
      read(file_of({1, 1}, 16, 3, little_endian({0xF00, 0xF0, 0xF, 0xF000}), little_endian({0x4123}), 56)),
      (Levels{17, 34, 51, 68}));
}

TEST_F(Bmp, AFourthByteIsAlphaUnlessItIsAlwaysZero) {
  EXPECT_EQ(read(file_of({2, 1}, 32, 0, "", "\3\2\1\0\6\5\4\0"s)), (Levels{1, 2, 3, 255, 4, 5, 6, 255}));
  EXPECT_EQ(read(file_of({2, 1}, 32, 0, "", "\3\2\1\7\6\5\4\377"s)), (Levels{1, 2, 3, 7, 4, 5, 6, 255}));
}

TEST_F(Bmp, APngMayBeInside) {
  EXPECT_EQ(read(file_of({1, 1}, 0, 5, "", encode("a.png", srgb_image({1, 2, 3}, {})))),
            (Levels{1, 2, 3, 255}));
}

TEST_F(Bmp, EachFaultIsNamed) {
  expect_damaged(file_of({1, 1}, 8, 0, palette_, "\3..."), "not in its palette");
  expect_damaged(file_of({1, 1}, 7, 0, palette_, "...."), "depth or compression");
  expect_damaged(file_of({1, 1}, 24, 1, "", "...."), "depth or compression");
  expect_damaged(file_of({-1, 1}, 24, 0, "", "...."), "out of range");
  expect_damaged("BMX bicycles are no pictures.", "not a picture");
}

TEST_F(Bmp, ACopyKeepsEverySampleAndTheResolution) {
  for (const int bands : {1, 2, 3, 4}) {
    const VImage image = image_of(random_levels(15 * bands, 1), {5, 3}, VIPS_FORMAT_UCHAR,
                                  bands < 3 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB);
    const fs::path in = save("in.png", image.copy(VImage::option()->set("xres", 10.0)->set("yres", 20.0)));
    const fs::path bmp = folder_.path() / "out.bmp", back = folder_.path() / fmt::format("back{}.png", bands);
    copy_through_edit(in, bmp);
    EXPECT_EQ(levels(load_picture(bmp)), levels(load_picture(in)));
    copy_through_edit(bmp, back);
    const VImage result = VImage::pngload(back.string().c_str());
    EXPECT_EQ(result.bands(), bands);
    EXPECT_NEAR(result.yres(), 20, 0.001);
  }
}

}  // namespace
}  // namespace clscope::picture_test
#endif
