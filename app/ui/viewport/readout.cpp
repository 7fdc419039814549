#include "ui/viewport/readout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>

#include "ui/widgets/imgui_compat.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

/// The same elements are read again only this often, so that the digits of a moving scene can be read.
constexpr Seconds kReadoutInterval{0.2};
/// The card in the corner is left out if it is wider than this share of the window, and so might cover a map.
constexpr float kWidestCornerCard = 0.34F;

float card_padding() { return std::floor(0.55F * em()); }
float card_line() { return std::floor(1.15F * em()); }

std::vector<Index> places_of(const Probe& probe) {
  std::vector<Index> places(probe.elements.size());
  std::ranges::transform(probe.elements, places.begin(), &Element::index);
  return places;
}

}  // namespace

void Readout::update(const Probe& probe, Storages data, const Workload* workload) {
  collect();
  if (probe.elements.empty()) {
    shown_ = coming_ = {};
  } else if (!reader_.is_reading() &&
             (places_of(probe) != shown_.places || since_request_.elapsed() > kReadoutInterval)) {
    request(probe, data, workload);
    collect();
  }
}

void Readout::request(const Probe& probe, Storages data, const Workload* workload) {
  coming_ = {probe.heading, {}, places_of(probe)};
  std::vector<ElementReader::Request> requests;
  for (const Element& element : probe.elements) {
    Row& row = coming_.rows.emplace_back(Row{element.name});
    if (element.array < data.size()) {
      requests.push_back({data[element.array], element.index});
      row.awaited = data[element.array]->layout();
    } else {
      const Array& operand = *workload->operands().at(element.array - data.size())->host;
      row.value =
          fmt::format("{}", static_cast<float>(operand.number(operand.layout().offset(element.index))));
    }
  }
  reader_.start(requests);
  since_request_ = {};
}

void Readout::collect() {
  const auto elements = reader_.poll();
  if (!elements) return;
  for (auto element = elements->begin(); Row & row : coming_.rows) {
    if (!row.awaited) continue;
    const glm::vec4 value = *element++;
    if (row.awaited->scalar == Scalar::kU8) {
      const glm::ivec4 levels(glm::round(255.0F * value));
      row.value = fmt::format("{}, {}, {}", levels.r, levels.g, levels.b);
      if (levels.a < 255) row.value += fmt::format(", alpha {}", levels.a);
      row.swatch = IM_COL32(levels.r, levels.g, levels.b, 255);
    } else {
      row.value =
          row.awaited->scalar == Scalar::kF16 ? fmt::format("{:.4g}", value.x) : fmt::format("{}", value.x);
    }
  }
  shown_ = coming_;
}

ImVec2 Readout::size() const {
  float width = text_size(shown_.heading, Font::kSmall).x;
  float names = 0;
  float values = 0;
  for (const Row& row : shown_.rows) {
    names = std::max(names, text_size(row.name, Font::kBody).x + (row.swatch != 0 ? 1.2F * em() : 0));
    values = std::max(values, text_size(row.value, Font::kBold).x);
  }
  // Whole steps keep the card still while its digits change.
  width = std::ceil(std::max(width, names + values + 0.8F * em()) / em()) * em();
  const auto lines = static_cast<float>(shown_.rows.size() + (shown_.heading.empty() ? 0 : 1));
  return {width + 2 * card_padding(), (lines - 1) * card_line() + em() + 2 * card_padding()};
}

void Readout::draw_beside(ImVec2 cursor) const {
  const ImVec2 card = size();
  const ImVec2 end = point_at(1, 1);
  const auto start = [](float at, float length, float limit) {
    return at + em() + length <= limit ? at + em() : at - em() - length;
  };
  draw_at(kept_inside({start(cursor.x, card.x, end.x), start(cursor.y, card.y, end.y)}, card));
}

void Readout::draw_in_corner() const {
  const ImVec2 corner{std::floor(point_at(0, 0).x + em()), std::floor(point_at(0, 0).y + em())};
  if (size().x + em() <= kWidestCornerCard * ImGui::GetWindowWidth() && claim_room(corner, size()))
    draw_at(corner);
}

void Readout::draw_at(ImVec2 corner) const {
  if (shown_.rows.empty()) return;
  const ImVec2 card = size();
  const ImVec2 end{corner.x + card.x, corner.y + card.y};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, end, colour::kPanel, 0.45F * em());
  list.AddRect(corner, end, colour::kField, 0.45F * em());
  const float left = corner.x + card_padding();
  float y = corner.y + card_padding();
  if (!shown_.heading.empty()) {
    draw_text(shown_.heading, {left, y}, {0, 0}, colour::kMuted, Font::kSmall);
    y += card_line();
  }
  for (const Row& row : shown_.rows) {
    if (row.swatch != 0)
      list.AddRectFilled({left, y + 0.1F * em()}, {left + 0.8F * em(), y + 0.9F * em()}, row.swatch,
                         em() / 6);
    draw_text(row.name, {left + (row.swatch != 0 ? 1.2F * em() : 0), y}, {0, 0}, colour::kText, Font::kBody);
    draw_text(row.value, {end.x - card_padding(), y}, {1, 0}, colour::kAccent, Font::kBold);
    y += card_line();
  }
}

void draw_outlines(const Probe& probe, Extent canvas) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float stroke = std::max(std::round(em() / 9), 1.0F);
  for (const Outline& outline : probe.outlines) {
    const glm::dvec2 middle = (outline.low + outline.size / 2.0) / to_vector(canvas);
    const ImVec2 centre = point_at(middle.x, 1 - middle.y);
    // An outline is never so small that it hides what it picks out.
    const glm::vec2 half =
        glm::max(glm::vec2(outline.size / 2.0) / ImGui::GetIO().DisplayFramebufferScale.x, 0.2F * em());
    // A dark edge shows the white one on any colour.
    for (const auto& [tint, width] :
         {std::pair{colour::kOverlay, stroke + 2}, std::pair{IM_COL32_WHITE, stroke}}) {
      const glm::vec2 reach = half + stroke / 2;
      const ImVec2 low{std::round(centre.x - reach.x), std::round(centre.y - reach.y)};
      const ImVec2 high{std::round(centre.x + reach.x), std::round(centre.y + reach.y)};
      const std::array<ImVec2, 6> ring{
          {{centre.x, low.y}, {high.x, low.y}, high, {low.x, high.y}, low, {centre.x, low.y}}};
      imgui_compat::draw_polyline(list, ring, tint, width);
    }
  }
}

}  // namespace clscope
