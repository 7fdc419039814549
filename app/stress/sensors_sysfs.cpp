#include <algorithm>
#include <fstream>

#include "stress/sensors.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

struct SensorFile {
  SensorKind kind;
  fs::path path;
  double scale;
};

/// The hwmon folders of the device's own chips. A server has one for each socket.
std::vector<fs::path> chips_of(const DeviceInfo& device, const fs::path& sysfs) {
  std::vector<fs::path> chips;
  if (!device.is_cpu && device.pci_address.empty()) return chips;
  std::error_code absent;
  const fs::path folder =
      device.is_cpu ? sysfs / "class/hwmon" : sysfs / "bus/pci/devices" / device.pci_address / "hwmon";
  for (const fs::path& chip : fs::directory_iterator(folder, absent)) {
    std::string name;
    std::ifstream(chip / "name") >> name;
    const bool is_processor =
        name == "coretemp" || name == "k10temp" || name == "zenpower" || name == "cpu_thermal";
    if (is_processor || !device.is_cpu) chips.push_back(chip);
  }
  return chips;
}

}  // namespace

SensorReader sysfs_sensors(const DeviceInfo& device, const fs::path& sysfs) {
  std::vector<SensorFile> files;
  for (const fs::path& chip : chips_of(device, sysfs)) {
    files.insert(files.end(), {{kTemperature, chip / "temp1_input", 1e-3},
                               {kTemperature, chip / "temp2_input", 1e-3},
                               {kPower, chip / "power1_average", 1e-6},
                               {kPower, chip / "power1_input", 1e-6},
                               {kClock, chip / "freq1_input", 1e-6},
                               {kMemoryClock, chip / "freq2_input", 1e-6},
                               {kUtilisation, chip / "device/gpu_busy_percent", 1}});
  }
  if (device.is_cpu)
    files.push_back({kClock, sysfs / "devices/system/cpu/cpu0/cpufreq/scaling_cur_freq", 1e-3});
  return [files] {
    SensorValues values;
    for (const auto& [kind, path, scale] : files) {
      // Of several sensors of one kind, the highest counts.
      if (double raw = 0; std::ifstream(path) >> raw) {
        double& value = values.numbers.try_emplace(kind.name, raw * scale).first->second;
        value = std::max(value, raw * scale);
      }
    }
    return values;
  };
}

}  // namespace clscope
