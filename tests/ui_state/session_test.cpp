#include "ui/state/session.hpp"

#include <gmock/gmock.h>

#include <array>
#include <random>
#include <thread>

#include "ui/state/run_status.hpp"
#include "ui/state/tour.hpp"

namespace clscope::test {
namespace {

constexpr IntParam kSize{.name = "size", .initial = 4, .min = 1, .max = 9};
constexpr RealParam kZoom{.name = "zoom", .initial = 1, .min = 1, .max = 8};
constexpr RealParam kLevel{.name = "level", .max = 1, .automatic = true};
constexpr std::array<std::string_view, 2> kStyles{"lit", "wire"};
constexpr ChoiceParam kStyle{.name = "style", .choices = kStyles};

const Scene kMesh{.name = "mesh", .parameters = {kSize}, .variants = {{"plain"}, {"broken"}, {"fast"}}};
const Scene kScan{
    .name = "scan", .parameters = {kSize}, .variants = {{"plain"}, {"fast"}}, .takes = InputKind::kVolume};

Job job_of(const Scene& scene) {
  return {.scene = &scene, .settings = Settings(scene.parameters), .look = Settings({kZoom, kLevel, kStyle})};
}

bool can_run(const Job& job) { return job.variant != "broken" && job.settings[kSize] != 9; }

/// Stands in for building kernels. It resolves "auto" to "fast".
Prepared prepare_fake(Job job) {
  if (!can_run(job)) throw DeviceError("it does not build");
  if (job.variant == kAuto) job.variant = "fast";
  return {job};
}

class SessionTest : public testing::Test {
 protected:
  /// Waits for one job, and does with it what the window does.
  void finish_one() {
    try {
      loader.update(Seconds(30));
      if (loader.prepared_scene() == nullptr) return;
      const Prepared prepared = loader.start();
      was_same_work = session.accept(*loader.finish(), prepared.job);
    } catch (const DeviceError& error) {
      if (loader.is_changing()) return;
      session.revert(loader.preparing_scene());
      if (!tour.skip(error.what())) session.select_shown();
    }
  }
  /// Returns the scene and variant that then run.
  std::string settle() {
    while (loader.is_changing()) finish_one();
    tour.update({}, 1, "");
    return fmt::format("{} {}", session.shown_job().scene->name, session.running_variant());
  }
  void use_recording() {
    recorded.job.set("size", "7");
    session.baseline_look = Settings({kZoom});
    session.find_recorded = [this](const Job& job) { return job.scene == &kMesh ? &recorded : nullptr; };
  }

