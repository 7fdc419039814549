#include <CLI/App.hpp>
#include <map>

#include "commands/commands.hpp"
#include "core/sources.hpp"
#include "core/text.hpp"
#include "engine/job.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/sketch/sketch.hpp"
#include "ui/state/check_run.hpp"

namespace clscope {
namespace {

std::string filled_in(std::string_view file, const std::map<std::string, std::string>& parts) {
  std::string text(embedded_files().at(file));
  for (const auto& [mark, part] : parts) text.replace(text.find(mark), mark.size(), trim(part));
  return text;
}

/// The window's parser, and then each command's.
std::vector<const CLI::App*> parsers_of(const CLI::App& app) {
  std::vector<const CLI::App*> parsers = app.get_subcommands({});
  parsers.insert(parsers.begin(), &app);
  return parsers;
}

/// The window's is empty.
std::string command_name(const CLI::App* parser) {
  return parser->get_parent() != nullptr ? parser->get_name() : "";
}

std::vector<const CLI::Option*> listed_options(const CLI::App* parser) {
  return parser->get_options([&](const CLI::Option* option) {
    return !option->get_group().empty() && option != parser->get_help_ptr();
  });
}

/// What its value is like: "WxH". It is empty for a flag without a value, and for a positional argument.
std::string kind_of_value(const CLI::Option* option) {
  return option->get_expected_min() > 0 ? option->get_type_name() : "";
}

/// "--size", or for a positional argument "[SCENE...]".
std::string usage_of(const CLI::Option* option) {
  if (option->nonpositional()) return option->get_name();
  std::string usage = option->get_name() + (option->get_expected_max() > 1 ? "..." : "");
  std::ranges::transform(usage, usage.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return option->get_required() ? usage : '[' + usage + ']';
}

std::vector<Parameter> parameters_and_look(const Scene& scene) {
  std::vector<Parameter> parameters = scene.parameters;
  for (const Settings look = default_job(scene).look; const Settings::Entry& entry : look.entries())
    parameters.push_back(entry.parameter);
  return parameters;
}

/// As a line of roff that prints it unchanged.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text)
    escaped += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : std::string(1, letter);
  return escaped;
}

std::string roff_item(std::string_view name, std::string_view value, std::string_view help) {
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(name), roff(value), roff(help));
}

std::string roff_usage(const CLI::App* parser) {
  std::vector<std::string> words{"clscope", command_name(parser)};
  for (const CLI::Option* option : listed_options(parser)) {
    if (!option->nonpositional()) words.push_back(usage_of(option));
  }
  std::erase(words, "");
  return roff(join(words, " "));
}

/// An option that means the same to several commands is described once, and only named under each.
void add_roff_commands(const CLI::App& app, std::string& own, std::string& shared) {
  std::map<std::pair<std::string, std::string>, std::vector<const CLI::Option*>> uses;
  for (const CLI::App* parser : parsers_of(app)) {
    for (const CLI::Option* option : listed_options(parser))
      uses[{option->get_name(), option->get_description()}].push_back(option);
  }
  for (const CLI::App* parser : parsers_of(app)) {
    const std::string help = parser->get_description();
    own += fmt::format(".SS {}\n{}\n", roff_usage(parser), roff(help + (help.ends_with('.') ? "" : ".")));
    std::vector<std::string> names;
    for (const CLI::Option* option : listed_options(parser)) {
      if (option->get_name() == "scene") continue;
      const auto& same_uses = uses.at({option->get_name(), option->get_description()});
      const std::string item = roff_item(usage_of(option), kind_of_value(option), option->get_description());
      if (same_uses.size() == 1 || !option->nonpositional()) {
        own += item;
        continue;
      }
      names.push_back(option->get_name());
      if (same_uses.front() == option) shared += item;
    }
    if (!names.empty()) own += fmt::format(".PP\n{}\n", roff("Shared options: " + join(names) + '.'));
  }
}

std::string roff_scene(const Scene& scene) {
  std::string text = fmt::format(".SS {}\n{}.\n.PP\n{}.\n", scene.name, roff(scene.summary),
                                 roff("Variants: " + list_names(scene.variants, &Variant::name)));
  for (const Parameter& parameter : scene.parameters) {
    text += roff_item(name_of(parameter), format_value(parameter, default_of(parameter)),
                      fmt::format("{} ({})", help_of(parameter), range_of(parameter)));
  }
  return text;
}

std::vector<std::string> values_to_offer(const Parameter& parameter) {
  std::vector<std::string> values{format_value(parameter, default_of(parameter))};
  if (const auto* choice = std::get_if<ChoiceParam>(&parameter))
    values.insert(values.end(), choice->choices.begin(), choice->choices.end());
  if (const auto* extent = std::get_if<ExtentParam>(&parameter)) {
    for (const auto words : {extent->words, extent->presets})
      values.insert(values.end(), words.begin(), words.end());
  }
  return values;
}

}  // namespace

std::string format_man_page(const CLI::App& app) {
  std::string own;
  std::string shared;
  add_roff_commands(app, own, shared);
  std::string scenes;
  for (const Scene* scene : all_scenes()) scenes += roff_scene(*scene);
  scenes += fmt::format(".SS {}\n{}.\n", kFeaturesScene, roff(kFeaturesSummary));
  return filled_in(
      "packaging/clscope.1",
      {{"@VERSION@", CLSCOPE_VERSION}, {"@COMMANDS@", own}, {"@OPTIONS@", shared}, {"@SCENES@", scenes}});
}

std::string format_bash_completion(const CLI::App& app) {
  std::map<std::string, std::vector<std::string>> words;
  for (const CLI::App* parser : parsers_of(app)) {
    const std::string command = command_name(parser);
    if (!command.empty()) words["commands"].push_back(command);
    for (const CLI::Option* option : listed_options(parser)) {
      words[(option->nonpositional() ? "options " : "arguments ") + command].push_back(option->get_name());
      if (const std::string kind = kind_of_value(option); !kind.empty())
        words[fmt::format("kind {} {}", command, option->get_name())] = {kind};
    }
  }
  for (const ChoiceParam& flag : {kInteropFlag, kInjectFlag})
    words[fmt::format("choices {}", flag.name)].assign(flag.choices.begin(), flag.choices.end());
  // These stand where a scene's name does, but only in the window and in two commands.
  words["checks "] = words["checks list"] = {kFeaturesScene};
  words["checks validate"] = {kFeaturesScene, kProgramsScene};
  for (const BuiltInSketch& example : example_sketches()) words["sketches"].push_back(example.name);
  for (const Scene* scene : all_scenes()) {
    words["scenes"].emplace_back(scene->name);
    for (const Variant& variant : scene->variants)
      words[fmt::format("variants {}", scene->name)].emplace_back(variant.name);
    for (const Parameter& parameter : parameters_and_look(*scene)) {
      words[fmt::format("parameters {}", scene->name)].push_back(fmt::format("{}=", name_of(parameter)));
      words[fmt::format("values {} {}", name_of(parameter), scene->name)] = values_to_offer(parameter);
    }
  }
  for (const auto& [command, parameters] :
       {std::pair("denoise", denoise_parameters()), std::pair("blur", blur_parameters())}) {
    for (const Parameter& parameter : parameters)
      words[fmt::format("parameters {}", command)].push_back(fmt::format("{}=", name_of(parameter)));
  }
  std::string table;
  for (const auto& [key, list] : words)
    table += fmt::format("    [{}]={}\n", shell_quoted(key), shell_quoted(join(list, " ")));
  return filled_in("packaging/completion.bash", {{"[table]=here", table}});
}

}  // namespace clscope
