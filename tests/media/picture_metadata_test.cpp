#if CLSCOPE_MEDIA

#include <zlib.h>

#include "tests/media/picture_copy.hpp"
#include "tests/media/tiff_pages.hpp"

namespace clscope::picture_test {
namespace {

using PictureMetadata = PictureCopy;
using namespace std::string_literals;

std::string big_endian(std::initializer_list<std::size_t> numbers, int size = 4) {
  std::string bytes;
  for (const std::size_t number : numbers) {
    for (int byte = size - 1; byte >= 0; --byte) bytes += static_cast<char>(number >> 8 * byte);
  }
  return bytes;
}

std::string png_chunk(const std::string& type_and_contents) {
  const auto* bytes = reinterpret_cast<const Bytef*>(type_and_contents.data());
  return big_endian({type_and_contents.size() - 4}) + type_and_contents +
         big_endian({crc32_z(0, bytes, type_and_contents.size())});
}

std::string jpeg_segment(char marker, const std::string& contents) {
  return "\xFF"s + marker + big_endian({contents.size() + 2}, 2) + contents;
}

/// Two pictures with an index, as an Ultra HDR file has them.
std::string with_second_picture(std::string main, const std::string& second, std::size_t second_type) {
  const auto index = [&](std::size_t main_size, std::size_t offset) {
    return jpeg_segment('\xE2', "MPF\0MM\0*"s + big_endian({8}) + big_endian({1, 0xB002, 7}, 2) +
                                    big_endian({32, 26, 0, 0x030000, main_size, 0, 0, second_type,
                                                second.size(), offset, 0}));
  };
  const std::size_t main_size = main.size() + index(0, 0).size();
  return main.insert(2, index(main_size, main_size - 10)) + second;
}

TEST_F(PictureMetadata, AGainMapStaysBehindItsJpegAndItsIndexFindsIt) {
  VImage photo = srgb_image(random_levels(32 * 16 * 3, 1), {32, 16}).copy();
  photo.set(VIPS_META_ORIENTATION, 6);
  const std::string version = jpeg_segment('\xE2', "urn:iso:std:iso:ts:21496:-1\0\0\0\0\0"s);
  const std::string comment = jpeg_segment('\xFE', "A comment");
  const std::string main = encode("a.jpg[Q=50]", photo).insert(2, version + comment);
  const std::string view = encode("map.jpg", photo[0]);
  const std::string map = std::string(view).insert(2, version);
  const fs::path in = write("in.jpg", with_second_picture(main, map, 0));
  EXPECT_EQ(load_picture(in).size(), (Extent{16, 32}));

  copy_through_edit(in, path("out.jpg"));
  const std::string out = read_file(path("out.jpg"), 1 << 20);
  EXPECT_THAT(out, testing::AllOf(testing::EndsWith(map), HasSubstr(version), HasSubstr(comment)));
  const std::size_t main_size = out.size() - map.size();
  EXPECT_THAT(out, HasSubstr(big_endian({main_size, 0, 0, 0, map.size(), main_size - out.find("MPF") - 4})));
  const VImage result = VImage::jpegload(path("out.jpg").string().c_str());
  EXPECT_EQ(result.width(), 32) << "the map would no longer fit a picture that was turned";
  EXPECT_EQ(vips_image_get_orientation(result.get_image()), 6);

  expect_same(copied(in, "out.png"), VImage::jpegload(in.string().c_str()).autorot());
  EXPECT_THAT(notes_, HasSubstr("without its gain map"));
  for (const std::size_t type : {0, 0x020002}) {
    expect_no_copy(write("in.jpg", with_second_picture(main, view, type)), "a.png", "JPEG (.jpg) can");
  }
  EXPECT_THAT(copy_through_edit(write("in.jpg", with_second_picture(main, map, 0x010001)), path("out.png")),
              HasSubstr("preview"));
}

TEST_F(PictureMetadata, ExifAndXmpTravelThroughEveryFormatThatHasThem) {
  VImage photo =
      srgb_image(random_levels(48, 1), {4, 4}).copy(VImage::option()->set("xres", 10.0)->set("yres", 20.0));
  photo.set("exif-ifd0-Artist", "Ada (Ada, ASCII, 4 components, 4 bytes)");
  photo.set("exif-ifd2-ExposureTime", "1/250 (1/250 sec., Rational, 1 components, 8 bytes)");
  photo.set("exif-ifd3-GPSLatitude", "51/1 30/1 25/2 (51, 30, 12.5, Rational, 3 components, 24 bytes)");
  const std::string xmp = "<x:xmpmeta xmlns:x='adobe:ns:meta/'>A title</x:xmpmeta>";
  vips_image_set_blob_copy(photo.get_image(), VIPS_META_XMP_NAME, xmp.data(), xmp.size());
  fs::path last = save("in.jpg", photo);
  for (const char* name : {"a.tif", "b.tif", "c.png", "d.png", "e.webp", "f.tif"}) {
    copy_through_edit(last, path(name));
    last = path(name);
  }
  const VImage result = copied(last, "out.jpg");
  EXPECT_THAT(result.get_string("exif-ifd0-Artist"), testing::StartsWith("Ada"));
  EXPECT_THAT(result.get_string("exif-ifd2-ExposureTime"), testing::StartsWith("1/250 "));
  EXPECT_THAT(result.get_string("exif-ifd3-GPSLatitude"), testing::StartsWith("51/1 30/1 25/2 "));
  EXPECT_NEAR(result.xres(), 10, 0.01);
  EXPECT_NEAR(result.yres(), 20, 0.01);
  EXPECT_THAT(read_file(path("out.jpg"), 1 << 20), HasSubstr(xmp));
}

TEST_F(PictureMetadata, ATiffKeepsTagsThatLibtiffDoesNotKnow) {
  constexpr std::uint32_t kPrivate = 65123;
  const std::array<double, 2> origin{400000.123456789, -5e6};
  const auto add_tags = [&](TIFF* tiff) {
    const TIFFFieldInfo field{kPrivate, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, const_cast<char*>("Origin")};
    TIFFMergeFieldInfo(tiff, &field, 1);
    TIFFSetField(tiff, kPrivate, 2, origin.data());
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, "A slice");
    TIFFSetField(tiff, TIFFTAG_PAGENUMBER, 3, 7);
  };
  const TiffPage page = grey_page<float>(1, {5});
  copy_through_edit(write_tiff(path("in.tif"), {page, page}, {.add_tags = add_tags}), path("out.tif"));

  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path("out.tif").string().c_str(), "r"),
                                                    TIFFClose);
  ASSERT_EQ(TIFFReadDirectory(tiff.get()), 1);
  std::uint32_t count = 0;
  const double* numbers = nullptr;
  const char* description = nullptr;
  std::array<std::uint16_t, 2> page_number{};
  TIFFGetField(tiff.get(), kPrivate, &count, &numbers);
  TIFFGetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, &description);
  TIFFGetField(tiff.get(), TIFFTAG_PAGENUMBER, &page_number[0], &page_number[1]);
  EXPECT_THAT(std::vector(numbers, numbers + count), testing::ElementsAreArray(origin));
  EXPECT_STREQ(description, "A slice");
  EXPECT_THAT(page_number, testing::ElementsAre(3, 7));
}

