#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

/// The environment variables that steer drivers.
std::map<std::string, std::string> driver_environment();

/// Identifies the build of each library in this process, with a FileStamp line for each. Call it after
/// compiling, since some drivers load their compiler only then. It also stamps the libraries' folders, the
/// dynamic loader's cache and the .icd files, to cover a library that was unloaded again or that a new file
/// hides. It returns nothing if any has changed since this process started, as the disk then no longer shows
/// what is loaded.
std::optional<std::string> stamp_libraries();

/// Whether this process runs, or would load, the same builds as the one that made these stamps.
bool libraries_match(std::string_view stamps);

/// The library that each .icd file names, from where the loader looks. Windows has values in the registry
/// instead, each of which is the library's own path.
std::map<std::filesystem::path, std::string> registered_drivers();

// These two find faults in how OpenCL's drivers are registered. Both load libraries, so call them after the
// platforms have been listed.

/// Well-known driver libraries that are installed, but that the loader was not told of. Loading them may
/// crash, so call it in a worker.
std::vector<std::string> unregistered_drivers();
/// "file: cause" for each .icd file whose library does not load. It loads only what the loader has tried
/// already.
std::vector<std::string> unloadable_drivers(bool has_platforms);

/// The real paths of the shared libraries in this process.
std::set<std::string> loaded_libraries();

/// The loaders of OpenCL and OpenGL, and each library loaded since `earlier`, with a digest of its file.
/// That tells a rebuilt driver from the old one where its version string does not.
std::map<std::string, std::string> driver_libraries(const std::set<std::string>& earlier);

}  // namespace clscope
