#pragma once

#include <map>

#include "commands/cases.hpp"
#include "engine/judge.hpp"

namespace clscope {

/// A command line for this system's shell, after any environment variables that chose or steer the drivers.
std::string replay_line(const std::vector<std::string>& arguments);

/// Checks and times scenes' cases, inside a worker.
class CaseRunner {
 public:
  CaseRunner(const Suite& suite, const CaseOptions& options, const Drivers& drivers,
             const Parent<CaseProtocol>& parent, Progress& progress);

  /// What is known of a case before it runs.
  [[nodiscard]] Result planned_result(const Case& one, const Route& route) const;
  Result run(const Task& task);

 private:
  [[nodiscard]] std::string replay_of(Job job, const Result& result) const;
  Pipeline& next_pipeline(const Route& route, Prepared prepared, Fault fault);
  void run_case(const Task& task, const Route& route, Fault fault, Result& result);
  void examine(const Capture& capture, Result& result);
  void examine_further(const Capture& capture, Result& result);
  void record_pictures(const std::vector<Shot>& shots);
  void record(const Capture& capture, std::vector<Finding>& findings, Result& result);

  const Suite& suite_;
  const CaseOptions& options_;
  const Drivers& drivers_;
  const Parent<CaseProtocol>& parent_;
  Progress& progress_;
  std::shared_ptr<const Array> data_;  ///< Read once, so that all cases get the same one from a camera.
  Judge judge_;
  std::map<std::string, std::string> recorded_pictures_;  ///< By the digest of their pixels.
  std::unique_ptr<Pipeline> last_pipeline_;
};

}  // namespace clscope
