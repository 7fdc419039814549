#pragma once

#include <string>

#include "core/array.hpp"

namespace clscope::test {

Array picture_of_x_window(const std::string& display, unsigned long window);

}  // namespace clscope::test
