#include "ui/inspect_panel.hpp"

#include <imgui.h>

#include "engine/job_record.hpp"
#include "ui/panel.hpp"
#include "ui/theme.hpp"

namespace clscope {

void InspectPanel::follow(const Session& session) {
  const Pipeline& pipeline = *session.player.current();
  std::vector<std::string> built_from = arguments_for(pipeline.job());
  built_from.push_back(session.rig.sources().digest());
  if (built_from == built_from_ || session.player.is_changing()) return;
  built_from_ = std::move(built_from);
  listings_ = inspect(pipeline.workload(), pipeline.device(), session.rig.sources());
  chosen_ = std::min(chosen_, listings_.size() - 1);
}

void InspectPanel::draw(const Session& session) {
  if (session.player.current() != nullptr) follow(session);
  if (listings_.empty()) return;
  heading("Kernels");
  for (std::size_t place = 0; place < listings_.size(); ++place) {
    const std::string label = fmt::format("{}: {}##{}", listings_[place].file, listings_[place].name, place);
    if (toggle(label.c_str(), place == chosen_, share_of_line(1))) chosen_ = place;
  }
  const Listing& listing = listings_[chosen_];
  for (const auto& [label, value] : listing.facts) {
    text(label, colour::kMuted, Font::kSmall);
    ImGui::SameLine(7 * em());
    text(value, colour::kText, Font::kSmall);
  }
  text(listing.options, colour::kMuted, Font::kSmall);

  const float half = share_of_line(2);
  if (toggle("Source", !shows_compiled_, half)) shows_compiled_ = false;
  ImGui::SameLine();
  if (toggle("Compiled", shows_compiled_, half)) shows_compiled_ = true;
  draw_sheet(listing);
}

void InspectPanel::draw_sheet(const Listing& listing) const {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({panel_width(), 0});
  ImGui::SetNextWindowSize({std::min(display.x - panel_width(), 44 * em()), display.y});
  ImGui::SetNextWindowBgAlpha(0.9F);
  ImGui::Begin("sheet", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_HorizontalScrollbar);
  const std::string_view words = !shows_compiled_           ? listing.source
                                 : listing.compiled.empty() ? kNoCompiledCode
                                                            : listing.compiled;
  push_font(Font::kSmall);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopFont();
  ImGui::End();
}

}  // namespace clscope
