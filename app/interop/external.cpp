#include "interop/routes.hpp"

#include <deque>
#include <optional>

#include "core/text.hpp"
#include "graphics/context.hpp"
#include "graphics/texture_filler.hpp"
#include "interop/external_handle.hpp"
#include "interop/set_ring.hpp"
#include "platform/error.hpp"
#include "platform/library.hpp"

namespace clscope {
namespace {

// CL_MEM_DEVICE_HANDLE_LIST_KHR and its end marker, which have other names in headers before 2023.12.
constexpr cl_ulong kDeviceList = 0x2051;
constexpr cl_ulong kEndOfDeviceList = 0;

cl::Buffer import_into_opencl(const Device& device, const VulkanMemory& memory) {
  // An OpenCL 3.0 call, which an older loader lacks.
  using Create = cl_mem (*)(cl_context, const cl_ulong*, cl_mem_flags, std::size_t, void*, cl_int*);
  const auto create = Library::opencl_loader().find<Create>("clCreateBufferWithProperties");
  if (create == nullptr) throw Unsupported("the OpenCL loader is older than 3.0");
  cl::Buffer buffer;
  memory.export_to([&](std::intptr_t exported) {
    const std::array<cl_ulong, 6> properties{kExternalHandle.opencl_type,
                                             static_cast<cl_ulong>(exported),
                                             kDeviceList,
                                             reinterpret_cast<cl_ulong>(device.info().handle()),
                                             kEndOfDeviceList,
                                             0};
    cl_int error = CL_SUCCESS;
    buffer = cl::Buffer(
        create(device.context()(), properties.data(), CL_MEM_READ_WRITE, memory.bytes(), nullptr, &error));
    if (error != CL_SUCCESS) throw cl::Error(error, "clCreateBufferWithProperties");
  });
  return buffer;
}

MemoryHandle import_into_opengl(const VulkanMemory& memory) {
  MemoryHandle handle;
  if (const GLint yes = GL_TRUE; memory.is_dedicated())
    glMemoryObjectParameterivEXT(handle.name(), GL_DEDICATED_MEMORY_OBJECT_EXT, &yes);
  // An earlier error must not pass for the import's, or a descriptor that OpenGL owns would be closed.
  require_no_gl_error("preparing to import Vulkan's memory");
  memory.export_to([&](std::intptr_t exported) {
    import_into_memory_object(handle.name(), memory.bytes(), exported);
    require_no_gl_error("importing Vulkan's memory");
  });
  return handle;
}

/// One array that both APIs see. Each member must be destroyed before those above it.
struct Block {
  Block(const Device& device, const Layout& layout)
      : memory(device.info().uuid, layout.bytes()),
        imported(import_into_opengl(memory)),
        in_opengl(layout, imported),
        in_opencl(import_into_opencl(device, memory)) {}

  VulkanMemory memory;
  MemoryHandle imported;
  Storage in_opengl;
  cl::Buffer in_opencl;
};

/// Kernels write OpenGL's buffers directly. A texture is then filled from its buffer, on the device.
class ExternalExchange : public Exchange {
 public:
  ExternalExchange(const Device& device, const std::vector<Output>& outputs, int frames)
      : queue_(device.queue()),
        ring_(frames),
        acquire_(find(device, "clEnqueueAcquireExternalMemObjectsKHR")),
        release_(find(device, "clEnqueueReleaseExternalMemObjectsKHR")),
        filler_(device.sources()) {
    for (const Output& output : outputs) {
      OutputBuffers& entry = outputs_.emplace_back();
      entry.use = output.use;
      for (int set = 0; set < (output.use == Use::kBuffer ? ring_.sets() : frames); ++set) {
        entry.buffers.push_back(output.use == Use::kHidden
                                    ? device.allocate(output.layout.bytes())
                                    : entry.blocks.emplace_back(device, output.layout).in_opencl);
      }
      if (output.use != Use::kHidden && output.use != Use::kBuffer)
        entry.texture.emplace(output.layout, output.use);
    }
  }

  ~ExternalExchange() override {
    hand_over(release_);
    clFinish(queue_());
    glFinish();
  }

  std::vector<Targets> acquire(int frames) override {
    ring_.begin_batch();
    std::vector<Targets> batch(frames);
    acquired_.clear();
    for (int frame = 0; frame < frames; ++frame) {
      for (const OutputBuffers& entry : outputs_) {
        batch[frame].push_back(entry.buffers[ring_.set_of(entry.use, frame)]);
        if (entry.use != Use::kHidden) acquired_.push_back(batch[frame].back()());
      }
    }
    glFinish();
    if (const cl_int error = hand_over(acquire_); error != CL_SUCCESS)
      throw cl::Error(error, "clEnqueueAcquireExternalMemObjectsKHR");
    return batch;
  }

  void release() override {
    const cl_int error = hand_over(release_);
    acquired_.clear();
    if (error != CL_SUCCESS) throw cl::Error(error, "clEnqueueReleaseExternalMemObjectsKHR");
    queue_.finish();
  }

  std::vector<const Storage*> show(int frame) override {
    ring_.show(frame);
    std::vector<const Storage*> storages;
    for (OutputBuffers& entry : outputs_) {
      if (entry.use == Use::kHidden) continue;
      const Storage& buffer = entry.blocks[ring_.set_of(entry.use, frame)].in_opengl;
      if (entry.texture) filler_.fill(*entry.texture, buffer);
      storages.push_back(entry.texture ? &*entry.texture : &buffer);
    }
    return storages;
  }

 private:
  using HandOver = clEnqueueAcquireExternalMemObjectsKHR_fn;

  struct OutputBuffers {
    Use use = Use::kHidden;
    std::deque<Block> blocks;
    std::vector<cl::Buffer> buffers;
    std::optional<Storage> texture;
  };

  static HandOver find(const Device& device, const char* name) {
    const cl::Platform platform(device.info().handle.getInfo<CL_DEVICE_PLATFORM>());
    void* function = clGetExtensionFunctionAddressForPlatform(platform(), name);
    if (function == nullptr) throw Unsupported("the OpenCL driver lacks {}", name);
    return reinterpret_cast<HandOver>(function);
  }

  cl_int hand_over(HandOver call) {
    return acquired_.empty() ? CL_SUCCESS
                             : call(queue_(), static_cast<cl_uint>(acquired_.size()), acquired_.data(), 0,
                                    nullptr, nullptr);
  }

  cl::CommandQueue queue_;
  SetRing ring_;
  HandOver acquire_;
  HandOver release_;
  std::deque<OutputBuffers> outputs_;
  TextureFiller filler_;
  std::vector<cl_mem> acquired_;
};

std::unique_ptr<Exchange> open_external(const Device& device, const std::vector<Output>& outputs,
                                        int frames) {
  if (!imports_memory(device.info()))
    throw Unsupported("the OpenCL driver lacks {}", kExternalHandle.opencl_extension);
  if (!opengl_imports_memory())
    throw Unsupported("the OpenGL driver lacks {}", kExternalHandle.opengl_extension);
  if (device.info().uuid.empty() || device.info().uuid != renderer_uuid()) {
    throw Unsupported("OpenGL and OpenCL do not name the same GPU by UUID");
  }
  return std::make_unique<ExternalExchange>(device, outputs, frames);
}

}  // namespace

bool imports_memory(const DeviceInfo& device) {
  return device.has_extension(kExternalHandle.opencl_extension);
}

const Route kExternalRoute{.name = "external", .open = open_external, .gains_from_batches = true};

}  // namespace clscope
