#pragma once

#include <set>
#include <string>

#include "compute/driver_build.hpp"
#include "report/report.hpp"

namespace clscope {

/// The real paths of the shared libraries in this process.
std::set<std::string> loaded_libraries();

/// The loaders of OpenCL and OpenGL, and each library loaded since `earlier`, with a digest of its file.
/// That tells a rebuilt driver from the old one where its version string does not.
Facts driver_libraries(const std::set<std::string>& earlier);

}  // namespace clscope
