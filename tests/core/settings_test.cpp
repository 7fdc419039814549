#include "core/settings.hpp"

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "core/text.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

constexpr IntParam kOdd{.name = "odd", .initial = 7, .min = 3, .max = 35, .step = 2};
constexpr RealParam kLevel{.name = "level", .min = 0, .max = 1, .automatic = true};
constexpr std::array<std::string_view, 2> kWords{"first", "second"};
constexpr ChoiceParam kWord{.name = "word", .choices = kWords};
constexpr ExtentParam kBox{.name = "box", .initial = {2, 3, 4}, .dimensions = 3, .max = 99};

Settings defaults() { return Settings({kOdd, kLevel, kWord, kBox}); }

TEST(Labels, AreDeclaredOrElseMadeFromTheName) {
  EXPECT_EQ(label_of(IntParam{.name = "frames_ahead"}), "Frames ahead");
  EXPECT_EQ(label_of(IntParam{.name = "n", .label = "Length"}), "Length");
  EXPECT_EQ(as_words("gl-tiled"), "OpenGL tiled");
  EXPECT_EQ(as_words("_"), "");
  EXPECT_EQ(label_of(kWord, "second"), "Second");
  constexpr std::array<std::string_view, 2> kLabels{"1st", "2nd"};
  const ChoiceParam labelled{.name = "word", .choices = kWords, .choice_labels = kLabels};
  EXPECT_EQ(label_of(labelled, "second"), "2nd");
  EXPECT_EQ(label_of(labelled, kAuto), "Auto");
}

TEST(Settings, TakesValuesAsPeopleTypeThem) {
  Settings settings = defaults();
  settings.set("odd", " 21\r\n");
  settings.set("word", "SECOND");
  settings.set("box", "5 X 6x7");
  settings.set("level", "2e-2");
  EXPECT_THAT(settings.changes(), testing::ElementsAre("odd=21", "level=0.02", "word=second", "box=5x6x7"));
  settings.set("box", "9");
  EXPECT_EQ(settings[kBox], (Extent{9, 9, 9}));
}

TEST(Settings, ABadValueIsNamedAndChangesNothing) {
  Settings settings = defaults();
  for (const char* text :
       {"odd=8", "odd=1", "odd=37", "odd=7.0", "odd=", "odd=auto", "odd=99999999999", "level=nan",
        "level=-0.1", "level=0,5", "word=third", "box=1x2", "box=0", "box=1x2x3x4"}) {
    const Assignment bad = parse_assignment(text);
    EXPECT_THAT([&] { settings.set(bad.name, bad.value); },
                testing::ThrowsMessage<UsageError>(testing::StartsWith(bad.name + " must be")))
        << text;
  }
  EXPECT_THAT([&] { settings.apply("od=7"); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("odd, level")));
  EXPECT_EQ(settings, defaults());
}

TEST(Settings, OnlyAutoIsResolved) {
  Settings settings = defaults();
  settings.resolve(kLevel, 0.25);
  settings.resolve(kLevel, 0.5);
  EXPECT_EQ(settings[kLevel], 0.25);
}

TEST(Settings, AnyChangesReadBackExactly) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    Settings settings = defaults();
    settings.set_nearest(kLevel, std::uniform_real_distribution(-0.1, 1.1)(random));
    settings.apply(
        fmt::format("odd={} box={}x{}x1", 3 + random() % 17 * 2, 1 + random() % 99, 1 + random() % 99));
    Settings copy = defaults();
    copy.apply(join(settings.changes(), " "));
    ASSERT_EQ(copy, settings);
  }
}

TEST(Text, ReadsDurations) {
  EXPECT_EQ(parse_duration("500ms").count(), 0.5);
  EXPECT_EQ(parse_duration(" 10 M").count(), 600);
  EXPECT_EQ(parse_duration("1.5h").count(), 5400);
  for (const char* text : {"", "0", "-1s", "5x", "1,5s", "1h30m", "99999h"})
    EXPECT_THROW(parse_duration(text), UsageError) << text;
}

TEST(Text, QuotesForAShell) {
  EXPECT_EQ(shell_quoted("mesh=2"), "mesh=2");
  EXPECT_EQ(shell_quoted("it's $(x)"), R"('it'\''s $(x)')");
}

}  // namespace
}  // namespace clscope
