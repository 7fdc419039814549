#pragma once

#include <string>
#include <vector>

namespace clscope {

/// A shared library that is loaded at run time. It is never unloaded, since drivers dislike that.
class Library {
 public:
  explicit Library(const std::string& file);
  /// The OpenCL loader. Windows may have none, and then no OpenCL function may be called.
  static Library opencl_loader();

  /// Why it could not be loaded, or nothing if it was.
  [[nodiscard]] const std::string& failure() const { return failure_; }
  /// Null if the library or the function is missing.
  template <class FunctionPointer>
  [[nodiscard]] FunctionPointer find(const char* name) const {
    return reinterpret_cast<FunctionPointer>(address_of(name));
  }
  /// Calls a C function that returns 0 for success, and returns whether it exists and succeeded. The
  /// arguments must have exactly the types that it takes.
  template <class... Arguments>
  [[nodiscard]] bool call(const char* name, Arguments... arguments) const {
    const auto function = find<int (*)(Arguments...)>(name);
    return function != nullptr && function(arguments...) == 0;
  }

 private:
  Library() = default;
  [[nodiscard]] void* address_of(const char* name) const;

  void* handle_ = nullptr;
  std::string failure_;
};

/// This system's names for the libraries that are loaded at run time.
extern const char* const kVulkanLibrary;
extern const char* const kNvmlLibrary;
extern const char* const kCudaLibrary;

bool is_library_loaded(const std::string& file);
/// The shared libraries in this process, by the paths through which they were loaded, with forward slashes.
std::vector<std::string> loaded_library_paths();
/// The files and folders in which a change may make the next process load other libraries than this one has.
std::vector<std::string> library_search_places();

}  // namespace clscope
