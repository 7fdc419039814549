// What is done with a sketch's text before any driver sees it.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "engine/job.hpp"
#include "platform/files.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/sketch/program.hpp"
#include "scenes/sketch/sketch.hpp"
#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kPlainPixel = "float4 pixel(float2 uv, Frame frame) { return 1; }\n";

Job job_of_text(const std::string& text) { return default_job(sketch_scene("my sketch.cl", text, {})); }

std::vector<std::string> sliders_in(const std::string& text) {
  std::vector<std::string> found;
  for (const sketch::Slider& slider : sketch::declarations_of("a.cl", text + kPlainPixel).sliders) {
    const RealParam& range = slider.parameter;
    found.push_back(
        fmt::format("{}:{} {} {} {}", slider.line, range.name, range.initial, range.min, range.max));
  }
  return found;
}

SketchError refusal_of_text(const std::string& text) {
  try {
    job_of_text(text);
  } catch (const UsageError& error) {
    return first_sketch_error("my sketch.cl", error.what());
  }
  return {-1, "it was accepted"};
}

TEST(SketchText, SlidersAreReadHoweverTheyAreWritten) {
  EXPECT_THAT(sliders_in("SLIDER(a,\u00A01, -2, +3); SLIDER ( Big , .5F,- 1e-1f, 1.e1 )\n"
                         "SLIDER(c, /* first */ 0.25f,\n 0, // least\n 1)\n"),
              ElementsAre("1:a 1 -2 3", "1:big 0.5 -0.1 10", "2:c 0.25 0 1"));
}

TEST(SketchText, WhatTheCompilerWouldNotSeeMakesNoSlider) {
  EXPECT_THAT(sliders_in("// SLIDER(a, 1, 0, 2) \\\n SLIDER(b, 1, 0, 2)\n"
                         "/* SLIDER(c, 1, 0, 2)\n#include \"x\" */\n"
                         "#if 0\nit's SLIDER(d, 1, 0, 2)\n#ifdef X\n#else\nSLIDER(e, 1, 0, 2)\n#endif\n"
                         "#else\nSLIDER(f, 1, 0, 2)\n#endif\n"
                         "#if 1\nSLIDER(g, 1, 0, 2)\n#else\nSLIDER(g, 2, 0, 2)\n#endif\n"
                         "constant char text[] = \"\\\" SLIDER(h, 1, 0, 2)\";\n"),
              ElementsAre("12:f 1 0 2", "15:g 1 0 2"));
}

TEST(SketchText, AMistakeIsRefusedWithItsLine) {
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"SLIDER(b, 1, 0)", "three plain numbers"},
           {"SLIDER(b, 1, 0, 2 * M_PI)", "three plain numbers"},
           {"SLIDER(b, 1, 0, 1e99)", "three plain numbers"},
           {"SLIDER(2, 1, 0, 2)", "a name"},
           {"SLIDER(b, 1, 1, 1)", "must be below"},
           {"SLIDER(b, 0, 1, 2)", "outside its range"},
           {"SLIDER(A, 1, 0, 2)", "line 1 already has"},
           {"SLIDER(time, 1, 0, 2)", "uses the name time"},
           {"SLIDER(check, 1, 0, 2)", "uses the name check"},
           {"SLIDER(Zoom, 1, 0, 2)", "uses the name Zoom"},
           {"#include \"mine.h\"", "one file"},
           {"float voxel(float3 p, Frame f) { return 0; }", "has both"}}) {
    const SketchError error = refusal_of_text(fmt::format("SLIDER(a, 1, 0, 2)\n{}{}", kPlainPixel, line));
    EXPECT_EQ(error.line, 3) << line;
    EXPECT_THAT(error.words, HasSubstr(words));
  }
  EXPECT_THAT(refusal_of_text("").words, HasSubstr("defines one of"));
  EXPECT_EQ(refusal_of_text("\nfloat3 vertex(float2 uv) {}").line, 2);
  EXPECT_EQ(refusal_of_text("float3 vertex(float2 uv, Frame f) {\nreturn input(uv, f).xyz; }").line, 2);
}

TEST(SketchText, AUsersOwnHelperIsNotTakenForOneOfOurs) {
  const Scene& scene = *job_of_text(
                            "float voxel(float3 p) { return 0; }\nfloat input(float x) { return x; }\n"
                            "float4 pixel(float2 uv, Frame f) { return input(voxel(0)); }")
                            .scene;
  EXPECT_EQ(scene.view, ViewKind::kPicture);
  EXPECT_EQ(scene.takes, InputKind::kNone);
}

