#include "interop/round_trip.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "core/check.hpp"
#include "core/error.hpp"
#include "interop/copy.hpp"
#include "tests/support/scene_run.hpp"
#include "tests/support/view_run.hpp"

namespace clscope {
namespace {

/// A route that succeeds in every call, and yet only ever delivers its first frame.
class StuckExchange : public Exchange {
 public:
  explicit StuckExchange(std::unique_ptr<Exchange> real) : real_(std::move(real)) {}
  std::vector<Targets> acquire(int frames) override { return real_->acquire(frames); }
  void release() override { real_->release(); }
  std::vector<const Storage*> show(int frame) override {
    return shown_.empty() ? shown_ = real_->show(frame) : shown_;
  }

 private:
  std::unique_ptr<Exchange> real_;
  std::vector<const Storage*> shown_;
};

TEST(RoundTrip, PassesAWorkingRouteAndNoOther) {
  test::require_gl();
  EXPECT_NO_THROW(prove_round_trip(test::device(), kCopyRoute));
  EXPECT_NO_THROW(prove_round_trip(test::device(), {.open = kCopyRoute.open_textbook}));
  const Route stuck{.open = [](const Device& device, const std::vector<Output>& outputs,
                               int frames) -> std::unique_ptr<Exchange> {
    return std::make_unique<StuckExchange>(kCopyRoute.open(device, outputs, frames));
  }};
  EXPECT_THROW(prove_round_trip(test::device(), stuck), DeviceError);
}

TEST(CopyRoute, CarriesManyChunksThroughPinnedMemory) {
  test::require_gl();
  DeviceInfo card = test::device().info();
  card.shares_memory = false;
  const Device device(card);
  for (const Output& output :
       {Output{"", {{1701, 903}, 3}, Use::kBuffer}, Output{"", {{99, 101, 90}}, Use::kTexture3d}}) {
    Array sent(output.layout);
    std::iota(sent.as<float>().begin(), sent.as<float>().end(), 0.0F);
    const auto exchange = kCopyRoute.open(device, {output}, 2);
    device.queue().enqueueWriteBuffer(exchange->acquire(2)[1][0], CL_TRUE, 0, output.layout.bytes(),
                                      sent.as().data());
    exchange->release();
    EXPECT_TRUE(check_identical(exchange->show(1)[0]->download(), sent).passed());
  }
}

}  // namespace
}  // namespace clscope
