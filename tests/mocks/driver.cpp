// In front of the OpenCL loader, this makes the real driver misbehave as MOCK_DRIVER says. Parts
// can be combined with commas, and the other files here have more.
//   sharing  lists cl_khr_gl_sharing, accepts every call of it, and shares nothing
//   honest   shares, by copying, and adds its process id to the file "sharers" whenever it does
//   slow-share  takes 20 ms to acquire what it shares
//   fatal    ends the process when asked to share
//   no-3d    refuses 3D textures, as Intel's driver does; no-2d refuses 2D ones
//   blank-3d accepts them, and leaves them empty
//   fatal-3d aborts when given one
//   hang     never returns from clFinish
//   late-clock  has no times for a command, though it has finished
//   small    allows 256 MiB in one buffer
//   tiny     allows 1 MiB
//   nvidia   claims to be NVIDIA's, and to allow 20 GiB
//   ptx      gives a few lines of PTX as every program's binary
//   clover   makes the first device a GPU with the software renderer's name, and OpenCL C 1.1
//   rocm     gives its PCI address only as ROCm does
//   clash    aborts when it is started beside OpenGL
//   abort    aborts at the first launch
//   glitch   drops its 300th launch, and no other
//   sensors  as NVML, also has a clock, power and a power limit, and warms up towards 79 °C
// With MOCK_LOST_LAUNCHES="KERNEL FIRST LAST", it drops those launches of that kernel, or for "any" of all.
// With MOCK_CAPABILITY=89, the device is a GPU of NVIDIA's compute capability 8.9.
// Under its other name, libnvidia-ml.so.1, it is a card that gets hotter each time it is asked. As
// libcuda.so.1, its second card is an RTX 4070 with GDDR6.
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include CLSCOPE_MOCK_OPENGL_HEADER
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <span>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "tests/mocks/mock.hpp"

using mock::acts;

namespace {

cl_int answer(const void* data, size_t length, void* value, size_t* size) {
  if (value != nullptr) std::memcpy(value, data, length);
  if (size != nullptr) *size = length;
  return CL_SUCCESS;
}

bool is_lost(cl_kernel kernel) {
  const char* lost = std::getenv("MOCK_LOST_LAUNCHES");
  if (lost == nullptr) return false;
  std::string chosen;
  int first = 0;
  int last = 0;
  std::istringstream(lost) >> chosen >> first >> last;
  std::array<char, 100> name{};
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  static int launches = 0;
  return (chosen == "any" || chosen == name.data()) && ++launches >= first && launches <= last;
}

cl_int answer(const std::string& text, void* value, size_t* size) {
  return answer(text.c_str(), text.size() + 1, value, size);
}

std::string extensions() {
  if (acts("sharing")) return "cl_khr_gl_sharing";
  if (acts("nvidia")) return "cl_khr_device_uuid cl_nv_compiler_options";
  if (acts("imports")) return std::string("cl_khr_device_uuid ") + mock::kHandleKind.opencl_extension;
  return acts("rocm") ? "cl_amd_device_attribute_query" : "cl_khr_device_uuid";
}

bool is_clover(cl_device_id device) {
  static const void* first = device;
  return acts("clover") && device == first;
}

[[noreturn]] void abort_saying(const char* words) {
  std::fprintf(stderr, "mock: %s\n", words);
  std::abort();
}

struct GlObject {
  GLenum target;
  GLuint name;
};
std::map<cl_mem, GlObject> twins;

cl_mem twin_of(cl_context context, GlObject object, cl_int* error) {
  GLint bytes = 1;
  if (object.target == GL_ARRAY_BUFFER) {
    glBindBuffer(object.target, object.name);
    glGetBufferParameteriv(object.target, GL_BUFFER_SIZE, &bytes);
  }
  cl_mem twin = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, error);
  twins[twin] = object;
  return twin;
}

std::vector<char> bytes_in(cl_command_queue queue, cl_mem buffer) {
  size_t size = 0;
  clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof(size), &size, nullptr);
  std::vector<char> bytes(size);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes.data(), 0, nullptr, nullptr);
  return bytes;
}

}  // namespace

