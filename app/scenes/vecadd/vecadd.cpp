#include "scenes/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/device_list.hpp"
#include "core/heat_guide.hpp"
#include "scenes/parts.hpp"
#include "scenes/vecadd/operands.hpp"

namespace clscope::vecadd {
namespace {

constexpr IntParam kCount{.name = "n",
                          .label = "Length",
                          .initial = 76'000'000,
                          .min = 1,
                          .max = 2'000'000'000,
                          .help = "Floats in each vector"};
constexpr IntParam kGroupSize{.name = "group_size",
                              .initial = 256,
                              .min = 1,
                              .max = 1024,
                              .automatic = true,
                              .help = "Work-items in a work-group"};

/// The floats that a work-item of the cpu variant takes.
constexpr int kRun = 16384;
constexpr int kMostGroupsInRow = 65535;

Cost cost_of(int count) { return {.bytes = 3.0 * sizeof(float) * count, .operations = 1.0 * count}; }

std::vector<ShownInput> shown_with_sum(const Array& a, const Array& b) {
  Array guide = heat_guide(1, 2);
  guide.hints.label = "sum";
  return {{host_input(std::move(guide)), Use::kBuffer},
          {host_input(heat_input(a, {.low = 0, .high = 1, .label = "a"})), Use::kBuffer},
          {host_input(heat_input(b, {.low = 0.6, .high = 1.6, .label = "b"})), Use::kBuffer}};
}

class VectorAdd : public Workload {
 public:
  VectorAdd(const Setup& setup, int count, std::uint32_t seed) : layout_{{count}} {
    // A shader has the name of the kernel that does the same.
    const std::string_view method = setup.variant.substr(setup.variant.find('-') + 1);
    items_ = divide_up(count, method == "plain" ? 1 : method == "tuned" ? 4 : kRun);
    if (setup.api == kOpenClApi) {
      build_kernel(setup, method);
    } else {
      plan_shader(setup, method);
    }
    const std::string key = fmt::format("vecadd {} {}", count, seed);
    a_ = setup.operand(key + " a", layout_, [&] { return first_operand(count, seed); });
    b_ = setup.operand(key + " b", layout_, [&] { return second_operand(count, seed); });
    shown_ = shown_with_sum(*a_->host, *b_->host);
  }

  [[nodiscard]] std::vector<Output> outputs() const override {
    return {{"sum", layout_, Use::kBuffer, !passes_.empty()}};
  }
  [[nodiscard]] std::vector<ShownInput> shown_inputs() const override { return shown_; }
  [[nodiscard]] std::vector<std::shared_ptr<const Input>> operands() const override { return {a_, b_}; }

  [[nodiscard]] std::vector<Launch> step(std::int64_t /*frame*/,
                                         std::span<const cl::Buffer> outputs) const override {
    if (!passes_.empty()) return {};
    return {{add_, {a_->buffer, b_->buffer, outputs[0], layout_.size.x}, {items_}, Extent{group_}}};
  }

  [[nodiscard]] std::vector<ShaderPass> passes() const override { return passes_; }

  [[nodiscard]] Reference reference(std::size_t /*output*/, std::int64_t /*frame*/) const override {
    const auto fill = [a = a_->host->as<float>(), b = b_->host->as<float>()](const Box& box,
                                                                             std::span<Expected> numbers) {
      // Every sum lies between 1 and 2.
      const double half_a_place = ulp(Scalar::kF32, 1) / 2;
      for (std::size_t place = box.origin.x; Expected & number : numbers) {
        number = {double{a[place]} + b[place], half_a_place};
        ++place;
      }
    };
    return {.tile = {4096}, .nanoseconds_per_element = 1, .fill = fill};
  }

  [[nodiscard]] Cost cost() const override { return cost_of(layout_.size.x); }

 private:
  void build_kernel(const Setup& setup, std::string_view method) {
    Defines defines;
    if (method == "cpu")
      defines = {{"RUN", kRun},
                 {"PAST_CACHE", 3 * sizeof(float) * setup.settings[kCount] >
                                    memory_facts(setup.device.info()).cache_bytes}};
    add_ = setup.device.kernel(fmt::format("cl/vecadd/{}.cl", method), "add", defines);
    setup.settings.resolve(kGroupSize,
                           method == "cpu" ? 1 : std::min(kGroupSize.initial, add_.largest_group));
    group_ = setup.settings[kGroupSize];
  }

