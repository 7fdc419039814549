#include "interop/routes.hpp"

#include <algorithm>
#include <array>

namespace clscope {
namespace {

/// Kernels write plain buffers, and showing a frame copies them into OpenGL's own.
class CopyExchange : public Exchange {
 public:
  CopyExchange(const Device& device, const std::vector<Output>& outputs, int frames)
      : queue_(device.queue()), frames_(frames) {
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      const Output& array = outputs[output];
      if (array.use != Use::kHidden) shown_.push_back({output, Storage(array.layout, array.use)});
      for (Targets& targets : frames_) targets.push_back(device.allocate(array.layout.bytes()));
    }
  }

  std::vector<Targets> acquire(int frames) override { return {frames_.begin(), frames_.begin() + frames}; }
  void release() override { queue_.finish(); }

  std::vector<const Storage*> show(int frame) override {
    std::vector<const Storage*> storages;
    for (auto& [output, storage] : shown_) {
      transfer(frames_[frame][output], storage);
      storages.push_back(&storage);
    }
    return storages;
  }

 protected:
  virtual void transfer(const cl::Buffer& from, Storage& to) = 0;

  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }

 private:
  struct Shown {
    std::size_t output;
    Storage storage;
  };

  cl::CommandQueue queue_;
  std::vector<Targets> frames_;
  std::vector<Shown> shown_;
};

/// A buffer mapped into host memory for as long as this lives.
class Mapping {
 public:
  Mapping(cl::CommandQueue queue, cl::Buffer buffer, cl_map_flags access)
      : queue_(std::move(queue)),
        buffer_(std::move(buffer)),
        memory_(queue_.enqueueMapBuffer(buffer_, CL_TRUE, access, 0, buffer_.getInfo<CL_MEM_SIZE>())) {}
  ~Mapping() { clEnqueueUnmapMemObject(queue_(), buffer_(), memory_, 0, nullptr, nullptr); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(memory_); }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  void* memory_;
};

/// Where buffers live in host memory, mapping one is free and OpenGL's upload is the only copy.
class MappedCopy : public CopyExchange {
 public:
  using CopyExchange::CopyExchange;

 private:
  void transfer(const cl::Buffer& from, Storage& to) override {
    to.mirror(Mapping(queue(), from, CL_MAP_READ).data());
  }
};

/// A graphics card reads into pinned memory several times faster than into ordinary memory. The data goes in
/// chunks through two pinned buffers, so that OpenGL uploads one while OpenCL reads the next.
class PinnedCopy : public CopyExchange {
 public:
  PinnedCopy(const Device& device, const std::vector<Output>& outputs, int frames)
      : CopyExchange(device, outputs, frames),
        chunk_bytes_(chunk_bytes_for(outputs)),
        pinned_(device.queue(), {device.context(), CL_MEM_ALLOC_HOST_PTR, 2 * chunk_bytes_},
                CL_MAP_READ | CL_MAP_WRITE) {}

 private:
  /// A chunk is a whole number of layers, so it has room for the largest.
  static std::size_t chunk_bytes_for(const std::vector<Output>& outputs) {
    std::size_t bytes = 1 << 20;
    for (const Output& output : outputs) bytes = std::max(bytes, layer_bytes(output.layout));
    return bytes;
  }

  void transfer(const cl::Buffer& from, Storage& to) override {
    const std::size_t layer = layer_bytes(to.layout());
    const int step = static_cast<int>(chunk_bytes_ / layer);
    const auto count = [&](int chunk) { return std::min(step, to.layers() - chunk * step); };
    const auto memory = [&](int chunk) { return pinned_.data() + chunk % 2 * chunk_bytes_; };
    const int chunks = divide_up(to.layers(), step);
    std::array<cl::Event, 2> reads;
    for (int chunk = 0; chunk <= chunks; ++chunk) {
      if (chunk < chunks) {
        queue().enqueueReadBuffer(from, CL_FALSE, layer * step * chunk, layer * count(chunk), memory(chunk),
                                  nullptr, &reads.at(chunk % 2));
        queue().flush();
      }
      if (const int previous = chunk - 1; previous >= 0) {
        reads.at(previous % 2).wait();
        to.upload(memory(previous), previous * step, count(previous));
      }
    }
  }

  std::size_t chunk_bytes_;
  Mapping pinned_;
};

/// A blocking read into ordinary memory, then an upload.
class TextbookCopy : public CopyExchange {
 public:
  using CopyExchange::CopyExchange;

 private:
  void transfer(const cl::Buffer& from, Storage& to) override {
    memory_.resize(to.layout().bytes());
    queue().enqueueReadBuffer(from, CL_TRUE, 0, memory_.size(), memory_.data());
    to.upload(memory_.data(), 0, to.layers());
  }

  std::vector<std::byte> memory_;
};

std::unique_ptr<Exchange> open_fast(const Device& device, const std::vector<Output>& outputs, int frames) {
  if (device.info().shares_memory) return std::make_unique<MappedCopy>(device, outputs, frames);
  return std::make_unique<PinnedCopy>(device, outputs, frames);
}

}  // namespace

const Route kCopyRoute{.name = "copy", .open = open_fast, .open_textbook = open_exchange<TextbookCopy>};
const Route kOpenClOnly{.name = "none", .open = open_exchange<TextbookCopy>};

}  // namespace clscope
