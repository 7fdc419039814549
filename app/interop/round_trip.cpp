#include "interop/routes.hpp"

#include <algorithm>
#include <random>

#include "core/statistics.hpp"
#include "graphics/framebuffer.hpp"
#include "platform/clock.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

/// The array holds whole numbers, which every format stores exactly.
Array random_array(const Layout& layout, std::mt19937& random) {
  std::vector<float> numbers(layout.numbers());
  std::ranges::generate(numbers, [&] { return static_cast<float>(random() % 256); });
  Array array(layout);
  array.write({}, numbers);
  return array;
}

}  // namespace

void prove_round_trip(const Device& device, const Route& route, const OnStep& on_step) {
  const std::vector<Output> outputs{{"a vertex buffer", {{7, 5}, 3, Scalar::kF32}, Use::kBuffer},
                                    {"a 2D texture", picture_layout({7, 5}), Use::kTexture2d},
                                    {"an R16F 3D texture", {{7, 5, 3}, 1, Scalar::kF16}, Use::kTexture3d},
                                    {"an R32F 3D texture", {{7, 5, 3}, 1, Scalar::kF32}, Use::kTexture3d}};
  on_step("making buffers for both APIs");
  const std::unique_ptr<Exchange> exchange = route.open(device, outputs, 1);
  on_step("sending data");
  // A fresh seed, so that bytes left in device memory by an earlier trial cannot pass this one.
  std::mt19937 random(std::random_device{}());
  for (int trip = 0; trip < 2; ++trip) {
    const Targets targets = exchange->acquire(1).front();
    std::vector<Array> sent;
    for (const cl::Buffer& target : targets) {
      const auto bytes = sent.emplace_back(random_array(outputs[sent.size()].layout, random)).as();
      device.queue().enqueueWriteBuffer(target, CL_TRUE, 0, bytes.size(), bytes.data());
    }
    exchange->release();
    const std::vector<const Storage*> shown = exchange->show(0);
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      if (!std::ranges::equal(shown[output]->download().as(), sent[output].as())) {
        throw DeviceError("bytes that OpenCL wrote to {} did not reach OpenGL", outputs[output].name);
      }
    }
  }
}

std::vector<double> time_round_trips(const Device& device, const std::vector<const Route*>& routes) {
  constexpr int kTurns = 9;
  constexpr Extent kSize{64, 64};
  const std::vector<Output> outputs{{"a vertex buffer", {kSize, 3, Scalar::kF32}, Use::kBuffer},
                                    {"a 2D texture", picture_layout(kSize), Use::kTexture2d}};
  const Framebuffer framebuffer(kSize);
  framebuffer.bind();
  std::vector<std::unique_ptr<Exchange>> exchanges(routes.size());
  std::ranges::transform(routes, exchanges.begin(),
                         [&](const Route* route) { return route->open(device, outputs, 1); });
  std::vector<std::vector<double>> samples(routes.size());
  for (int turn = 0; turn < kTurns; ++turn) {
    for (std::size_t route = 0; route < routes.size(); ++route) {
      Exchange& exchange = *exchanges[route];
      const Stopwatch stopwatch;
      const Targets targets = exchange.acquire(1).front();
      for (const cl::Buffer& target : targets) device.fill(target, 0);
      exchange.release();
      exchange.show(0);
      glClear(GL_COLOR_BUFFER_BIT);
      glFinish();
      samples[route].push_back(stopwatch.ms());
    }
  }
  std::vector<double> medians(routes.size());
  std::ranges::transform(samples, medians.begin(), [](const auto& all) { return summarise(all).median; });
  return medians;
}

}  // namespace clscope
