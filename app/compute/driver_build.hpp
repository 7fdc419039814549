#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

/// The shared libraries in this process, by the paths through which they were loaded.
std::vector<std::string> loaded_library_paths();

/// The environment variables that steer drivers.
std::map<std::string, std::string> driver_environment();

/// Which build of each library is in this process: a line of identity, size and times for each file. Take it
/// after compiling, since some drivers load their compiler only then. The libraries' folders and the lists of
/// the two loaders are in it too, for a library that has been unloaded again, or that another comes to hide.
/// Nothing if any has changed since this process started, as the disk then no longer tells what is loaded.
std::optional<std::string> stamp_libraries();

/// Whether this process runs, or would load, the same builds as the one that made these stamps.
bool libraries_match(std::string_view stamps);

}  // namespace clscope
