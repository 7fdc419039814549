#pragma once

#include <string>

#include "ui/session.hpp"

namespace clscope {

/// The panel's Present tab: the screen, the tour, the race, presets and the command line.
class PresentTab {
 public:
  void draw(Session& session);

 private:
  void draw_presets(Session& session);

  std::string preset_name_;
};

}  // namespace clscope
