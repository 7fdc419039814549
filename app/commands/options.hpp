// The groups of options that several commands share. Each command's own are in its own file.
#pragma once

#include <optional>
#include <string>

#include "commands/command_line.hpp"
#include "engine/drivers.hpp"
#include "engine/fault.hpp"
#include "engine/selection.hpp"
#include "report/known_failures.hpp"

namespace clscope {

inline constexpr std::array<std::string_view, 5> kRouteNames{"auto", "share", "external", "copy", kNoRoute};
inline constexpr ChoiceParam kInteropFlag{.name = "--interop", .choices = kRouteNames};
inline constexpr ChoiceParam kInjectFlag{.name = "--inject", .choices = kFaultNames};
constexpr Seconds kUsualTimeout{30};

void add_scene_names(const Flags& flags, Selection& selection, int most);
void add_raw_flag(const Flags& flags, Selection& selection);
void add_timeout_flag(const Flags& flags, Seconds& timeout);

/// What decides which kernels run, and on which device.
struct KernelOptions {
  Selection selection;
  DriverChoice drivers;
};
void add_kernel_flags(const Flags& flags, KernelOptions& options);

/// What every command that runs a scene takes.
struct SceneOptions : KernelOptions {
  Invocation invocation;
  Extent size{1280, 720};
  Fault fault = Fault::kNone;
  Seconds timeout = kUsualTimeout;
  std::optional<int> frames;
  std::optional<Seconds> duration;

  /// `drivers`, with more patience for a route's trial if the timeout is long.
  [[nodiscard]] DriverChoice drivers_to_open() const;
};
/// Adds all but --timeout, --frames and --duration. Unless the command `needs_opengl`, it takes --interop
/// none.
void add_scene_flags(const Flags& flags, SceneOptions& options, bool needs_opengl = true);
/// Throws UsageError if --against would go unused.
void require_sketch_for_against(const KernelOptions& options);
/// Adds --frames and --duration. `purpose` ends their help: "to run for".
void add_length_flags(const Flags& flags, SceneOptions& options, const std::string& purpose);

/// Each is empty if that report was not asked for, and "-" for standard output.
struct ReportPaths {
  std::string json;
  std::string csv;
  std::string junit;
  std::string html;
};
/// Adds --json and --junit.
void add_report_flags(const Flags& flags, ReportPaths& reports);

void add_known_flag(const Flags& flags, std::string& file);
/// What --known named, or none.
KnownFailures known_failures_in(const std::string& file);

/// What every command that checks cases and reports on them takes.
struct CaseOptions : SceneOptions {
  std::int64_t frame = 0;
  ReportPaths reports;
};
/// Adds --frame, --timeout, --csv, --json and --junit.
void add_case_flags(const Flags& flags, CaseOptions& options);

/// What a command that turns one file into another takes. The file to read is the selection's input.
struct FileOptions : KernelOptions {
  std::string out;
  Seconds timeout = kUsualTimeout;
};
void add_file_flags(const Flags& flags, FileOptions& options);

/// The arguments that choose these drivers and this fault.
std::vector<std::string> driver_arguments(const DriverChoice& drivers, Fault fault);

}  // namespace clscope