bool mock::acts(const std::string& part) {
  const char* chosen = std::getenv("MOCK_DRIVER");
  return chosen != nullptr && (',' + std::string(chosen) + ',').find(',' + part + ',') != std::string::npos;
}

void mock::copy_to_opengl(cl_command_queue queue, cl_mem from, unsigned to) {
  const std::vector<char> bytes = bytes_in(queue, from);
  glBindBuffer(GL_ARRAY_BUFFER, to);
  // OpenCL's buffer may be padded.
  GLint size = 0;
  glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
  glBufferSubData(GL_ARRAY_BUFFER, 0, size, bytes.data());
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size) {
  if (acts("clash") && mock::has_gl_context()) abort_saying("an option is registered twice");
  const cl_ulong limit = cl_ulong{acts("tiny") ? 1U : acts("nvidia") ? 20480U : 256U} << 20;
  const char* chosen = std::getenv("MOCK_CAPABILITY");
  const cl_uint capability = chosen != nullptr ? std::stoi(chosen) : 0;
  if (name == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV || name == CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV) {
    const cl_uint part = name == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV ? capability / 10 : capability % 10;
    return answer(&part, sizeof(part), value, size);
  }
  if (const cl_device_type gpu = CL_DEVICE_TYPE_GPU;
      name == CL_DEVICE_TYPE && (is_clover(device) || capability > 0 || acts("rocm")))
    return answer(&gpu, sizeof(gpu), value, size);
  if (name == CL_DEVICE_NAME && is_clover(device)) return answer("llvmpipe", value, size);
  if (name == CL_DEVICE_OPENCL_C_VERSION && is_clover(device)) return answer("OpenCL C 1.1 ", value, size);
  if (name == CL_DEVICE_TOPOLOGY_AMD && acts("rocm")) {
    // The type, PCIe, and in the last bytes the bus, the device and the function.
    const std::array<cl_uint, 6> topology{1, 0, 0, 0, 0, 0x0102C300};
    return answer(topology.data(), sizeof(topology), value, size);
  }
  if (name == CL_DEVICE_EXTENSIONS) return answer(extensions(), value, size);
  if (name == CL_DEVICE_UUID_KHR) return answer("0123456789abcdef", CL_UUID_SIZE_KHR, value, size);
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && (acts("small") || acts("tiny") || acts("nvidia")))
    return answer(&limit, sizeof(limit), value, size);
  return REAL(clGetDeviceInfo)(device, name, room, value, size);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t room, void* value, size_t* size) {
  const std::string ptx = ".entry deform() {\n fma.rn.f32 %f1;\n mul.f32 %f1;\n fma.rn.f32 %f1;\n}\n";
  const size_t length = ptx.size() + 1;
  if (name == CL_PROGRAM_BINARY_SIZES && acts("ptx")) return answer(&length, sizeof(length), value, size);
  if (name == CL_PROGRAM_BINARIES && acts("ptx") && value != nullptr)
    return answer(ptx.c_str(), length, *static_cast<void**>(value), nullptr);
  return REAL(clGetProgramInfo)(program, name, room, value, size);
}

