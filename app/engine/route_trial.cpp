#include "engine/route_trial.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "engine/failure.hpp"
#include "platform/environment.hpp"

namespace clscope {
namespace {

/// `share` needs no third driver, so it is taken unless `external` is faster by more than this factor.
constexpr double kWorthSwitching = 1.1;

std::filesystem::path folder_of_notes() { return KernelCache::usual_folder().parent_path() / "routes"; }

/// Part of a driver is in the operating system's kernel, so a new kernel means a new trial.
std::string key_of_note(std::string_view subject, const std::string& device) {
  return fmt::format("{} {} {} {}", CLSCOPE_VERSION, subject, os_version(), device);
}

std::string drivers_of(const GlInfo& gl, const DeviceInfo& info) {
  return join({gl.renderer, gl.version, gl.window_system, info.platform, info.name, info.driver, info.uuid});
}

/// A route's forms, narrowest first, so that if one crashes the driver, the narrower ones are known to work.
std::vector<const Route*> forms_of(const Route& route) {
  std::vector<const Route*> forms;
  for (const Route* form = &route; form != nullptr; form = form->narrower) forms.insert(forms.begin(), form);
  return forms;
}

/// What is cached of a verdict: a line for the drivers, one for what the route copies, and one for why.
std::string note_of(const std::string& drivers, const RouteVerdict& verdict) {
  return join({drivers, std::string(verdict.route->copies), verdict.refusal}, "\n");
}

/// Its route is null unless the note is of these drivers.
RouteVerdict verdict_in(const std::string& note, const std::string& drivers, const Route& route) {
  for (const Route* form : forms_of(route)) {
    if (const std::string start = note_of(drivers, {form}); note.starts_with(start))
      return {form, note.substr(start.size())};
  }
  return {};
}

}  // namespace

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
          route.name == kShareRoute.name ? sharing_properties() : std::vector<cl_context_properties>());
    prove_round_trip(*device, route, on_step);
    return "";
  } catch (...) {
    if (opens_device) device.reset();
    // The answer is one line, even with a compiler's log in it.
    return join(split(current_failure().message, '\n'), " ");
  }
}

std::string RouteVerdict::limit() const {
  if (route == nullptr || route->copies.empty()) return "";
  return fmt::format("copies {}, which the driver does not share ({})", route->copies, refusal);
}

RouteTrial::RouteTrial(const Route& route, const std::string& device)
    : route_(route), worker_({kTryRouteCommand}, WorkerOutput::kKept) {
  worker_.send({std::string(route.name), device});
}

RouteVerdict RouteTrial::verdict(Seconds patience) {
  const Route* widest = nullptr;
  std::string doing = "starting";
  for (const Route* form : forms_of(route_)) {
    auto reply = worker_.receive(patience);
    for (; reply && std::holds_alternative<CurrentStep>(*reply); reply = worker_.receive(patience))
      doing = std::get<CurrentStep>(*reply).doing;
    if (!reply) return {widest, "the driver's process " + worker_.how_it_ended(doing), worker_.last_output()};
    if (const std::string& refusal = std::get<RouteOutcome>(*reply).refusal; !refusal.empty())
      return {widest, refusal};
    widest = form;
  }
  return {widest};
}

RouteGuard::RouteGuard(const Route& route, std::string device, bool remembers, Seconds patience)
    : route_(route),
      device_(std::move(device)),
      patience_(patience),
      cache_key_(key_of_note(route.name, device_)) {
  if (remembers) passes_.emplace(folder_of_notes());
  if (!passes_ || !passes_->find(cache_key_)) trial_.emplace(route_, device_);
}

RouteVerdict RouteGuard::try_safely(const GlInfo& gl, const DeviceInfo& info, const Sources& sources,
                                    std::unique_ptr<Device>& device) {
  const std::string drivers = drivers_of(gl, info);
  RouteVerdict verdict = verdict_in(passes_ ? passes_->find(cache_key_).value_or("") : "", drivers, route_);
  // The note is removed during the trial, so that if this process crashes here, the next run uses a worker.
  const bool is_forgotten = passes_ && passes_->forget(cache_key_);
  if (!trial_ && !(verdict.route != nullptr && is_forgotten)) trial_.emplace(route_, device_);
  if (trial_) verdict = trial_->verdict(patience_);
  if (verdict.route == nullptr) return verdict;
  if (std::string refusal = try_route(*verdict.route, info, sources, device); !refusal.empty())
    return {nullptr, std::move(refusal)};
  if (passes_) passes_->keep(cache_key_, note_of(drivers, verdict));
  return verdict;
}

RouteChoice::RouteChoice(const std::string& device)
    : notes_(folder_of_notes()),
      cache_key_(key_of_note("auto", device)),
      note_(split(notes_.find(cache_key_).value_or(""), '\n')) {
  note_.resize(3);
}

const Route* RouteChoice::last() const {
  const auto* route = std::ranges::find(kAllRoutes, note_[0], &Route::name);
  return route != kAllRoutes.end() ? *route : nullptr;
}

const Route* RouteChoice::known(const GlInfo& gl, const DeviceInfo& info) const {
  return note_[2] == drivers_of(gl, info) ? last() : nullptr;
}

void RouteChoice::choose(const GlInfo& gl, const Device& device, std::vector<const Route*>& routes) const {
  // Where `share` fails, every run tries it again, and reports why.
  if (routes.front()->name != kShareRoute.name) return;
  const bool has_both = routes.size() > 1 && routes[1] == &kExternalRoute;
  const std::string how = has_both ? "timed" : "alone";
  const Route* taken = note_[1] == how ? known(gl, device.info()) : nullptr;
  if (has_both) {
    const auto external_is_faster = [&] {
      const std::vector<double> ms = time_round_trips(device, {routes[0], routes[1]});
      return ms[0] > kWorthSwitching * ms[1];
    };
    if (taken != nullptr ? taken == &kExternalRoute : external_is_faster()) std::swap(routes[0], routes[1]);
  }
  if (taken == nullptr)
    notes_.keep(cache_key_,
                join({std::string(routes.front()->name), how, drivers_of(gl, device.info())}, "\n"));
}

ExitStatus try_route_for_parent() {
  Parent<RouteProtocol> parent;
  const RouteRequest request = parent.receive();
  const std::unique_ptr<Context> context = open_offscreen_context();
  const DeviceInfo info = device_for(*context, request.device);
  std::unique_ptr<Device> opened;
  for (const Route* form : forms_of(**std::ranges::find(kAllRoutes, request.route, &Route::name))) {
    const std::string refusal =
        try_route(*form, info, {}, opened, [&](const char* doing) { parent.send(CurrentStep{doing}); });
    parent.send(RouteOutcome{refusal});
    if (!refusal.empty()) break;
  }
  return ExitStatus::kPass;
}

}  // namespace clscope
