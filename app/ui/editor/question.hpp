#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ui/text/text_buffer.hpp"

namespace clscope {

struct MenuItem {
  std::string label;
  std::string hint;
  std::function<void()> act;
  std::string heading;  ///< Of the group that starts here, if one does.
};

/// A line that the user types.
struct Prompt {
  TextBuffer text;
  std::string button;
  std::function<void(const std::string&)> enter;
};

/// Something that the window asks over everything else, while the scene runs on. Esc cancels it.
struct Question {
  std::string title;
  std::string note;
  std::vector<MenuItem> choices;
  std::optional<Prompt> prompt;
  int chosen = 0;      ///< The choice that Enter takes, or -1 for the prompt.
  bool is_new = true;  ///< Until it has been drawn.
};

}  // namespace clscope
