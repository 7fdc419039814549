#pragma once

#include "ui/session.hpp"

namespace clscope {

/// A bench report of one scene's variants, as a table. A click on a cell runs that variant.
void draw_variant_table(const Report& report, Session& session);

}  // namespace clscope
