// From a scan's file to what is on the screen, for every orientation that a file can state.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <glm/gtc/quaternion.hpp>
#include <string>
#include <vector>

#include "graphics/view.hpp"
#include "tests/media/volume_files.hpp"
#include "tests/support/view_run.hpp"

namespace clscope {
namespace {

#if CLSCOPE_MEDIA

constexpr Extent kScanSize{4, 5, 6};
constexpr Extent kScanCanvas{32, 32};

/// The 48 ways to lay an array's axes along a patient's, each tilted a little. A column is the direction of
/// one axis, toward the patient's right, front and head.
std::vector<glm::dmat3> all_orientations() {
  const glm::dmat3 tilt = glm::mat3_cast(glm::angleAxis(0.2, glm::normalize(glm::dvec3(1, 2, 3))));
  std::vector<glm::dmat3> all;
  std::array order{0, 1, 2};
  do {
    for (int signs = 0; signs < 8; ++signs) {
      glm::dmat3 steps(0);
      for (int axis = 0; axis < 3; ++axis) steps[axis][order.at(axis)] = (signs >> axis & 1) != 0 ? -1 : 1;
      all.push_back(tilt * steps);
    }
  } while (std::ranges::next_permutation(order).found);
  return all;
}

/// Bytes that are bright only in the eighth of the volume at the patient's left, front and head.
std::string marked_voxels(const glm::dmat3& steps) {
  std::string voxels;
  for (std::size_t position = 0; position < kScanSize.count(); ++position) {
    const Index voxel = index_at(position, kScanSize);
    const glm::dvec3 place = steps * glm::dvec3(voxel.x - 1.5, voxel.y - 2, voxel.z - 2.5);
    voxels += place.x < -0.4 && place.y > 0.4 && place.z > 0.4 ? 'd' : '\0';
  }
  return voxels;
}

/// `space` is the header's line, and `signs` turn right, front and head into its coordinates.
std::string nrrd_scan(const glm::dmat3& steps, const std::string& space, glm::dvec3 signs = glm::dvec3(1)) {
  std::string text = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 5 6\nencoding: raw\n";
  if (!space.empty()) {
    text += space + "\nspace directions:";
    for (int axis = 0; axis < 3; ++axis) {
      const glm::dvec3 step = steps[axis] * signs;
      text += fmt::format(" ({},{},{})", step.x, step.y, step.z);
    }
    text += '\n';
  }
  return text + '\n' + marked_voxels(steps);
}

/// A NIfTI-1 file whose voxels lie as `steps` say. A transform that is null is not set.
std::string nifti_scan(const glm::dmat3& steps, const glm::dmat3* sform, const glm::dmat3* qform) {
  std::string header(352, '\0');
  const auto put = [&](std::size_t offset, const auto& value) {
    std::memcpy(&header[offset], &value, sizeof value);
  };
  put(0, std::int32_t{348});
  put(40, std::array<std::int16_t, 8>{3, 4, 5, 6, 1, 1, 1, 1});
  put(70, std::array<std::int16_t, 2>{2, 8});
  put(76, glm::vec4(1));
  put(108, 352.0F);
  put(344, "n+1");
  if (sform != nullptr) {
    put(254, std::int16_t{1});
    put(280, glm::mat3x4(glm::transpose(*sform)));
  }
  if (qform != nullptr) {
    const double handedness = glm::sign(glm::determinant(*qform));
    const glm::dquat turn = glm::quat_cast(glm::dmat3((*qform)[0], (*qform)[1], handedness * (*qform)[2]));
    put(76, static_cast<float>(handedness));
    put(252, std::int16_t{1});
    put(256, glm::vec3((turn.w < 0 ? -1.0 : 1.0) * glm::dvec3(turn.x, turn.y, turn.z)));
  }
  return header + marked_voxels(steps);
}

class ScanView : public test::VolumeFile {
 protected:
  void open(const std::string& contents) {
    test::require_gl();
    const std::filesystem::path file = path(std::to_string(files_++));
    write_file(file, contents);
    scan = load_volume(file, "");
  }

