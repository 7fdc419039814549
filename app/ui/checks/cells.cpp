#include "ui/checks/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ui/widgets/imgui_compat.hpp"

namespace clscope {
namespace {

enum class Sign { kNone, kExclamation, kCross, kWave, kTick, kDash };

struct StandingStyle {
  ImU32 fill;
  ImU32 ink;
  Sign sign;
};

/// In the order of Standing.
constexpr std::array<StandingStyle, kStandingNames.size()> kStandingStyles{{
    {IM_COL32(217, 155, 255, 255), IM_COL32(29, 8, 48, 255), Sign::kExclamation},
    {IM_COL32(255, 107, 114, 255), IM_COL32(27, 5, 8, 255), Sign::kCross},
    {IM_COL32(245, 190, 105, 255), IM_COL32(36, 23, 3, 255), Sign::kWave},
    {IM_COL32(35, 43, 64, 255), IM_COL32(123, 133, 158, 255), Sign::kNone},
    {IM_COL32(99, 52, 65, 255), IM_COL32(255, 196, 199, 255), Sign::kCross},
    {IM_COL32(125, 196, 255, 255), IM_COL32(4, 24, 43, 255), Sign::kTick},
    {IM_COL32(35, 43, 64, 255), IM_COL32(123, 133, 158, 255), Sign::kWave},
    {IM_COL32(25, 100, 105, 255), IM_COL32(190, 238, 233, 255), Sign::kNone},
    {IM_COL32(22, 27, 42, 255), IM_COL32(96, 106, 132, 255), Sign::kDash},
}};
constexpr ImU32 kPassAtLimit = IM_COL32(36, 160, 155, 255);
constexpr ImU32 kHollowEdge = IM_COL32(42, 50, 73, 255);
constexpr ImU32 kShareBar = IM_COL32(111, 240, 223, 255);
constexpr ImU32 kShareTrack = IM_COL32(13, 56, 61, 255);

const StandingStyle& style_of(Standing standing) {
  return kStandingStyles.at(static_cast<std::size_t>(standing));
}

/// Signs are lines and not letters, so that they stay sharp in a cell of a few pixels.
void draw_sign(const StandingStyle& style, ImVec2 centre, float radius) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float thickness = std::max(radius / 2.6F, 1.0F);
  const auto stroke = [&](std::initializer_list<ImVec2> shape) {
    std::array<ImVec2, 4> points;
    std::ranges::transform(shape, points.begin(), [&](ImVec2 point) {
      return ImVec2(centre.x + radius * point.x, centre.y + radius * point.y);
    });
    imgui_compat::draw_polyline(list, std::span(points).first(shape.size()), style.ink, thickness);
  };
  switch (style.sign) {
    case Sign::kExclamation:
      stroke({{0, -1.25F}, {0, 0.4F}});
      return stroke({{0, 0.8F}, {0, 1.25F}});
    case Sign::kCross:
      stroke({{-1, -1}, {1, 1}});
      return stroke({{-1, 1}, {1, -1}});
    case Sign::kWave:
      return stroke({{-1.2F, 0.4F}, {-0.4F, -0.4F}, {0.4F, 0.4F}, {1.2F, -0.4F}});
    case Sign::kTick:
      return stroke({{-1, 0}, {-0.3F, 0.8F}, {1, -0.9F}});
    case Sign::kDash:
      return stroke({{-0.7F, 0}, {0.7F, 0}});
    case Sign::kNone:
      return;
  }
}

float mark_size() { return std::floor(1.05F * em()); }

}  // namespace

ImU32 tint_of(Standing standing) {
  if (standing == Standing::kPass) return colour::kAccent;
  if (standing == Standing::kNotReached || standing == Standing::kUnsupported) return colour::kMuted;
  return standing == Standing::kExpectedFailure ? style_of(standing).ink : style_of(standing).fill;
}

ImU32 blend(ImU32 from, ImU32 to, float share) {
  const ImVec4 one = ImGui::ColorConvertU32ToFloat4(from);
  const ImVec4 other = ImGui::ColorConvertU32ToFloat4(to);
  return ImGui::ColorConvertFloat4ToU32({std::lerp(one.x, other.x, share), std::lerp(one.y, other.y, share),
                                         std::lerp(one.z, other.z, share), 1});
}

