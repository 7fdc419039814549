#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compute/device.hpp"
#include "compute/tunings.hpp"
#include "graphics/context.hpp"
#include "interop/exchange.hpp"
#include "platform/clock.hpp"
#include "report/report.hpp"

namespace clscope {

struct DriverChoice {
  std::string device;
  std::string interop = "auto";
  std::string kernel_dir;
  bool every_route = false;  ///< If false, `auto` opens only the route that it takes.
  bool uses_caches = true;
  bool uses_tunings = true;
  Seconds patience{15};  ///< How long a child process may take to try a route.
  std::string against;   ///< A second device, to check sketches with.

  [[nodiscard]] Sources sources() const { return kernel_dir.empty() ? Sources() : Sources(kernel_dir); }
};

/// Opens the device that DriverChoice::against names, or returns null if it names none. Throws UsageError if
/// that is `first` again.
std::unique_ptr<Device> open_second_device(const DriverChoice& choice, const Device& first);

// Names and versions, for a report.
Facts describe(const DeviceInfo& device, const Sources& sources);
Facts describe(const GlInfo& gl);

/// The drivers that a run uses: an OpenGL context, an OpenCL device, and the routes proven between them.
class Drivers {
 public:
  /// Throws Unsupported if there is no driver, or if a route that was named does not work.
  explicit Drivers(const DriverChoice& choice,
                   const std::function<std::unique_ptr<Context>()>& open_context = open_offscreen_context);

  /// There is none if the route is kNoRoute, and then gl() is null.
  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] const GlInfo* gl() const { return context_ ? &context_->info() : nullptr; }
  [[nodiscard]] Device& device() const { return *device_; }
  /// Null unless DriverChoice::against names one.
  [[nodiscard]] Device* against() const { return against_.get(); }
  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] const std::vector<Tuning>& tunings() const { return tunings_; }
  /// The routes that work, with the one that `auto` takes first, or only the one that the user named.
  [[nodiscard]] const std::vector<const Route*>& routes() const { return routes_; }
  /// What goes through host memory and why, or an empty string.
  [[nodiscard]] std::string route_note() const;

  /// Devices and versions, for a report.
  [[nodiscard]] Facts describe() const;

 private:
  void open_routes(const DriverChoice& choice, const std::function<std::unique_ptr<Context>()>& open_context);

  Sources sources_;
  std::vector<Tuning> tunings_;
  std::unique_ptr<Context> context_;
  std::unique_ptr<Device> device_;
  std::unique_ptr<Device> against_;
  std::vector<const Route*> routes_;
  Facts refusals_;
};

}  // namespace clscope
