#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace clscope {

/// The library that each .icd file names, from where the loader looks.
std::map<std::filesystem::path, std::string> registered_drivers();

// What is amiss with how OpenCL's drivers are registered. Both load libraries, so call them in a process that
// can be lost, after the platforms have been listed.

/// Well-known driver libraries that are installed, but that the loader was not told of.
std::vector<std::string> unregistered_drivers();
/// "file: cause" for each .icd file whose library does not load.
std::vector<std::string> unloadable_drivers();

}  // namespace clscope
