#pragma once

#include <map>
#include <string_view>

namespace clscope {

using EmbeddedFiles = std::map<std::string_view, std::string_view>;

/// The kernels, shaders and fonts built into the program, by names such as "cl/deformer/surface.cl".
const EmbeddedFiles& embedded_files();

}  // namespace clscope
