#pragma once

#include <array>
#include <memory>
#include <string>

#include "core/subprocess.hpp"
#include "graphics/context.hpp"
#include "interop/copy.hpp"
#include "interop/external.hpp"
#include "interop/round_trip.hpp"
#include "interop/share.hpp"

namespace clscope {

/// Fastest first.
inline constexpr std::array kAllRoutes{&kShareRoute, &kExternalRoute, &kCopyRoute};

/// The OpenCL device that `choice` names, or else the one that suits this OpenGL context.
DeviceInfo device_for(const Context& context, const std::string& choice);

/// Sends a round trip down the route, and returns why that failed, or nothing. `device` is opened as the
/// route needs if it is null, and stays null if the route fails.
std::string try_route(
    const Route& route, const DeviceInfo& info, const Sources& sources, std::unique_ptr<Device>& device,
    const OnStep& on_step = [](const char*) {});

/// The same in a child process, because a driver that cannot do it may hang or end the process instead of
/// failing. The child starts at once, and works while this process does.
class RouteTrial {
 public:
  RouteTrial(const Route& route, const std::string& device);
  /// Waits for the child. Nothing means that the route works.
  std::string refusal(Seconds patience);

 private:
  Subprocess child_;
};

/// The child's part, and its hidden command.
constexpr const char* kTryRouteCommand = "try-route";
void try_route_for_parent(const std::string& route, const std::string& device);

}  // namespace clscope
