#pragma once

#include "commands/options.hpp"

namespace clscope {

/// What --device takes to mean every device. A worker's number is then its device's.
constexpr std::string_view kAllDevices = "all";
/// Under this name a worker's plan says how many devices there are.
constexpr const char* kDeviceCount = "cl_device_count";

/// The jobs that a stress run loads each device with. Throws UsageError.
std::vector<Job> stress_jobs(const Options& options);

/// A worker's part: loads one device until the run ends. It sends a plan, and then its results and newest
/// samples a few times a second, the last with an `ending`.
ExitStatus stress_one_device(const Options& options);

}  // namespace clscope
