#pragma once

#include "report/matrix.hpp"
#include "ui/state/session.hpp"

namespace clscope {

/// The selected scene's measured variants, each with a bar that is as long as it is fast. If a parameter was
/// swept, there is one table for each of its values. A click on a row runs that variant.
void draw_variant_table(const Matrix& matrix, Session& session);

}  // namespace clscope