  static Settings look_of(const std::string& changes) {
    Settings look(view_type(ViewKind::kVolume).parameters);
    look.apply("wipe=0 " + changes);
    return look;
  }

  [[nodiscard]] Painter painter(const std::string& changes, Extent canvas = kScanCanvas) const {
    return view_type(ViewKind::kVolume).paint(std::array{&scan, &scan}, look_of(changes), canvas);
  }

  /// The captions in their order: left before right, and the bar's top, bottom and middle.
  [[nodiscard]] std::string captions(const std::string& changes) const {
    const Storage storage(scan, Use::kTexture3d);
    std::string text;
    for (const Caption& one : view_type(ViewKind::kVolume)
                                  .captions("", std::array{&storage, &storage}, look_of(changes), {800, 600}))
      text += fmt::format("{}{} ", one.text, one.is_small ? "" : one.position.x < 400 ? "<" : ">");
    return text;
  }

  /// Where the bright voxels appear, from the middle of the canvas.
  [[nodiscard]] glm::dvec2 bright_place(const std::string& changes) const {
    const Painter paint = painter(changes + " colour_bar=off");
    glm::dvec3 sum(0);
    for (std::size_t pixel = 0; pixel < kScanCanvas.count(); ++pixel) {
      const Index at = index_at(pixel, kScanCanvas);
      if (paint({at.x + 0.5, at.y + 0.5}).x > 0.3) sum += glm::dvec3(at.x - 15.5, at.y - 15.5, 1);
    }
    return glm::dvec2(sum) / sum.z;
  }

  void expect_true_sides() const {
    struct Sight {
      std::string look;
      std::string marks;
      double side;  ///< 1 if the bright part belongs on the right, and -1 if on the left.
    };
    for (const Sight& sight : {Sight{"view=solid", "R< L> ", 1},
                               {"view=maximum yaw=180", "L< R> ", -1},
                               {"view=maximum yaw=90", "A< P> ", -1},
                               {"view=slice axis=z slice_z=0.99", "R< L> ", 1},
                               {"view=slice axis=y slice_y=0.99", "R< L> ", 1},
                               {"view=slice axis=x slice_x=0.99", "P< A> ", 1}}) {
      EXPECT_EQ(captions(sight.look + " colour_bar=off"), sight.marks) << sight.look;
      const glm::dvec2 place = bright_place(sight.look);
      EXPECT_GT(place.x * sight.side, 2) << sight.look;
      // The head is at the top, or in an axial slice the front.
      EXPECT_GT(place.y, 2) << sight.look;
    }
  }

  Array scan{Layout{}};

