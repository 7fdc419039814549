#include "engine/route_trial.hpp"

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
    return current_failure().message;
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
