#pragma once

#include <string_view>
#include <vector>

#include "compute/device.hpp"
#include "report/report.hpp"
#include "stress/load.hpp"

namespace clscope {

/// How much memory --memory asks for: "90%" of the device's, or "512M" or "8G".
struct MemoryAmount {
  /// Throws UsageError.
  static MemoryAmount parse(std::string_view text);

  double share = 0;
  double bytes = 0;
};

/// One word of the pattern of cl/stress/pattern.cl, worked out on the host.
std::uint32_t pattern_word(std::uint32_t word, std::uint32_t key);

/// Fills device memory with a pattern, and then goes round it, checking each chunk and writing a new pattern.
/// One round counts as a frame.
class MemoryLoad : public Load {
 public:
  struct Chunk {
    cl::Buffer buffer;
    int vectors;
    std::uint32_t key = 0;  ///< Of the pattern that it holds; 0 before the first.
  };

  /// It takes less if the device runs out first. Throws Unsupported if it gets nothing.
  MemoryLoad(Device& device, MemoryAmount amount, Progress& progress,
             std::size_t least_chunk_bytes = 64 << 20);

  Turn take_turn(Progress& progress) override;

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Says how much memory is tested, and warns if that is less than was asked for.
  void describe_in(Result& result) const;
  /// For a load that rewrites the memory itself.
  [[nodiscard]] std::vector<Chunk>& chunks() { return chunks_; }

 private:
  void rewrite(Chunk& chunk, Turn& turn, Progress& progress);

  Device& device_;
  Kernel kernel_;
  cl::Buffer findings_;
  std::size_t wanted_;
  std::size_t bytes_ = 0;
  std::vector<Chunk> chunks_;
  std::size_t next_ = 0;
  std::uint32_t last_key_ = 0;
};

}  // namespace clscope
