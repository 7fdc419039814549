#include "engine/drivers.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "engine/route_trial.hpp"

namespace clscope {

std::unique_ptr<Device> open_second_device(const DriverChoice& choice, const Device& first) {
  if (choice.against.empty()) return nullptr;
  // A driver that is registered twice lists its device twice.
  const auto is_first = [&](const DeviceInfo& device) {
    const auto identity = [](const DeviceInfo& one) {
      return std::tie(one.name, one.platform, one.driver, one.uuid, one.pci_address);
    };
    return identity(device) == identity(first.info());
  };
  std::vector<DeviceInfo> devices = list_devices();
  // Where several match, one of the others is chosen.
  std::stable_partition(devices.begin(), devices.end(), std::not_fn(is_first));
  const DeviceInfo second = choose_device(devices, choice.against, {});
  if (is_first(second)) {
    throw UsageError(
        "--against {} names {}, which already runs the sketch, and a device cannot check itself. `clscope "
        "doctor` lists the devices",
        choice.against, second.name);
  }
  return std::make_unique<Device>(second, first.sources());
}

Drivers::Drivers(const DriverChoice& choice, const std::function<std::unique_ptr<Context>()>& open_context)
    : sources_(choice.sources()) {
  if (choice.interop == kNoRoute) {
    device_ = std::make_unique<Device>(choose_device(list_devices(), choice.device, {}), sources_);
    routes_ = {&kOpenClOnly};
  } else {
    open_routes(choice, open_context);
  }
  against_ = open_second_device(choice, *device_);
  if (!choice.uses_caches) device_->compile_afresh();
  if (choice.uses_tunings) tunings_ = load_tunings();
}

void Drivers::open_routes(const DriverChoice& choice,
                          const std::function<std::unique_ptr<Context>()>& open_context) {
  const bool is_named = choice.interop != "auto";
  std::map<const Route*, RouteGuard> guards;
  const auto guard_of = [&](const Route* route) -> RouteGuard& {
    return guards.try_emplace(route, *route, choice.device, choice.uses_caches, choice.patience)
        .first->second;
  };
  std::optional<RouteChoice> automatic;
  if (!is_named && choice.uses_caches) automatic.emplace(choice.device);
  // A run that needs one route tries the one that it took before, and the others only if that fails.
  const auto in_order = [&](const Route* taken) {
    std::vector routes(kAllRoutes.begin(), kAllRoutes.end());
    if (!choice.every_route && taken == &kExternalRoute) std::swap(routes[0], routes[1]);
    if (is_named) std::erase_if(routes, [&](const Route* route) { return route->name != choice.interop; });
    return routes;
  };
  // The children that will probably be needed work while this process opens its drivers.
  const Route* last = automatic ? automatic->last() : nullptr;
  for (const Route* route : in_order(last)) {
    if (route == &kCopyRoute || (!guard_of(route).has_worker() && !choice.every_route && last != nullptr))
      break;
  }
  context_ = open_context();
  const DeviceInfo info = device_for(*context_, choice.device);

  const Route* known = automatic ? automatic->known(context_->info(), info) : nullptr;
  const bool has_to_choose = automatic && known == nullptr && imports_memory(info);
  for (const Route* route : in_order(known)) {
    if (!routes_.empty() && !choice.every_route && !(has_to_choose && route == &kExternalRoute)) break;
    const RouteVerdict verdict = route == &kCopyRoute
                                     ? RouteVerdict{route}
                                     : guard_of(route).try_safely(context_->info(), info, sources_, device_);
    if (verdict.route != nullptr) {
      routes_.push_back(verdict.route);
      if (verdict.route != route) refusals_[fmt::format("{}_limit", route->name)] = verdict.limit();
    } else if (is_named) {
      throw Unsupported("the {} route does not work here: {}", route->name, verdict.refusal);
    } else {
      refusals_[fmt::format("why_not_{}", route->name)] = verdict.refusal;
    }
  }
  if (!device_) device_ = std::make_unique<Device>(info, sources_);
  if (!automatic) return;
  if (choice.every_route || known == nullptr || known->name != routes_.front()->name)
    automatic->choose(context_->info(), *device_, routes_);
  if (!choice.every_route) routes_.resize(1);
}

std::string Drivers::route_note() const { return Report{.system = refusals_}.route_note(); }

Facts describe(const DeviceInfo& device, const Sources& sources) {
  Facts facts{{"cl_device", device.name},
              {"cl_driver", device.driver},
              {"cl_platform", device.platform},
              {"cl_version", device.version},
              {"clscope", CLSCOPE_VERSION}};
  if (const std::string edits = sources.digest(); !edits.empty()) facts["kernel_dir_digest"] = edits;
  return facts;
}

Facts describe(const GlInfo& gl) {
  return {{"gl_renderer", gl.renderer},
          {"gl_vendor", gl.vendor},
          {"gl_version", gl.version},
          {"gl_window_system", gl.window_system}};
}

Facts Drivers::describe() const {
  Facts facts = refusals_;
  facts.merge(clscope::describe(device_->info(), sources_));
  if (against_) facts["against_driver"] = against_->info().driver;
  if (context_) facts.merge(clscope::describe(context_->info()));
  return facts;
}

}  // namespace clscope
