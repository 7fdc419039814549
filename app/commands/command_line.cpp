#include "commands/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "commands/commands.hpp"
#include "engine/route_trial.hpp"
#include "platform/standard_streams.hpp"
#include "platform/stop.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/sketch/sketch.hpp"

namespace clscope {
namespace {

/// The parser would take a misspelt command for a scene, and blame whatever follows it.
void require_scene_or_command(const CLI::App& app, const std::string& word) {
  const auto is_it = [&](const CLI::App* command) { return command->get_name() == word; };
  if (word.starts_with('-') || !app.get_subcommands(is_it).empty()) return;
  if (std::ranges::count(all_scenes(), lower_case(word), &Scene::name) > 0) return;
  if (lower_case(word) == kFeaturesScene || names_sketch(word)) return;
  if (std::error_code absent; std::filesystem::is_regular_file(word, absent))
    throw UsageError("to open '{}', put --input before it", word);
  throw UsageError(
      "unknown scene '{}', and no command has that name. The scenes are {}, {}, and the commands {}", word,
      list_names(all_scenes(), &Scene::name), kFeaturesScene,
      list_names(app.get_subcommands({}), &CLI::App::get_name));
}

}  // namespace

void Flags::add(const std::string& name, const std::string& kind, const std::string& help,
                const Take& take) const {
  parser.add_option_function(name, take, help)->type_name(kind)->take_last();
}

void Flags::repeatable(const std::string& name, const std::string& kind, const std::string& help,
                       const Take& take) const {
  add(name, kind, help, take);
  parser.get_option(name)->trigger_on_parse();
}

void Flags::text(const std::string& name, const std::string& kind, const std::string& help,
                 std::string& target) const {
  add(name, kind, help, [name, &target](const std::string& value) {
    if (value.empty()) throw UsageError("{} needs a value", name);
    target = value;
  });
}

void Flags::optional_text(const std::string& name, const std::string& kind, const std::string& help,
                          std::optional<std::string>& target) const {
  add(name, kind, help, [&target](const std::string& value) { target = value; });
  parser.get_option(name)->expected(0, 1);
}

void Flags::toggle(const std::string& name, const std::string& help, bool& target) const {
  parser.add_flag(name, target, help);
}

void Flags::positional(const std::string& name, const std::string& help, std::string& target) const {
  parser.add_option(name, target, help)->required()->type_name("");
}

void Flags::positionals(const std::string& name, const std::string& help, std::vector<std::string>& target,
                        int least, int most) const {
  parser.add_option(name, target, help)->required(least > 0)->expected(least, most)->type_name("");
}

void Flags::hide(const std::string& name) const { parser.get_option(name)->group(""); }

ExitStatus run_command_line(std::vector<std::string> arguments) {
  const bool is_worker = !arguments.empty() && arguments.front() == kWorkerFlag;
  if (is_worker) arguments.erase(arguments.begin());
  // GPU Caps Viewer spells this option with a slash.
  for (std::string& argument : arguments) {
    if (argument.starts_with("/cl_kernel_workload_sin=")) argument = "--" + argument.substr(1);
  }
  const Invocation invocation{arguments, is_worker};

  const Command window = window_command();
  CLI::App app(window.help, window.name);
  // On Windows, a path that starts with a slash would pass for an option.
  app.allow_windows_style_options(false);
  app.set_version_flag("--version", "clscope " CLSCOPE_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(32);
  for (const auto& [name, format] :
       {std::pair("--man-page", &format_man_page), std::pair("--bash-completion", &format_bash_completion)}) {
    const auto print = [&app, format = format] {
      fmt::print("{}", format(app));
      throw CLI::Success();
    };
    app.add_flag_callback(name, print)->group("");
  }
  window.add_flags({app, invocation});
  const std::array commands{list_command(),    render_command(), bench_command(),   validate_command(),
                            compare_command(), report_command(), inspect_command(), denoise_command(),
                            blur_command(),    stress_command(), tune_command(),    doctor_command()};
  const Command* chosen = &window;
  for (const Command& command : commands) {
    CLI::App* parser = app.add_subcommand(command.name, command.help)->callback([&] { chosen = &command; });
    command.add_flags({*parser, invocation});
  }

  if (is_worker && arguments == std::vector<std::string>{kTryRouteCommand}) return try_route_for_parent();
  if (!arguments.empty()) require_scene_or_command(app, arguments.front());
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    return static_cast<ExitStatus>(app.exit(request));
  } catch (const CLI::ParseError& error) {
    throw UsageError("{} (see --help)", error.what());
  }
  // Options before a command's name were taken for the window's, but they are meant for the command.
  if (chosen != &window && arguments.front() != chosen->name) {
    const auto name = std::ranges::find(arguments, chosen->name);
    std::rotate(arguments.begin(), name, name + 1);
    return run_command_line(arguments);
  }
  let_output_outlive_its_reader();
  // A worker inherits the stop signals blocked and keeps them so, because its parent ends it.
  if (!is_worker) handle_stop_signals(chosen == &window ? ExitStatus::kPass : ExitStatus::kInterrupted);
  return chosen->run();
}

}  // namespace clscope