  void plan_shader(const Setup& setup, std::string_view method) {
    setup.settings.resolve(kGroupSize, kGroupSize.initial);
    group_ = setup.settings[kGroupSize];
    const int groups = divide_up(items_, group_);
    const int rows = divide_up(groups, kMostGroupsInRow);
    const int groups_in_row = divide_up(groups, rows);
    passes_ = {{.file = fmt::format("glsl/vecadd/{}.comp", method),
                .defines = {{"GROUP", group_}},
                .uniforms = {{"groups_in_row", groups_in_row}},
                .sources = {0, 1},
                .target = 5,  // After the three shown inputs.
                .dispatch = {{{groups_in_row, rows}}}}};
  }

  Layout layout_;
  int items_ = 0;
  int group_ = 0;
  Kernel add_;
  std::vector<ShaderPass> passes_;
  std::shared_ptr<const Input> a_;
  std::shared_ptr<const Input> b_;
  std::vector<ShownInput> shown_;
};

std::unique_ptr<Workload> prepare(const Setup& setup) {
  const int count = setup.settings[kCount];
  const int wanted = resolve_parts(setup, [&](int parts) { return sizeof(float) * divide_up(count, parts); });
  const int used = std::min(wanted, count);
  setup.settings.set(kParts.name, std::to_string(used));
  if (setup.api == kOpenClApi)
    setup.device.require_room(std::vector(std::size_t{3} * used, sizeof(float) * divide_up(count, used)));

  const auto start_of = [&](std::int64_t part) { return static_cast<int>(part * count / used); };
  std::vector<Part> parts;
  parts.reserve(used);
  for (int part = 0; part < used; ++part) {
    // With seeds of their own, no part's operands or sums can pass for another's.
    parts.push_back(
        {fmt::format("floats {} to {}", start_of(part), start_of(part + 1) - 1),
         std::make_unique<VectorAdd>(setup, start_of(part + 1) - start_of(part), setup.seed + part)});
  }
  return join_parts(std::move(parts), cost_of(count));
}

}  // namespace

const Scene& scene() {
  static const std::vector<std::string_view> groups{"group_size=64", "group_size=128", "group_size=256",
                                                    "group_size=512", "group_size=1024"};
  static const Scene vecadd{
      .name = "vecadd",
      .title = "Vector add",
      .summary = "Adds two long vectors of floats, as fast as memory can bring them",
      .parameters = {kCount, kGroupSize, kParts},
      .variants = {{"plain", "One work-item a float", kOpenClApi, "n=20000003", groups},
                   {"gl-plain", "The same as an OpenGL compute shader", kOpenGlApi, "n=20000003", groups},
                   {.name = "tuned",
                    .help = "One work-item for four floats, with 16-byte loads",
                    .tunings = groups},
                   {"gl-tuned", "The same as an OpenGL compute shader", kOpenGlApi, "n=20000003", groups},
                   {.name = "cpu",
                    .help = "Long runs of cache lines, stored past the cache, for CPU devices",
                    .tunings = {"group_size=1", "group_size=4", "group_size=16"}}},
      .fastest_on_gpu = {"tuned"},
      .fastest_on_cpu = {"cpu"},
      .view = ViewKind::kHeat,
      .is_still = true,
      .memory_bound = true,
      .has_one_tolerance = true,
      .size = {&kCount, 1,
               "1024,4096,16384,65536,131072,262144,524288,1048576,2097152,4194304,8388608,16777216,"
               "33554432,76000000"},
      .lighter_on_cpu = "n=8000000",
      .awkward_cases = {"n=1", "n=1024", "n=100003 group_size=1", "n=49171 group_size=24"},
      .tiny_cases = {"n=3", "n=16403"},
      .prepare = prepare};
  return vecadd;
}

}  // namespace clscope::vecadd
