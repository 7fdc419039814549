#include "engine/diagnosis.hpp"

#include <algorithm>
#include <filesystem>

#include "compute/device_list.hpp"
#include "core/text.hpp"
#include "platform/remedies.hpp"

namespace clscope {
namespace {

bool is_usable(const Facts& device) {
  return !device.contains("why_unusable") || device.at("why_unusable").empty();
}

class Doctor {
 public:
  explicit Doctor(const Examination& found) : found_(found) {}

  std::vector<Advice> run() {
    advise_on_opencl();
    advise_on_opengl();
    if (!found_.pairing_trouble.empty()) {
      add("OpenGL and OpenCL each start alone, but not in one process: " + found_.pairing_trouble,
          kRemedies.drivers_clash);
    }
    // PoCL's cache is the cause of its own message.
    if (!found_.kernel_trouble.empty() && found_.kernel_trouble != found_.pocl_cache_trouble) {
      add("The device could not run a small kernel: " + found_.kernel_trouble, kRemedies.kernel_fails);
    }
    if (!chosen("cl_device").empty()) advise_on_device();
    return advice_;
  }

 private:
  void add(std::string problem, std::string remedy) {
    advice_.push_back({std::move(problem), std::move(remedy)});
  }
  [[nodiscard]] std::string chosen(const std::string& name) const {
    return found_.chosen.contains(name) ? found_.chosen.at(name) : "";
  }
  [[nodiscard]] bool works(const std::string& route) const {
    return found_.refusals.contains(route) && found_.refusals.at(route).empty();
  }

  void advise_on_opencl() {
    const bool has_device =
        std::ranges::any_of(found_.platforms, [](const auto& platform) { return !platform.devices.empty(); });
    const bool has_pocl =
        std::ranges::count(found_.platforms, kPoclPlatform, &Examination::Platform::name) > 0;
    if (!found_.opencl_trouble.empty()) {
      add("Listing OpenCL's devices failed: " + found_.opencl_trouble, kRemedies.listing_fails);
    } else if (!has_device) {
      add("No OpenCL driver offers a device; other programs call this error -1001.",
          std::string(kRemedies.gpu_drivers) +
              (has_pocl ? ". PoCL, for the CPU, is installed."
                        : fmt::format(", or {} for the CPU.", kRemedies.cpu_driver)));
    }
    if (has_pocl && !found_.pocl_cache_trouble.empty())
      add("PoCL compiles through files, and has nowhere to put them.", found_.pocl_cache_trouble + '.');
    if (has_pocl && !found_.why_pocl_cache_moved.empty())
      add(found_.why_pocl_cache_moved + '.',
          "Nothing needs fixing, but kernels compile again whenever that folder is cleared.");
    for (const std::string& library : found_.unregistered) {
      add(fmt::format("{} is installed, but no .icd file names it, so OpenCL does not see it.", library),
          fmt::format("Unset OCL_ICD_VENDORS if it is set, or register the driver:\n  echo {} | sudo tee "
                      "/etc/OpenCL/vendors/{}.icd",
                      library, std::filesystem::path(library).stem().stem().string()));
    }
    for (const std::string& cause : found_.unloadable) {
      add(kRemedies.driver_list + cause, kRemedies.driver_does_not_load);
    }
    for (const auto& [name, devices] : found_.platforms) {
      for (const Facts& device : devices) {
        if (is_usable(device)) continue;
        add(fmt::format("{} ({}) cannot be used: {}.", device.at("cl_device"), name,
                        device.at("why_unusable")),
            kRemedies.unusable_device);
      }
      if (!devices.empty() || !contains_ignoring_case(name, "rusticl")) continue;
      add("Rusticl is installed but not enabled.",
          "To use it, set RUSTICL_ENABLE to your Mesa driver: radeonsi, iris, nouveau or llvmpipe.");
    }
  }

  void advise_on_opengl() {
    if (!found_.opengl_trouble.empty()) {
      return add("OpenGL does not start: " + found_.opengl_trouble, kRemedies.no_opengl);
    }
    if (chosen("gl_software") == "yes") {
      add(fmt::format("OpenGL draws in software, with {}, so frames are slow.", chosen("gl_renderer")),
          kRemedies.software_opengl);
    } else if (chosen("same_gpu") == "no") {
      add(fmt::format("OpenGL runs on {} and OpenCL on {}, so every frame is copied between them.",
                      chosen("gl_renderer"), chosen("cl_device")),
          fmt::format("{} Or install the OpenCL driver of the GPU that draws.", kRemedies.two_gpus));
    }
  }

  void advise_on_device() {
    constexpr int kLargestDefaultMib = 512;
    if (parse_number<int>(chosen("largest_allocation_mib")).value_or(kLargestDefaultMib) <
        kLargestDefaultMib) {
      add(fmt::format("The device allows {} MiB in one buffer, and a 512³ float volume takes {}.",
                      chosen("largest_allocation_mib"), kLargestDefaultMib),
          "It is computed in parts, and one is shown. To see it whole, use --set size=384.");
    }
    if (found_.refusals.empty()) return;
    if (!works("copy")) {
      add("Even the copy route fails, so nothing can be shown.",
          "Report the message above to the driver's maker.");
    } else if (chosen("lists_sharing") == "yes" && !works("share")) {
      add("The OpenCL driver lists cl_khr_gl_sharing, but sharing does not work.", kRemedies.sharing_fails);
    }
    if (works("copy") && !works("share") && chosen("type") == "CPU") {
      add("This CPU device does not share with OpenGL.",
          "Nothing needs fixing: its buffers are in host memory, so the copy costs little.");
    }
    if (works("copy") && !works("share") && !works("external") && chosen("same_gpu") == "yes") {
      add("Every frame is copied through host memory, though one GPU does all the work.",
          chosen("imports_memory") == "yes" ? kRemedies.external_fails : kRemedies.no_import);
    }
  }

  const Examination& found_;
  std::vector<Advice> advice_;
};

}  // namespace

bool Examination::has_usable_device() const {
  return std::ranges::any_of(
      platforms, [](const Platform& platform) { return std::ranges::any_of(platform.devices, is_usable); });
}

std::vector<Advice> diagnose(const Examination& found) { return Doctor(found).run(); }

}  // namespace clscope
