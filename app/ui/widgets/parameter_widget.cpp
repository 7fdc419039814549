#include "ui/widgets/parameter_widget.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

using Edit = std::optional<std::string>;

/// While a slider is being typed into, its half-written numbers are not values yet.
bool is_typing() { return ImGui::IsItemActive() && ImGui::GetIO().WantTextInput; }

ImGuiSliderFlags scale_for(double min, double max) {
  return min >= 0 && max >= 30 * std::max(min, 1.0) ? ImGuiSliderFlags_Logarithmic : ImGuiSliderFlags_None;
}

/// A slider that fills up to its value. Dear ImGui's knob would hide the digits, so it is invisible.
template <class T>
bool filled_slider(ImGuiDataType type, T& number, T min, T max, const char* format, ImGuiSliderFlags scale) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::CalcItemWidth(), ImGui::GetFrameHeight()};
  const auto position = [&](T of) {
    const auto value = static_cast<double>(of);
    return scale != 0 ? std::log(std::max(value, min > 0 ? 0 : 0.1)) : value;
  };
  const auto share = static_cast<float>((position(number) - position(min)) / (position(max) - position(min)));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float rounding = ImGui::GetStyle().FrameRounding;
  list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, colour::kField, rounding);
  list.AddRectFilled(
      corner, {corner.x + std::lerp(2 * rounding, size.x, std::clamp(share, 0.0F, 1.0F)), corner.y + size.y},
      colour::kFill, rounding);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
  ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, colour::kHover);
  ImGui::PushStyleColor(ImGuiCol_FrameBgActive, colour::kHover);
  const bool changed = ImGui::SliderScalar("##value", type, &number, &min, &max, format, scale);
  ImGui::PopStyleColor(3);
  return changed && !is_typing();
}

/// Stands for the number of an automatic parameter that has none, or none yet.
constexpr const char* kNoNumber = "–";

Edit slider(const IntParam& parameter, int before, bool has_number) {
  // Dear ImGui's 32-bit slider stops at half of that range.
  ImS64 number = before;
  const ImGuiSliderFlags scale = parameter.max > 100 ? scale_for(parameter.min, parameter.max) : 0;
  if (!filled_slider<ImS64>(ImGuiDataType_S64, number, parameter.min, parameter.max,
                            has_number ? "%lld" : kNoNumber, scale))
    return {};
  if (ImGui::IsItemActive()) number -= (number - parameter.min) % parameter.step;
  return number != before ? Edit(std::to_string(number)) : Edit();
}

Edit slider(const RealParam& parameter, double number, bool has_number) {
  const char* format = parameter.max <= 1 ? "%.3f" : parameter.max < 80 ? "%.2f" : "%.0f";
  const bool changed =
      filled_slider(ImGuiDataType_Double, number, parameter.min, parameter.max,
                    has_number ? format : kNoNumber, scale_for(parameter.min, parameter.max));
  return changed ? Edit(fmt::format("{}", number)) : Edit();
}

template <class Param>
Edit widget(const Param& parameter, const std::string& value, const Value& in_use) {
  const auto* known = std::get_if<decltype(parameter.initial)>(&in_use);
  const auto number = known != nullptr ? *known : parameter.initial;
  if (!parameter.automatic) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    return slider(parameter, number, true);
  }
  const float button = 2.8F * em();
  ImGui::SetNextItemWidth(-button - ImGui::GetStyle().ItemSpacing.x);
  Edit edit = slider(parameter, known != nullptr ? number : parameter.min, known != nullptr);
  ImGui::SameLine();
  if (!toggle("Auto", value == kAuto, button)) return edit;
  return value == kAuto ? format_value(parameter, number) : std::string(kAuto);
}

/// With what it stands for, once that is known.
std::string auto_label(const Parameter& parameter, const Value& in_use) {
  const std::string value = format_value(parameter, in_use);
  if (value == kAuto) return "Auto";
  const auto* choice = std::get_if<ChoiceParam>(&parameter);
  return "Auto: " + (choice != nullptr ? label_of(*choice, value) : value);
}

Edit widget(const ChoiceParam& parameter, const std::string& value, const Value& in_use) {
  std::vector<std::string_view> choices(parameter.choices.begin(), parameter.choices.end());
  if (parameter.automatic) choices.insert(choices.begin(), kAuto);
  std::vector<std::string> words(choices.size());
  std::ranges::transform(choices, words.begin(),
                         [&](std::string_view choice) { return label_of(parameter, choice); });
  if (parameter.automatic && value == kAuto) words.front() = auto_label(parameter, in_use);
  const auto pressed = toggle_rows(
      std::vector<std::string_view>(words.begin(), words.end()),
      std::ranges::find(choices, value) - choices.begin(),
      [&](std::size_t place) { return fmt::format("--set {}={}", parameter.name, choices[place]); });
  return pressed ? Edit(choices[*pressed]) : Edit();
}

