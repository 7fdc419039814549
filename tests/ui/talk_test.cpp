#include "ui/files/talk.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <random>
#include <set>

#include "core/text.hpp"
#include "engine/fault.hpp"
#include "platform/files.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/sketch/sketch.hpp"
#include "tests/support/desktop.hpp"

namespace clscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kTalkSketch =
    "SLIDER(height, 0.1f, 0.0f, 0.5f)\n"
    "float3 vertex(float2 uv, Frame frame) { return (float3)(uv.x, frame.height * uv.x, uv.y); }\n";

std::string talk_of(const std::string& stops) { return R"({"clscope_talk": 1, "stops": [)" + stops + "]}"; }

using TalkFileTest = ProgramTest;

TEST_F(TalkFileTest, AStopIsANameOrAnObjectAndPathsStartAtTheTalk) {
  std::filesystem::create_directory(path("my talk"));
  write_file(path("my talk/a wave.cl"), kTalkSketch);
  write_file(path("my talk/near.json"),
             R"({"clscope_preset": 1, "scene": "nlm", "race": "brute", "params": {"search": 9, "zoom": 2}})");
  write_file(path("my talk/talk.json"), "\xEF\xBB\xBF// Monday\r\n" + talk_of(R"(
      "Matmul", "a wave.cl", "near.json", "scans/head.nii", "camera",
      {"preset": "near.json", "params": {"zoom": 3}, "title": "Näher", "caption": " π ≈ 3 ",
       "verify": true, "inject": "nan"})"));
  const auto stops = load_talk(path("my talk/talk.json"), {true, {.assignments = {"patch=3"}}});
  ASSERT_EQ(describe_problems("", stops), "");
  ASSERT_EQ(stops.size(), 6);
  EXPECT_THAT(stops[0].job.settings.changes(), ElementsAre("n=1024"));
  EXPECT_EQ(stops[1].job.scene->sketch->text, kTalkSketch);
  EXPECT_THAT(stops[2].job.look.changes(), ElementsAre("zoom=2"));
  EXPECT_EQ(stops[3].job.scene->name, "volume");
  EXPECT_EQ(stops[3].job.input, path("my talk/scans/head.nii"));
  EXPECT_EQ(stops[4].job.input, "camera");
  const TourStop& last = stops[5];
  EXPECT_THAT(last.job.settings.changes(), ElementsAre("search=9", "patch=3"));
  EXPECT_THAT(last.job.look.changes(), ElementsAre("zoom=3"));
  EXPECT_EQ(last.race + last.title + last.caption, "bruteNäherπ ≈ 3");
  EXPECT_TRUE(last.verifies && last.fault == Fault::kNan);
}

TEST_F(TalkFileTest, EveryBadStopIsNamedByItsNumber) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("nbdy")", "unknown scene 'nbdy'"},
      {R"("gone.cl")", "cannot read"},
      {R"("gone.json")", "cannot load the preset"},
      {"7", "a stop is a name or an object"},
      {R"({"caption": "Hello"})", "it names no scene"},
      {R"({"scene": "nlm", "captoin": ""})", "unknown field 'captoin'"},
      {R"({"scene": "nlm", "params": {"serch": 9}})", "unknown parameter 'serch'"},
      {R"({"scene": "nlm", "preset": "a.json"})", "it names both"},
      {R"({"scene": "nlm", "verify": "no"})", "verify must be true or false"},
      {R"({"scene": "nlm", "inject": "hang"})", "inject"},
      {R"({"scene": "knot", "race": "auto"})", "knot has only one variant"},
      {R"({"scene": "nlm", "caption": ")" + std::string(301, 'x') + "\"}", "its caption has 301"}};
  write_file(path("talk.json"),
             talk_of(R"("nlm", )" + list_names(cases, [](auto one) { return one.first; })));
  const std::string problems = describe_problems("talk.json", load_talk(path("talk.json"), {}));
  EXPECT_THAT(problems, HasSubstr("has 12 bad stops"));
  for (int number = 2; const auto& one : cases)
    EXPECT_THAT(problems, HasSubstr(fmt::format("stop {}: {}", number++, one.second)));
}

