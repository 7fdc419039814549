#include "commands/commands.hpp"
#include "core/text.hpp"
#include "graphics/view.hpp"
#include "report/table.hpp"

namespace clscope {
namespace {

std::vector<Row> parameter_rows(const char* heading, const std::vector<Parameter>& parameters) {
  std::vector<Row> rows{{heading, "Default", "Values", "Meaning"}};
  for (const Parameter& parameter : parameters) {
    rows.push_back({std::string(name_of(parameter)), format_value(parameter, default_of(parameter)),
                    range_of(parameter), std::string(help_of(parameter))});
  }
  return rows;
}

std::string as_markdown(const std::vector<Row>& rows) {
  std::string text =
      fmt::format("| {} |\n|{}|\n", join(rows[0], " | "), join(Row(rows[0].size(), "---"), "|"));
  for (Row row : std::span(rows).subspan(1)) {
    row[0] = '`' + row[0] + '`';
    text += fmt::format("| {} |\n", join(row, " | "));
  }
  return text;
}

std::string as_indented_text(std::vector<Row> rows) {
  for (Row& row : rows) row[0].insert(0, "  ");
  return format_table(rows);
}

}  // namespace

ExitStatus list_command(const Options& options) {
  std::vector<std::string> blocks;
  if (options.markdown) {
    blocks.emplace_back(
        "# Scenes, variants and parameters\n\nThis page is the output of `clscope list --markdown`. Choose "
        "with "
        "`--variant NAME` and `--set NAME=VALUE`.\n");
  }
  for (const Scene* scene : scenes_of(options.selection)) {
    blocks.push_back(options.markdown ? fmt::format("## {}\n\n{}.\n", scene->name, scene->summary)
                                      : fmt::format("{}: {}\n", scene->name, scene->summary));
    std::vector<Row> variants{{"Variant", "Idea"}};
    for (const Variant& variant : scene->variants)
      variants.push_back({std::string(variant.name), std::string(variant.help)});
    for (const auto& rows : {variants, parameter_rows("Parameter", scene->parameters),
                             parameter_rows("View", view_type(scene->view).parameters)}) {
      blocks.push_back(options.markdown ? as_markdown(rows) : as_indented_text(rows));
    }
  }
  fmt::print("{}", join(blocks, "\n"));
  return ExitStatus::kPass;
}

}  // namespace clscope
