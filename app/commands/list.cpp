#include "commands/commands.hpp"
#include "core/text.hpp"
#include "report/formats.hpp"
#include "scenes/sketch/sketch.hpp"
#include "ui/state/check_run.hpp"

namespace clscope {
namespace {

struct ListOptions {
  Selection selection;
  bool markdown = false;

  void add_flags(const Flags& flags) {
    add_scene_names(flags, selection, Flags::kMany);
    flags.toggle("--markdown", "As the manual's page", markdown);
  }
};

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

ExitStatus run_list(const ListOptions& options) {
  std::vector<std::string> blocks;
  if (options.markdown) {
    blocks.emplace_back(
        "# Scenes, variants and parameters\n\nThis page is the output of `clscope list --markdown`. Choose "
        "with "
        "`--variant NAME` and `--set NAME=VALUE`.\n");
  }
  const auto add_heading = [&](std::string_view name, std::string_view summary) {
    blocks.push_back(options.markdown ? fmt::format("## {}\n\n{}.\n", name, summary)
                                      : fmt::format("{}: {}\n", name, summary));
  };
  Selection selection = options.selection;
  const bool names_features = std::erase_if(selection.scenes, [](const std::string& name) {
                                return lower_case(name) == kFeaturesScene;
                              }) > 0;
  const bool names_only_features = names_features && selection.scenes.empty();
  for (const Scene* scene : names_only_features ? std::vector<const Scene*>() : scenes_of(selection)) {
    add_heading(scene->name, scene->summary);
    std::vector<Row> variants{{"Variant", "Idea"}};
    for (const Variant& variant : scene->variants)
      variants.push_back({std::string(variant.name), std::string(variant.help)});
    std::vector<Parameter> look;
    std::ranges::transform(default_job(*scene).look.entries(), std::back_inserter(look),
                           &Settings::Entry::parameter);
    for (const auto& rows :
         {variants, parameter_rows("Parameter", scene->parameters), parameter_rows("View", look)}) {
      blocks.push_back(options.markdown ? as_markdown(rows) : as_indented_text(rows));
    }
  }
  if (names_features || selection.scenes.empty()) add_heading(kFeaturesScene, kFeaturesSummary);
  if (options.selection.scenes.empty()) {
    add_heading("sketches",
                "Your own FILE.cl, or one of these examples, stands wherever a scene's name does");
    std::vector<Row> rows{{"Sketch", "Idea"}};
    for (const BuiltInSketch& example : example_sketches()) rows.push_back({example.name, example.summary});
    blocks.push_back(options.markdown ? as_markdown(rows) : as_indented_text(rows));
  }
  fmt::print("{}", join(blocks, "\n"));
  return ExitStatus::kPass;
}

}  // namespace

Command list_command() {
  return {"list", "Scenes, their variants, and their parameters with ranges and defaults", run_list};
}

}  // namespace clscope
