#include "ui/editor/code_tab.hpp"

#include <imgui.h>

#include "core/sources.hpp"
#include "engine/failure.hpp"
#include "engine/job_record.hpp"
#include "scenes/sketch/lookup.hpp"
#include "scenes/sketch/sketch.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope {
namespace {

/// The kernel or shader of the step's last launch or pass comes first: those before it tend to be helpers.
std::vector<std::string> files_run_by(const Workload& workload, const Sources& sources) {
  std::vector<std::string> mains;
  for (const Launch& launch : workload.step(0, std::vector<cl::Buffer>(workload.outputs().size())))
    mains.push_back(launch.kernel.file());
  for (const ShaderPass& pass : workload.passes()) mains.push_back(pass.file);
  std::ranges::reverse(mains);
  std::vector<std::string> files;
  for (const std::string& main : mains) {
    if (std::ranges::count(files, main) > 0) continue;
    for (const std::string& file : sources.files_of(main)) {
      if (std::ranges::count(files, file) == 0) files.push_back(file);
    }
  }
  return files;
}

}  // namespace

void CodeTab::follow_subject() {
  const bool is_sketch = edits_.drafts.is_sketch(edits_.subject());
  if (std::exchange(subject_, edits_.subject()) != edits_.subject()) {
    file_ = is_sketch ? subject_ : "";
    own_files_.assign(is_sketch ? 1 : 0, subject_);
    built_from_.clear();
  }
  const Pipeline* pipeline = player_.current();
  if (pipeline == nullptr || pipeline->job().scene->name != subject_) return;
  if (player_.loader.is_changing() && !file_.empty()) return;
  std::vector<std::string> built_from = arguments_for(pipeline->job());
  built_from.push_back(drivers_.sources().digest());
  if (const auto& sketch = pipeline->job().scene->sketch) built_from.push_back(sketch->text);
  if (built_from == built_from_) return;
  built_from_ = std::move(built_from);
  wants_listings_ = true;
  if (is_sketch) return;
  std::vector<std::string> files = files_run_by(pipeline->workload(), drivers_.sources());
  if (!files.empty() && (own_files_.empty() || files.front() != own_files_.front())) file_ = files.front();
  own_files_ = std::move(files);
}

void CodeTab::take_listings() {
  if (!is_ready(listing_)) return;
  try {
    listings_ = listing_.get();
  } catch (...) {
    listings_ = {{.options = current_failure().message}};
  }
  if (chosen_ < listings_.size() && listings_[chosen_].file == file_) return;
  chosen_ = std::ranges::find(listings_, file_, &Listing::file) - listings_.begin();
  if (chosen_ == listings_.size()) chosen_ = 0;
}

void CodeTab::draw_tab() {
  take_listings();
  // A driver may compile everything again to give its binary, so that is asked for on another thread.
  if (!listing_.valid() && std::exchange(wants_listings_, false)) {
    listing_ =
        std::async(std::launch::async, [prepared = player_.current()->prepared(), &drivers = drivers_] {
          return inspect(*prepared.workload, drivers.device(),
                         sources_of(*prepared.job.scene, drivers.sources()));
        });
  }
  heading("Kernels");
  if (listings_.empty()) return text("Asking the driver", colour::kMuted, Font::kSmall);
  ImGui::BeginDisabled(listing_.valid());
  for (std::size_t place = 0; place < listings_.size(); ++place) {
    const std::string label = fmt::format("{}: {}##{}", listings_[place].file, listings_[place].name, place);
    if (!toggle(label.c_str(), place == chosen_, share_of_line(1))) continue;
    chosen_ = place;
    if (!edits_.drafts.is_sketch(subject_)) file_ = listings_[place].file;
  }
  const Listing& listing = listings_[chosen_];
  for (const auto& [label, value] : listing.facts) named_value(label, 7 * em(), value);
  text(listing.options, colour::kMuted, Font::kSmall);
  ImGui::EndDisabled();

  const float half = share_of_line(2);
  if (toggle("Source", !shows_compiled_, half)) shows_compiled_ = false;
  ImGui::SameLine();
  if (toggle("Compiled", shows_compiled_, half)) shows_compiled_ = true;
}

void CodeTab::draw_file_list(float width) {
  const auto label_of = [&](const std::string& file) {
    return (edits_.drafts.unsaved().contains(file) ? "• " : "") + file;
  };
  std::string preview = label_of(file_);
  if (ImGui::CalcTextSize(preview.c_str()).x > width - 2.4F * em() && file_.find('/') != std::string::npos)
    preview.erase(preview.size() - file_.size(), file_.rfind('/') + 1);
  if (!begin_combo("##file", preview, width)) return;
  const auto offer = [&](const std::string& file) {
    if (ImGui::Selectable(label_of(file).c_str(), file == file_)) file_ = file;
  };
  text(edits_.drafts.is_sketch(subject_) ? "This sketch" : "This variant", colour::kMuted, Font::kSmall);
  std::ranges::for_each(own_files_, offer);
  // One that has never run has no button in the panel.
  for (bool has_title = false; const auto& [name, draft] : edits_.drafts.unsaved()) {
    if (name == subject_ || !edits_.drafts.is_sketch(name)) continue;
    if (!std::exchange(has_title, true)) text("Other unsaved sketches", colour::kMuted, Font::kSmall);
    if (ImGui::Selectable(label_of(name).c_str())) edits_.turn_to(name);
  }
  for (const auto& [title, root] : {std::pair{"Shaders", "glsl/"}, std::pair{"Other kernels", "cl/"}}) {
    text(title, colour::kMuted, Font::kSmall);
    for (const auto& file : embedded_files()) {
      if (file.first.starts_with(root) && std::ranges::count(own_files_, file.first) == 0)
        offer(std::string(file.first));
    }
  }
  end_combo();
}

void CodeTab::draw_compiled(ImVec2 size) const {
  const std::string& compiled = listings_[chosen_].compiled;
  if (compiled.empty()) return text(kNoCompiledCode, colour::kMuted);
  ImGui::BeginChild("compiled", size, {}, ImGuiWindowFlags_HorizontalScrollbar);
  unwrapped_text(compiled, colour::kText, Font::kCode);
  ImGui::EndChild();
}

}  // namespace clscope
