#pragma once

#include <string>
#include <vector>

namespace clscope {

/// A command as its parser declares it.
struct CommandHelp {
  struct Option {
    std::string name;  ///< "--size", or without dashes for an argument.
    std::string kind;  ///< What its value is like: "WxH". Empty for a flag or an argument.
    std::string help;
    std::vector<std::string> choices;
    std::string usage;  ///< Of an argument: "[SCENE...]".
  };

  std::string name;  ///< Empty for the window.
  std::string help;
  std::vector<Option> options;
};

/// packaging/clscope.1, with these commands and every scene filled in.
std::string format_man_page(const std::vector<CommandHelp>& commands);
/// The same for packaging/completion.bash.
std::string format_bash_completion(const std::vector<CommandHelp>& commands);

}  // namespace clscope
