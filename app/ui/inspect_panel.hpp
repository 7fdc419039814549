#pragma once

#include <future>
#include <memory>
#include <vector>

#include "engine/inspection.hpp"
#include "ui/code_editor.hpp"
#include "ui/session.hpp"

namespace clscope {

/// The panel's Code tab, with the running variant's kernels, and the sheet beside it, where they are edited.
class InspectPanel {
 public:
  void draw_tab(const Session& session);
  /// It starts at `left`. Returns where it ends.
  float draw_sheet(Session& session, float left);

 private:
  void follow(const Session& session);
  void follow_complaint(const std::optional<Complaint>& complaint);
  void take_listings();
  void draw_file_list(const Edits& edits, float width);
  void draw_tools(Session& session);
  void draw_compiled() const;

  std::vector<std::string> built_from_;
  std::vector<std::string> own_files_;  ///< Of the running variant.
  std::string file_;
  std::string complaint_;
  CodeEditor editor_;
  std::vector<Listing> listings_;
  std::size_t chosen_ = 0;
  bool shows_compiled_ = false;
  bool wants_listings_ = false;
  std::future<std::vector<Listing>> listing_;
};

}  // namespace clscope
