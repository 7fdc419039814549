#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "compute/kernel_cache.hpp"
#include "graphics/context.hpp"
#include "interop/routes.hpp"
#include "workers/worker.hpp"

namespace clscope {

/// In the order in which they are tried. Only the first can open the OpenCL device for all the others.
inline constexpr std::array kAllRoutes{&kShareRoute, &kExternalRoute, &kCopyRoute};

/// The OpenCL device that `choice` names, or else the one that suits this OpenGL context.
DeviceInfo device_for(const Context& context, const std::string& choice);

/// Sends a round trip down the route, and returns why that failed, or nothing. `device` is opened as the
/// route needs if it is null, and stays null if the route fails.
std::string try_route(
    const Route& route, const DeviceInfo& info, const Sources& sources, std::unique_ptr<Device>& device,
    const OnStep& on_step = [](const char*) {});

/// How much of a route works.
struct RouteVerdict {
  const Route* route = nullptr;  ///< It, or the widest of its narrower routes that works, or null.
  std::string refusal;           ///< Why no more works, or nothing.
  std::string last_output;       ///< Of a worker that gave no answer.

  /// Of a narrower route: "copies 3D textures, which the driver does not share (why)". Else nothing.
  [[nodiscard]] std::string limit() const;
};

struct RouteRequest {
  std::string route;
  std::string device;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RouteRequest, route, device)

/// The outcome of one form of the route. The worker tries no wider form after one that fails.
struct RouteOutcome {
  std::string refusal;  ///< Empty if it works.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RouteOutcome, refusal)

struct RouteProtocol {
  using Request = RouteRequest;
  using Reply = std::variant<CurrentStep, RouteOutcome>;
};

/// Runs try_route in a worker, because a driver that lacks a route may hang or end the process instead of
/// returning an error. The worker starts at once, and works while this process does.
class RouteTrial {
 public:
  RouteTrial(const Route& route, const std::string& device);
  /// Waits for the worker.
  RouteVerdict verdict(Seconds patience);

 private:
  const Route& route_;
  Worker<RouteProtocol> worker_;
};

/// Keeps this process from trying a route that has not worked in a worker. A worker doubles the time that a
/// GPU's drivers take to start, so none is started if the route worked last time, with the same drivers and
/// devices.
class RouteGuard {
 public:
  /// Starts the worker, if it can tell already that one is needed.
  RouteGuard(const Route& route, std::string device, bool remembers, Seconds patience);
  [[nodiscard]] bool has_worker() const { return trial_.has_value(); }
  /// As try_route, but only with as much of the route as is safe.
  RouteVerdict try_safely(const GlInfo& gl, const DeviceInfo& info, const Sources& sources,
                          std::unique_ptr<Device>& device);

 private:
  const Route& route_;
  std::string device_;
  Seconds patience_;
  std::string cache_key_;
  std::optional<KernelCache> passes_;
  std::optional<RouteTrial> trial_;
};

/// Remembers which of the two zero-copy routes `auto` takes, so that they are timed once for the same drivers
/// and devices, and every later run takes the same.
class RouteChoice {
 public:
  explicit RouteChoice(const std::string& device);

  /// The route that was taken last time, whatever the drivers were, or null. It is known before they start.
  [[nodiscard]] const Route* last() const;
  /// The route that was taken with these drivers, or null.
  [[nodiscard]] const Route* known(const GlInfo& gl, const DeviceInfo& info) const;
  /// Moves the route to take to the front of `routes`, which are all that work, in the order of kAllRoutes.
  void choose(const GlInfo& gl, const Device& device, std::vector<const Route*>& routes) const;

 private:
  KernelCache notes_;
  std::string cache_key_;
  std::vector<std::string> note_;  ///< The route, how it was chosen, and the drivers.
};

/// The worker's only argument, and its side of the trial.
constexpr const char* kTryRouteCommand = "try-route";
ExitStatus try_route_for_parent();

}  // namespace clscope