void draw_cell(ImVec2 least, ImVec2 most, const CellLook& look) {
  const StandingStyle& style = style_of(look.standing);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float width = most.x - least.x;
  const float side = std::min(width, most.y - least.y);
  const bool has_bar = look.standing == Standing::kPass && look.share_of_limit;
  const float share = has_bar ? static_cast<float>(std::clamp(*look.share_of_limit, 0.0, 1.0)) : 0;
  ImU32 fill = has_bar ? blend(style.fill, kPassAtLimit, share) : style.fill;
  if (look.glow > 0)
    fill = blend(fill, look.standing == Standing::kPass ? kShareBar : colour::kText, look.glow);
  const float rounding = side >= 12 ? std::floor(em() / 7) : 0;
  list.AddRectFilled(least, most, fill, rounding);
  if (look.standing == Standing::kUnsupported && side >= 8) list.AddRect(least, most, kHollowEdge, rounding);
  if (has_bar) {
    const float top = most.y - std::clamp(std::floor((most.y - least.y) / 6), 1.0F, std::floor(em() / 4));
    list.AddRectFilled({least.x, top}, most, kShareTrack);
    list.AddRectFilled({least.x, top}, {least.x + std::ceil(share * width), most.y}, kShareBar);
    most.y = top;
  }

  ImVec2 centre{(least.x + most.x) / 2, (least.y + most.y) / 2};
  const float radius = std::min(0.27F * side, 0.4F * em());
  if (!look.label.empty() && most.y - least.y >= 0.85F * em()) {
    const float sign_width = style.sign == Sign::kNone ? 0 : 3.2F * radius;
    const float needed = text_size(look.label, Font::kSmall).x + sign_width;
    if (needed + 0.3F * em() <= width) {
      draw_text(look.label, {centre.x + needed / 2, centre.y}, {1, 0.5F}, style.ink);
      centre.x += radius - needed / 2;
    }
  }
  if (side >= 4) draw_sign(style, centre, radius);
}

void marked_text(const CellLook& look, std::string_view words, ImU32 tint, Font with) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float height = imgui_compat::height_of(font(with));
  const float top = std::floor(corner.y + (height - mark_size()) / 2);
  draw_cell({corner.x, top}, {corner.x + mark_size(), top + mark_size()}, look);
  ImGui::Dummy({mark_size(), height});
  ImGui::SameLine();
  unwrapped_text(words, tint, with);
}

bool marked_button(int id, const CellLook& look, std::string_view words, bool is_on, bool may_follow) {
  const ImVec2 size{std::floor(mark_size() + text_size(words, Font::kSmall).x + 1.1F * em()),
                    mark_size() + 2 * std::floor(em() / 4)};
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  if (may_follow && ImGui::GetItemRectMax().x + ImGui::GetStyle().ItemSpacing.x + size.x <= right)
    ImGui::SameLine();
  ImGui::PushID(id);
  const bool pressed = ImGui::Button("##marked", size);
  ImGui::PopID();
  const ImVec2 least = ImGui::GetItemRectMin();
  if (is_on) {
    ImGui::GetWindowDrawList()->AddRect(least, ImGui::GetItemRectMax(), colour::kText,
                                        ImGui::GetStyle().FrameRounding);
  }
  const ImVec2 cell{least.x + std::floor(em() / 4), least.y + std::floor(em() / 4)};
  draw_cell(cell, {cell.x + mark_size(), cell.y + mark_size()}, look);
  draw_text(words, {cell.x + mark_size() + 0.35F * em(), least.y + size.y / 2}, {0, 0.5F}, colour::kText);
  return pressed;
}

float draw_shortened(std::string_view words, ImVec2 at, float room, ImU32 tint, Font with) {
  ImFont* face = font(with);
  const float height = imgui_compat::height_of(face);
  std::string line(words.substr(0, words.find('\n')));
  if (text_size(line, with).x > room) {
    const char* cut = nullptr;
    face->CalcTextSizeA(height, room - text_size("…", with).x, 0, line.c_str(), nullptr, &cut);
    line.replace(cut - line.c_str(), std::string::npos, "…");
  }
  ImGui::GetWindowDrawList()->AddText(face, height, {std::floor(at.x), std::floor(at.y)}, tint, line.c_str());
  return text_size(line, with).x;
}

std::string format_error_number(double number) {
  std::string plain = fmt::format("{:.3g}", number);
  const std::size_t exponent = plain.find('e');
  if (exponent == std::string::npos) return plain;
  if (std::abs(number) >= 1 && std::abs(number) < 1e5) return fmt::format("{:.0f}", number);
  return fmt::format("{}e{}", plain.substr(0, exponent), std::stoi(plain.substr(exponent + 1)));
}

std::string describe_worst_error(const Result& result) {
  if (!result.outcome || result.outcome->unit.empty()) return "";
  const FeatureOutcome& outcome = *result.outcome;
  return fmt::format(
      "worst error {}{}, {}", format_error_number(outcome.worst_error),
      outcome.unit == "absolute" ? "" : " " + outcome.unit,
      outcome.limit ? fmt::format("of {} allowed", format_error_number(*outcome.limit)) : "with no limit");
}

}  // namespace clscope
