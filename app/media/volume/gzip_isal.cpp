// gzip through ISA-L, which is several times as fast as zlib in both directions.
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "media/volume/streams.hpp"
#include "platform/stop.hpp"

namespace clscope::volume_file {
namespace {

constexpr std::size_t kChunkBytes = 1 << 20;

class GzipSource : public Source {
 public:
  explicit GzipSource(std::unique_ptr<Source> packed) : packed_(std::move(packed)), buffer_(kChunkBytes / 4) {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
  }

  std::size_t read(std::span<std::byte> bytes) override {
    state_.next_out = reinterpret_cast<std::uint8_t*>(bytes.data());
    state_.avail_out = static_cast<std::uint32_t>(bytes.size());
    while (state_.avail_out > 0) {
      const bool has_input = refill();
      if (state_.block_state == ISAL_BLOCK_FINISH) {
        // Another member may follow, as from bgzip.
        if (!has_input || *state_.next_in != 0x1F) break;
        isal_inflate_reset(&state_);
      }
      const std::uint32_t room = state_.avail_out;
      if (isal_inflate(&state_) != ISAL_DECOMP_OK) throw UsageError("its gzip data is damaged");
      if (!has_input && state_.avail_out == room && state_.block_state != ISAL_BLOCK_FINISH)
        refuse_as_truncated();
    }
    return bytes.size() - state_.avail_out;
  }

  void finish() override { skip(std::numeric_limits<std::uint64_t>::max()); }

 private:
  bool refill() {
    if (state_.avail_in > 0) return true;
    throw_if_stopped();
    state_.next_in = buffer_.data();
    state_.avail_in = static_cast<std::uint32_t>(packed_->read(std::as_writable_bytes(std::span(buffer_))));
    return state_.avail_in > 0;
  }

  std::unique_ptr<Source> packed_;
  std::vector<std::uint8_t> buffer_;
  inflate_state state_{};
};

/// Deflate blocks that end on a whole byte and refer to nothing before them, so that they can be joined.
std::string deflated(std::span<const std::byte> bytes) {
  // Not thread_local, because MinGW frees a thread's storage before it runs the destructors.
  const auto tables = std::make_unique_for_overwrite<std::array<std::uint8_t, ISAL_DEF_LVL1_DEFAULT>>();
  const auto packed = std::make_unique_for_overwrite<std::array<std::uint8_t, 2 * kChunkBytes>>();
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 1;
  stream->level_buf = tables->data();
  stream->level_buf_size = static_cast<std::uint32_t>(tables->size());
  stream->flush = FULL_FLUSH;
  stream->next_in = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(bytes.data()));
  stream->avail_in = static_cast<std::uint32_t>(bytes.size());
  stream->next_out = packed->data();
  stream->avail_out = static_cast<std::uint32_t>(packed->size());
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw UsageError("compressing it failed");
  return {reinterpret_cast<const char*>(packed->data()), stream->total_out};
}

class GzipWriter : public Sink {
 public:
  explicit GzipWriter(std::ostream& file) : file_(file) { file_.write("\x1F\x8B\x08\0\0\0\0\0\0\x03", 10); }

  void write(std::span<const std::byte> bytes) override {
    std::vector<std::string> chunks((bytes.size() + kChunkBytes - 1) / kChunkBytes);
    parallel_for(static_cast<int>(chunks.size()), [&](std::size_t chunk) {
      const auto rest = bytes.subspan(chunk * kChunkBytes);
      chunks[chunk] = deflated(rest.first(std::min(rest.size(), kChunkBytes)));
    });
    for (const std::string& chunk : chunks) file_ << chunk;
    checksum_ = crc32_gzip_refl(checksum_, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    length_ += static_cast<std::uint32_t>(bytes.size());
  }

  void finish() override {
    file_.write("\x03\0", 2);  // An empty last block.
    for (const std::uint32_t word : {checksum_, length_}) {
      for (const int shift : {0, 8, 16, 24}) file_.put(static_cast<char>(word >> shift));
    }
  }

 private:
  std::ostream& file_;
  std::uint32_t checksum_ = 0;
  std::uint32_t length_ = 0;
};

}  // namespace

std::unique_ptr<Source> from_gzip(std::unique_ptr<Source> packed) {
  return std::make_unique<GzipSource>(std::move(packed));
}

// A member for each chunk would be simpler, but some NRRD readers stop after the first.
std::unique_ptr<Sink> to_gzip(std::ostream& file) { return std::make_unique<GzipWriter>(file); }

}  // namespace clscope::volume_file
