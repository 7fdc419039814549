#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <string>

#include "commands/options.hpp"
#include "core/driver_watch.hpp"
#include "core/read_compute_write.hpp"
#include "scenes/choice.hpp"

namespace clscope {

/// Throws UsageError if the two are one file. "-" is standard input or output.
void require_distinct(const std::filesystem::path& input, const std::filesystem::path& output);

/// Runs `work`, shows on a terminal how far it is, and returns how long it took. Ctrl+C cancels its Progress.
Seconds with_meter(const char* activity, const std::function<void(Progress&)>& work);

/// What the commands that turn one file into another share. The driver starts on another thread, while the
/// input is read.
class FileRun {
 public:
  /// Throws UsageError unless the options name only these parameters, and an OpenCL variant of the scene.
  FileRun(const char* command, const FileOptions& options, const Scene& scene,
          const std::vector<Parameter>& parameters);
  ~FileRun();

  /// Waits for the driver. Any thread may call it.
  [[nodiscard]] Device& device() const;
  /// Runs `work`, which calls the driver. If that hangs for --timeout, the process ends with status 3.
  void watched(const std::function<void()>& work) { watch_.during(work); }
  /// Calls `build` as build_best does, watched, and counts its time as set-up. The tuning is looked up by the
  /// user's settings and by `of_file`, which describes the file in the scene's parameters.
  void set_up(const std::vector<Assignment>& of_file,
              const std::function<void(Device&, std::string_view variant, const Settings& tuned)>& build);

  /// Prints what was written, with what, and how long each step took.
  void report(const std::string& what, const StreamTimes& times) const;

  const Stopwatch since_start;
  Settings settings;

 private:
  const char* command_;
  const Scene& scene_;
  std::string variant_;  ///< It may be "auto".
  Chosen chosen_;
  std::string out_;
  Seconds set_up_{};
  DriverWatch watch_;
  std::shared_future<std::unique_ptr<Device>> device_;
};

}  // namespace clscope
