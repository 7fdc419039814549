#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/heat_guide.hpp"
#include "scenes/alu/waves.hpp"
#include "scenes/catalogue.hpp"

namespace clscope::alu {
namespace {

constexpr std::array<std::string_view, 6> kOperations{"fma", "mul_add",  "mad",
                                                      "sin", "half_sin", "native_sin"};
/// As they are written in a kernel, and named in the fingerprint.
constexpr std::array<std::string_view, 6> kSpellings{"fma", "a*b+c", "mad", "sin", "half_sin", "native_sin"};
constexpr std::array<std::string_view, 3> kMathsModes{"contract", "strict", "relaxed"};
constexpr std::array<std::string_view, 4> kIndexings{"int_2d", "float_2d", "int_linear", "float_linear"};
constexpr std::array<std::string_view, 4> kGridPresets{"640x360", "1280x720", "1920x1080", "4096x4096"};

constexpr ChoiceParam kOp{.name = "op",
                          .label = "Operation",
                          .choices = kOperations,
                          .choice_labels = kSpellings,
                          .help = "The operation that is timed; mul_add is a*b+c, written out"};
constexpr ChoiceParam kMaths{
    .name = "maths",
    .choices = kMathsModes,
    .help = "Whether the compiler may fuse a*b+c, may not, or has -cl-fast-relaxed-math"};
constexpr ChoiceParam kIndexing{.name = "indexing",
                                .choices = kIndexings,
                                .help = "How a work-item finds its pixel; rounds=0 shows the cost"};
constexpr IntParam kRounds{.name = "rounds",
                           .initial = 64,
                           .min = 0,
                           .max = 256,
                           .help = "Each is 576 multiply-adds or 9 sines for each pixel"};
/// Floats hold every index of the largest.
constexpr ExtentParam kGrid{.name = "grid",
                            .label = "Picture size",
                            .initial = {1920, 1080},
                            .min = 1,
                            .max = 4096,
                            .presets = kGridPresets,
                            .help = "Pixels of the picture"};
constexpr IntParam kGroupSize{.name = "group_size",
                              .initial = 128,
                              .min = 1,
                              .max = 1024,
                              .automatic = true,
                              .help = "Work-items in a work-group"};

/// The animation repeats after this many frames. As a power of two it keeps the waves' turns exact.
constexpr int kFramesPerCycle = 256;

float cycle_at(std::int64_t frame) { return static_cast<float>(frame % kFramesPerCycle) / kFramesPerCycle; }

Chains chains_of(const Settings& settings) {
  const auto chosen =
      static_cast<Operation>(std::ranges::find(kOperations, settings[kOp]) - kOperations.begin());
  return {settings[kRounds] > 0 ? chosen : Operation::kNone, settings[kRounds],
          settings.is(kMaths, "relaxed")};
}

static_assert(kStepsPerRound % (kWaves - 1) == 0, "cl/alu/waves.cl shares a round among all waves but one");

class AluLab : public Workload {
 public:
  explicit AluLab(const Setup& setup)
      : device_(setup.device),
        grid_(setup.settings[kGrid]),
        chains_(chains_of(setup.settings)),
        maths_{{"CONTRACTION", !setup.settings.is(kMaths, "strict")}, {"RELAXED_MATHS", chains_.is_relaxed}},
        waves_(device_.input(std::make_shared<const Array>(make_waves(grid_, setup.seed)))) {
    const int lanes = setup.variant == "vector" ? device_.info().lanes : 1;
    const bool is_linear = setup.settings[kIndexing].ends_with("linear");
    Defines defines{{"OPERATION", static_cast<int>(chains_.operation)},
                    {"WAVES", kWaves},
                    {"STEPS", kStepsPerRound},
                    {"LANES", lanes},
                    {"LINEAR_INDEX", is_linear},
                    {"FLOAT_COORDINATES", setup.settings[kIndexing].starts_with("float")}};
    defines.insert(maths_.begin(), maths_.end());
    paint_ = device_.kernel(fmt::format("cl/alu/{}.cl", setup.variant), "paint", defines);
    setup.settings.resolve(kGroupSize, std::min(kGroupSize.initial / lanes, paint_.largest_group));
    group_ = {setup.settings[kGroupSize]};
    const int columns = divide_up(grid_.x, lanes);
    items_ = is_linear ? Extent{columns * grid_.y} : Extent{columns, grid_.y};
  }

  [[nodiscard]] std::vector<Output> outputs() const override {
    return {{"sum of waves", {grid_}, Use::kBuffer}};
  }
  [[nodiscard]] std::vector<ShownInput> shown_inputs() const override { return {{guide_, Use::kBuffer}}; }

  [[nodiscard]] std::vector<Launch> step(std::int64_t frame,
                                         std::span<const cl::Buffer> outputs) const override {
    return {{paint_,
             {outputs[0], waves_->buffer, grid_.x, grid_.y, cycle_at(frame), chains_.rounds, chains_.scale()},
             items_,
             group_}};
  }

  [[nodiscard]] Reference reference(std::size_t /*output*/, std::int64_t frame) const override {
    return waves_reference(*waves_->host, chains_, cycle_at(frame));
  }

  [[nodiscard]] Cost cost() const override {
    const auto pixels = static_cast<double>(grid_.count());
    return {.bytes = pixels * sizeof(float), .operations = pixels * chains_.operations_per_pixel()};
  }

  [[nodiscard]] std::map<std::string, std::string> fingerprint(Progress& progress) const override {
    return take_fingerprint(device_, maths_, progress);
  }

 private:
  Device& device_;
  Extent grid_;
  Chains chains_;
  Defines maths_;
  std::shared_ptr<const Input> waves_;
  std::shared_ptr<const Input> guide_ = host_input(heat_guide(-4, 6));
  Kernel paint_;
  Extent items_;
  Extent group_;
};

}  // namespace

const Scene& scene() {
  static const Scene alu{
      .name = "alu",
      .title = "ALU lab",
      .summary =
          "Peak rates of multiply-adds and sines, the cost of indexing, and a fingerprint of the driver",
      .parameters = {kOp, kMaths, kIndexing, kRounds, kGrid, kGroupSize},
      .variants = {{.name = "scalar",
                    .help = "One work-item a pixel, with nine independent chains",
                    .lighter_to_validate = "grid=640x360",
                    .tunings = {"group_size=64", "group_size=128", "group_size=384", "group_size=640"}},
                   {.name = "vector",
                    .help = "The same on vectors as wide as the device's, for CPU devices",
                    .tunings = {"group_size=8", "group_size=24", "group_size=120"}}},
      .fastest_on_gpu = {"scalar"},
      .fastest_on_cpu = {"vector"},
      .view = ViewKind::kHeat,
      .has_fingerprint = true,
      .has_one_tolerance = true,
      .table_parameter = &kOp,
      .lighter_on_cpu = "grid=1280x720 rounds=8",
      .awkward_cases = {"grid=1 rounds=1", "grid=131x37 op=mul_add maths=strict indexing=float_2d",
                        "grid=67x45 op=mad maths=relaxed indexing=int_linear rounds=256",
                        "grid=53x31 op=sin indexing=float_linear rounds=3",
                        "grid=48x19 op=half_sin group_size=7", "grid=35x40 op=native_sin maths=relaxed",
                        "grid=1001x67 rounds=0 indexing=float_linear"},
      .tiny_cases = {"grid=19x3 rounds=1", "grid=7x5 op=sin rounds=2 indexing=float_linear"},
      .prepare = [](const Setup& setup) { return std::make_unique<AluLab>(setup); }};
  return alu;
}

}  // namespace clscope::alu
