#include "interop/routes.hpp"

#include <optional>

#include "interop/set_ring.hpp"

namespace clscope {
namespace {

/// Kernels write OpenGL's vertex buffers directly.
///
/// Textures have a layout of the driver's own, which kernels cannot write as fast as a buffer. They get a
/// plain buffer, and one copy on the device when shown.
class ShareExchange : public Exchange {
 public:
  ShareExchange(const Device& device, const std::vector<Output>& outputs, int frames)
      : queue_(device.queue()), ring_(frames) {
    for (const Output& output : outputs) {
      const Layout& layout = output.layout;
      const Use use = output.use;
      OutputBuffers& entry = outputs_.emplace_back(OutputBuffers{use});
      const int storages = use == Use::kBuffer ? ring_.sets() : use == Use::kHidden ? 0 : 1;
      for (int set = 0; set < storages; ++set) entry.storages.emplace_back(layout, use);
      glFinish();
      for (const Storage& storage : entry.storages) {
        if (storage.is_texture()) {
          entry.image = cl::ImageGL(device.context(), CL_MEM_WRITE_ONLY, storage.target(), 0, storage.name());
        } else {
          entry.buffers.push_back(cl::BufferGL(device.context(), CL_MEM_READ_WRITE, storage.name()));
        }
      }
      if (use == Use::kBuffer) continue;
      for (int frame = 0; frame < frames; ++frame) entry.buffers.push_back(device.allocate(layout.bytes()));
    }
  }

  /// Releases what OpenCL still holds if an exception cut a batch short.
  ~ShareExchange() override {
    for (const cl::Memory& object : acquired_)
      clEnqueueReleaseGLObjects(queue_(), 1, &object(), 0, nullptr, nullptr);
    clFinish(queue_());
  }

  std::vector<Targets> acquire(int frames) override {
    ring_.begin_batch();
    std::vector<Targets> batch(frames);
    std::vector<cl::Memory> shared;
    for (int frame = 0; frame < frames; ++frame) {
      for (const OutputBuffers& entry : outputs_) {
        batch[frame].push_back(entry.buffers[ring_.set_of(entry.use, frame)]);
        if (entry.use == Use::kBuffer) shared.push_back(batch[frame].back());
      }
    }
    acquire_from_opengl(std::move(shared));
    return batch;
  }

  void release() override {
    if (!acquired_.empty()) queue_.enqueueReleaseGLObjects(&acquired_);
    acquired_.clear();
    queue_.finish();
  }

  std::vector<const Storage*> show(int frame) override {
    ring_.show(frame);
    std::vector<const Storage*> storages;
    std::vector<cl::Memory> images;
    for (const OutputBuffers& entry : outputs_) {
      if (entry.use != Use::kHidden)
        storages.push_back(&entry.storages[entry.image ? 0 : ring_.set_of(entry.use, frame)]);
      if (entry.image) images.push_back(*entry.image);
    }
    if (images.empty()) return storages;

    acquire_from_opengl(std::move(images));
    for (const OutputBuffers& entry : outputs_) {
      if (!entry.image) continue;
      const Extent size = entry.storages[0].layout().size;
      queue_.enqueueCopyBufferToImage(entry.buffers[frame], *entry.image, 0, {0, 0, 0},
                                      {std::size_t(size.x), std::size_t(size.y), std::size_t(size.z)});
    }
    release();
    return storages;
  }

 private:
  /// OpenCL's objects come last, because they must be destroyed before their OpenGL counterparts.
  struct OutputBuffers {
    Use use;
    std::vector<Storage> storages;
    std::optional<cl::ImageGL> image;
    std::vector<cl::Buffer> buffers;
  };

  void acquire_from_opengl(std::vector<cl::Memory> objects) {
    if (objects.empty()) return;
    // Without cl_khr_gl_event, only glFinish orders OpenGL's reads before OpenCL's writes.
    glFinish();
    queue_.enqueueAcquireGLObjects(&objects);
    acquired_ = std::move(objects);
  }

  cl::CommandQueue queue_;
  SetRing ring_;
  std::vector<OutputBuffers> outputs_;
  std::vector<cl::Memory> acquired_;
};

constexpr Route::Open kOpenShare = open_exchange<ShareExchange>;

/// The route for a driver that cannot share the kinds of array for which `kIsCopied` holds.
template <bool (*kIsCopied)(Use)>
constexpr Route sharing_all_but(std::string_view copies, const Route* narrower) {
  return {.name = "share",
          .open =
              [](const Device& device, const std::vector<Output>& outputs, int frames) {
                return open_split(kOpenShare, kCopyRoute.open, kIsCopied, device, outputs, frames);
              },
          .open_textbook =
              [](const Device& device, const std::vector<Output>& outputs, int frames) {
                return open_split(kOpenShare, kCopyRoute.open_textbook, kIsCopied, device, outputs, frames);
              },
          .gains_from_batches = true,
          .narrower = narrower,
          .copies = copies};
}

bool is_3d_texture(Use use) { return use == Use::kTexture3d; }
bool is_any_texture(Use use) { return use == Use::kTexture2d || use == Use::kTexture3d; }

constexpr Route kShareBuffers = sharing_all_but<is_any_texture>("textures", nullptr);
/// Intel's driver needs this one.
constexpr Route kShareBuffersAnd2d = sharing_all_but<is_3d_texture>("3D textures", &kShareBuffers);

}  // namespace

const Route kShareRoute{.name = "share",
                        .open = kOpenShare,
                        .open_textbook = kOpenShare,
                        .gains_from_batches = true,
                        .narrower = &kShareBuffersAnd2d};

}  // namespace clscope
