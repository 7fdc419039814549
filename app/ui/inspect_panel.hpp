#pragma once

#include <memory>
#include <vector>

#include "engine/inspection.hpp"
#include "ui/session.hpp"

namespace clscope {

/// The panel's Code tab: the running variant's kernels, and a sheet over the stage with the text of one.
class InspectPanel {
 public:
  void draw(const Session& session);

 private:
  void follow(const Session& session);
  void draw_sheet(const Listing& listing) const;

  std::vector<std::string> built_from_;
  std::vector<Listing> listings_;
  std::size_t chosen_ = 0;
  bool shows_compiled_ = false;
};

}  // namespace clscope
