#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <string_view>

#include "report/wall.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {

// How a check's standing is drawn. The colours and signs are those of the HTML page, in wall.css. Standings
// that need attention are the brightest, and each has a sign, so nothing depends on telling colours apart.

/// Behind a tile, a failure in the list, and an open tile.
constexpr ImU32 kCardColour = IM_COL32(20, 25, 39, 255);

/// For text and outlines on a dark ground.
ImU32 tint_of(Standing standing);
/// `share` is how far to go from `from` towards `to`.
ImU32 blend(ImU32 from, ImU32 to, float share);

struct CellLook {
  Standing standing;
  std::optional<double> share_of_limit;  ///< A pass shows it as a bar, and by its brightness.
  std::string_view label;                ///< Left out if there is no room for it.
  float glow = 0;                        ///< From 0 to 1. It marks a result that has just come.
};
void draw_cell(ImVec2 least, ImVec2 most, const CellLook& look);

/// A square cell as an item, followed by `words` on the same line.
void marked_text(const CellLook& look, std::string_view words, ImU32 tint, Font with);

/// A button with a cell and `words`, beside the last item if `may_follow` and it fits there. Returns whether
/// it was pressed.
bool marked_button(int id, const CellLook& look, std::string_view words, bool is_on, bool may_follow);

/// One line of text, which ends in an ellipsis if it is wider than `room`. Returns its width.
float draw_shortened(std::string_view words, ImVec2 at, float room, ImU32 tint, Font with);

/// Three significant digits: "0.25", "1e-5" or "3.4e38".
std::string format_error_number(double number);
/// "worst error 3.1 ULP, of 4 allowed". Empty for a check whose results must be exact.
std::string describe_worst_error(const Result& result);

}  // namespace clscope
