#include <gmock/gmock.h>

#include "scenes/catalogue.hpp"
#include "tests/support/scene_run.hpp"

namespace clscope::test {
namespace {

constexpr int kItems = 4096;
constexpr int kGroupSize = 16;

/// Each work-item writes the number of its work-group, times a parameter whose name is only known at run
/// time.
class GroupNumbers : public Workload {
 public:
  GroupNumbers(const Setup& setup, const IntParam& factor, bool may_split)
      : factor_(setup.settings[factor]), may_split_(may_split) {
    Sources sources = setup.device.sources();
    sources.replace({{"cl/typed.cl",
                      "kernel void paint(global float* out, int factor) {"
                      "  out[get_global_id(0)] = get_group_id(0) * factor;"
                      "}"}});
    kernel_ = setup.device.kernel("cl/typed.cl", "paint");
  }

  [[nodiscard]] std::vector<Output> outputs() const override {
    return {{"groups", {{kItems}}, Use::kBuffer}};
  }
  [[nodiscard]] std::vector<Launch> step(std::int64_t /*frame*/,
                                         std::span<const cl::Buffer> outputs) const override {
    return {{.kernel = kernel_,
             .arguments = {outputs[0], factor_},
             .items = {kItems},
             .group = Extent{kGroupSize},
             .may_split = may_split_}};
  }
  [[nodiscard]] Reference reference(std::size_t /*output*/, std::int64_t /*frame*/) const override {
    return {.fill = [this](const Box& box, std::span<Expected> numbers) {
      for (int item = box.origin.x; Expected & number : numbers) {
        const int group = item++ / kGroupSize;
        number = {static_cast<double>(group * factor_), 0};
      }
    }};
  }
  [[nodiscard]] Cost cost() const override { return {}; }

 private:
  int factor_;
  bool may_split_;
  Kernel kernel_;
};

Scene group_numbers(const std::string& name, bool may_split) {
  const IntParam factor{.name = lasting_text(name + "_factor"), .initial = 1, .min = 1, .max = 9};
  return {.name = lasting_text(name),
          .parameters = {factor},
          .variants = {{.name = "only"}},
          .fastest_on_gpu = {"only"},
          .fastest_on_cpu = {"only"},
          .view = ViewKind::kHeat,
          .awkward_cases = {""},
          .tiny_cases = {""},
          .prepare = [=](const Setup& setup) {
            return std::make_unique<GroupNumbers>(setup, factor, may_split);
          }};
}

TEST(RunTimeScene, AKernelThatUsesItsGroupsNumberIsRightOnlyIfItIsNotSplit) {
  for (const bool may_split : {false, true}) {
    const SceneRun run(group_numbers("groups", may_split), "only", "groups_factor=3", nullptr, 0, 1e-6);
    EXPECT_EQ(run.verdict().passed(), !may_split);
  }
}

}  // namespace
}  // namespace clscope::test
