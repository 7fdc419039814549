#include "compute/memory_facts.hpp"

#include <algorithm>
#include <array>

namespace clscope {
namespace {

struct KnownCard {
  std::string_view name;
  double gb_per_s;
  std::size_t cache_mebibytes;
};

/// OpenCL has no query for the bandwidth, and NVIDIA's driver gives its first-level caches as the cache.
constexpr auto kKnownCards = std::to_array<KnownCard>({
    {"NVIDIA H200", 4800, 60},
    {"NVIDIA H100 80GB HBM3", 3350, 50},
    {"NVIDIA H100 PCIe", 2000, 50},
    {"NVIDIA A100-SXM4-80GB", 2039, 40},
    {"NVIDIA A100-SXM4-40GB", 1555, 40},
    {"NVIDIA L4", 300, 48},
    {"NVIDIA GeForce RTX 5090", 1792, 96},
    {"NVIDIA GeForce RTX 5080", 960, 64},
    {"NVIDIA GeForce RTX 4090", 1008, 72},
    {"NVIDIA GeForce RTX 4080", 717, 64},
    {"NVIDIA GeForce RTX 4070", 504, 36},
    {"NVIDIA GeForce RTX 4060", 272, 24},
    {"NVIDIA GeForce RTX 3090", 936, 6},
    {"NVIDIA GeForce RTX 3070", 448, 4},
    {"Tesla T4", 320, 4},
});

}  // namespace

MemoryFacts memory_facts(const DeviceInfo& device) {
  const auto* card = std::ranges::find(kKnownCards, device.name, &KnownCard::name);
  if (card != kKnownCards.end()) return {card->gb_per_s, card->cache_mebibytes << 20};
  return {.cache_bytes = device.handle.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>()};
}

}  // namespace clscope