TEST(SketchText, DamagedTextIsReadOrRefusedWithinItsLines) {
  std::mt19937 random(1);
  constexpr std::string_view kLetters = "\"'\\/*#(),-\n 0e.\x80";
  for (int trial = 0; trial < 400; ++trial) {
    std::string text(example_sketches()[trial % example_sketches().size()].text);
    for (int change = 0; change < 8; ++change)
      text[random() % text.size()] = kLetters[random() % kLetters.size()];
    text.resize(random() % text.size());
    EXPECT_LE(refusal_of_text(text).line, std::ranges::count(text, '\n') + 1) << text;
  }
}

TEST(SketchText, EachDriversLogPointsAtTheUsersLine) {
  const sketch::Program program("a: b.cl", "\n" + kPlainPixel + "int i = oops;\n");
  const Sources sources = program.sources({});
  const std::string whole = sources.load("cl/sketch/picture.cl");
  const auto line_in_whole = std::count(whole.begin(), whole.begin() + whole.find("oops"), '\n') + 1;
  for (const std::string& log :
       {std::string(
            "error: cl/sketch/yours.cl:3:9 <Spelling=/tmp/pocl/tempfile.cl:1:2>: no oops\nDevice failed"),
        std::string("cl/sketch/yours.cl:3:9: error: no oops\ninput.cl:1:1: note: here"),
        fmt::format("<kernel>:{}:9: error: no oops\nint i = oops;\n        ^", line_in_whole)}) {
    const std::string message = program.in_users_lines(sources.with_file_names("cl/sketch/picture.cl", log));
    EXPECT_EQ(message, "a: b.cl:3:9: error: no oops\n    int i = oops;");
    EXPECT_EQ(first_sketch_error("a: b.cl", message).line, 3);
  }
  EXPECT_THAT(program.in_users_lines("cl/sketch/picture.cl:70:1: error: expected '}'"),
              HasSubstr("a: b.cl:3: error: expected '}'"));
}

TEST(SketchText, AnEditKeepsTheSlidersThatWereMoved) {
  Job old = job_of_text("SLIDER(a, 1, 0, 9) SLIDER(b, 1, 0, 9) SLIDER(c, 1, 0, 9) SLIDER(d, 1, 0, 9)" +
                        kPlainPixel);
  old.settings.apply("a=5 b=5 c=5 d=5 size=8x4");
  old.set("zoom", "2");
  const Job fresh = carry_over(
      old, job_of_text("SLIDER(e, 7, 0, 9) SLIDER(a, 1, 0, 9) SLIDER(b, 2, 0, 9) SLIDER(c, 1, 0, 3)" +
                       kPlainPixel));
  EXPECT_THAT(fresh.settings.changes(), ElementsAre("a=5", "c=3", "size=8x4"));
  EXPECT_THAT(fresh.look.changes(), ElementsAre("zoom=2"));
  const Job volume = carry_over(old, job_of_text("SLIDER(a, 1, 0, 9) float voxel(float3 p, Frame f) {}"));
  EXPECT_THAT(volume.settings.changes(), ElementsAre("a=5"));
}

TEST(SketchText, StartersAreShortAndExamplesAreFoundByName) {
  for (const BuiltInSketch& starter : starter_sketches()) {
    EXPECT_LT(std::ranges::count(starter.text, '\n'), 15);
    EXPECT_FALSE(sketch::declarations_of(starter.name, starter.text).sliders.empty());
  }
  EXPECT_GE(example_sketches().size(), 8);
  for (const BuiltInSketch& example : example_sketches())
    EXPECT_EQ(default_job(find_scene(example.name)).scene->title, example.title);
}

TEST(SketchFile, ByteOrderMarksAndLineEndingsMakeNoDifference) {
  const TemporaryFolder folder;
  const auto read_back = [&](const std::string& bytes) {
    write_file(folder.path() / "a.cl", bytes);
    return read_sketch(folder.path() / "a.cl");
  };
  using namespace std::string_literals;
  for (const std::string& bytes : {"\xEF\xBB\xBF\xC3\xA9\r\n\r\nz"s, "\xC3\xA9\r\rz"s,
                                   "\xFF\xFE\xE9\0\r\0\n\0\n\0z\0"s, "\xFE\xFF\0\xE9\0\n\0\n\0z"s})
    EXPECT_EQ(read_back(bytes), "\xC3\xA9\n\nz");
  EXPECT_THROW(read_back("z\0z\0"s), UsageError);
}

TEST(SketchFile, ASaveThroughARenameIsNoticedOnce) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "a.cl";
  SketchWatch watch(file, "old");
  const auto changes_within = [&](Seconds time) {
    return eventually([&] { return watch.poll().has_value(); }, time);
  };
  EXPECT_FALSE(changes_within(Seconds(0.2)));
  write_file(file, "new");
  EXPECT_TRUE(eventually([&] { return watch.poll() == "new"; }));
  EXPECT_FALSE(changes_within(Seconds(0.4)));
}

}  // namespace
}  // namespace clscope::test
