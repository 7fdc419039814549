#include <gmock/gmock.h>

#include <random>

#include "core/text.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "scenes/catalogue.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/program.hpp"
#include "ui/files/preset.hpp"
#include "ui/files/window_state.hpp"

namespace clscope::test {
namespace {

using UserFilesTest = ProgramTest;

void randomise(Settings& settings, std::mt19937& random) {
  for (const Settings::Entry& entry : settings.entries()) {
    if (const auto* real = std::get_if<RealParam>(&entry.parameter))
      settings.set_nearest(*real, std::uniform_real_distribution(real->min, real->max)(random));
    if (const auto* whole = std::get_if<IntParam>(&entry.parameter)) {
      const int steps = std::uniform_int_distribution(0, (whole->max - whole->min) / whole->step)(random);
      settings.set(whole->name, std::to_string(whole->min + steps * whole->step));
    }
  }
}

TEST_F(UserFilesTest, APresetOfAnySceneComesBackExactly) {
  std::mt19937 random(1);
  for (int round = 0; round < 10; ++round) {
    for (const Scene* scene : all_scenes()) {
      Preset saved{default_job(*scene), std::string(scene->variants.back().name)};
      saved.job.variant = scene->variants.front().name;
      saved.job.seed = 1'000'000'000 - round;
      if (scene->takes == InputKind::kPicture) saved.job.input = path("it's \"here\".png");
      randomise(saved.job.settings, random);
      randomise(saved.job.look, random);
      save_preset(preset_path("talk"), saved);
      const auto [job, race] = load_preset(preset_path("talk"));
      EXPECT_EQ(job.scene, scene);
      EXPECT_TRUE(job.settings == saved.job.settings && job.look == saved.job.look) << scene->name;
      EXPECT_EQ(std::tie(job.variant, job.seed, job.input, race),
                std::tie(saved.job.variant, saved.job.seed, saved.job.input, saved.race));
    }
  }
  EXPECT_THAT(list_presets(), testing::ElementsAre("talk"));
}

TEST_F(UserFilesTest, ABadPresetIsRefusedWithItsCause) {
  const std::string start = R"({"clscope_preset": 1, "scene": "nlm", )";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "line 1"},
           {R"({"format": 1, "results": []})", "no field \"clscope_preset\""},
           {R"({"clscope_preset": 2})", "format 2"},
           {start + R"("varient": "cpu"})", "unknown field 'varient'"},
           {start + R"("race": "all"})", "unknown variant 'all'"},
           {start + R"("params": {"serch": 9}})", "unknown parameter 'serch'"},
           {start + R"("params": {"strength": "0,5"}})", "not '0,5'"},
           {start + R"("input": "scan.nii"})", "names a volume"},
           {std::string(100'000, '['), "nested"}}) {
    write_file(path("bad.json"), text);
    EXPECT_THAT([&] { load_preset(path("bad.json")); },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause)));
  }
  EXPECT_THROW(save_preset(path("bad.json"), {default_job(find_scene("nlm"))}), UsageError);
  EXPECT_EQ(read("bad.json").size(), 100'000);

  write_file(path("notepad.json"),
             "\xEF\xBB\xBF" + start + "\r\n\"input\": \"a.png\", \"params\": {\"Search\": 9.0}}\r\n");
  const Job job = load_preset(path("notepad.json")).job;
  EXPECT_THAT(job.settings.changes(), testing::ElementsAre("search=9"));
  EXPECT_EQ(job.input, path("a.png"));
}

TEST_F(UserFilesTest, DamagedWindowStateIsNoObstacle) {
  std::filesystem::create_directories(state_folder());
  for (const char* damage :
       {"", "{\"size\": \"12", "[1]", R"({"size": "0x0", "tab": "Gone"})", R"({"full_screen": 3})"}) {
    write_file(state_folder() / "window.json", damage);
    EXPECT_EQ(recall_window_state().size, WindowState().size) << damage;
    remember_window_state({.large_text = true}, {.size = {800, 600}, .large_text = true, .tab = Tab::kSpeed});
    const WindowState state = recall_window_state();
    EXPECT_TRUE(state.size == (Extent{800, 600}) && state.tab == Tab::kSpeed && !state.large_text) << damage;
  }
}

}  // namespace
}  // namespace clscope::test
