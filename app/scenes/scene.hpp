#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "compute/device.hpp"
#include "compute/kernel.hpp"
#include "core/check.hpp"
#include "core/settings.hpp"
#include "core/shader_pass.hpp"
#include "core/view_kind.hpp"

namespace clscope {

/// An input that the view draws too, such as the picture before denoising.
struct ShownInput {
  std::shared_ptr<const Input> input;
  Use use;
  bool operator==(const ShownInput&) const = default;
};

/// What one step has to do at the least. Rates in reports are these over kernel time.
struct Cost {
  double bytes = 0;  ///< Read plus written.
  double operations = 0;
};

/// A figure about a frame's results, such as their quality.
struct Reading {
  std::string_view name;   ///< In reports: "psnr_db".
  std::string_view label;  ///< In the panel: "PSNR".
  std::string_view unit;
  double value = 0;
};

/// One variant of a scene with fixed settings, ready to run. It sees no clock, window or command.
class Workload {
 public:
  virtual ~Workload() = default;

  /// The buffers that a step fills. The caller owns them.
  [[nodiscard]] virtual std::vector<Output> outputs() const = 0;
  /// The view gets these first, and then the outputs that are not hidden.
  [[nodiscard]] virtual std::vector<ShownInput> shown_inputs() const { return {}; }

  /// The launches that write every byte of every output. What they write depends only on the frame number,
  /// the settings and the seed: never on an earlier step, or on what the outputs held.
  [[nodiscard]] virtual std::vector<Launch> step(std::int64_t frame,
                                                 std::span<const cl::Buffer> outputs) const = 0;

  /// What OpenGL does after each step's launches, to fill the shaded outputs.
  [[nodiscard]] virtual std::vector<ShaderPass> passes() const { return {}; }

  /// What outputs()[output] should hold after that step. It is valid while the workload lives.
  [[nodiscard]] virtual Reference reference(std::size_t output, std::int64_t frame) const = 0;

  [[nodiscard]] virtual Cost cost() const = 0;

  /// Whether every launch has one work-item for each element of the outputs, which touches no other element.
  /// A step can then be run and checked in parts.
  [[nodiscard]] virtual bool is_pointwise() const { return false; }

  [[nodiscard]] virtual bool has_readings() const { return false; }
  [[nodiscard]] virtual std::vector<Reading> readings(std::span<const Array> /*outputs*/) const { return {}; }

  /// For a scene that takes a picture: the same work on the next frame of a video, which has the same size.
  [[nodiscard]] virtual std::unique_ptr<Workload> with_picture(
      Device& /*device*/, const std::shared_ptr<const Array>& /*picture*/) const {
    return nullptr;
  }
};

/// What a user's input is read as.
enum class InputKind {
  kNone,
  kPicture,  ///< RGBA8.
  kVolume,   ///< Float32, with its survey.
};

/// What a scene is given to make a workload from.
struct Setup {
  Device& device;
  std::string_view variant;
  Settings& settings;  ///< The scene resolves each "auto" here, so that reports show what was used.
  std::shared_ptr<const Array> data;  ///< The user's input, or null for the built-in one.
  std::uint32_t seed = 1;
};

constexpr std::string_view kOpenGlApi = "opengl";

struct Variant {
  std::string_view name;
  std::string_view help;
  std::string_view api = "opencl";
  /// Settings that make validate's own full-size cases smaller, for a variant that is slow to check.
  std::string_view lighter_to_validate;
};

/// A scene that lists this parameter lets the caller compute several frames under one acquire.
constexpr IntParam kFramesAhead{.name = "frames_ahead",
                                .initial = 32,
                                .min = 1,
                                .max = 32,
                                .automatic = true,
                                .help = "Most frames computed each time OpenCL takes the shared buffers"};

/// A scene is declared once, and every command works from this.
struct Scene {
  std::string_view name;
  std::string_view title;  ///< One short word or two, for the panel's tab.
  std::string_view summary;
  std::vector<Parameter> parameters;
  std::vector<Variant> variants;  ///< From the plainest to the most tuned.
  /// What `auto` tries, in order, until one is not Unsupported.
  std::vector<std::string_view> fastest_on_gpu;
  std::vector<std::string_view> fastest_on_cpu;
  /// Settings that make the scene tiny without changing its kernels. With these, `auto` first holds a variant
  /// against the reference, and passes over one that this driver gets wrong.
  std::string_view probe;
  ViewKind view = ViewKind::kMesh;
  InputKind takes = InputKind::kNone;  ///< What --input may be.
  bool is_still = false;               ///< Whether every frame is the same.
  bool memory_bound = false;           ///< Whether `bench` times a plain copy of the first output beside it.
  bool has_one_tolerance = false;      ///< Whether bytes that are right for one variant are right for all.
  /// `bench --variant all` and the panel's table set the variants against each of its choices.
  const ChoiceParam* table_parameter = nullptr;
  /// Settings, as "name=value name=value", that the window starts with on a CPU device.
  std::string_view lighter_on_cpu;
  /// Small settings that `validate` runs besides the defaults, and `--quick` in their place. Between them
  /// they reach every branch of every kernel. Each distinct set of macros costs a compilation, so keep few.
  std::vector<std::string_view> awkward_cases;
  /// Settings small enough for a simulator. The tests run these under Oclgrind.
  std::vector<std::string_view> tiny_cases;
  /// Full-size settings that `validate` runs besides the defaults, and `--quick` leaves out.
  std::vector<std::string_view> large_cases;

  /// Builds kernels and inputs; it may take seconds, and runs on any thread. Call Device::require_room
  /// before making large inputs. Throws Unsupported if this variant cannot run on the device.
  std::unique_ptr<Workload> (*prepare)(const Setup& setup) = nullptr;
};

}  // namespace clscope
