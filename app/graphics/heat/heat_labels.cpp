// What the window writes and outlines on a heat map.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/heat_guide.hpp"
#include "graphics/heat/heat_look.hpp"

namespace clscope::heat_view {
namespace {

using glm::dvec2;

/// While the cursor is elsewhere, the element that is picked out visits this many rows and columns in turn.
constexpr int kStations = 7;
constexpr double kSecondsAtAStation = 1.2;

bool is_product(Storages data) { return has_inputs(data.size()) && data[1]->hints().is_factor; }

bool is_input(const Pane& pane, Storages data) { return pane.array + 1 < data.size(); }

/// The guide has the label of the values.
const std::string& label_of_array(std::size_t array, Storages data) {
  return data[array + 1 < data.size() ? array : 0]->hints().label;
}

std::string title_of(const Pane& pane, std::string_view subject, Storages data) {
  if (pane.shows_error) return "Relative error";
  std::string title = label_of_array(pane.array, data);
  if (!has_inputs(data.size())) {
    title = as_words(subject);
  } else if (!is_input(pane, data)) {
    title += fmt::format(" = {} {} {}", label_of_array(1, data), is_product(data) ? "×" : "+",
                         label_of_array(2, data));
  }
  return pane.scale.is_logarithmic ? title + ", by magnitude" : title;
}

/// Of an element of the values, or of the same element of an input.
Outline outline_of(Index element, const Pane& pane, Extent map) {
  const dvec2 size = pane.pixels_per_element * to_vector(pane.map) / to_vector(map);
  const auto within = [&](dvec2 point) { return glm::clamp(point, pane.frame.low, pane.frame.at({1, 1})); };
  const dvec2 low = pane.corner + size * dvec2(element.x, -element.y - 1);
  return {within(low), within(low + size) - within(low)};
}

/// An input is read from its operand, which has every element.
Element element_of(std::size_t array, Index index, Storages data) {
  const std::string place =
      is_product(data) ? fmt::format("{}, {}", index.y, index.x) : std::to_string(index.x);
  return {fmt::format("{}[{}]", label_of_array(array, data), place),
          array + 1 < data.size() ? data.size() + array - 1 : array, index};
}

Probe probe_product(Index entry, const Pane& under, const std::vector<Pane>& panes, Storages data) {
  const Extent map = panes.front().map;
  Probe found{.elements = {element_of(under.array, entry, data)}};
  if (is_input(under, data)) {
    found.outlines = {outline_of(entry, under, map)};
    return found;
  }
  found.heading = fmt::format("Row {} of {} times column {} of {}", entry.y, label_of_array(1, data), entry.x,
                              label_of_array(2, data));
  for (const Pane& pane : panes) {
    Outline& outline = found.outlines.emplace_back(outline_of(entry, pane, map));
    if (!is_input(pane, data)) continue;
    const int along = pane.array == 1 ? 0 : 1;
    outline.low[along] = pane.frame.low[along];
    outline.size[along] = pane.frame.size[along];
  }
  return found;
}

Probe probe_pane(dvec2 position, const Pane& under, const std::vector<Pane>& panes, Storages data) {
  const dvec2 place = under.place_of(position);
  if (!Rectangle{{0, 0}, to_vector(under.map)}.contains(place)) return {};
  const Extent map = panes.front().map;
  const Extent grid = under.shows_error ? data.front()->layout().size : under.map;
  const glm::ivec2 cell(place * (to_vector(grid) / to_vector(under.map)));
  const Index drawn = guide_sample({cell.x, cell.y}, grid, map);
  const Extent values = data.back()->layout().size;
  const std::size_t number = Layout{map}.offset(drawn);
  if (number >= values.count()) return {};

  const Index index = index_at(number, values);
  const std::size_t last = data.size() - 1;
  Probe found;
  if (is_product(data)) {
    found = probe_product(drawn, under, panes, data);
  } else {
    found = has_inputs(data.size())
                ? Probe{.elements = {element_of(1, index, data), element_of(2, index, data),
                                     element_of(last, index, data)}}
                : Probe{fmt::format("x {}, y {}", index.x, index.y), {{"Value", last, index}}};
    for (const Pane& pane : panes) found.outlines.push_back(outline_of(drawn, pane, map));
  }
  if (under.shows_error) found.elements.push_back({"Exact", 0, {cell.x, cell.y}});
  return found;
}

}  // namespace

std::vector<Caption> captions(std::string_view subject, Storages data, const Settings& look, Extent canvas) {
  const std::vector<Pane> panes = panes_of(data, look, canvas);
  const bool shows_inputs = is_input(panes.back(), data);
  std::vector<Caption> words;
  std::vector<Caption> numbers;
  for (const Pane& pane : panes) {
    if (!pane.bar) {
      const dvec2 gap(panes.front().bar->size.y, 0);
      words.push_back({label_of_array(pane.array, data), pane.frame.at({0, 0.5}) - gap, {1, 0.5}});
      continue;
    }
    const auto below = [&](double tone) { return pane.bar->at({tone, -0.5}); };
    // The title goes below the bar, because the window writes its own text above the map. Beside the inputs
    // there is room for only one line, so it takes the place of the middle number.
    words.push_back({title_of(pane, subject, data), below(0.5), {0.5, shows_inputs ? 0 : -1}});
    for (const double tone : {0.0, 1.0, 0.5}) {
      if (tone != 0.5 || !shows_inputs)
        numbers.push_back({fmt::format("{:.3g}", pane.scale.number(tone)), below(tone), {tone, 0}, true});
    }
  }
  if (shows_inputs && !is_product(data)) {
    const auto sign = [&](const char* text, const Pane& left, const Pane& right) {
      words.push_back({text, (left.frame.at({1, 0.5}) + right.frame.at({0, 0.5})) / 2.0, {0.5, 0.5}});
    };
    sign("+", panes[panes.size() - 2], panes.back());
    sign("=", panes.back(), panes.front());
  }
  words.insert(words.end(), numbers.begin(), numbers.end());
  return words;
}

Probe probe(dvec2 position, Storages data, const Settings& look, Extent canvas) {
  const std::vector<Pane> panes = panes_of(data, look, canvas);
  const auto under =
      std::ranges::find_if(panes, [&](const Pane& pane) { return pane.frame.contains(position); });
  return under == panes.end() ? Probe() : probe_pane(position, *under, panes, data);
}

Probe idle_probe(double seconds, Storages data, const Settings& look, Extent canvas) {
  const std::vector<Pane> panes = panes_of(data, look, canvas);
  if (!is_input(panes.back(), data)) return {};
  const Pane& values = panes.front();
  const Extent stations{std::min(values.map.x, kStations), std::min(values.map.y, kStations)};
  // It goes in reading order, from the middle.
  const auto step = static_cast<std::size_t>(seconds / kSecondsAtAStation) + stations.count() / 2;
  const Index station = index_at(step % stations.count(), stations);
  const dvec2 share = (dvec2(station.x, station.y) + 0.5) / to_vector(stations);
  return probe_pane(values.frame.at({share.x, 1 - share.y}), values, panes, data);
}

}  // namespace clscope::heat_view