 private:
  int files_ = 0;
};

TEST_F(ScanView, TheMarksAreOnThePatientsSidesInEveryOrientation) {
  for (const glm::dmat3& steps : all_orientations()) {
    for (const std::string& file :
         {nrrd_scan(steps, "space: right-anterior-superior"), nrrd_scan(steps, "space: LAS", {-1, 1, 1}),
          nrrd_scan(steps, "space: left-posterior-superior", {-1, -1, 1}), nifti_scan(steps, &steps, nullptr),
          nifti_scan(steps, nullptr, &steps), nifti_scan(steps, &steps, &steps)}) {
      open(file);
      expect_true_sides();
      ASSERT_FALSE(HasFailure()) << testing::PrintToString(file);
    }
  }
}

TEST_F(ScanView, NoSideIsMarkedUnlessTheFileSaysWhichIsWhich) {
  const glm::dmat3 steps(1);
  const glm::dmat3 mirrored(-1, 0, 0, 0, 1, 0, 0, 0, 1);
  const glm::dmat3 flat(1, 1, 0, 1, 1, 0, 0, 0, 1);
  for (const std::string& file :
       {nrrd_scan(steps, ""), nrrd_scan(steps, "space dimension: 3"), nrrd_scan(steps, "space: scanner-xyz"),
        nrrd_scan(steps, "space: 3D-right-handed"), nrrd_scan(steps, "space: 3D-left-handed"),
        nrrd_scan(flat, "space: RAS"), nifti_scan(steps, nullptr, nullptr),
        nifti_scan(steps, &steps, &mirrored)}) {
    open(file);
    for (const char* look : {"colour_bar=off", "view=three colour_bar=off"})
      EXPECT_EQ(captions(look), "") << testing::PrintToString(file);
  }
}

TEST_F(ScanView, AFileOpensWholeAndGreyWithABarInItsOwnUnits) {
  open(nrrd_scan(glm::dmat3(1), ""));
  EXPECT_EQ(captions(""), "100 0 50 ");
  EXPECT_EQ(captions("level=1000 window=1"), "1000.5 999.5 1000 ");
  const glm::dvec3 middle = painter("view=solid surface=-10")({16.5, 16.5});
  EXPECT_TRUE(middle.x == middle.y && middle.y == middle.z);

  // With this level all of the volume is white, so none of the canvas's border may be.
  const auto touches_border = [&](const std::string& changes, Extent canvas) {
    const Painter paint = painter("view=maximum level=-1000 colour_bar=off " + changes, canvas);
    EXPECT_GT(paint(to_vector(canvas) / 2.0).x, 0.9);
    bool touches = false;
    for (std::size_t pixel = 0; pixel < canvas.count(); ++pixel) {
      const Index at = index_at(pixel, canvas);
      if (at.x % (canvas.x - 1) == 0 || at.y % (canvas.y - 1) == 0)
        touches |= paint({at.x + 0.5, at.y + 0.5}).x > 0.9;
    }
    return touches;
  };
  for (const char* camera : {"", "yaw=40 pitch=35"}) {
    EXPECT_FALSE(touches_border(camera, {90, 50})) << camera;
    EXPECT_FALSE(touches_border(camera, {50, 90})) << camera;
  }
  EXPECT_TRUE(touches_border("yaw=40 pitch=35 zoom=1", {90, 50}));
}

TEST_F(ScanView, ACroppedScanOpensAsThreeSlices) {
  for (const bool is_cropped : {false, true}) {
    std::string voxels(kScanSize.count(), is_cropped ? 'd' : '\0');
    voxels.at(Layout{kScanSize}.offset({2, 2, 2})) = is_cropped ? '\0' : 'd';
    const std::string file = nrrd_scan(glm::dmat3(1), "space: RAS");
    open(file.substr(0, file.size() - voxels.size()) + voxels);
    EXPECT_EQ(captions(""), captions(is_cropped ? "view=three" : "view=solid"));
    EXPECT_NE(captions("view=three"), captions("view=solid"));
  }
}

TEST_F(ScanView, TheCursorNamesTheVoxelThatIsDrawnUnderIt) {
  open(nrrd_scan(all_orientations().at(29), "space: RAS"));
  for (std::size_t position = 0; position < kScanSize.count(); ++position)
    scan.as<float>()[position] = static_cast<float>(position);
  const Storage storage(scan, Use::kTexture3d);
  const std::array data{&storage, &storage};
  const std::string changes = "view=slice axis=y slice_y=0.2 level=127.5 window=255 colour_bar=off";
  const Painter paint = painter(changes, {900, 600});
  for (const glm::dvec2 position : {glm::dvec2(300, 120), glm::dvec2(470, 330), glm::dvec2(610, 480)}) {
    const Probe probe = view_type(ViewKind::kVolume).probe(position, data, look_of(changes), {900, 600});
    ASSERT_EQ(probe.elements.size(), 2U);
    EXPECT_NEAR(255 * paint(position).x, scan.number(scan.layout().offset(probe.elements[1].index)), 0.45);
  }
  EXPECT_TRUE(
      view_type(ViewKind::kVolume).probe({5, 300}, data, look_of(changes), {900, 600}).elements.empty());
  EXPECT_TRUE(view_type(ViewKind::kVolume)
                  .probe({450, 300}, data, look_of("view=solid"), {900, 600})
                  .elements.empty());
}

#endif

}  // namespace
}  // namespace clscope
