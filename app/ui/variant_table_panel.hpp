#pragma once

#include "ui/session.hpp"

namespace clscope {

/// The button that measures every variant, and their table. A click on a cell runs that variant.
void draw_variant_table(Session& session);

}  // namespace clscope
