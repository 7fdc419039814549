#include <fmt/format.h>

#include "core/text.hpp"
#include "platform/library.hpp"
#include "stress/sensors.hpp"

namespace clscope {
namespace {

constexpr int kGpuSensor = 0;
constexpr int kSmClockType = 1;
constexpr int kMemoryClockType = 2;

std::string throttle_reasons(unsigned long long bits) {
  // Bit 0 is "idle", which holds nothing back.
  constexpr std::array kReasons{
      "",        "application clocks", "power cap",   "hardware slow-down", "sync boost",
      "thermal", "hardware thermal",   "power brake", "display clock"};
  std::vector<std::string> reasons;
  for (std::size_t bit = 1; bit < kReasons.size(); ++bit) {
    if ((bits >> bit & 1) != 0) reasons.emplace_back(kReasons.at(bit));
  }
  return join(reasons, " + ");
}

SensorValues read_nvml(const Library& library, void* card) {
  SensorValues values;
  unsigned number = 0;
  if (library.call("nvmlDeviceGetTemperature", card, kGpuSensor, &number))
    values.numbers[kTemperature.name] = number;
  if (library.call("nvmlDeviceGetClockInfo", card, kSmClockType, &number))
    values.numbers[kClock.name] = number;
  if (library.call("nvmlDeviceGetClockInfo", card, kMemoryClockType, &number))
    values.numbers[kMemoryClock.name] = number;
  if (library.call("nvmlDeviceGetPowerUsage", card, &number)) values.numbers[kPower.name] = number / 1000.0;
  if (library.call("nvmlDeviceGetEnforcedPowerLimit", card, &number))
    values.numbers[kPowerLimit.name] = number / 1000.0;
  if (std::array<unsigned, 2> use{}; library.call("nvmlDeviceGetUtilizationRates", card, use.data()))
    values.numbers[kUtilisation.name] = use[0];
  if (unsigned long long bits = 0; library.call("nvmlDeviceGetCurrentClocksThrottleReasons", card, &bits))
    values.throttle = throttle_reasons(bits);
  return values;
}

}  // namespace

SensorReader nvml_sensors(const DeviceInfo& device) {
  if (device.uuid.empty()) return {};
  const Library library(kNvmlLibrary);
  if (!library.call("nvmlInit_v2")) return {};
  std::string name = "GPU";
  for (std::size_t byte = 0; byte < device.uuid.size(); ++byte) {
    name += fmt::format("{}{:02x}", byte == 0 || (byte >= 4 && byte <= 10 && byte % 2 == 0) ? "-" : "",
                        static_cast<unsigned char>(device.uuid[byte]));
  }
  void* card = nullptr;
  if (!library.call("nvmlDeviceGetHandleByUUID", name.c_str(), &card)) return {};
  return [library, card] { return read_nvml(library, card); };
}

}  // namespace clscope
