#include "media/volume_file.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "media/volume/header.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "tests/media/volume_files.hpp"
#include "tests/support/fixtures.hpp"

namespace clscope {
namespace {

using namespace std::string_literals;
using test::VolumeFile;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(VolumeFile, RawDataComesInEveryTypeAndByteOrder) {
  EXPECT_THAT(parsed("\xFE\x01", "2x1x1:uint8"), ElementsAre(254, 1));
  EXPECT_THAT(parsed("\xFE\x01", "1x1x1x2:i8"), ElementsAre(-2, 1));
  EXPECT_THAT(parsed("\xFE\x01", "1x1x1:int16"), ElementsAre(510));
  EXPECT_THAT(parsed("\xFE\x01", "1x1x1:int16be"), ElementsAre(-511));
  EXPECT_THAT(parsed("\xFE\x01", "1x1x1:U16BE"), ElementsAre(65025));
  EXPECT_THAT(parsed("\xFF\xFF\xFF\xFE", "1x1x1:int32be"), ElementsAre(-2));
  EXPECT_THAT(parsed("\0\0\0\x80"s, "1x1x1:uint32le"), ElementsAre(0x1p31));
  EXPECT_THAT(parsed("\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF", "1x1x1:int64"), ElementsAre(-2));
  EXPECT_THAT(parsed("\x80\0\0\0\0\0\0\0"s, "1x1x1:uint64be"), ElementsAre(0x1p63));
  EXPECT_THAT(parsed("\0\x3E"s, "1x1x1:float16"), ElementsAre(1.5));
  EXPECT_THAT(parsed("\x3F\xC0\0\0"s, "1x1x1:float32be"), ElementsAre(1.5));
  EXPECT_THAT(parsed("\xBF\xF8\0\0\0\0\0\0"s, "1x1x1:f64be"), ElementsAre(-1.5));

  EXPECT_THAT(refusal("abc", "1x1x1:int16"), HasSubstr("it has 3 bytes"));
  EXPECT_THAT(refusal("abc", "3x1:uint8"), HasSubstr("--raw must be"));
  EXPECT_THAT(refusal("abc", "1x1x1:int24"), HasSubstr("int24"));
  EXPECT_THAT(refusal("abc", "99999x1x1:uint8"), HasSubstr("the limit is 16384"));
}

TEST(DisplayHints, StandsAScanUprightAndSeesPastPaddingAndOutliers) {
  // Sagittal slices, 3 mm apart: the array's axes run backward, down and to the patient's right.
  const VolumeHeader header{.steps = {0, -0.5, 0.05, 0, 0, -0.5, 3, 0, 0}, .is_oriented = true};
  std::vector<float> voxels(5000, -3024);
  std::fill_n(voxels.begin(), 3000, -1000);
  std::fill_n(voxels.begin(), 1000, 40);
  voxels[0] = NAN;
  voxels[1] = 3000;
  const DisplayHints hints = display_hints_of(header, voxels);
  EXPECT_THAT(hints.axes, ElementsAre(2, 1, 0));
  EXPECT_THAT(hints.is_reversed, ElementsAre(true, true, true));
  EXPECT_DOUBLE_EQ(hints.spacing[2], 6);
  EXPECT_THAT((std::array{hints.low, hints.surface, hints.high}), ElementsAre(-1000, -480, 40));

  for (const float constant : {0.0F, -5.0F, 7.0F, NAN}) {
    const DisplayHints flat = display_hints_of({.steps = glm::dmat3(0)}, std::vector(9, constant));
    EXPECT_LT(flat.low, flat.high);
    EXPECT_THAT(flat.spacing, ElementsAre(1, 1, 1));
  }
}

#if CLSCOPE_MEDIA

const std::string kTwoShorts = "NRRD0004\ntype: short\ndimension: 3\nsizes: 1 1 2\nendian: big\n";

TEST_F(VolumeFile, EveryFormatKeepsVoxelsAndPlacementThroughEveryOther) {
  const VolumeHeader first{.size = {70, 60, 50},
                           .series = {2},
                           .steps = {0, -1.5, 0, 2, 0, 0, 0, 0, -3},
                           .origin = {10, -20, 30},
                           .is_oriented = true,
                           .length_unit = "mm",
                           .series_step = 2.5,
                           .series_unit = "s",
                           .is_compressed = true};
  std::mt19937 random(3);
  std::vector<float> voxels(2 * first.size.count());
  for (float& voxel : voxels) voxel = std::uniform_real_distribution(-9.0F, 9.0F)(random);
  VolumeHeader header = first;
  for (const char* name : {"a.nrrd", "b.nii.gz", "c.nii", "d.nhdr", "e.nrrd", "f.NII"}) {
    save(name, header, voxels);
    header = VolumeReader(path(name)).header();
    EXPECT_TRUE(voxels_of(name) == voxels) << name;
    EXPECT_TRUE(header.steps == first.steps && header.origin == first.origin && header.is_oriented) << name;
    EXPECT_EQ(std::tie(header.series, header.length_unit, header.series_step, header.series_unit),
              std::tie(first.series, first.length_unit, first.series_step, first.series_unit))
        << name;
  }
  EXPECT_THAT(read_file(path("d.nhdr"), 9999),
              testing::AllOf(HasSubstr("left-posterior-superior"), HasSubstr("(0,1.5,0) (-2,0,0) (0,0,-3)"),
                             HasSubstr("(-10,20,30)")));
}

TEST_F(VolumeFile, NiftiIsScaledAndALongSeriesBecomesVersionTwo) {
  std::string file = save("a.nii", {.size = {2, 1, 1}}, std::array{1.0F, NAN});
  std::memcpy(&file[112], std::array{2.0F, -5.0F}.data(), 8);
  EXPECT_THAT(parsed(file), ElementsAre(-3, testing::IsNan()));

  const std::vector<float> series(40'000, 4);
  EXPECT_EQ(save("b.nii", {.series = {40'000}}, series).substr(4, 3), "n+2");
  EXPECT_TRUE(voxels_of("b.nii") == series);
}

TEST_F(VolumeFile, CentimetresBecomeMillimetresInNifti) {
  save("a.nii", {.size = {2, 1, 1}, .origin = {1, 2, 3}, .is_oriented = true, .length_unit = "cm"},
       std::array{1.0F, 2.0F});
  const VolumeHeader header = VolumeReader(path("a.nii")).header();
  EXPECT_EQ(header.length_unit, "mm");
  EXPECT_TRUE(header.steps == glm::dmat3(10) && header.origin == glm::dvec3(10, 20, 30));
}

TEST_F(VolumeFile, ValuesThatWouldOverflowAndAHeaderAtOddsWithItselfAreRefused) {
  EXPECT_THAT(refusal("\xFF\xFF\x7F\xFF", "1x1x1:f32"), HasSubstr("overflow"));
  EXPECT_THAT(refusal("\x7E\0\0\0\0\0\0\0"s, "1x1x1:f64be"), HasSubstr("overflow"));
  EXPECT_THAT(parsed("\0\0\x80\x7F"s, "1x1x1:f32"), ElementsAre(INFINITY));
  std::string file = save("a.nii", {.size = {2, 1, 1}}, std::array{1.0F, 2.0F});
  file[70] = 4;  // The code of int16.
  EXPECT_THAT(refusal(file), HasSubstr("both int16 samples and 32 bits"));
}

TEST_F(VolumeFile, NrrdComesInManyEncodingsAndFiles) {
  write_file(path("p01"), "skip\n..\0\x07"s);
  write_file(path("p03"), "skip\n..\xFF\xFE");
  for (const std::string& rest :
       {"encoding: raw\n\n\0\x07\xFF\xFE"s, "encoding: hex\r\n\r\n00 07\nfFfe"s,
        "encoding: text\n\n+7,\n-2e0"s, "encoding: raw\nbyte skip: -1\ndata file: p%02d 1 3 2"s,
        "encoding: raw\nline skip: 1\nbyte skip: 2\ndatafile: LIST\np01\np03\n"s}) {
    EXPECT_THAT(parsed(kTwoShorts + rest), ElementsAre(7, -2)) << rest;
  }
}

TEST_F(VolumeFile, EachFaultIsNamed) {
  const std::string huge = "NRRD0004\ntype: double\ndimension: 3\nsizes: 9999 9999 9999\nendian: big\n";
  for (const auto& [contents, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "empty"},
           {"hello", "--raw"},
           {huge + "encoding: raw\n\nabc", "cannot hold"},
           {huge + "encoding: gzip\n\nabc", "cannot hold"},
           {kTwoShorts + "encoding: gzip\n\nthis is not gzip at all", "damaged"},
           {kTwoShorts + "encoding: bzip2\n\nnor is this", "damaged"},
           {kTwoShorts + "encoding: raw\ndata file: %s%d 1 2 1\n", "No such file"},
           {kTwoShorts + "encoding: ascii\n\n1 two", "sample 2 is 'two'"},
           {kTwoShorts + "encoding: ascii\n\n1,5 2,5", "more numbers"},
           {kTwoShorts + "encoding: ascii\n\n11111", "truncated"},
           {kTwoShorts + "encoding: " + std::string(5000, 'x') + "\n\n", "too long"},
           {kTwoShorts + "\n", "encoding"}}) {
    EXPECT_THAT(refusal(contents), HasSubstr(cause)) << contents.substr(0, 200);
  }
}

TEST_F(VolumeFile, ACutFileIsAlwaysRefusedAndADamagedOneNeverCrashes) {
  std::mt19937 random(5);
  const std::vector<float> voxels(60, 1.5F);
  for (const char* name : {"a.nii", "a.nii.gz", "a.nrrd"}) {
    const std::string whole =
        save(name, {.size = {5, 4, 3}, .is_oriented = true, .is_compressed = true}, voxels);
    for (std::size_t length = 0; length < whole.size(); ++length) {
      ASSERT_THAT(refusal(whole.substr(0, length)), HasSubstr("cannot read")) << name << ' ' << length;
      std::string damaged = whole;
      damaged[length] = static_cast<char>(random());
      ASSERT_THAT(refusal(damaged), testing::AnyOf("accepted", HasSubstr("cannot read")));
    }
  }
  std::string packed = read_file(path("a.nii.gz"), 9999);
  packed[packed.size() - 6] ^= 1;
  EXPECT_THAT(refusal(packed), HasSubstr("damaged"));
}

TEST_F(VolumeFile, ReadsWhatOtherProgramsWrote) {
  const std::filesystem::path samples = test::samples_folder();
  if (!std::filesystem::exists(samples)) GTEST_SKIP() << "no samples";
  const std::vector<float> ball = voxels_of(samples / "nrrd/BallBinary30x30x30.raw", "30x30x30:int16");
  for (const char* ending :
       {".nhdr", ".nrrd", "_bz2.nrrd", "_gz.nrrd", "_gz_lineskip.nrrd", "_gz_byteskip_minus_one.nrrd"})
    EXPECT_TRUE(voxels_of(samples / ("nrrd/BallBinary30x30x30"s + ending)) == ball) << ending;
  // The figures are nibabel's.
  EXPECT_EQ(std::ranges::max(voxels_of(samples / "nifti/anatomical.nii")), 30393);
  EXPECT_EQ(std::ranges::max(voxels_of(samples / "nifti/example_nifti2.nii.gz")), 757);
  EXPECT_NEAR(std::ranges::min(voxels_of(samples / "nifti/functional.nii")), 629.83, 0.01);
}

#endif

}  // namespace
}  // namespace clscope
