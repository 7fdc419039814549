#include "compute/device_list.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "platform/library.hpp"

namespace clscope {
namespace {

struct RatedCard {
  std::string_view name;
  double gb_per_s;
};

/// The makers' rated figures. They take precedence over CUDA's, so that published percentages can be
/// reproduced.
constexpr auto kRatedCards = std::to_array<RatedCard>({
    {"NVIDIA H100 80GB HBM3",
     3350},                 // NVIDIA's data sheet, as quoted in github.com/NVIDIA/nvbandwidth/issues/36
    {"NVIDIA H200", 4800},  // github.com/allenai/open-instruct/pull/1441
});

// Of CUDA's CUdevice_attribute.
constexpr int kPeakMemoryKilohertz = 36;
constexpr int kMemoryBusBits = 37;
constexpr int kSecondLevelCacheBytes = 38;

/// OpenCL has no query for the bandwidth, and NVIDIA's driver gives its first-level caches as the cache. Nor
/// does a name tell: the RTX 4070 comes with two kinds of memory.
MemoryFacts ask_cuda(const std::string& uuid) {
  const Library cuda(kCudaLibrary);
  int count = 0;
  if (!cuda.call("cuInit", 0U) || !cuda.call("cuDeviceGetCount", &count)) return {};
  for (int number = 0; number < count; ++number) {
    int card = 0;
    std::string own(CL_UUID_SIZE_KHR, '\0');
    if (!cuda.call("cuDeviceGet", &card, number) || !cuda.call("cuDeviceGetUuid", own.data(), card) ||
        own != uuid)
      continue;
    const auto attribute = [&](int name) {
      int value = 0;
      return cuda.call("cuDeviceGetAttribute", &value, name, card) ? value : 0;
    };
    // Data moves on both edges of the clock.
    const double gb_per_s = 2e-6 * attribute(kPeakMemoryKilohertz) * attribute(kMemoryBusBits) / 8;
    return {gb_per_s > 0 ? std::optional(gb_per_s) : std::nullopt,
            static_cast<std::size_t>(attribute(kSecondLevelCacheBytes))};
  }
  return {};
}

}  // namespace

MemoryFacts memory_facts(const DeviceInfo& device) {
  if (!device.is_nvidia) return {.cache_bytes = device.handle.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>()};
  static std::mutex mutex;
  static std::map<std::string, MemoryFacts> by_uuid;
  const std::scoped_lock lock(mutex);
  if (!by_uuid.contains(device.uuid)) by_uuid[device.uuid] = ask_cuda(device.uuid);
  MemoryFacts facts = by_uuid.at(device.uuid);
  if (const auto* card = std::ranges::find(kRatedCards, device.name, &RatedCard::name);
      card != kRatedCards.end())
    facts.nominal_gb_per_s = card->gb_per_s;
  return facts;
}

}  // namespace clscope
