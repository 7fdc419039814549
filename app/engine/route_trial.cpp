#include "engine/route_trial.hpp"

#include <sys/utsname.h>

#include "core/text.hpp"
#include "engine/failure.hpp"

namespace clscope {

/// Starts the lines in which the child says what it is about to do. Its last line is its answer.
constexpr char kStepMark = '>';

DeviceInfo device_for(const Context& context, const std::string& choice) {
  return choose_device(list_devices(), choice, {context.info().renderer, context.info().uuid});
}

std::string try_route(const Route& route, const DeviceInfo& info, const Sources& sources,
                      std::unique_ptr<Device>& device, const OnStep& on_step) {
  const bool opens_device = !device;
  try {
    on_step("making an OpenCL context");
    if (opens_device)
      device = std::make_unique<Device>(
          info, sources,
          &route == &kShareRoute ? sharing_properties() : std::vector<cl_context_properties>());
    prove_round_trip(*device, route, on_step);
    return "";
  } catch (...) {
    if (opens_device) device.reset();
    // The answer is one line, even with a compiler's log in it.
    return join(split(current_failure().message, '\n'), " ");
  }
}

RouteTrial::RouteTrial(const Route& route, const std::string& device)
    : child_({kTryRouteCommand, "--", std::string(route.name), device}, true) {}

std::string RouteTrial::refusal(Seconds patience) {
  std::string step = "starting";
  while (const std::optional<std::string> line = child_.read_line(patience)) {
    if (!line->starts_with(kStepMark)) return *line;
    step = line->substr(1);
  }
  return fmt::format("the driver's process {} while {}", child_.fate(), step);
}

RouteGuard::RouteGuard(const Route& route, std::string device, bool remembers)
    : route_(route), device_(std::move(device)) {
  // Half of a driver is in the operating system's kernel.
  utsname system{};
  uname(&system);
  question_ =
      fmt::format("{} {} {} {} {}", CLSCOPE_VERSION, route.name, system.release, system.version, device_);
  if (remembers) passes_.emplace(KernelCache::usual_folder().parent_path() / "routes");
  if (!passes_ || !passes_->find(question_)) trial_.emplace(route_, device_);
}

std::string RouteGuard::try_safely(const GlInfo& gl, const DeviceInfo& info, const Sources& sources,
                                   std::unique_ptr<Device>& device) {
  constexpr Seconds kPatience{15};
  const std::string drivers =
      join({gl.renderer, gl.version, gl.window_system, info.platform, info.name, info.driver, info.uuid});
  const bool has_passed = passes_ && passes_->find(question_) == drivers;
  // The note is gone meanwhile, so if this process ends here after all, the next one sends a child first.
  const bool is_forgotten = passes_ && passes_->forget(question_);
  if (!trial_ && !(has_passed && is_forgotten)) trial_.emplace(route_, device_);
  std::string refusal = trial_ ? trial_->refusal(kPatience) : "";
  if (!refusal.empty()) return refusal;
  refusal = try_route(route_, info, sources, device);
  if (passes_ && refusal.empty()) passes_->keep(question_, drivers);
  return refusal;
}

void try_route_for_parent(const std::string& route, const std::string& device) {
  const ParentPipe parent;
  const std::unique_ptr<Context> context = open_offscreen_context();
  std::unique_ptr<Device> opened;
  for (const Route* candidate : kAllRoutes) {
    if (candidate->name == route)
      parent.send(try_route(*candidate, device_for(*context, device), {}, opened,
                            [&](const char* doing) { parent.send(kStepMark + std::string(doing)); }));
  }
}

}  // namespace clscope
