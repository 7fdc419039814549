#include "report/matrix.hpp"

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "report/formats.hpp"

namespace clscope {
namespace {

using Tone = Matrix::Tone;

/// A result, with the title of its matrix and the heading of its column.
struct Placed {
  const Result* result;
  std::string title;
  std::string column;
};

struct Figure {
  const char* unit;
  std::string (*of)(const Result&);  ///< Nothing if a result lacks it.
};

bool is_timed(const Result& result) {
  return result.ran_cleanly() && result.kernel_ms && result.kernel_ms->median > 0;
}
bool is_beside_copy(const Result& result) { return result.baselines.contains("copy_ms"); }

std::string rate_of(const Result& result, const char* rate) {
  return result.rates.contains(rate) ? format_ms(result.rate(rate)) : "";
}

std::string percent_of(const Result& result, const char* rate) {
  if (!result.rates.contains(rate)) return "";
  const double percent = 100 * result.rates.at(rate);
  return fmt::format("{:.{}f}%", percent, percent < 0.1 ? 2 : percent < 9.95 ? 1 : 0);
}

template <std::optional<Statistics> Result::*kTimes>
std::string median_of(const Result& result) {
  return result.*kTimes ? format_ms((result.*kTimes)->median) : "";
}

constexpr Figure kKernelTime{"ms", median_of<&Result::kernel_ms>};
constexpr Figure kFrameTime{"frame ms", median_of<&Result::frame_ms>};
constexpr Figure kEndToEnd{"ms with transfers", median_of<&Result::end_to_end_ms>};
constexpr Figure kBandwidth{"GB/s", [](const Result& result) { return rate_of(result, "gb_per_s"); }};
constexpr Figure kArithmetic{"GFLOP/s", [](const Result& result) { return rate_of(result, "gop_per_s"); }};
constexpr Figure kOfCopy{"of copy", [](const Result& result) { return percent_of(result, "share_of_copy"); }};
constexpr Figure kOfNominal{"of nominal",
                            [](const Result& result) { return percent_of(result, "share_of_nominal"); }};

std::vector<Figure> figures_for(const std::vector<Placed>& entries) {
  const auto any = [&](const auto& test) {
    return std::ranges::any_of(entries, test,
                               [](const Placed& entry) -> const Result& { return *entry.result; });
  };
  std::vector<Figure> figures = any(is_beside_copy)
                                    ? std::vector{kKernelTime, kEndToEnd, kBandwidth, kOfCopy, kOfNominal}
                                    : std::vector{kKernelTime, kEndToEnd, kFrameTime, kArithmetic};
  std::erase_if(figures, [&](const Figure& figure) {
    return !any([&](const Result& result) { return is_timed(result) && !figure.of(result).empty(); });
  });
  return figures;
}

Matrix::Cell cell_for(const Result& result, const std::vector<Figure>& figures) {
  Matrix::Cell cell{.reason = result.reason};
  if (is_timed(result)) {
    cell.ms = result.kernel_ms->median;
    for (const Figure& figure : figures) cell.figures.push_back(figure.of(result));
  } else if (!result.reason.empty()) {
    cell.word = result.status == Status::kFail ? "wrong" : name_of(result.status);
    if (result.status != Status::kUnsupported) cell.tone = Tone::kWrong;
  }
  return cell;
}

void rank_column(std::vector<Matrix::Line>& lines, std::size_t column) {
  double best = INFINITY;
  for (const Matrix::Line& line : lines) {
    if (line.cells[column].ms > 0) best = std::min(best, line.cells[column].ms);
  }
  for (Matrix::Line& line : lines) {
    Matrix::Cell& cell = line.cells[column];
    if (cell.ms <= 0) continue;
    cell.speed = best / cell.ms;
    cell.tone = cell.speed >= 0.9 ? Tone::kFastest : cell.speed >= 0.2 ? Tone::kMiddling : Tone::kSlow;
  }
}

/// The place of `name` in the list, at whose end it is added if it is new.
std::size_t place_in(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
  return std::ranges::find(names, name) - names.begin();
}

Matrix matrix_of(const std::vector<Placed>& entries, std::vector<std::string> columns) {
  Matrix matrix{.title = entries.front().title, .columns = std::move(columns)};
  const std::vector<Figure> figures = figures_for(entries);
  for (const Figure& figure : figures) matrix.units.emplace_back(figure.unit);
  for (const Placed& entry : entries) place_in(matrix.columns, entry.column);

  std::vector<std::string> variants;
  std::vector<std::string> cached;
  for (const auto& [result, title, column] : entries) {
    const std::size_t line = place_in(variants, result->variant);
    if (line == matrix.lines.size())
      matrix.lines.push_back({result->variant, std::vector<Matrix::Cell>(matrix.columns.size())});
    // A case that was run twice must not hide having been wrong.
    Matrix::Cell& cell = matrix.lines[line].cells[place_in(matrix.columns, column)];
    if (cell.tone != Tone::kWrong) cell = cell_for(*result, figures);
    if (result->fits_in_cache()) place_in(cached, column);
    if (!result->warning.empty())
      place_in(matrix.notes, fmt::format("{}{}: {}", result->variant, column.empty() ? "" : " with " + column,
                                         result->warning));
  }
  for (std::size_t column = 0; column < matrix.columns.size(); ++column) rank_column(matrix.lines, column);
  if (!cached.empty()) {
    matrix.notes.push_back(fmt::format("This size fits in the cache{}, so it does not time the memory",
                                       cached.size() < matrix.columns.size() ? " with " + join(cached) : ""));
  }
  return matrix;
}

/// Returns a matrix for each title, in the order in which the titles first appear.
std::vector<Matrix> matrices_of(const std::vector<Placed>& entries, const std::vector<std::string>& columns) {
  std::map<std::string, std::vector<Placed>> groups;
  for (const Placed& entry : entries) groups[entry.title].push_back(entry);
  std::vector<Matrix> matrices;
  for (const Placed& entry : entries) {
    if (const auto group = groups.extract(entry.title))
      matrices.push_back(matrix_of(group.mapped(), columns));
  }
  return matrices;
}

/// The scene, its input, and the settings that are not defaults, but for `parameter`.
std::string title_without(const Result& result, const std::string& parameter) {
  std::vector<std::string> words = split(result.label, ' ');
  words.insert(words.begin(), {result.scene, result.input});
  std::erase_if(words,
                [&](const std::string& word) { return word.empty() || word.starts_with(parameter + '='); });
  return join(words, " ");
}

/// Of the parameters that vary, the one with the fewest values, since a table has more room down than across.
std::string swept_parameter(const std::vector<const Result*>& results) {
  std::map<std::string, std::set<std::string>> values;
  for (const Result* result : results) {
    for (const auto& [name, value] : result->chosen_settings()) values[name].insert(value);
  }
  std::erase_if(values, [](const auto& entry) { return entry.second.size() < 2; });
  return values.empty() ? "" : std::ranges::min_element(values, {}, [](const auto& entry) {
                                 return entry.second.size();
                               })->first;
}

std::vector<Placed> place_by_parameter(const std::vector<const Result*>& results) {
  const std::string parameter = swept_parameter(results);
  std::vector<Placed> entries;
  entries.reserve(results.size());
  for (const Result* result : results) {
    entries.push_back({result, title_without(*result, parameter),
                       parameter.empty() ? "" : parameter + '=' + result->chosen_settings()[parameter]});
  }
  return entries;
}

std::map<std::string, std::vector<const Result*>> by_scene(std::span<const Result> results) {
  std::map<std::string, std::vector<const Result*>> scenes;
  for (const Result& result : results) scenes[result.scene].push_back(&result);
  return scenes;
}

}  // namespace

Matrix variant_matrix(std::span<const Result> results) {
  return matrix_of(place_by_parameter(by_scene(results).begin()->second), {});
}

std::vector<Matrix> sweep_matrices(std::span<const Result> results) {
  std::vector<Placed> entries;
  for (const auto& [scene, own] : by_scene(results)) {
    if (!swept_parameter(own).empty() ||
        std::ranges::any_of(own, [](const Result* result) { return is_beside_copy(*result); }))
      std::ranges::move(place_by_parameter(own), std::back_inserter(entries));
  }
  std::vector<Matrix> matrices = matrices_of(entries, {});
  std::erase_if(matrices, [](const Matrix& matrix) { return matrix.lines.size() < 2; });
  return matrices;
}

std::vector<Matrix> device_matrices(std::span<const NamedReport> reports) {
  std::vector<std::string> columns;
  std::vector<Placed> entries;
  for (const auto& [name, report] : reports) {
    columns.push_back(name);
    for (const Result& result : report.results) entries.push_back({&result, title_without(result, ""), name});
  }
  return matrices_of(entries, columns);
}

}  // namespace clscope
