#include "stress/memory_load.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "compute/guards.hpp"
#include "compute/launcher.hpp"
#include "core/text.hpp"
#include "platform/memory.hpp"

namespace clscope {
namespace {

constexpr std::size_t kVectorBytes = sizeof(cl_uint4);
/// As cl/stress/memory.cl fills them.
using MemoryFindings = std::array<cl_uint, 5>;

std::size_t bytes_wanted(const DeviceInfo& device, MemoryAmount amount) {
  auto there = static_cast<double>(device.memory);
  // Running out of host memory ends processes instead of failing a call, so a margin is left.
  if (device.shares_memory) there = std::min(there, 0.9 * static_cast<double>(available_host_memory()));
  if (amount.bytes > there)
    throw BeyondDevice("--memory asks for more than the {:.0f} MiB that {} has", there * 0x1p-20,
                       device.name);
  return static_cast<std::size_t>(amount.bytes + amount.share * there) / kVectorBytes * kVectorBytes;
}

}  // namespace

std::uint32_t pattern_word(std::uint32_t word, std::uint32_t key) {
  std::uint32_t bits = word * 0x9E3779B1U + key;
  bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
  return bits ^ bits >> 13;
}

MemoryAmount MemoryAmount::parse(std::string_view text) {
  const std::string plain = lower_case(trim(text));
  const std::size_t digits = std::min(plain.find_first_not_of("0123456789."), plain.size());
  const double number = parse_number<double>(std::string_view(plain).substr(0, digits)).value_or(0);
  const std::string_view unit = trim(std::string_view(plain).substr(digits));
  if (number > 0 && number <= 100 && unit == "%") return {.share = number / 100};
  if (number > 0 && (unit == "m" || unit == "mb" || unit == "mib")) return {.bytes = number * 0x1p20};
  if (number > 0 && (unit == "g" || unit == "gb" || unit == "gib")) return {.bytes = number * 0x1p30};
  throw UsageError("--memory must be like 90%, 512M or 8G, not '{}'", text);
}

MemoryLoad::MemoryLoad(Device& device, MemoryAmount amount, Progress& progress, std::size_t least_chunk_bytes)
    : device_(device),
      kernel_(device.kernel("cl/stress/memory.cl", "rewrite")),
      findings_(device.allocate(sizeof(MemoryFindings))),
      wanted_(bytes_wanted(device.info(), amount)) {
  // The device idles while each chunk's findings are read, so a large amount gets large chunks.
  const std::size_t chunk_bytes =
      std::clamp<std::size_t>(std::bit_floor(wanted_ / 16), least_chunk_bytes, 1U << 31);
  try {
    while (bytes_ < wanted_) {
      const std::size_t size = std::min({chunk_bytes, device.info().largest_allocation, wanted_ - bytes_});
      Chunk chunk{device.allocate(size), static_cast<int>(size / kVectorBytes)};
      Turn filling;
      rewrite(chunk, filling, progress);
      chunks_.push_back(chunk);
      bytes_ += size;
    }
  } catch (const cl::Error& error) {
    if (error.err() != CL_MEM_OBJECT_ALLOCATION_FAILURE && error.err() != CL_OUT_OF_RESOURCES) throw;
  }
  if (chunks_.empty()) throw Unsupported("no memory could be allocated for it");
}

void MemoryLoad::describe_in(Result& result) const {
  result.rates["memory_bytes"] = static_cast<double>(bytes_);
  if (bytes_ < wanted_)
    result.warning = fmt::format("only {} of {} MiB could be allocated", bytes_ >> 20, wanted_ >> 20);
}

Turn MemoryLoad::take_turn(Progress& progress) {
  Turn turn;
  for (const Stopwatch stopwatch; stopwatch.ms() < 20; next_ = (next_ + 1) % chunks_.size())
    rewrite(chunks_[next_], turn, progress);
  return turn;
}

void MemoryLoad::rewrite(Chunk& chunk, Turn& turn, Progress& progress) {
  last_key_ += 2 * 0x3C6EF373U;
  const std::uint32_t key = last_key_ | 1;
  device_.fill(findings_, 0);
  const Launch launch{kernel_,
                      {chunk.buffer, chunk.vectors, chunk.key != 0 ? 1 : 0, chunk.key, key, findings_},
                      {chunk.vectors},
                      Extent{std::min(256, kernel_.largest_group)}};
  const LaunchTimes times = run_launches(device_, {&launch, 1}, progress);
  turn.is_warm_up |= times.had_new_shape;
  chunk.key = key;
  turn.passes.push_back({static_cast<double>(chunk.vectors * kVectorBytes) /
                             static_cast<double>(std::max<std::size_t>(bytes_, 1)),
                         times.total_ms});

  MemoryFindings findings{};
  // One word is also read back, so that the check does not rest on the kernel alone.
  const std::uint32_t word = key % (4U * chunk.vectors);
  std::uint32_t found = 0;
  device_.queue().enqueueReadBuffer(findings_, CL_FALSE, 0, sizeof(findings), findings.data());
  device_.queue().enqueueReadBuffer(chunk.buffer, CL_TRUE, 4 * std::size_t{word}, 4, &found);
  if (findings[1] > 0) {
    turn.fail(fmt::format("{} 16-byte blocks of chunk {} lost their pattern; one is at byte {}", findings[1],
                          next_, findings[2] * kVectorBytes),
              {{findings[4], findings[3]}});
  } else if (findings[0] != 1 || found != pattern_word(word, key)) {
    turn.fail(fmt::format("the pattern was not written to chunk {}", next_));
  } else if (next_ + 1 == chunks_.size()) {
    // Only the last chunk can end inside a work-group.
    if (const std::string problem = find_stray_write(device_, {&launch, 1}); !problem.empty())
      turn.fail(problem);
  }
}

}  // namespace clscope