TEST_F(TalkFileTest, ABadFileIsRefusedWithItsCauseAndNeverWrittenTo) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"(["nlm"])", "a talk has the form"},
           {R"({"clscope_talk": 2, "stops": ["nlm"]})", "format 2"},
           {R"({"clscope_talk": 1, "stops": "nlm"})", "must be a list"},
           {R"({"clscope_preset": 1, "scene": "nlm"})", "it is a preset"},
           {talk_of("\n\"nlm\"\n\"alu\""), "line 3"},
           {talk_of(R"("nlm",)"), "none after the last"},
           {talk_of("\n{\"scene\": \"nlm\",\n\"scene\": \"alu\"}"), "line 3 has \"scene\" a second time"},
           {talk_of(join(std::vector<std::string>(201, "\"nlm\""))), "at most 200"},
           {std::string(100'000, '['), "nested"}}) {
    write_file(path("bad.json"), text);
    EXPECT_THAT([&] { load_talk(path("bad.json"), {}); },
                testing::ThrowsMessage<UsageError>(HasSubstr(cause)));
    EXPECT_THROW(add_to_talk(path("bad.json"), {default_job(find_scene("nlm"))}, false), UsageError);
    EXPECT_EQ(read("bad.json"), text);
  }
}

TEST_F(TalkFileTest, AddingAStopKeepsEveryByteThatWasWritten) {
  std::mt19937 random(18);
  const std::array gaps{"", " ", "\r\n\t", " // a ] or \"}\",\n", "/* ], */"};
  const auto gap = [&] { return std::string(gaps.at(random() % gaps.size())); };
  for (int round = 0; round < 100; ++round) {
    const std::size_t count = random() % 3;
    std::string list = gap();
    for (std::size_t place = 0; place < count; ++place)
      list +=
          (place > 0 ? "," : "") + gap() + (random() % 2 == 0 ? R"("alu")" : R"({"scene": "alu"})") + gap();
    const std::string before =
        gap() + "{\"stops\": [" + list + "]" + gap() + ", \"clscope_talk\": 1}" + gap();
    write_file(path("talk.json"), before);
    TourStop added{default_job(find_scene("nlm")), "brute", true, Fault::kSkip, "", "\"It\" [works]\n— ja"};
    added.job.set("search", "9");
    added.job.input = path("pictures/a.png");
    ASSERT_EQ(add_to_talk(path("talk.json"), added, true), count + 1) << before;

    const std::string after = read("talk.json");
    std::size_t kept = 0;
    for (const char byte : after) kept += kept < before.size() && byte == before[kept] ? 1 : 0;
    ASSERT_EQ(kept, before.size()) << after;
    ASSERT_THAT(after, HasSubstr("\"pictures/a.png\""));
    const TourStop back = load_talk(path("talk.json"), {true}).back();
    ASSERT_TRUE(back.job.settings == added.job.settings && back.verifies && back.fault == added.fault);
    ASSERT_EQ(back.race + back.caption + back.job.input, added.race + added.caption + added.job.input);
  }
}

TEST_F(TalkFileTest, APresetHoldsASavedSketchAndMovesWithIt) {
  std::filesystem::create_directory(path("old"));
  write_file(path("old/wave.cl"), kTalkSketch);
  Preset preset{default_job(find_scene(path("old/wave.cl").string()))};
  preset.job.set("height", "0.25");
  save_preset(path("old/wave.json"), preset);
  preset.job.scene = &sketch_scene(path("old/wave.cl"), kTalkSketch + "// more\n", {});
  EXPECT_THAT([&] { save_preset(path("old/wave.json"), preset); },
              testing::ThrowsMessage<UsageError>(HasSubstr("not saved")));

  std::filesystem::rename(path("old"), path("new"));
  const Job job = load_preset(path("new/wave.json")).job;
  EXPECT_EQ(job.scene->sketch->text, kTalkSketch);
  EXPECT_THAT(job.settings.changes(), ElementsAre("height=0.25"));
}

TEST(Story, HasARaceAFaultAndASketchAndNoPictureTwice) {
  for (const bool on_cpu : {false, true}) {
    const std::vector<TourStop> stops = load_story({on_cpu});
    std::set<std::string> pictures;
    for (const TourStop& stop : stops) {
      EXPECT_NE(stop.caption, "");
      EXPECT_TRUE(pictures.insert(std::string(stop.job.scene->name) + join(stop.job.look.changes())).second);
    }
    EXPECT_TRUE(std::ranges::any_of(stops, [](const TourStop& stop) { return !stop.race.empty(); }));
    EXPECT_TRUE(
        std::ranges::any_of(stops, [](const TourStop& stop) { return stop.job.scene->sketch != nullptr; }));
    EXPECT_TRUE(std::ranges::any_of(
        stops, [](const TourStop& stop) { return stop.verifies && stop.fault != Fault::kNone; }));
  }
}

class TalkWindowTest : public WindowTest {
 protected:
  bool reaches(int stop) {
    return eventually(
        [&] { return xdotool("getwindowname WINDOW").starts_with(fmt::format("clscope: stop {},", stop)); });
  }

  const std::string little = " --interop copy --size 640x400 --set mesh=24";
};

TEST_F(TalkWindowTest, AClickerDrivesATalkAndCannotEndIt) {
  write_file(path("wave.cl"), kTalkSketch);
  write_file(path("talk.json"), talk_of(R"("deformer", "wave.cl", {"scene": "nbody", "race": "plain"})"));
  open("--tour talk.json --no-panel --set bodies=200" + little);
  ASSERT_TRUE(reaches(1));
  for (const auto& [keys, stop] : {std::pair("Escape Escape Next", 2),
                                   {"Right", 3},
                                   {"Down Up", 2},
                                   {"Left", 1},
                                   {"Prior Return", 2},
                                   {"BackSpace", 1}}) {
    xdotool(fmt::format("key {}", keys));
    ASSERT_TRUE(reaches(stop)) << keys;
  }
  const auto is_black = [&] {
    const auto black = [](int red, int green, int blue) { return red + green + blue == 0; };
    return share_of_pixels(grab(), {{0, 0}, {640, 400}}, black) == 1;
  };
  for (const auto& [key, blanks] :
       {std::pair("b", true), {"Next", false}, {"period", true}, {"Escape", false}}) {
    xdotool(fmt::format("key {}", key));
    ASSERT_TRUE(eventually([&, wanted = blanks] { return is_black() == wanted; })) << key;
  }
  ASSERT_TRUE(reaches(1));
  xdotool("key t Escape");
  EXPECT_THAT(program->wait(), Ends(0));
}

TEST_F(TalkWindowTest, AllBadStopsAreReportedBeforeTheFirstFrame) {
  write_file(path("broken.cl"), "float voxel(float3 place, Frame frame) {\n  return misspelt;\n}\n");
  write_file(path("talk.json"), talk_of(R"("deformer", "nbdy", "broken.cl", "gone.png",
      {"scene": "nlm", "variant": "tensor", "params": {"resolution": "64x64"}},
      {"scene": "deformer", "params": {"group": "4096x4096"}})"));
  const Ending ending = run(fmt::format("DISPLAY={} clscope --tour talk.json --frames 1{}", display, little));
  EXPECT_THAT(ending,
              AllOf(Ends(2, "has 5 bad stops"), Ends(2, "stop 2: unknown scene"), Ends(2, "broken.cl:2"),
                    Ends(2, "stop 4: "), Ends(2, "stop 5: "), Ends(2, "stop 6: a work-group")));
  EXPECT_THAT(run("clscope --tour talk.json"), Ends(2, "stop 2: unknown scene"));
  EXPECT_THAT(run("clscope nlm --tour talk.json"), Ends(2, "takes no scene"));
}

TEST_F(TalkWindowTest, AClickReturnsToATalkThatABadOneHasInterrupted) {
  write_file(path("talk.json"), talk_of(R"("deformer", "deformer", "deformer")"));
  write_file(path("bad.json"), talk_of(R"("nbdy")"));
  open("--tour talk.json" + little);
  ASSERT_TRUE(reaches(1));
  xdotool("key Next");
  ASSERT_TRUE(reaches(2));
  xdotool("key ctrl+shift+o type 'bad.json\r'");
  ASSERT_TRUE(eventually([&] { return !xdotool("getwindowname WINDOW").starts_with("clscope: stop"); }));
  xdotool("key Next");
  EXPECT_TRUE(reaches(2));
}

TEST_F(TalkWindowTest, TheWindowStartsATalkAndLeavesOtherFilesAlone) {
  write_file(path("talk.json"), "mine");
  open("--tour deformer --tour-pace 1h" + little);
  ASSERT_TRUE(is_titled("(analytic, copy)"));
  xdotool("key t a w a F5");
  ASSERT_TRUE(reaches(1));
  xdotool("key Next");
  ASSERT_TRUE(reaches(2));
  program->signal(SIGTERM);
  EXPECT_THAT(program->wait(), Ends(0));
  EXPECT_EQ(read("talk.json"), "mine");
  EXPECT_THAT(run("cat talk-*.json"),
              Ends(0, R"("params": {"mesh": 24, "view": "wireframe"}, "caption": ""})"));
}

}  // namespace
}  // namespace clscope::test
