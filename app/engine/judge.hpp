#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/error_map.hpp"
#include "engine/capture.hpp"
#include "engine/reference_cache.hpp"
#include "report/number_sample.hpp"
#include "report/report.hpp"

namespace clscope {

/// Why the kernel stage of a workload with no reference is skipped.
constexpr const char* kNoReference =
    "a sketch has no reference, so nothing says that its numbers are right; --against DEVICE holds it "
    "against a second driver";

/// One check, with the evidence that a recording or the window shows of it.
struct Finding {
  StageCheck check;
  ErrorMap errors;
  NumberSample numbers;  ///< Of the kernel stage only.
};

/// Checks captured frames on the CPU, in three separate stages:
///   kernel   the outputs, against the scene's reference, and that nothing else was written;
///   interop  the same bytes, as OpenGL holds them;
///   pixels   each picture, against the view's painter.
class Judge {
 public:
  /// `seconds` is what an output's reference may cost on one core before only a sample of it is checked.
  explicit Judge(double seconds = Sampling().seconds) : seconds_(seconds) {}

  /// Spends memory on the references that variants share. That pays where each case runs several variants.
  void keep_references() { references_.emplace(); }

  /// In the order above. The last findings are those of the capture's shots, one each.
  std::vector<Finding> judge(const Capture& capture);

 private:
  Finding kernel_stage(const Capture& capture, std::size_t output);
  Finding pixel_stage(const Capture& capture, const Shot& shot, const std::string& data_digests);
  /// Routes, and often variants, give the same bytes, which need not be checked again.
  Finding remembered(const std::string& key, const std::function<Finding()>& find);

  double seconds_;
  std::shared_ptr<const Array> data_;
  std::string task_key_;
  std::map<std::string, Finding> known_;
  std::optional<ReferenceCache> references_;
};

std::vector<StageCheck> checks_of(const std::vector<Finding>& findings);

/// Adds the failed findings to `checks`. `which` names the frame, and is appended to each one's subject.
void add_failures(const std::vector<Finding>& findings, const std::string& which,
                  std::vector<StageCheck>& checks);

}  // namespace clscope