Edit widget(const ExtentParam& parameter, const std::string& value, const Value& in_use) {
  const auto offers = [&] {
    std::vector<Offer> sizes;
    for (const auto& texts : {parameter.words, parameter.presets}) {
      for (const std::string_view size : texts) sizes.push_back({as_words(size), std::string(size)});
    }
    return sizes;
  };
  if (value != kAuto) return text_with_offers(value, "", offers);
  return text_with_offers("", auto_label(parameter, in_use), offers);
}

/// Shows the end of a text that is too long for the last field, because a path's end names its file.
void cover_with_end_of(const std::string& value) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const ImVec2 corner = ImGui::GetItemRectMin(), end = ImGui::GetItemRectMax();
  const float left = corner.x + style.FramePadding.x, right = end.x - style.FramePadding.x;
  const float top = corner.y + style.FramePadding.y;
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, end, colour::kField, style.FrameRounding);
  list.AddText({left, top}, ink, "…");
  list.PushClipRect({left + ImGui::CalcTextSize("…").x, corner.y}, end, true);
  list.AddText({right - ImGui::CalcTextSize(value.c_str()).x, top}, ink, value.c_str());
  list.PopClipRect();
}

}  // namespace

Edit text_with_offers(const std::string& value, const std::string& hint,
                      const std::function<std::vector<Offer>()>& offers) {
  Edit edit;
  std::string typed = value;
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x);
  if (ImGui::InputTextWithHint("##value", hint.c_str(), &typed,
                               ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll))
    edit = typed;
  if (ImGui::CalcTextSize(value.c_str()).x > ImGui::GetItemRectSize().x - em()) {
    tooltip(value);
    if (!ImGui::IsItemActive()) cover_with_end_of(value);
  }
  ImGui::SameLine();
  if (ImGui::BeginCombo("##offers", nullptr, ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft)) {
    for (const Offer& offer : offers()) {
      if (ImGui::Selectable(offer.label.c_str(), offer.value == value)) edit = offer.value;
    }
    end_combo();
  }
  return edit;
}

std::string variant_label(const Scene& scene, std::string_view name) {
  const Variant* variant = scene.find_variant(name);
  return variant != nullptr && !variant->label.empty() ? std::string(variant->label) : as_words(name);
}

Edit variant_row(const char* label, const char* help, const Scene& scene, const char* first,
                 const std::string& chosen, std::string_view running) {
  row_label(label, help);
  std::string shown = variant_label(scene, chosen);
  if (chosen == first && !running.empty()) shown += ": " + variant_label(scene, running);
  if (!begin_combo(fmt::format("##{}", label).c_str(), shown)) return {};
  Edit edit;
  if (ImGui::Selectable(as_words(first).c_str(), chosen == first)) edit = first;
  for (const Variant& variant : scene.variants) {
    if (ImGui::Selectable(variant_label(scene, variant.name).c_str(), chosen == variant.name))
      edit = variant.name;
    tooltip(fmt::format("{}.\n--variant {}", variant.help, variant.name));
  }
  end_combo();
  return edit;
}

float label_column() { return std::floor(6.45F * em()); }

void row_label(std::string_view label, std::string_view help) {
  const float column = label_column();
  ImGui::AlignTextToFramePadding();
  text(label, colour::kMuted);
  tooltip(help);
  // A long label has its widget on the next line.
  if (ImGui::GetItemRectSize().x + 0.2F * em() < column) {
    ImGui::SameLine(column);
  } else {
    ImGui::SetCursorPosX(column);
  }
}

Edit bare_slider(const RealParam& parameter, double value, float width) {
  ImGui::PushID(std::string(parameter.name).c_str());
  ImGui::SetNextItemWidth(width);
  Edit edit = slider(parameter, value, true);
  ImGui::PopID();
  return edit;
}

Edit parameter_widget(const Settings::Entry& entry, const Value& in_use) {
  const std::string name(entry.name());
  ImGui::PushID(name.c_str());
  row_label(label_of(entry.parameter), "");
  if (ImGui::IsItemHovered()) {
    const std::string_view help = help_of(entry.parameter);
    const bool is_slider = std::holds_alternative<IntParam>(entry.parameter) ||
                           std::holds_alternative<RealParam>(entry.parameter);
    tooltip(fmt::format("{}{}--set {} takes {}.{}", help, help.empty() ? "" : ".\n", name,
                        range_of(entry.parameter),
                        is_slider ? " Ctrl+click the slider to type a value." : ""));
  }
  Edit edit =
      std::visit([&](const auto& typed) { return widget(typed, entry.text(), in_use); }, entry.parameter);
  ImGui::PopID();
  return edit;
}

}  // namespace clscope
