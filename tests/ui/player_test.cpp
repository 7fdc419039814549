#include "ui/playback/player.hpp"

#include <gtest/gtest.h>

#include "core/check.hpp"
#include "engine/selection.hpp"

namespace clscope::test {
namespace {

class PlayerTest : public testing::Test {
 protected:
  static void start(Player& player, const char* scene, const char* assignment) {
    player.loader.request(expand({.scenes = {scene}, .assignments = {assignment}}).front());
  }

  static void await_frame(Player& player) {
    for (Player::Update update; !update.has_frame;) {
      update = player.update(false);
      ASSERT_FALSE(update.rejected) << update.rejected->failure.message;
    }
  }

  Drivers drivers_{{.interop = "copy"}, open_headless_context};
};

TEST_F(PlayerTest, ComputesOneFrameAtATimeUnlessAskedForMore) {
  for (const auto& [assignment, frames] : {std::pair{"mesh=8", 1}, {"frames_ahead=3", 3}}) {
    Player player(drivers_, Fault::kNone);
    start(player, "deformer", assignment);
    await_frame(player);
    EXPECT_EQ(player.current()->job().settings[kFramesAhead], frames);
  }
}

TEST_F(PlayerTest, AFrameComputedAheadLeavesTheOneOnScreenAloneAndLosesNoStep) {
  int frames_ahead = 0;
  const auto bodies_after_some_steps = [&](bool computes_ahead) {
    Player player(drivers_, Fault::kNone);
    start(player, "nbody", "bodies=16");
    for (int frame = 0; frame < 20; ++frame) {
      await_frame(player);
      const Pipeline& pipeline = *player.current();
      EXPECT_EQ(pipeline.shown_frame(), frame);
      if (!computes_ahead) continue;
      const Array on_screen = pipeline.shown().front()->download();
      player.begin_next_frame();
      player.finish_next_frame();
      frames_ahead += pipeline.has_next() ? 1 : 0;
      EXPECT_TRUE(check_identical(pipeline.shown().front()->download(), on_screen).passed());
    }
    return player.current()->shown().front()->download();
  };
  EXPECT_TRUE(check_identical(bodies_after_some_steps(true), bodies_after_some_steps(false)).passed());
  EXPECT_GT(frames_ahead, 0);
}

}  // namespace
}  // namespace clscope::test
