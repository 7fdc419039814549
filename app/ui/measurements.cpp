#include "ui/variant_table.hpp"

namespace clscope {

void VariantTable::toggle(const Job& job, Player& player) {
  cancelled_ = is_measuring();
  if (is_measuring() || !bench || job.scene->table_parameter == nullptr) return;
  scene_ = job.scene;
  matrix_.reset();
  trouble_.clear();
  was_paused_ = player.paused();
  player.set_paused(true);
  measuring_ = std::async(std::launch::async, [this, job] {
    return bench(job, [this](const Report& so_far) {
      if (cancelled_) throw Interrupted("cancelled");
      const std::scoped_lock lock(mutex_);
      news_ = so_far;
    });
  });
}

void VariantTable::update(Player& player) {
  if (!is_measuring()) return;
  const bool has_ended = measuring_.wait_for(Seconds(0)) == std::future_status::ready;
  const std::scoped_lock lock(mutex_);
  if (has_ended) {
    player.set_paused(was_paused_);
    try {
      Report whole = measuring_.get();
      if (!cancelled_) news_ = std::move(whole);
    } catch (...) {
      if (!cancelled_) trouble_ = current_failure().message;
    }
  }
  const std::optional<Report> report = std::exchange(news_, std::nullopt);
  if (!report) return;
  ever_failed_ |= report->count(Status::kFail) > 0;
  if (std::vector<Matrix> matrices = sweep_matrices(report->results); !matrices.empty())
    matrix_ = std::move(matrices.front());
}

}  // namespace clscope
