#include "commands/file_run.hpp"

#include <algorithm>

#include "commands/status_line.hpp"
#include "core/text.hpp"
#include "platform/byte_stream.hpp"
#include "platform/file_identity.hpp"
#include "platform/standard_streams.hpp"
#include "platform/stop.hpp"
#include "platform/subprocess.hpp"

namespace clscope {
namespace {

std::string opencl_variant(const char* command, const Scene& scene, const std::string& asked) {
  std::vector<std::string> names{std::string(kAuto)};
  for (const Variant& variant : scene.variants) {
    if (variant.api == kOpenClApi) names.emplace_back(variant.name);
  }
  if (std::ranges::count(names, lower_case(asked)) > 0) return lower_case(asked);
  throw UsageError("unknown variant '{}'; {} takes one of {}", asked, command, join(names));
}

/// A driver call cannot be cancelled, so the process ends around it.
[[noreturn]] void give_up_on_driver(Seconds patience) {
  fmt::print(stderr, "{}clscope: the driver hung for {:g} s{}\n", is_terminal(stderr) ? "\n" : "",
             patience.count(), kAdviceOnAHang);
  exit_while_stuck(ExitStatus::kDeviceFailed);
}

}  // namespace

void require_distinct(const std::filesystem::path& input, const std::filesystem::path& output) {
  const auto identity = [](const std::filesystem::path& path, std::FILE* stream) {
    return path == kStandardStream ? identity_of_file_behind(stream) : identity_of(path);
  };
  if (const auto read = identity(input, stdin); read && read == identity(output, stdout))
    throw UsageError("the output would replace the input '{}'; give it another name", input.string());
}

Seconds with_meter(const char* activity, const std::function<void(Progress&)>& work) {
  const Stopwatch stopwatch;
  Progress progress;
  const ProgressMeter meter(activity, [&] { return progress.fraction.load(); });
  work(progress);
  return stopwatch.elapsed();
}

FileRun::FileRun(const char* command, const FileOptions& options, const Scene& scene,
                 const std::vector<Parameter>& parameters)
    : settings(parameters),
      command_(command),
      scene_(scene),
      variant_(opencl_variant(command, scene, options.selection.variant)),
      out_(options.out == kStandardStream ? "standard output" : options.out),
      watch_(options.timeout, [patience = options.timeout] { give_up_on_driver(patience); }) {
  require_distinct(options.selection.input, options.out);
  for (const std::string& text : options.selection.assignments) {
    const Assignment assignment = parse_assignment(text);
    settings.set(assignment.name, assignment.value);
  }
  const DriverChoice& choice = options.drivers;
  const Sources sources = choice.sources();
  device_ = std::async(std::launch::async, [this, name = choice.device, sources] {
    const Stopwatch stopwatch;
    std::unique_ptr<Device> device;
    watched([&] { device = std::make_unique<Device>(choose_device(list_devices(), name, {}), sources); });
    set_up_ = stopwatch.elapsed();
    return device;
  });
}

FileRun::~FileRun() {
  watched([this] { device_ = {}; });
}

Device& FileRun::device() const { return *device_.get(); }

void FileRun::set_up(const std::vector<Assignment>& of_file,
                     const std::function<void(Device&, std::string_view, const Settings&)>& build) {
  Settings task(scene_.parameters);
  for (const Settings::Entry& entry : settings.entries()) task.set(entry.name(), entry.text());
  for (const Assignment& fact : of_file) task.set(fact.name, fact.value);
  Device& started = device();
  const Stopwatch stopwatch;
  chosen_ = build_best({scene_, variant_, task}, started, load_tunings(), [&](const Choice& choice) {
    Settings tuned = task;
    tuned.apply(choice.tuning);
    try {
      watched([&] { build(started, choice.variant, tuned); });
    } catch (const Unsupported& reason) {
      throw Unsupported("{} cannot run on {}: {}", choice.variant, started.info().name, reason.what());
    }
  });
  set_up_ += stopwatch.elapsed();
}

void FileRun::report(const std::string& what, const StreamTimes& times) const {
  if (!chosen_.warning.empty()) fmt::print(stderr, "clscope: note: {}\n", chosen_.warning);
  const auto setting = [](const Settings::Entry& entry) {
    return fmt::format("{}={}", entry.name(), entry.text());
  };
  fmt::print("{}: {} by {} on {}\n{}\n", out_, what, chosen_.title(), device().info().name,
             list_names(settings.entries(), setting));
  fmt::print(
      "set-up {:.3f} s, load {:.3f} s, {} {:.3f} s, write {:.3f} s; {:.3f} s in all, as some overlap\n",
      set_up_.count(), times.read.count(), command_, times.compute.count(), times.write.count(),
      since_start.elapsed().count());
}

}  // namespace clscope
