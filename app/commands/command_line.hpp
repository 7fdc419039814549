#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/parameter.hpp"
#include "core/text.hpp"
#include "platform/error.hpp"

namespace CLI {
class App;
}

namespace clscope {

/// How this process was started.
struct Invocation {
  std::vector<std::string> arguments;  ///< The command's name, and what follows it.
  bool is_worker = false;
};

/// Adds flags to one command's CLI11 parser, in the order of its help. `kind` shows what a value is like, as
/// in "WxH". If a flag is given twice, the last one counts.
struct Flags {
  using Take = std::function<void(const std::string& value)>;
  static constexpr int kMany = 100;

  void add(const std::string& name, const std::string& kind, const std::string& help, const Take& take) const;
  /// `take` gets every value, in the order of the command line.
  void repeatable(const std::string& name, const std::string& kind, const std::string& help,
                  const Take& take) const;
  void text(const std::string& name, const std::string& kind, const std::string& help,
            std::string& target) const;
  /// The value may be left out, and `target` is then an empty string.
  void optional_text(const std::string& name, const std::string& kind, const std::string& help,
                     std::optional<std::string>& target) const;
  void toggle(const std::string& name, const std::string& help, bool& target) const;
  void time(const std::string& name, const std::string& help, auto& target) const {
    add(name, "TIME", help, [&target](const std::string& value) { target = parse_duration(value); });
  }
  /// The parameter gives the flag's name and range.
  template <class T>
  void typed(const Parameter& parameter, const std::string& kind, const std::string& help,
             auto& target) const {
    add(std::string(name_of(parameter)), kind, help, [parameter, &target](const std::string& value) {
      target = std::get<T>(parse_value(parameter, value));
    });
  }
  void positional(const std::string& name, const std::string& help, std::string& target) const;
  void positionals(const std::string& name, const std::string& help, std::vector<std::string>& target,
                   int least, int most) const;
  /// Leaves a flag that was added out of the help, the man page and completion.
  void hide(const std::string& name) const;

  CLI::App& parser;
  const Invocation& invocation;
};

struct Command {
  /// `Options` is the command's own struct, with a method add_flags(const Flags&).
  template <class Options>
  Command(const char* its_name, const char* its_help, ExitStatus (*run_with)(const Options&))
      : name(its_name), help(its_help) {
    const auto options = std::make_shared<Options>();
    add_flags = [options](const Flags& flags) { options->add_flags(flags); };
    run = [options, run_with] { return run_with(*options); };
  }

  std::string name;
  std::string help;
  std::function<void(const Flags&)> add_flags;
  std::function<ExitStatus()> run;
};

/// Parses the arguments after the program's name and runs the command. Throws on bad usage.
ExitStatus run_command_line(std::vector<std::string> arguments);

}  // namespace clscope
