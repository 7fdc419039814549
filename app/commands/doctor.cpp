#include <algorithm>

#include "commands/commands.hpp"
#include "compute/driver_build.hpp"
#include "compute/launcher.hpp"
#include "core/text.hpp"
#include "engine/diagnosis.hpp"
#include "engine/failure.hpp"
#include "engine/route_trial.hpp"
#include "platform/pocl_cache.hpp"

namespace clscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Examination::Platform, name, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, status, message)

namespace {

struct DoctorOptions {
  std::string device;
  Seconds timeout = kUsualTimeout;
  bool is_worker = false;

  void add_flags(const Flags& flags) {
    is_worker = flags.invocation.is_worker;
    flags.text("--device", "INDEX|TEXT", "The OpenCL device to try", device);
    add_timeout_flag(flags, timeout);
  }
};

enum class DoctorStep { kOpencl, kOpengl, kKernel };

struct DoctorRequest {
  DoctorStep step{};
  std::string device;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DoctorRequest, step, device)

struct UnusedDrivers {
  std::vector<std::string> unloadable;
  std::vector<std::string> unregistered;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UnusedDrivers, unloadable, unregistered)

/// Each step has its own worker, which sends each finding at once, in case the driver crashes later. Its last
/// reply is a Failure, whose status is kPass if there was none.
struct DoctorProtocol {
  using Request = DoctorRequest;
  using Reply = std::variant<Examination::Platform, UnusedDrivers, Facts,
                             Failure>;  ///< Facts add to Examination::chosen.
};

Facts facts_of(const DeviceInfo& device) {
  Facts facts = describe(device, {});
  const bool lists_sharing = device.has_extension("cl_khr_gl_sharing");
  facts.insert({{"index", std::to_string(device.index)},
                {"type", device.is_gpu   ? "GPU"
                         : device.is_cpu ? "CPU"
                                         : "other"},
                {"compute_units", std::to_string(device.compute_units)},
                {"memory_mib", std::to_string(device.memory >> 20)},
                {"largest_allocation_mib", std::to_string(device.offered_allocation >> 20)},
                {"local_memory_kib", std::to_string(device.local_memory >> 10)},
                {"largest_group", std::to_string(device.largest_group)},
                {"why_unusable", device.why_unusable},
                {"lists_sharing", lists_sharing ? "yes" : "no"},
                {"imports_memory", imports_memory(device) ? "yes" : "no"}});
  return facts;
}

std::vector<DeviceInfo> devices_if_any() {
  try {
    return list_devices();
  } catch (const Unsupported&) {
    return {};
  }
}

void examine_opencl(const Parent<DoctorProtocol>& parent) {
  const std::vector<DeviceInfo> devices = devices_if_any();
  for (const cl::Platform& platform : list_platforms()) {
    Examination::Platform found{platform.getInfo<CL_PLATFORM_NAME>()};
    for (const DeviceInfo& device : devices) {
      if (cl::Platform(device.handle.getInfo<CL_DEVICE_PLATFORM>())() == platform())
        found.devices.push_back(facts_of(device));
    }
    parent.send(found);
  }
  parent.send(UnusedDrivers{unloadable_drivers(!list_platforms().empty()), unregistered_drivers()});
}

void examine_opengl(const std::string& choice, const Parent<DoctorProtocol>& parent) {
  const std::unique_ptr<Context> context = open_offscreen_context();
  const GlInfo& gl = context->info();
  Facts facts = describe(gl);
  facts["gl_software"] = gl.is_software ? "yes" : "no";
  parent.send(facts);
  if (devices_if_any().empty()) return;
  const DeviceInfo device = device_for(*context, choice);
  facts = facts_of(device);
  // With no UUIDs, names that differ prove nothing.
  const bool is_apart =
      !device.is_gpu || (!device.uuid.empty() && !gl.uuid.empty()) ||
      !contains_ignoring_case(gl.vendor + gl.renderer,
                              device.vendor.substr(0, 3) == "Adv" ? "AMD" : device.vendor.substr(0, 3));
  facts["same_gpu"] = is_behind(device, {gl.renderer, gl.uuid}) ? "yes" : is_apart ? "no" : "unknown";
  parent.send(facts);
}

void run_a_kernel(const std::string& choice) {
  Device device(choose_device(list_devices(), choice, {}));
  device.compile_afresh();
  const Layout layout{{1024}};
  const cl::Buffer from = device.allocate(layout.bytes());
  const cl::Buffer to = device.allocate(layout.bytes());
  device.fill(from, 1);
  device.fill(to, kPoison);
  const Launch launch{device.kernel("cl/common/copy.cl", "copy"),
                      {from, to, layout.size.x / 4},
                      {layout.size.x / 4},
                      Extent{1}};
  Progress progress;
  run_launches(device, {&launch, 1}, progress);
  const Array copied = device.download(to, layout);
  if (!std::ranges::all_of(copied.as<cl_uchar>(), [](cl_uchar byte) { return byte == 1; }))
    throw DeviceError("its result was wrong");
}

ExitStatus examine_for_parent() {
  Parent<DoctorProtocol> parent;
  try {
    const auto [step, device] = parent.receive();
    if (step == DoctorStep::kOpencl) examine_opencl(parent);
    if (step == DoctorStep::kOpengl) examine_opengl(device, parent);
    if (step == DoctorStep::kKernel) run_a_kernel(device);
    parent.send(Failure{ExitStatus::kPass});
  } catch (...) {
    parent.send(current_failure());
  }
  return ExitStatus::kPass;
}

/// What a child printed last, to follow the line that tells how it ended.
std::string quote_output(const std::string& output) {
  constexpr const char* kIndent = "\n    | ";
  return output.empty()
             ? ""
             : std::string("\n    Its last output:") + kIndent + join(split(output, '\n'), kIndent);
}

/// Runs one step in a worker, adds what it finds, and returns how it ended.
Failure examine(const DoctorRequest& request, Seconds timeout, Examination& found) {
  Worker<DoctorProtocol> worker({"doctor"}, WorkerOutput::kKept);
  worker.send(request);
  while (auto reply = worker.receive(timeout)) {
    if (const auto* outcome = std::get_if<Failure>(&*reply)) {
      if (outcome->status == ExitStatus::kUsage) throw Error(outcome->status, outcome->message);
      return *outcome;
    }
    if (const auto* platform = std::get_if<Examination::Platform>(&*reply))
      found.platforms.push_back(*platform);
    if (auto* chosen = std::get_if<Facts>(&*reply)) found.chosen.merge(*chosen);
    if (const auto* unused = std::get_if<UnusedDrivers>(&*reply)) {
      found.unloadable = unused->unloadable;
      found.unregistered = unused->unregistered;
    }
  }
  return {ExitStatus::kDeviceFailed,
          "the driver " + worker.how_it_ended() + quote_output(worker.last_output())};
}

/// Each part is printed as soon as it is known, since the next may take the whole timeout.
void say(const std::string& text) {
  fmt::print("{}\n", text);
  std::fflush(stdout);
}

void show_opencl(const Examination& found) {
  say("OpenCL");
  for (const auto& [name, devices] : found.platforms) {
    say(fmt::format("  {}{}", name, devices.empty() ? ": no devices" : ""));
    for (const Facts& device : devices) {
      say(fmt::format("    {}: {}, {}, driver {}", device.at("index"), device.at("cl_device"),
                      device.at("type"), device.at("cl_driver")));
      say(fmt::format("       {} compute units, {} MiB, {} MiB a buffer, {} KiB local, {} work-items a group",
                      device.at("compute_units"), device.at("memory_mib"),
                      device.at("largest_allocation_mib"), device.at("local_memory_kib"),
                      device.at("largest_group")));
      if (!device.at("why_unusable").empty()) say("       Not used: " + device.at("why_unusable"));
    }
  }
  if (found.platforms.empty())
    say(found.opencl_trouble.empty() ? "  no platforms" : "  fails, as told below");
}

void show_opengl(const Examination& found) {
  const Facts& gl = found.chosen;
  say("OpenGL\n  " + (gl.empty() ? "fails, as told below"
                                 : fmt::format("{}, {}, through {}", gl.at("gl_renderer"),
                                               gl.at("gl_version"), gl.at("gl_window_system"))));
}

void try_device(const DoctorOptions& options, Examination& found) {
  const bool has_opengl = found.chosen.contains("index");
  const std::string device = has_opengl ? found.chosen.at("index") : options.device;
  say("Trials on " + (has_opengl ? found.chosen.at("cl_device") : "the device"));
  const auto show = [](std::string_view name, const std::string& trouble, const std::string& limit = "",
                       const std::string& output = "") {
    const std::string outcome = !trouble.empty() ? "fails: " + trouble
                                : limit.empty()  ? "works"
                                                 : "works, but " + limit;
    say(fmt::format("  {:<10}{}{}", name, outcome, quote_output(output)));
  };
  const Failure kernel = examine({DoctorStep::kKernel, device}, options.timeout, found);
  show("a kernel", kernel.message);
  // A device that cannot be used has not failed.
  if (kernel.status == ExitStatus::kDeviceFailed) found.kernel_trouble = kernel.message;
  if (!has_opengl || kernel.status != ExitStatus::kPass) return;
  for (const Route* route : kAllRoutes) {
    const RouteVerdict verdict = RouteTrial(*route, options.device).verdict(options.timeout);
    const std::string refusal = verdict.route == nullptr ? verdict.refusal : "";
    found.refusals[std::string(route->name)] = refusal;
    show(route->name, refusal, verdict.limit(), verdict.last_output);
  }
}

ExitStatus run_doctor(const DoctorOptions& options) {
  if (options.is_worker) return examine_for_parent();
  Examination found{.pocl_cache_trouble = pocl_cache_trouble(),
                    .why_pocl_cache_moved = why_pocl_cache_moved()};
  found.opencl_trouble = examine({DoctorStep::kOpencl}, options.timeout, found).message;
  show_opencl(found);
  const Failure opengl = examine({DoctorStep::kOpengl, options.device}, options.timeout, found);
  const bool has_opengl_failed = opengl.status == ExitStatus::kDeviceFailed;
  // That step lists OpenCL's devices too, once OpenGL has started.
  if (found.chosen.empty()) {
    found.opengl_trouble = opengl.message;
  } else if (has_opengl_failed && found.opencl_trouble.empty()) {
    found.pairing_trouble = opengl.message;
  }
  show_opengl(found);
  if (found.has_usable_device()) try_device(options, found);

  for (const auto& [problem, remedy] : diagnose(found)) say(fmt::format("\n{}\n  {}", problem, remedy));
  const auto works = [&](std::string_view route) {
    const auto refusal = found.refusals.find(std::string(route));
    return refusal != found.refusals.end() && refusal->second.empty();
  };
  const auto route = std::ranges::find_if(kAllRoutes, works, &Route::name);
  if (route != kAllRoutes.end()) {
    say(fmt::format("\nclscope works here, by the {} route{}.", (*route)->name,
                    works("share") && works("external") ? ", or by external if that is faster" : ""));
    return ExitStatus::kPass;
  }
  say("\nclscope cannot show its scenes here.");
  const bool has_failed = has_opengl_failed || !found.opencl_trouble.empty() ||
                          !found.kernel_trouble.empty() || !found.refusals.empty();
  return has_failed ? ExitStatus::kDeviceFailed : ExitStatus::kNothingRan;
}

}  // namespace

Command doctor_command() {
  return {"doctor", "Test the drivers and routes, and say how to fix what fails", run_doctor};
}

}  // namespace clscope
