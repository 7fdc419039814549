#include "features/build_program.hpp"

#include "core/text.hpp"
#include "platform/pocl_cache.hpp"

namespace clscope::features {

cl::Program build_program(const Device& device, const std::string& source, const std::string& options) {
  cl::Program program(device.context(), source);
  const cl::Device& handle = device.info().handle;
  const cl_int status = clBuildProgram(program(), 1, &handle(), options.c_str(), nullptr, nullptr);
  if (status == CL_SUCCESS) return program;
  if (const std::string trouble = device.info().is_pocl() ? pocl_cache_trouble() : ""; !trouble.empty())
    throw DeviceError("{}", trouble);
  const std::string log(trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(handle)));
  throw BuildFailure("The program", log.empty() ? describe(cl::Error(status, "clBuildProgram")) : log, false);
}

}  // namespace clscope::features
