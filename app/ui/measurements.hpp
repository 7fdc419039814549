#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <mutex>
#include <optional>

#include "report/matrix.hpp"
#include "ui/player.hpp"

namespace clscope {

/// The panel's table of a scene's variants against its table_parameter, measured on another thread.
class VariantTable {
 public:
  using Watch = std::function<void(const Report&)>;
  /// Checks and times the whole table of a job. It calls `watch` often, which throws to cancel it.
  using Bench = std::function<Report(const Job&, const Watch&)>;

  VariantTable() = default;
  ~VariantTable() { cancelled_ = true; }
  VariantTable(const VariantTable&) = delete;
  VariantTable& operator=(const VariantTable&) = delete;

  /// Starts measuring, or cancels. The player is paused meanwhile, since it would share the device.
  void toggle(const Job& job, Player& player);
  /// Takes in what has been measured.
  void update(Player& player);

  [[nodiscard]] bool is_measuring() const { return measuring_.valid(); }
  /// The newest table, if it is of this scene.
  [[nodiscard]] const Matrix* matrix_of(const Scene* scene) const {
    return scene == scene_ && matrix_ ? &*matrix_ : nullptr;
  }
  [[nodiscard]] const std::string& trouble() const { return trouble_; }
  /// Whether any variant has been wrong since the window opened.
  [[nodiscard]] bool ever_failed() const { return ever_failed_; }

  Bench bench;

 private:
  const Scene* scene_ = nullptr;
  std::optional<Matrix> matrix_;
  std::string trouble_;
  bool was_paused_ = false;
  bool ever_failed_ = false;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  std::optional<Report> news_;
  std::future<Report> measuring_;  ///< Last, so that its thread ends before what it uses is destroyed.
};

}  // namespace clscope
