#include "commands/options.hpp"

#include "scenes/sketch/sketch.hpp"

#include <algorithm>

namespace clscope {
namespace {

constexpr ExtentParam kSize{.name = "--size", .min = 16, .max = 16384};
constexpr IntParam kFrames{.name = "--frames", .min = 1, .max = 1'000'000'000};
constexpr IntParam kFrame{.name = "--frame", .min = 0, .max = 1'000'000'000};
constexpr IntParam kSeed{.name = "--seed", .min = 0, .max = 1'000'000'000};

Flags::Take assigner(Selection& selection, const std::string& prefix = "") {
  return [&selection, prefix](const std::string& text) { selection.assignments.push_back(prefix + text); };
}

}  // namespace

void add_scene_names(const Flags& flags, Selection& selection, int most) {
  flags.positionals("scene", "See `clscope list`; or a sketch, FILE.cl", selection.scenes, 0, most);
}

void add_raw_flag(const Flags& flags, Selection& selection) {
  flags.text("--raw", "WxHxD:TYPE", "The input is a volume with no header, such as 256x256x128:uint16",
             selection.raw);
}

void add_timeout_flag(const Flags& flags, Seconds& timeout) {
  flags.time("--timeout", "How long a driver may show no progress before it counts as hung (30s)", timeout);
}

void add_kernel_flags(const Flags& flags, KernelOptions& options) {
  auto& [selection, drivers] = options;
  flags.repeatable("--set", "NAME=VALUE",
                   "A scene parameter; repeatable. In bench and validate, A,B,C runs a case for each value",
                   assigner(selection));
  flags.repeatable("--cl_kernel_workload_sin", "N", "The same as --set workload=N",
                   assigner(selection, "workload="));
  flags.text("--variant", "NAME", "A variant, auto for the fastest, or all", selection.variant);
  flags.text("--input", "FILE",
             "A picture, a video, a volume, camera or camera:N, in place of the built-in input",
             selection.input);
  add_raw_flag(flags, selection);
  flags.text("--device", "INDEX|TEXT", "The OpenCL device; by default the one that drives OpenGL",
             drivers.device);
  flags.text("--kernel-dir", "DIR", "Files in DIR/cl and DIR/glsl replace the built-in ones",
             drivers.kernel_dir);
}

DriverChoice SceneOptions::drivers_to_open() const {
  DriverChoice choice = drivers;
  choice.patience = std::max(choice.patience, timeout / 2);
  return choice;
}

void add_scene_flags(const Flags& flags, SceneOptions& options, bool needs_opengl) {
  options.invocation = flags.invocation;
  add_kernel_flags(flags, options);
  flags.typed<std::string>(
      ChoiceParam{.name = kInteropFlag.name,
                  .choices = kInteropFlag.choices.first(kRouteNames.size() - (needs_opengl ? 1 : 0))},
      "ROUTE",
      fmt::format("auto, share, external or copy; a named route never falls back{}",
                  needs_opengl ? "" : ". none checks only the kernels, without OpenGL"),
      options.drivers.interop);
  flags.text("--against", "INDEX|TEXT", "A second OpenCL device, whose results check a sketch",
             options.drivers.against);
  flags.typed<Extent>(kSize, "WxH", "The window or offscreen picture (1280x720)", options.size);
  flags.typed<int>(kSeed, "N", "Seeds added noise, the workload and sampled checks (1)",
                   options.selection.seed);
  flags.add("--inject", "KIND", "bitflip, nan, stale, skip or hang: damage the run, to see the checks work",
            [&fault = options.fault](const std::string& kind) {
              const auto name = std::get<std::string>(parse_value(kInjectFlag, kind));
              fault = static_cast<Fault>(std::ranges::find(kFaultNames, name) - kFaultNames.begin());
            });
}

void require_sketch_for_against(const KernelOptions& options) {
  if (!options.drivers.against.empty() && std::ranges::none_of(options.selection.scenes, names_sketch))
    throw UsageError("--against checks a sketch, and none is named; a built-in scene has its own reference");
}

void add_length_flags(const Flags& flags, SceneOptions& options, const std::string& purpose) {
  flags.typed<int>(kFrames, "N", "Frames " + purpose, options.frames);
  flags.time("--duration", "Time " + purpose + ": 5s, 10m or 2h", options.duration);
}

void add_report_flags(const Flags& flags, ReportPaths& reports) {
  flags.text("--json", "FILE", "Write the report as JSON; - is standard output", reports.json);
  flags.text("--junit", "FILE", "Write the report as JUnit XML; - is standard output", reports.junit);
}

void add_known_flag(const Flags& flags, std::string& file) {
  flags.text("--known", "FILE", "Known failures, as lines of name,Status; they do not fail the run", file);
}

KnownFailures known_failures_in(const std::string& file) {
  return file.empty() ? KnownFailures() : KnownFailures::load(file);
}

void add_case_flags(const Flags& flags, CaseOptions& options) {
  flags.typed<int>(kFrame, "N", "The frame to check and draw (0)", options.frame);
  add_timeout_flag(flags, options.timeout);
  flags.text("--csv", "FILE", "Write the report as CSV; - is standard output", options.reports.csv);
  add_report_flags(flags, options.reports);
}

void add_file_flags(const Flags& flags, FileOptions& options) {
  flags.positional("in", "The file to read", options.selection.input);
  flags.positional("out", "The file to write; its extension names the format", options.out);
  flags.repeatable("--set", "NAME=VALUE", "A parameter; repeatable", assigner(options.selection));
  flags.text("--variant", "NAME", "A variant, or auto for the fastest", options.selection.variant);
  flags.text("--device", "INDEX|TEXT", "The OpenCL device; by default the best GPU, else a CPU",
             options.drivers.device);
  add_timeout_flag(flags, options.timeout);
  flags.text("--kernel-dir", "DIR", "Files in DIR/cl replace the built-in ones", options.drivers.kernel_dir);
}

std::vector<std::string> driver_arguments(const DriverChoice& drivers, Fault fault) {
  std::vector<std::string> words{"--interop", drivers.interop};
  if (!drivers.device.empty()) words.insert(words.end(), {"--device", drivers.device});
  if (!drivers.against.empty()) words.insert(words.end(), {"--against", drivers.against});
  if (!drivers.kernel_dir.empty()) words.insert(words.end(), {"--kernel-dir", drivers.kernel_dir});
  if (fault != Fault::kNone)
    words.insert(words.end(), {"--inject", std::string(kFaultNames.at(static_cast<std::size_t>(fault)))});
  return words;
}

}  // namespace clscope