  Messages messages;
  Playback playback;
  JobLoader loader{prepare_fake};
  Session session{{job_of(kMesh), job_of(kScan)}, 0, loader, playback, messages};
  Tour tour{session, loader};
  RecordedPicture recorded{job_of(kMesh), 123};
  bool was_same_work = false;
};

TEST_F(SessionTest, TheShownSceneLagsTheSelectedOne) {
  EXPECT_EQ(settle(), "mesh fast");
  session.select(2);
  EXPECT_FALSE(loader.is_changing());
  session.select(1);
  EXPECT_EQ(session.job().scene, &kScan);
  EXPECT_EQ(session.shown_job().scene, &kMesh);
  EXPECT_EQ(settle(), "scan fast");
  EXPECT_FALSE(was_same_work);
  session.request();
  settle();
  EXPECT_TRUE(was_same_work);
}

TEST_F(SessionTest, OnlyAGoodSettingOfTheSceneRebuildsIt) {
  settle();
  session.set("zoom", "2");
  session.next_view();
  session.set("size", "99");
  EXPECT_FALSE(loader.is_changing());
  EXPECT_EQ(session.look()[kStyle], "wire");
  EXPECT_THAT(messages.error, testing::HasSubstr("99"));
  session.set("size", "5");
  EXPECT_TRUE(loader.is_changing());
  EXPECT_EQ(messages.error, "");
  session.reset_view();
  EXPECT_TRUE(session.look() == job_of(kMesh).look);
}

TEST_F(SessionTest, AFailedJobGivesWayToTheLastGoodOneButKeepsItsLook) {
  session.set("size", "5");
  settle();
  session.set("zoom", "3");
  session.set("size", "9");
  settle();
  EXPECT_EQ(session.job().settings[kSize], 5);
  EXPECT_EQ(session.look()[kZoom], 3);
  session.select(1);
  session.set("size", "9");
  EXPECT_EQ(settle(), "mesh fast");
  EXPECT_EQ(session.selected(), 0);
  EXPECT_EQ(session.jobs()[1].settings[kSize], 4);
}

TEST_F(SessionTest, TheNextVariantGetsPastOneThatCannotRun) {
  settle();
  for (const char* expected : {"mesh plain", "mesh plain", "mesh fast"}) {
    session.next_variant(1);
    EXPECT_EQ(settle(), expected);
  }
}

TEST_F(SessionTest, AnEditStaysOnTheVariantThatAutoChose) {
  settle();
  session.request_edited();
  EXPECT_EQ(session.job().variant, "fast");
}

TEST_F(SessionTest, ANewPictureOpensWhole) {
  static const Scene photo{
      .name = "photo", .variants = {{"fast"}}, .view = ViewKind::kPicture, .takes = InputKind::kPicture};
  session.load(job_of(photo));
  session.set("zoom", "4");
  session.set_input(InputKind::kPicture, "next.jpg", "");
  EXPECT_EQ(session.look()[kZoom], 1);
}

TEST_F(SessionTest, AnInputGoesToTheSceneThatTakesIt) {
  session.set_input(InputKind::kVolume, "head.nii", "");
  session.set("level", "0.5");
  EXPECT_EQ(settle(), "scan fast");
  EXPECT_EQ(session.shown_job().input, "head.nii");
  session.set_input(InputKind::kNone, "", "");
  EXPECT_EQ(session.job().scene, &kScan);
  EXPECT_EQ(session.job().input, "");
  EXPECT_TRUE(session.look().is(kLevel, kAuto));
}

TEST_F(SessionTest, EachTextOfASketchTakesThePlaceOfTheLast) {
  const Scene first{.name = "wave.cl", .parameters = {kSize}, .variants = {{"fast"}}};
  Scene second = first;
  second.view = ViewKind::kPicture;
  session.load(job_of(first));
  EXPECT_EQ(settle(), "wave.cl fast");
  session.set("zoom", "3");

  Job edited{.scene = &second, .settings = Settings({kSize}), .look = Settings({kLevel})};
  edited.set("size", "9");
  session.load(edited);
  EXPECT_EQ(session.shown_look()[kZoom], 3);
  settle();
  EXPECT_EQ(session.job().scene, &first);
  EXPECT_EQ(session.look()[kZoom], 3);

  edited.set("size", "5");
  session.load(edited);
  settle();
  EXPECT_EQ(session.shown_job().scene, &second);
  EXPECT_FALSE(session.shown_look().has(kZoom.name));
  EXPECT_EQ(session.jobs().size(), 3);
}

TEST_F(SessionTest, EachSceneHasItsOwnRival) {
  session.toggle_race();
  session.set_variant(&kScan, "plain");
  session.toggle_race();
  EXPECT_EQ(session.rival_in(&kScan), kAuto);
  session.toggle_race();
  EXPECT_EQ(session.rival_in(&kScan), "");
  EXPECT_EQ(session.rival_in(&kMesh), "plain");
}

TEST_F(SessionTest, ABaselineHoldsItsFrameAndHasItsOwnLook) {
  use_recording();
  session.toggle_baseline();
  session.set("zoom", "2");
  EXPECT_EQ(playback.held_frame(), 123);
  EXPECT_EQ(session.job().settings[kSize], 7);
  EXPECT_EQ(session.look()[kZoom], 2);
  EXPECT_EQ(session.job().look[kZoom], 1);
  session.select(1);
  EXPECT_FALSE(session.is_comparing() || playback.paused());
  EXPECT_EQ(messages.error, "The recording has no picture of scan");
}

TEST_F(SessionTest, ATourKeepsItsPaceSkipsFailuresAndYieldsToAClicker) {
  const auto wait = [&](int seconds) {
    for (; seconds > 0; --seconds) tour.update(Seconds(1), 1, "");
    return settle();
  };
  tour.start_walk(true);
  EXPECT_EQ(settle(), "mesh plain");
  EXPECT_EQ(wait(7), "mesh plain");
  EXPECT_EQ(wait(1), "mesh fast");
  EXPECT_EQ(tour.skipped(), "Skipped broken: it does not build");
  EXPECT_EQ(tour.stop_before(), tour.stops().data());
  for (const char* expected : {"mesh plain", "scan fast"}) {
    tour.move(-1);
    EXPECT_EQ(settle(), expected);
  }
  EXPECT_EQ(wait(20), "scan fast");
}

/// A mesh that races, with Verify and a fault; a scan; and a plain mesh.
std::vector<TourStop> three_stops() {
  std::vector<TourStop> stops{{job_of(kMesh), "plain", true, Fault{1}}, {job_of(kScan)}, {job_of(kMesh)}};
  stops[0].job.set("size", "7");
  return stops;
}

TEST_F(SessionTest, ATalkWaitsUntilItIsBuiltAndStaysAtItsEnds) {
  session.select(1);
  tour.start(TourKind::kTalk, three_stops(), 0, false);
  tour.note_built(2);
  tour.move(1);
  EXPECT_EQ(settle(), "scan fast");
  EXPECT_EQ(tour.shown(), nullptr);
  tour.note_built(3);
  EXPECT_EQ(settle(), "mesh fast");
  for (const auto& [direction, place] : {std::pair(-1, 0), {1, 1}, {1, 2}, {1, 2}, {-1, 1}}) {
    tour.move(direction);
    EXPECT_EQ(tour.place(), place);
  }
  tour.toggle_blank();
  tour.move(1);
  EXPECT_TRUE(!tour.is_blank() && tour.place() == 1);
}

TEST_F(SessionTest, TheTimerOfAStoryWaitsForTheNextStopToBeBuilt) {
  tour.pace = Seconds(1);
  tour.start(TourKind::kStory, three_stops(), 0, true);
  for (const auto& [built, place] : {std::pair(1, 0), {2, 1}, {3, 2}, {3, 0}}) {
    settle();
    tour.note_built(built);
    tour.update(Seconds(1), 1, "");
    EXPECT_EQ(tour.place(), place);
  }
  EXPECT_FALSE(tour.has_speaker());
  tour.move(1);
  EXPECT_TRUE(tour.has_speaker());
}

TEST_F(SessionTest, AStopInheritsNothing) {
  use_recording();
  tour.start(TourKind::kTalk, three_stops(), 0, false);
  tour.note_built(3);
  std::mt19937 random(18);
  const std::vector<std::function<void()>> actions{
      [&] { session.select(random() % 2); }, [&] { session.set("size", "2"); },
      [&] { session.set("zoom", "3"); },     [&] { session.next_variant(1); },
      [&] { session.toggle_pause(); },       [&] { session.toggle_race(); },
      [&] { session.toggle_baseline(); },    [&] { session.inject(Fault{2}); },
      [&] { session.verifies = true; },      [&] { settle(); }};
  for (int round = 0; round < 200; ++round) {
    for (int count = 0; count < 4; ++count) actions[random() % actions.size()]();
    tour.go_to(random() % 3);
    ASSERT_EQ(playback.held_frame(), 0);
    settle();
    const TourStop& stop = tour.stops()[tour.place()];
    const Job& job = session.shown_job();
    ASSERT_TRUE(job.scene == stop.job.scene && job.variant == kAuto && job.settings == stop.job.settings);
    ASSERT_TRUE(session.shown_look() == stop.job.look && session.rival_in(job.scene) == stop.race);
    ASSERT_TRUE(session.verifies == stop.verifies && session.fault == stop.fault);
    ASSERT_FALSE(playback.paused() || playback.held_frame() || session.is_comparing());
  }
}

TEST_F(SessionTest, AnyActionsEndWithTheSelectedJobRunning) {
  use_recording();
  settle();
  std::mt19937 random(15);
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  const std::vector<std::function<void()>> actions{
      [&] { session.select(below(3)); },
      [&] { session.set("size", std::to_string(below(11))); },
      [&] { session.set("zoom", std::to_string(below(11))); },
      [&] { session.next_variant(2 * below(2) - 1); },
      [&] { session.set_input(InputKind::kVolume, std::to_string(below(3)), ""); },
      [&] { session.reset_view(); },
      [&] { session.toggle_pause(); },
      [&] { session.toggle_race(); },
      [&] { session.toggle_baseline(); },
      [&] { session.request_edited(); },
      [&] { tour.is_on() ? tour.end() : tour.start_walk(true); },
      [&] { tour.move(2 * below(2) - 1); },
      [&] { finish_one(); }};
  for (int round = 0; round < 400; ++round) {
    SCOPED_TRACE(round);
    for (int count = below(6); count >= 0; --count) {
      actions[random() % actions.size()]();
      ASSERT_TRUE(can_run(session.shown_job()));
      ASSERT_TRUE(!session.is_comparing() ||
                  (playback.paused() && session.job().scene == recorded.job.scene));
    }
    settle();
    const Job& job = session.job();
    const Job& shown = session.shown_job();
    ASSERT_TRUE(job.scene == shown.scene && job.settings == shown.settings);
    ASSERT_EQ(std::tie(job.variant, job.input), std::tie(shown.variant, shown.input));
    ASSERT_TRUE(!tour.is_on() || tour.shown()->job.variant == session.running_variant());
  }
}

TEST(JobLoader, PreparesOnAnotherThreadAndDropsRequestsThatWereReplaced) {
  std::promise<void> release;
  std::vector<std::uint32_t> seeds;
  JobLoader loader(
      [&, released = release.get_future().share(), caller = std::this_thread::get_id()](const Job& job) {
        EXPECT_NE(std::this_thread::get_id(), caller);
        released.wait();
        seeds.push_back(job.seed);
        return prepare_fake(job);
      });
  Job job = job_of(kMesh);
  for (job.seed = 1; job.seed <= 3; ++job.seed) {
    loader.request(job);
    loader.update({});
  }
  EXPECT_EQ(loader.prepared_scene(), nullptr);
  release.set_value();
  for (const std::uint32_t seed : {1, 3}) {
    loader.update(Seconds(30));
    EXPECT_EQ(loader.start().job.seed, seed);
    EXPECT_TRUE(loader.is_changing());
    EXPECT_EQ(loader.finish()->variant, kAuto);
  }
  EXPECT_FALSE(loader.is_changing());
  EXPECT_THAT(seeds, testing::ElementsAre(1, 3));
}

TEST(Playback, FollowsTheClockAndStepsByOne) {
  Playback playback;
  for (int frame = 0; frame < 200; ++frame) playback.note_frame(Seconds(0.1));
  EXPECT_EQ(playback.advance(), 6);
  playback.step();
  EXPECT_EQ(playback.advance(), 7);
  playback.note_frame(Seconds(5));
  EXPECT_FALSE(playback.wants_frame());
  EXPECT_EQ(playback.advance(), 7);
}

TEST(RunStatus, PassesOnlyAfterAFrameAndACheckAndNeverForgetsAWrongResult) {
  RunStatus status;
  status.require_frame(true);
  status.note_frame();
  EXPECT_EQ(status.get(), ExitStatus::kNothingRan);
  status.note_check();
  EXPECT_EQ(status.get(), ExitStatus::kPass);
  status.expect_wrong_results(true);
  status.note_wrong_result();
  EXPECT_EQ(status.get(), ExitStatus::kPass);
  status.expect_wrong_results(false);
  status.note_wrong_result();
  status.set_hung(true);
  EXPECT_EQ(status.get(), ExitStatus::kDeviceFailed);
  status.set_hung(false);
  status.note_check();
  EXPECT_EQ(status.get(), ExitStatus::kWrong);
}

}  // namespace
}  // namespace clscope::test
