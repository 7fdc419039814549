#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "compute/device.hpp"
#include "compute/kernel.hpp"
#include "core/check.hpp"
#include "core/progress.hpp"
#include "core/settings.hpp"
#include "core/shader_pass.hpp"
#include "core/view_kind.hpp"

namespace clscope {

struct Sketch;

/// An input that the view draws too, such as the picture before denoising.
struct ShownInput {
  std::shared_ptr<const Input> input;
  Use use;
  bool operator==(const ShownInput&) const = default;
};

/// The least work that one step has to do. Reports divide these figures by the kernel time to give rates.
/// What is not known is 0, and gets no rate.
struct Cost {
  double bytes = 0;  ///< Read plus written.
  double operations = 0;
  double interactions = 0;  ///< Between bodies, where there are any.
};

/// A figure about a frame's results, such as their quality.
struct Reading {
  std::string_view name;   ///< In reports: "psnr_db".
  std::string_view label;  ///< In the panel: "PSNR".
  std::string_view unit;
  double value = 0;
  bool is_plotted = false;  ///< Whether the panel draws it against the frame number.
};

/// One variant of a scene with fixed settings, ready to run. It sees no clock, window or command.
class Workload {
 public:
  virtual ~Workload() = default;

  /// The buffers that a step fills. The caller owns them.
  [[nodiscard]] virtual std::vector<Output> outputs() const = 0;
  /// The view gets these first, and then the outputs that are not hidden.
  [[nodiscard]] virtual std::vector<ShownInput> shown_inputs() const { return {}; }

  /// The inputs that a step reads, where moving them is part of the comparison: `bench` then also times
  /// upload, step and download together. Shader passes get them as storage buffers.
  [[nodiscard]] virtual std::vector<std::shared_ptr<const Input>> operands() const { return {}; }

  /// The launches that write every byte of every output. What they write depends only on the frame number,
  /// the settings and the seed: never on an earlier step, or on what the outputs held.
  [[nodiscard]] virtual std::vector<Launch> step(std::int64_t frame,
                                                 std::span<const cl::Buffer> outputs) const = 0;

  /// False if these settings make every frame the same, in a scene that otherwise moves.
  [[nodiscard]] virtual bool moves() const { return true; }

  /// What OpenGL does after each step's launches, to fill the shaded outputs.
  [[nodiscard]] virtual std::vector<ShaderPass> passes() const { return {}; }

  /// What outputs()[output] should hold after that step. It is valid while the workload lives.
  [[nodiscard]] virtual Reference reference(std::size_t output, std::int64_t frame) const = 0;

  /// False if nothing knows the right values. The results are then never called right.
  [[nodiscard]] virtual bool has_reference() const { return true; }
  /// The name of the OpenCL device whose results are the reference, or nothing if that is the CPU's own.
  [[nodiscard]] virtual std::string reference_device() const { return ""; }

  /// If an output's reference is slow, variants with the same tolerance return the same name here, and
  /// `validate` computes that reference once for all of them.
  [[nodiscard]] virtual std::string shared_reference(std::size_t /*output*/) const { return ""; }

  [[nodiscard]] virtual Cost cost() const = 0;

  /// The size of the box of output elements that one work-item fills, if no launch touches any others. With
  /// it, a step can be run and checked in parts.
  [[nodiscard]] virtual std::optional<Extent> elements_per_item() const { return {}; }

  [[nodiscard]] virtual bool has_readings() const { return false; }
  /// It may take long and run kernels, on any thread, while later steps run.
  [[nodiscard]] virtual std::vector<Reading> readings(std::span<const Array> /*outputs*/,
                                                      Progress& /*progress*/) const {
    return {};
  }
  /// How the driver behaves where the specification leaves it a choice. `compare` shows any change.
  [[nodiscard]] virtual std::map<std::string, std::string> fingerprint(Progress& /*progress*/) const {
    return {};
  }

  /// Whether with_data estimates anew whatever depends on the data, so that a live input needs no new job.
  [[nodiscard]] virtual bool follows_its_data() const { return false; }
  /// The same work on other data of the same size: the next frame of a video, or a simulation's next state.
  [[nodiscard]] virtual std::unique_ptr<Workload> with_data(
      Device& /*device*/, const std::shared_ptr<const Array>& /*data*/) const {
    return nullptr;
  }
  /// The same work on the same data, with other values of kMouseX and kMouseY. It builds nothing.
  [[nodiscard]] virtual std::unique_ptr<Workload> with_mouse(const Settings& /*settings*/) const {
    return nullptr;
  }
};

/// What a user's input is read as.
enum class InputKind {
  kNone,
  kPicture,  ///< RGBA8.
  kVolume,   ///< Float32, with its display hints.
};

constexpr std::string_view kOpenClApi = "opencl";
constexpr std::string_view kOpenGlApi = "opengl";

/// What a scene is given to make a workload from.
struct Setup {
  Device& device;
  std::string_view variant;
  Settings& settings;  ///< The scene resolves each "auto" here, so that reports show what was used.
  std::shared_ptr<const Array> data;  ///< The user's input, or null for the built-in one.
  std::uint32_t seed = 1;
  std::string_view api = kOpenClApi;              ///< Of the variant.
  std::size_t largest_storage_buffer = SIZE_MAX;  ///< Of the context that will run the shaders, if any will.
  Device* against = nullptr;  ///< A second device, which stands in for a reference where a scene has none.
  bool is_live = false;       ///< Whether `data` is a frame of a camera or a video, so that more will follow.

