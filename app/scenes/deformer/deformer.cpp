#include <algorithm>
#include <array>

#include "scenes/catalogue.hpp"
#include "scenes/deformer/reference.hpp"

namespace clscope::deformer {
namespace {

constexpr std::string_view kCpuVariant = "cpu";
constexpr std::array<std::string_view, 3> kSines{"regular", "half", "native"};
constexpr std::array<std::string_view, 2> kGroupWords{kAuto, "implicit"};
constexpr std::array<std::string_view, 5> kGroupPresets{"8x8", "16x16", "32x8", "64x1", "256x1"};

constexpr IntParam kMesh{.name = "mesh",
                         .label = "Mesh size",
                         .initial = 512,
                         .min = 2,
                         .max = 4096,
                         .help = "Vertices along each side"};
constexpr IntParam kWorkload{.name = "workload",
                             .label = "Extra work",
                             .initial = 0,
                             .min = 0,
                             .max = 1'000'000,
                             .help = "Extra rounds of sin, cos and sqrt for each vertex"};
constexpr ChoiceParam kSin{
    .name = "sin", .label = "Sine", .choices = kSines, .help = "Which of OpenCL's sines the kernels call"};
constexpr ExtentParam kGroup{.name = "group",
                             .label = "Group size",
                             .initial = {32, 4},
                             .min = 1,
                             .max = 4096,
                             .words = kGroupWords,
                             .presets = kGroupPresets,
                             .help = "Work-group size; implicit leaves it to the driver"};

/// The animation repeats after this many frames. As a power of two it makes the phase exact in float32.
constexpr int kFramesPerCycle = 512;
/// A work-group cannot be split, so one launch runs no more rounds than keep a group under 50 ms on a CPU.
constexpr int kRoundsPerLaunch = 1000;

float cycle_at(std::int64_t frame) { return static_cast<float>(frame % kFramesPerCycle) / kFramesPerCycle; }

class Deformer : public Workload {
 public:
  explicit Deformer(const Setup& setup)
      : side_(setup.settings[kMesh]),
        rounds_(setup.settings[kWorkload]),
        sine_(static_cast<Sine>(std::ranges::find(kSines, setup.settings[kSin]) - kSines.begin())),
        seed_(setup.seed),
        lanes_(setup.variant == kCpuVariant ? setup.device.info().lanes : 1) {
    const Defines defines{{"SINE", static_cast<int>(sine_)}, {"LANES", lanes_}};
    const char* file = setup.variant == kCpuVariant ? "cl/deformer/cpu.cl" : "cl/deformer/surface.cl";
    deform_ = setup.device.kernel(file, "deform", defines);
    if (rounds_ > 0) workload_ = setup.device.kernel("cl/deformer/workload.cl", "burn", defines);
    const int width = std::min(kGroup.initial.x / lanes_, deform_.largest_group);
    setup.settings.resolve(kGroup, Extent{width, std::min(kGroup.initial.y, deform_.largest_group / width)});
    if (!setup.settings.is(kGroup, "implicit")) group_ = setup.settings[kGroup];
  }

  [[nodiscard]] std::vector<Output> outputs() const override {
    std::vector<Output> outputs{{"positions and normals", {grid(), 6}, Use::kBuffer}};
    if (rounds_ > 0) outputs.push_back({"workload", {grid(), 4}});
    return outputs;
  }

  [[nodiscard]] std::vector<Launch> step(std::int64_t frame,
                                         std::span<const cl::Buffer> outputs) const override {
    std::vector<Launch> launches{{deform_, {outputs[0], side_, cycle_at(frame)}, items(), group_}};
    for (int done = 0; done < rounds_; done += kRoundsPerLaunch) {
      const int rounds = std::min(kRoundsPerLaunch, rounds_ - done);
      launches.push_back(
          {.kernel = workload_,
           .arguments = {outputs[1], side_, salt_at(frame), done > 0 ? 1 : 0, rounds, total_split(rounds_)},
           .items = items(),
           .group = group_,
           .weight = static_cast<double>(rounds)});
    }
    return launches;
  }

  [[nodiscard]] Reference reference(std::size_t output, std::int64_t frame) const override {
    if (output == 1) return workload_reference(side_, salt_at(frame), rounds_, sine_);
    return vertex_reference(side_, cycle_at(frame), sine_);
  }

  [[nodiscard]] std::optional<Extent> elements_per_item() const override { return Extent{lanes_}; }

  [[nodiscard]] Cost cost() const override {
    // Each built-in function counts as one operation.
    const auto vertices = static_cast<double>(grid().count());
    return {.bytes = vertices * (rounds_ > 0 ? 40 : 24), .operations = vertices * (90 + 9.0 * rounds_)};
  }

 private:
  [[nodiscard]] Extent grid() const { return {side_, side_}; }
  [[nodiscard]] Extent items() const { return {divide_up(side_, lanes_), side_}; }
  [[nodiscard]] std::uint32_t salt_at(std::int64_t frame) const {
    return (static_cast<std::uint32_t>(frame) + seed_) * 2654435761U;
  }

  int side_;
  int rounds_;
  Sine sine_;
  std::uint32_t seed_;
  int lanes_;
  Kernel deform_;
  Kernel workload_;
  std::optional<Extent> group_;
};

}  // namespace

const Scene& scene() {
  static const Scene deformer{
      .name = "deformer",
      .title = "Deformer",
      .summary = "A kernel writes a rippling mesh into OpenGL's vertex buffers",
      .parameters = {kMesh, kWorkload, kSin, kGroup, kFramesAhead},
      .variants = {{.name = "analytic",
                    .help = "One work-item a vertex, with normals from the waves' derivatives",
                    .tunings = {"group=8x8", "group=16x16", "group=32x8", "group=64x1", "group=128x2",
                                "group=256x1", "group=implicit"}},
                   {.name = kCpuVariant,
                    .help = "The same with a vertex in each lane of a vector, for CPU devices",
                    .tunings = {"group=1x1", "group=16x1", "group=16x4"}}},
      .fastest_on_gpu = {"analytic"},
      .fastest_on_cpu = {"cpu", "analytic"},
      .view = ViewKind::kMesh,
      .awkward_cases = {"mesh=2", "mesh=131 workload=3", "mesh=67 workload=40 sin=half group=7x3",
                        "mesh=17 workload=1003 sin=native group=implicit"},
      .tiny_cases = {"mesh=35 workload=2", "mesh=2 workload=1001 sin=half group=implicit"},
      .prepare = [](const Setup& setup) { return std::make_unique<Deformer>(setup); }};
  return deformer;
}

}  // namespace clscope::deformer
