#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "compute/guards.hpp"
#include "compute/launcher.hpp"
#include "filters/camera/cuts.hpp"
#include "filters/camera/from_host.hpp"
#include "filters/camera/reference.hpp"
#include "platform/files.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/scene_run.hpp"

namespace clscope::camera {
namespace {

using Bytes = std::vector<std::byte>;
using Colours = PlanarFormat::Colours;

/// A frame of one of several shots, moved by `shift` pixels, with Gaussian noise of `noise` 8-bit levels.
Bytes frame_of(Format format, double shift, double noise, unsigned seed, int shot = 0) {
  format.field = kAllRows;
  const int planes = format.storage == Storage::kRgba ? 4 : format.channels();
  const std::size_t samples =
      format.place(planes - 1, format.size(planes - 1).x - 1, format.size(planes - 1).y - 1) + 1;
  Bytes bytes(samples * (format.bits > 8 ? 2 : 1));
  std::mt19937 random(seed);
  std::normal_distribution<double> bell;
  for (int plane = 0; plane < planes; ++plane) {
    const Extent each = plane > 0 ? format.subsampling : Extent{};
    for_each_in({{}, format.size(plane)}, [&](int column, int row) {
      const double x = column * each.x + shift + 31 * shot;
      const double y = row * each.y - shift / 2 + 17 * shot;
      const double pattern = std::tanh(3 * std::sin(x / 9 + 2 * shot) * std::sin(y / (7 + 4 * shot)));
      const double level = 120 + (plane == 0 || format.storage >= Storage::kRgb ? 50 : 15) * pattern +
                           12 * std::sin(x / 23 + plane) + noise * bell(random);
      const auto sample = std::clamp<long>(std::lround(level / format.to_levels), 0, format.white());
      const std::size_t place = format.place(plane, column, row);
      if (format.bits > 8) bytes[2 * place + 1] = static_cast<std::byte>(sample >> 8);
      bytes[format.bits > 8 ? 2 * place : place] = static_cast<std::byte>(sample);
    });
  }
  return bytes;
}

double psnr_of_plane(const Format& format, const Bytes& one, const Bytes& other, int plane = 0) {
  double squares = 0;
  for_each_in({{}, format.size(plane)}, [&](int x, int y) {
    squares +=
        std::pow(Picture{format, one}.sample(plane, x, y) - Picture{format, other}.sample(plane, x, y), 2);
  });
  return 10 *
         std::log10(std::pow(format.white(), 2) * static_cast<double>(format.size(plane).count()) / squares);
}

Verdict whole_verdict(const std::vector<Picture>& frames, const Filter& filter, const Picture& result) {
  Verdict verdict;
  ExactDenoiser(frames, filter)
      .for_each_sample({{}, result.format.size()}, [&](int plane, Index at, Expected right) {
        verdict.add(Scalar::kU16, at, plane, right, result.sample(plane, at.x, at.y));
      });
  return verdict;
}

/// Every sample of one frame, which has `neighbours` that move by a fraction of a pixel more than whole ones.
void expect_exact(const Format& format, int neighbours, int lanes = lanes_for(test::device().info())) {
  Device& device = test::device();
  const Denoiser denoiser(device, {.format = format, .slots = neighbours + 1, .lanes = lanes});
  std::vector<Bytes> samples;
  std::vector<Picture> pictures;
  std::vector<Frame> frames;
  std::vector<Launch> launches;
  for (int number = 0; number <= neighbours; ++number) {
    const Bytes& own = samples.emplace_back(frame_of(format, 2.4 * number, 9, number));
    pictures.push_back({format, own});
    frames.push_back({device.allocate(own.size()), number});
    device.queue().enqueueWriteBuffer(frames.back().samples, CL_TRUE, 0, own.size(), own.data());
    append(launches, denoiser.analyse(frames.back()));
  }
  Bytes result(samples[0].size());
  const std::array outputs{device.allocate(result.size()), device.allocate(kNoiseLayout.bytes())};
  append(launches, denoiser.denoise(frames[0], std::span(frames).subspan(1), {}, outputs[0], outputs[1]));
  poison(device, launches, outputs);
  Progress progress;
  run_launches(device, launches, progress);
  device.queue().enqueueReadBuffer(outputs[0], CL_TRUE, 0, result.size(), result.data());
  const Verdict verdict = whole_verdict(pictures, {}, {format, result});
  EXPECT_TRUE(verdict.passed()) << to_string(format.frame, 2) << ": " << verdict.describe();
  EXPECT_EQ(find_stray_write(device, launches), "");
}

std::vector<Bytes> denoised_video(const PlanarFormat& planar, const std::vector<Bytes>& frames, int count,
                                  const Filter& filter = {}, Scan scan = Scan::kProgressive,
                                  Device& device = test::device()) {
  std::vector<Bytes> results;
  std::size_t next = 0;
  const auto read = [&](std::span<std::byte> frame) -> std::optional<Scan> {
    if (next == frames.size()) return std::nullopt;
    std::ranges::copy(frames[next++], frame.begin());
    return scan;
  };
  const FrameStream video{planar, read,
                          [&](auto frame) { results.emplace_back(frame.begin(), frame.end()); }};
  const Denoiser denoiser(
      device,
      {.format = Format::of_video(planar), .slots = slots_for(count), .lanes = lanes_for(device.info())});
  denoise_video(device, denoiser, video, filter, count, [](const auto& work) { work(); });
  return results;
}

constexpr PlanarFormat kVideo{{160, 96}};
const Format kVideoFormat = Format::of_video(kVideo);

std::vector<Bytes> pan(int count, double noise, int shot = 0) {
  std::vector<Bytes> frames;
  frames.reserve(count);
  for (int number = 0; number < count; ++number)
    frames.push_back(frame_of(kVideoFormat, 1.3 * number, noise, 100 * shot + number, shot));
  return frames;
}

TEST(CameraKernels, AreExactOnHalvedColoursOfAnySizeAndOnFields) {
  std::mt19937 random(5);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (const Extent size : {Extent{1, 1}, {2, 37}, {up_to(90), up_to(70)}, {up_to(90), up_to(70)}})
    expect_exact(Format::of_video({size}), up_to(kMostFrames - 1));
  for (const int field : {0, 1}) expect_exact(Format::of_video({{45, 54}}, field), 2);
}

TEST(CameraKernels, AreExactOnOtherPlanes) {
  expect_exact(Format::of_video({{53, 31}, Colours::kYuv, {2, 1}, 10}), 2);
  expect_exact(Format::of_video({{53, 31}, Colours::kYuv, {4, 4}}), 0);
  expect_exact(Format::of_video({{35, 40}, Colours::kGrey, {}, 16}), 0);
  expect_exact(Format::of_video({{35, 40}, Colours::kRgb, {}, 12}), 0);
}

TEST(CameraKernels, AreExactInTheFormThatGpusRun) { expect_exact(Format::of_video({{71, 30}}), 2, 1); }

TEST(CameraPictures, LeaveNoSeamsBetweenTiles) {
  const Layout layout = picture_layout({450, 40});
  const Format format = Format::of_picture(layout);
  Array noisy(layout);
  std::ranges::copy(frame_of(format, 0, 20, 1), noisy.as().begin());
  Array result(layout);
  Progress progress;
  const Noise noise =
      PictureDenoiser(test::device(), layout, {}, {64, 64}).denoise(noisy, 1, {}, result, progress);
  const Verdict verdict = whole_verdict({{format, noisy.as()}}, {}, {format, result.as()});
  EXPECT_TRUE(verdict.passed()) << verdict.describe();
  EXPECT_NEAR(noise.in_samples, 20, 3);
}

TEST(CameraVideo, GainsFromNeighboursThatMove) {
  const Bytes clean = pan(4, 0).back();
  const double alone = psnr_of_plane(kVideoFormat, clean, denoised_video(kVideo, pan(7, 12), 1).at(3));
  EXPECT_GT(alone, psnr_of_plane(kVideoFormat, clean, pan(4, 12).back()) + 7);
  EXPECT_GT(psnr_of_plane(kVideoFormat, clean, denoised_video(kVideo, pan(7, 12), 5).at(3)), alone + 2);
}

TEST(CameraVideo, NeverDrawsOnAnotherShot) {
  const std::vector<Bytes> noisy = pan(4, 15);
  const std::vector<Bytes> quiet = pan(3, 2, 1);
  std::vector<Bytes> both = noisy;
  both.insert(both.end(), quiet.begin(), quiet.end());
  std::vector<Bytes> apart = denoised_video(kVideo, noisy, 5);
  std::ranges::copy(denoised_video(kVideo, quiet, 5), std::back_inserter(apart));
  EXPECT_TRUE(denoised_video(kVideo, both, 5) == apart);
}

TEST(CameraVideo, KeepsFieldsApart) {
  const auto woven = [](int shot) {
    std::vector<Bytes> frames = pan(3, 8);
    const std::vector<Bytes> others = pan(3, 8, shot);
    for (std::size_t number = 0; number < frames.size(); ++number) {
      for_each_in({{}, {kVideo.size.x, kVideo.size.y / 2}}, [&](int x, int y) {
        const std::size_t place = kVideoFormat.place(0, x, 2 * y + 1);
        frames[number][place] = others[number][place];
      });
    }
    return denoised_video(kVideo, frames, 3, {}, Scan::kTopFieldFirst).at(1);
  };
  EXPECT_EQ(psnr_of_plane(Format::of_video(kVideo, 0), woven(1), woven(2)), INFINITY);
}

TEST(CameraVideo, LeavesAPlaneOfStrengthZeroAsItIs) {
  const std::vector<Bytes> noisy = pan(3, 10);
  const Bytes colours_only = denoised_video(kVideo, noisy, 3, {.luma = 0}).at(1);
  EXPECT_EQ(psnr_of_plane(kVideoFormat, noisy[1], colours_only, 0), INFINITY);
  EXPECT_LT(psnr_of_plane(kVideoFormat, noisy[1], colours_only, 1), 32);
  EXPECT_TRUE(denoised_video(kVideo, noisy, 3, {.luma = 0, .chroma = 0}) == noisy);
}

TEST(CameraVideo, RefusesAWrongResult) {
  const TemporaryFolder folder;
  test::plant_fault(folder.path(), "cl/camera/convert.cl", "(1 / to_levels) + 0.5f",
                    "(1 / to_levels) + 0.9f");
  Device faulty(test::device().info(), Sources(folder.path()));
  EXPECT_THAT([&] { denoised_video(kVideo, pan(2, 10), 3, {}, Scan::kProgressive, faulty); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("gave a wrong result")));
}

TEST(CameraCuts, AreToldFromMotionAndNoise) {
  const auto is_cut = [](const Bytes& before, const Bytes& after) {
    return Thumbnail({kVideoFormat, after}).is_cut_from(Thumbnail({kVideoFormat, before}));
  };
  for (const double noise : {0, 5, 25}) {
    EXPECT_FALSE(is_cut(pan(2, noise)[0], pan(2, noise)[1])) << noise;
    EXPECT_TRUE(is_cut(pan(1, noise)[0], pan(1, noise, 1)[0])) << noise;
  }
}

TEST(CameraModel, HasAWeightForEachConnection) {
  EXPECT_EQ(fitted_weights().size(),
            (kInputs + 1) * kHidden + (kHidden + 1) * kNarrow + (kNarrow + 1) * kConstants);
}

}  // namespace
}  // namespace clscope::camera
