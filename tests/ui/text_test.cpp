#include <gmock/gmock.h>

#include <random>

#include "core/sources.hpp"
#include "core/text.hpp"
#include "tests/support/desktop.hpp"
#include "tests/support/view_run.hpp"
#include "ui/widgets/imgui_compat.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope::test {
namespace {

/// Runs inside one frame of Dear ImGui, in its own font.
class TextLayout : public testing::Test {
 protected:
  void SetUp() override {
    require_gl();
    theme_.emplace();
    ImGui::GetIO().Fonts->AddFontDefault();
    ImGui::GetIO().DisplaySize = {400, 300};
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    begin_fixed_window("test", {0, 0}, {400, 300}, 0);
  }
  void TearDown() override {
    ImGui::End();
    ImGui::EndFrame();
  }

 private:
  std::optional<Theme> theme_;
};

TEST_F(TextLayout, LinesBreakOnlyAtSpacesAndFit) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    std::vector<std::string> numbers(1 + random() % 30);
    for (std::string& number : numbers) number = fmt::format("{}.{}", random() % 1000, random() % 1000);
    const auto room = static_cast<float>(60 + random() % 200);
    const std::string lines = wrapped(join(numbers, " "), room, Font::kBody);
    EXPECT_LE(text_size(lines, Font::kBody).x, room) << lines;
    EXPECT_EQ(join(split(lines, '\n'), " "), join(numbers, " "));
  }
}

TEST_F(TextLayout, ACaptionMovesAsideOrIsLeftOut) {
  const auto vertices = [] { return ImGui::GetWindowDrawList()->VtxBuffer.Size; };
  caption("first", {200, 100}, {0.5F, 0});
  const int after_first = vertices();
  caption_if_room("second", {205, 103}, {0.5F, 0});
  EXPECT_EQ(vertices(), after_first);
  caption("third", {200, 100}, {0.5F, 0});
  EXPECT_GT(vertices(), after_first);
  EXPECT_FALSE(claim_room({200, 135}, {1, 1})) << "the third stands below the first";
  EXPECT_TRUE(claim_room({200, 90}, {1, 1}));
}

using WindowText = WindowTest;

TEST_F(WindowText, SignsInAFileNameHaveGlyphsOfTheirOwn) {
  if (embedded_files().count("fonts/code") == 0) GTEST_SKIP() << "this build has no fonts";
  ASSERT_THAT(run("clscope render deformer --set mesh=8 --size 32x32 --out ∑.png && cp ∑.png ∫.png"),
              Ends(0));
  std::vector<Array> pictures;
  for (const char* file : {"∑.png", "∫.png"}) {
    open(fmt::format("nlm --interop copy --size 760x520 --variant brute --input {}", file));
    xdotool("key space");
    ASSERT_TRUE(is_titled("paused"));
    pictures.push_back(grab_still());
    program.reset();
  }
  constexpr Box kInputField{{117, 250}, {150, 20}};
  EXPECT_GT(share_changed(pictures[0], pictures[1], kInputField), 0);
}

TEST_F(WindowText, TheValueUnderTheCursorShowsOnACard) {
  open(
      "matmul --interop copy --size 760x520 --set n=16 --variant plain --set inputs=hidden --set "
      "colours=grey");
  xdotool("key space");
  ASSERT_TRUE(is_titled("paused"));
  const auto share_of_digits = [&] {
    return share_of_pixels(grab(), {{360, 120}, {190, 200}},
                           [](int red, int green, int /*blue*/) { return green > red + 60; });
  };
  EXPECT_EQ(share_of_digits(), 0);
  xdotool("mousemove --window WINDOW 362 150");
  EXPECT_TRUE(eventually([&] { return share_of_digits() > 0; }));
  xdotool("mousemove --window WINDOW 4 4");
  EXPECT_TRUE(eventually([&] { return share_of_digits() == 0; }));
}

}  // namespace
}  // namespace clscope::test
