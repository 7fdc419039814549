#include "engine/failure.hpp"

#include <filesystem>

#include "compute/device_list.hpp"

namespace clscope {

Failure current_failure() {
  try {
    throw;
  } catch (const Error& error) {
    return {error.status(), error.what()};
  } catch (const cl::Error& error) {
    // Drivers allocate on first use, so a size beyond the free memory shows up in any call.
    if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
      return {ExitStatus::kUsage, "the device has too little free memory for this size: " + describe(error)};
    }
    return {ExitStatus::kDeviceFailed, describe(error)};
  } catch (const std::bad_alloc&) {
    return {ExitStatus::kUsage, "this machine has too little memory for this size"};
  } catch (const std::filesystem::filesystem_error& error) {
    return {ExitStatus::kUsage,
            fmt::format("cannot use '{}': {}", error.path1().string(), error.code().message())};
  } catch (const std::exception& error) {
    return {ExitStatus::kDeviceFailed, error.what()};
  }
}

}  // namespace clscope
