#include <csignal>

#include "core/text.hpp"
#include "platform/environment.hpp"
#include "scenes/catalogue.hpp"
#include "tests/support/desktop.hpp"
#include "tests/support/fixtures.hpp"

namespace clscope::test {
namespace {

const std::string kLittleMesh = "deformer --interop copy --size 1000x520 --set mesh=40 ";
const std::string kLittleVolume = "volume --interop copy --size 760x520 --set size=9 ";
constexpr Box kWholeWindow{{0, 0}, {760, 520}};
constexpr int kTabsRow = 202;

class PresentingTest : public WindowTest {
 protected:
  /// Closes the window with Esc.
  Ending close() {
    xdotool("key Escape");
    return program->wait();
  }
  /// As an editor does that saves through a rename.
  void save_in_kernel_dir(const std::string& file, const std::string& right, const std::string& wrong) {
    plant_fault(path("new"), file, right, wrong);
    std::filesystem::create_directories(path("k/" + file).parent_path());
    std::filesystem::rename(path("new/" + file), path("k/" + file));
  }
};

TEST_F(PresentingTest, EverySceneShowsEveryTab) {
  for (const Scene* scene : all_scenes()) {
    std::string small;
    for (const std::string& assignment : split(scene->tiny_cases.front(), ' '))
      small += " --set " + assignment;
    open(fmt::format("{} --interop copy --size 760x520{}", scene->name, small));
    ASSERT_TRUE(is_titled("copy)")) << scene->name;
    xdotool("key space");
    // The row of tabs, from Present back to Scene.
    for (const int x : {290, 210, 130, 50}) click(x, kTabsRow);
    EXPECT_THAT(close(), testing::AllOf(Ends(0, "The first came"), Ends(0, "The panel took"))) << scene->name;
  }
}

TEST_F(PresentingTest, TheLayoutChangesByKeyAndIsRememberedButOptionsAreNot) {
  start_window_manager();
  open(kLittleVolume + "--large-text");
  ASSERT_TRUE(is_titled("copy)"));
  xdotool("key space");
  Array last = grab_still();
  for (const char* key : {"h", "question", "Escape"}) {
    xdotool(fmt::format("key {}", key));
    EXPECT_TRUE(eventually([&] { return share_changed(last, grab(), kWholeWindow) > 0.2; })) << key;
    last = grab_still();
  }
  xdotool("key F11");
  EXPECT_TRUE(eventually([&] { return grab().size() == Extent{1400, 1000}; }));
  xdotool("key Escape");
  EXPECT_TRUE(eventually([&] { return grab().size() == Extent{760, 520}; }));
  xdotool("windowsize WINDOW 700 500");
  EXPECT_EQ(grab_still().size(), (Extent{700, 500}));
  EXPECT_THAT(close(), Ends(0));

  open("--interop copy --set mesh=40");
  ASSERT_TRUE(is_titled("copy)"));
  xdotool("key ctrl+c");
  EXPECT_THAT(close(), Ends(0, "clscope deformer --set mesh=40 --interop copy --size 700x500 --no-panel\n"));
}

TEST_F(PresentingTest, ATourSkipsWhatFailsAndAClickerTakesOver) {
  const std::vector<Variant>& variants = find_scene("volume").variants;
  const auto at = [&](std::size_t place) {
    return is_titled(fmt::format("({}, copy)", variants[place].name));
  };
  plant_fault(path("k"), fmt::format("glsl/blur/{}.comp", variants[1].name), "void main", "void misspelt");
  open(kLittleVolume + "--kernel-dir k --tour --tour-pace 1h");
  ASSERT_TRUE(at(0));
  xdotool("key Next");
  ASSERT_TRUE(at(2));
  xdotool("key Prior");
  ASSERT_TRUE(at(0));
  EXPECT_THAT(close(), Ends(0, fmt::format("The tour skips volume {}", variants[1].name)));

  open("--interop copy --size 760x520 --set mesh=40 --set resolution=131x67 --tour all --tour-pace 1s");
  EXPECT_TRUE(is_titled("nlm (brute, copy)"));
}

TEST_F(PresentingTest, AVariantNeverRacesItself) {
  // On a CPU device, auto is cpu.
  for (const auto& [options, race] :
       {std::pair("--race cpu", "(cpu against analytic, copy)"),
        std::pair("--variant cpu --race auto", "(cpu against analytic, copy)")}) {
    open(kLittleMesh + options);
    ASSERT_TRUE(is_titled(race));
    xdotool("key Up");
    EXPECT_TRUE(is_titled("(analytic against cpu, copy)"));
    EXPECT_THAT(close(), Ends(0));
  }
}

TEST_F(PresentingTest, AKeyInjectsAFaultUnderABannerAndRemovesIt) {
  const auto has_banner = [&] {
    const auto is_red = [](int red, int green, int /*blue*/) { return red > 100 && green < 40; };
    return share_of_pixels(grab(), {{400, 0}, {600, 30}}, is_red) > 0.5;
  };
  // Only a fault from the command line counts towards the exit status.
  for (const bool is_given : {false, true}) {
    open(kLittleMesh + (is_given ? "--verify --inject nan" : "--verify"));
    for (const bool is_in : {is_given, !is_given, is_given}) {
      ASSERT_TRUE(is_titled(is_in ? ", wrong" : ", right"));
      EXPECT_TRUE(eventually([&] { return has_banner() == is_in; }));
      xdotool("key j");
    }
    EXPECT_THAT(close(), Ends(is_given ? 1 : 0, "numbers are wrong"));
  }
}

TEST_F(PresentingTest, AWrongRivalFailsTheRace) {
  const std::string_view rival = find_scene("volume").variants[1].name;
  EXPECT_THAT(run("clscope volume --race misspelt"), Ends(2, "unknown variant 'misspelt'"));
  plant_fault(path("k"), "glsl/blur/voxel.glsl", "27.0", "26.0");
  for (const bool is_wrong : {false, true}) {
    open(fmt::format("{} --verify --race {} {}", kLittleVolume, rival, is_wrong ? "--kernel-dir k" : ""));
    ASSERT_TRUE(is_titled(fmt::format("against {}, copy), {}", rival, is_wrong ? "wrong" : "right")));
    xdotool("key x");
    EXPECT_TRUE(
        eventually([&] { return xdotool("getwindowname WINDOW").find("against") == std::string::npos; }));
    EXPECT_THAT(close(), Ends(is_wrong ? 1 : 0));
  }
}

TEST_F(PresentingTest, SavedFilesAreRebuiltAndTheLastGoodOneRunsOn) {
  const std::string kernel = "cl/deformer/waves.cl";
  plant_fault(path("k"), kernel, "0.075f", "0.075f");
  open(kLittleMesh + "--kernel-dir k --verify");
  ASSERT_TRUE(is_titled("copy), right"));
  save_in_kernel_dir("glsl/mesh/lighting.glsl", "diffuse + specular + rim", "misspelt");
  ASSERT_TRUE(is_titled("edit refused, right"));
  const Array refused = grab();
  EXPECT_TRUE(eventually([&] { return share_changed(refused, grab(), {{520, 200}, {300, 120}}) > 0.2; }));
  std::filesystem::remove(path("k/glsl/mesh/lighting.glsl"));
  ASSERT_TRUE(is_titled("copy), right"));

  save_in_kernel_dir(kernel, "0.075f", "0.175f");
  ASSERT_TRUE(is_titled("edited, wrong"));
  EXPECT_THAT(close(), Ends(1));
}

TEST_F(PresentingTest, APresetFillsInWhatTheCommandLineLeavesOpen) {
  write_file(path("talk.json"), R"({"clscope_preset": 1, "scene": "deformer", "race": "analytic", "seed": 7,
                                    "params": {"mesh": 33, "yaw": 10.5}})");
  EXPECT_THAT(run("clscope volume --preset talk.json"), Ends(2, "is of deformer, not volume"));
  open("--preset talk.json --set mesh=40 --interop copy --size 760x520");
  ASSERT_TRUE(is_titled("against analytic, copy)"));
  xdotool("key ctrl+c");
  EXPECT_THAT(close(), Ends(0,
                            "clscope deformer --set mesh=40 --set yaw=10.5 --seed 7 --race analytic "
                            "--interop copy --size 760x520\n"));
}

}  // namespace
}  // namespace clscope::test
