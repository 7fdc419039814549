#pragma once

#include "engine/meters.hpp"
#include "engine/pipeline.hpp"
#include "report/report.hpp"

namespace clscope {

struct Benchmark {
  Budget budget;
  /// With a canvas, whole frames and the baselines are timed as well as the kernels.
  std::optional<Extent> canvas;
};

/// Times a pipeline that has just passed its checks, into `result`.
void benchmark(const Rig& rig, Pipeline& pipeline, const Benchmark& plan, Progress& progress, Result& result);

}  // namespace clscope
