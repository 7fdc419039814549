#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "scenes/volume/slabs.hpp"
#include "tests/support/scene_run.hpp"

namespace clscope::volume {
namespace {

/// `series` holds two volumes, one after the other along z.
Array blur_in_slabs(const Array& series, const char* variant, Scalar scalar, int passes, Edge edge,
                    int most_planes) {
  const Extent size{series.size().x, series.size().y, series.size().z / 2};
  const Slabs slabs(size, passes, Layout{{size.x, size.y, most_planes}}.bytes());
  EXPECT_EQ(slabs.all().size() > 1, most_planes < size.z);
  SlabBlurrer blurrer(test::device(), variant, {slabs.layout().size, 1, scalar}, passes, edge);
  Array blurred(series.layout());
  auto unread = series.as<float>().begin();
  auto unwritten = blurred.as<float>().begin();
  Progress progress;
  stream_slabs(slabs, 2,
               {[&](std::span<float> voxels) {
                  unread = std::ranges::copy_n(unread, std::ssize(voxels), voxels.begin()).in;
                },
                [&](const Array& in, Array& out, const Box& kept) { blurrer.run(in, out, kept); },
                [&](std::span<const float> voxels) { unwritten = std::ranges::copy(voxels, unwritten).out; }},
               progress);
  EXPECT_EQ(unread, series.as<float>().end());
  EXPECT_EQ(unwritten, blurred.as<float>().end());
  return blurred;
}

TEST(VolumeSlabs, GiveTheWholeVolumesResultBitForBit) {
  std::mt19937 random(7);
  Array series(Layout{{20, 9, 2 * 23}});
  for (float& voxel : series.as<float>()) voxel = std::uniform_real_distribution(-1000.0F, 3000.0F)(random);
  for (const auto& [variant, scalar, edge] :
       {std::tuple("cpu", Scalar::kF32, Edge::kClamp), std::tuple("tuned", Scalar::kF32, Edge::kZero),
        std::tuple("auto", Scalar::kF16, Edge::kZero)}) {
    for (const int passes : {1, 2, 5}) {
      const Array whole = blur_in_slabs(series, variant, scalar, passes, edge, 23);
      for (const int planes : {2 * passes + 1, 2 * passes + 4, 22}) {
        const Verdict verdict =
            check_identical(blur_in_slabs(series, variant, scalar, passes, edge, planes), whole);
        EXPECT_TRUE(verdict.passed())
            << variant << ", " << passes << " passes, " << planes << " planes: " << verdict.describe();
      }
    }
  }
}

TEST(VolumeSlabs, KeepEachPlaneOnceAndFarFromACut) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const int depth = 1 + static_cast<int>(random() % 200);
    const int passes = 1 + static_cast<int>(random() % 20);
    const std::size_t most_bytes = 4 * (2 * passes + 1 + random() % 40);
    const Slabs slabs({1, 1, depth}, passes, most_bytes);
    ASSERT_LE(slabs.layout().bytes(), most_bytes);
    int done = 0;
    for (const auto& [first, kept] : slabs.all()) {
      const int end = first + slabs.layout().size.z;
      ASSERT_EQ(first + kept.origin.z, done);
      ASSERT_TRUE(first == 0 || kept.origin.z >= passes);
      done += kept.size.z;
      ASSERT_TRUE(end == depth || (end < depth && end - done >= passes));
    }
    ASSERT_EQ(done, depth);
  }
  EXPECT_THROW(Slabs({10, 10, 10}, 2, 1999), BeyondDevice);
}

}  // namespace
}  // namespace clscope::volume