TEST_F(PictureMetadata, APngKeepsItsChunksAndItsGammaBecomesAProfileElsewhere) {
  const std::string chunks =
      png_chunk("gAMA" + big_endian({100'000})) + png_chunk("tEXtTitle\0A cat"s) + png_chunk("myAp1");
  const fs::path in = write("in.png", encode("a.png", srgb_image({55, 55, 55}, {})).insert(33, chunks));
  copy_through_edit(in, path("out.png"));
  const std::string out = read_file(path("out.png"), 1 << 20);
  EXPECT_THAT(out, HasSubstr(chunks));
  EXPECT_EQ(out.find("Title"), out.rfind("Title"));

  EXPECT_EQ(copied(in, "out.tif").max(), 55);
  for (const fs::path& file : {in, path("out.tif")})
    EXPECT_NEAR(levels(load_picture(file))[0], 128, 1) << file;
  EXPECT_THAT(copy_through_edit(in, path("out.bmp")), HasSubstr("gamma"));
}

TEST_F(PictureMetadata, AnAnimatedOrHdrPngIsNotFlattened) {
  const std::string png = encode("a.png", srgb_image({1, 2, 3}, {}));
  const fs::path moving =
      write("moving.png", std::string(png).insert(33, png_chunk("acTL" + big_endian({3, 0}))));
  expect_no_copy(moving, "b.png", "animated PNG of 3 frames");
  EXPECT_EQ(levels(load_picture(moving)), (Levels{1, 2, 3, 255}));
  expect_no_copy(write("hdr.png", std::string(png).insert(33, png_chunk("cICP\x09\x10\0\1"s))), "b.jpg",
                 "PNG (.png) can");
}

}  // namespace
}  // namespace clscope::picture_test

#endif