  /// Device::input, except that what only shaders read takes no OpenCL buffer, and meets OpenGL's limit
  /// instead, before it is made.
  [[nodiscard]] std::shared_ptr<const Input> operand(const std::string& key, const Layout& layout,
                                                     const std::function<Array()>& make) const {
    if (api == kOpenClApi) return device.input(key, make);
    require_storage_buffer(layout.bytes(), largest_storage_buffer);
    return host_input(make());
  }
};

struct Variant {
  std::string_view name;
  std::string_view help;
  std::string_view api = kOpenClApi;
  /// Settings that make validate's own full-size cases smaller, for a variant that is slow to check.
  std::string_view lighter_to_validate;
  /// Settings that `tune` tries. They set only parameters that start as "auto", and never change the task.
  std::vector<std::string_view> tunings;
  /// Unless `tune` chose it, `auto` picks it only where DeviceInfo::has_fast_matrix_units holds.
  bool needs_fast_matrix_units = false;
  std::string_view label;  ///< For the window, where as_words(name) will not do.
};

/// A scene that lists this parameter lets the caller compute several frames under one acquire.
constexpr IntParam kFramesAhead{.name = "frames_ahead",
                                .initial = 32,
                                .min = 1,
                                .max = 32,
                                .automatic = true,
                                .help = "Most frames computed each time OpenCL takes the shared buffers"};

/// In a scene that lists these parameters, the window sets them from the pointer, through
/// Workload::with_mouse.
constexpr RealParam kMouseX{
    .name = "mouse_x", .initial = 0.5, .min = 0, .max = 1, .help = "Where the mouse is, from left to right"};
constexpr RealParam kMouseY{
    .name = "mouse_y", .initial = 0.5, .min = 0, .max = 1, .help = "Where the mouse is, from bottom to top"};

/// The one number that sizes a scene's problem.
struct ProblemSize {
  const IntParam* parameter = nullptr;
  int dimensions = 1;  ///< Memory grows with this power of it.
  /// Sizes, as "A,B,C", at which the panel charts the bandwidth.
  std::string_view charted;
};

/// A scene is declared once, and every command works from this. It does not own its strings or those of its
/// parameters, so a scene that is made at run time keeps them alive with lasting_text.
struct Scene {
  std::string_view name;
  std::string_view title;  ///< One short word or two, for the panel's tab.
  std::string_view summary;
  std::vector<Parameter> parameters;
  std::vector<Variant> variants;  ///< From the plainest to the most tuned.
  /// What `auto` tries, in order, until one is not Unsupported.
  std::vector<std::string_view> fastest_on_gpu;
  std::vector<std::string_view> fastest_on_cpu;
  /// If this gives a name, `auto` is that variant, whatever has been tuned: no other does what is asked.
  std::function<std::string_view(const Settings& settings, bool has_input)> variant_for_auto;
  /// Settings that make the scene tiny without changing its kernels. With these, `auto` first checks a
  /// variant against the reference, and skips one that this driver gets wrong.
  std::string_view probe;
  ViewKind view = ViewKind::kMesh;
  /// Other defaults for parameters of the view, as "name=value name=value".
  std::string_view look;
  InputKind takes = InputKind::kNone;  ///< What --input may be.
  bool is_still = false;               ///< Whether every frame is the same.
  /// Whether the first output is a state, from which the next frame starts through Workload::with_data. A
  /// step then ignores its frame number, and frame N is reached by running the N before it.
  bool is_simulation = false;
  bool memory_bound = false;       ///< Whether `bench` times a plain copy of the first output beside it.
  bool has_fingerprint = false;    ///< Whether its workloads override Workload::fingerprint.
  bool has_one_tolerance = false;  ///< Whether bytes that are right for one variant are right for all.
  /// `bench --variant all` and the panel's table time every variant with each choice of this parameter.
  const ChoiceParam* table_parameter = nullptr;
  ProblemSize size;  ///< What `bench --max-size` raises, if anything.
  /// Settings, as "name=value name=value", that the window starts with on a CPU device.
  std::string_view lighter_on_cpu;
  /// Small settings that `validate` runs besides the defaults, and `--quick` in their place. Between them
  /// they reach every branch of every kernel. Each distinct set of macros costs a compilation, so keep few.
  std::vector<std::string_view> awkward_cases;
  /// Settings small enough for a simulator. The tests run these under Oclgrind.
  std::vector<std::string_view> tiny_cases;
  /// Full-size settings that `validate` runs besides the defaults, and `--quick` leaves out.
  std::vector<std::string_view> large_cases;

  std::shared_ptr<const Sketch> sketch;  ///< Null unless it was made from a sketch.

  /// Builds kernels and inputs; it may take seconds, and runs on any thread. Call Device::require_room
  /// before making large inputs. Throws Unsupported if this variant cannot run on the device.
  std::function<std::unique_ptr<Workload>(const Setup& setup)> prepare;

  /// Null for "auto" or an unknown name.
  [[nodiscard]] const Variant* find_variant(std::string_view called) const {
    const auto found = std::ranges::find(variants, called, &Variant::name);
    return found == variants.end() ? nullptr : &*found;
  }
};

}  // namespace clscope
