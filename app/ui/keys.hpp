#pragma once

#include "ui/session.hpp"

namespace clscope {

/// Does what the table of keys says for a code from Events::take_shortcuts. A stress run answers fewer keys.
void press_key(Session& session, int code, bool is_stress_run);

/// That table, over the middle of the window.
void draw_keys(Session& session);

}  // namespace clscope