cl_int clFinish(cl_command_queue queue) {
  while (acts("hang")) std::this_thread::sleep_for(std::chrono::hours(1));
  return REAL(clFinish)(queue);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void* value,
                               size_t* size) {
  if (acts("late-clock")) return CL_PROFILING_INFO_NOT_AVAILABLE;
  return REAL(clGetEventProfilingInfo)(event, name, room, value, size);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group, cl_uint waits,
                              const cl_event* wait_for, cl_event* event) {
  static int launches = 0;
  if (acts("abort")) abort_saying("assertion failed");
  if ((acts("glitch") && ++launches == 300) || is_lost(kernel))
    return clEnqueueMarkerWithWaitList(queue, waits, wait_for, event);
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, wait_for,
                                      event);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags /*flags*/, cl_GLuint buffer, cl_int* error) {
  if (acts("honest")) std::ofstream("sharers", std::ios::app) << getpid() << '\n';
  if (acts("fatal")) _exit(9);
  return twin_of(context, {GL_ARRAY_BUFFER, buffer}, error);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags /*flags*/, cl_GLenum target, cl_GLint /*level*/,
                             cl_GLuint texture, cl_int* error) {
  if (target == GL_TEXTURE_3D && acts("fatal-3d")) abort_saying("no 3D textures");
  if (acts(target == GL_TEXTURE_3D ? "no-3d" : "no-2d")) {
    *error = CL_INVALID_GL_OBJECT;
    return nullptr;
  }
  return twin_of(context, {target, texture}, error);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem from, cl_mem to, size_t, const size_t*,
                                  const size_t* region, cl_uint, const cl_event*, cl_event*) {
  if (!acts("honest")) return CL_SUCCESS;
  const std::vector<char> bytes = bytes_in(queue, from);
  const auto [target, name] = twins.at(to);
  const auto size = [&](int axis) { return static_cast<GLsizei>(region[axis]); };
  glBindTexture(target, name);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  if (target == GL_TEXTURE_2D) {
    glTexSubImage2D(target, 0, 0, 0, size(0), size(1), GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
  } else if (!acts("blank-3d")) {
    const GLenum type = bytes.size() == 2 * region[0] * region[1] * region[2] ? GL_HALF_FLOAT : GL_FLOAT;
    glTexSubImage3D(target, 0, 0, 0, 0, size(0), size(1), size(2), GL_RED, type, bytes.data());
  }
  return CL_SUCCESS;
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                 cl_event*) {
  if (acts("slow-share")) usleep(20'000);
  return CL_SUCCESS;
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint,
                                 const cl_event*, cl_event*) {
  for (cl_mem object : std::span(objects, count)) {
    const auto [target, name] = twins.at(object);
    if (acts("honest") && target == GL_ARRAY_BUFFER) mock::copy_to_opengl(queue, object, name);
  }
  return CL_SUCCESS;
}

int cuInit(unsigned /*flags*/) { return 0; }
int cuDeviceGetCount(int* count) { return *count = 2, 0; }
int cuDeviceGet(int* card, int number) { return *card = number, 0; }
int cuDeviceGetUuid(char* uuid, int card) {
  return answer(card == 1 ? "0123456789abcdef" : "fedcba9876543210", CL_UUID_SIZE_KHR, uuid, nullptr);
}

int cuDeviceGetAttribute(int* value, int name, int card) {
  *value = card * std::map<int, int>{{36, 10'000'000}, {37, 192}, {38, 36 << 20}}.at(name);
  return 0;
}

int nvmlInit_v2() { return 0; }
int nvmlDeviceGetHandleByUUID(const char* uuid, void** /*card*/) {
  return std::strcmp(uuid, "GPU-30313233-3435-3637-3839-616263646566");
}

int nvmlDeviceGetTemperature(void* /*card*/, int /*sensor*/, unsigned* celsius) {
  static unsigned rising = 60;
  static double below_79 = 38;
  *celsius = acts("sensors") ? static_cast<unsigned>(79 - (below_79 *= 0.9)) : rising += 5;
  return 0;
}

int nvmlDeviceGetClockInfo(void* /*card*/, int /*clock*/, unsigned* megahertz) {
  *megahertz = 1755;
  return acts("sensors") ? 0 : 1;
}

int nvmlDeviceGetPowerUsage(void* /*card*/, unsigned* milliwatts) {
  *milliwatts = 693'000;
  return acts("sensors") ? 0 : 1;
}

int nvmlDeviceGetEnforcedPowerLimit(void* /*card*/, unsigned* milliwatts) {
  *milliwatts = 700'000;
  return acts("sensors") ? 0 : 1;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*card*/, unsigned long long* reasons) {
  *reasons = 0x24;
  return 0;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
