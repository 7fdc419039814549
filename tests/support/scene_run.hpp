#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "scenes/scene.hpp"

namespace clscope::test {

/// The best OpenCL device, opened once a process.
Device& device();

/// One frame of a scene, computed into poisoned plain buffers and read back.
struct SceneRun {
  /// `assignments` is "name=value name=value". A small `slice_ms` makes the launcher split every launch.
  SceneRun(const Scene& scene, std::string_view variant, std::string_view assignments,
           std::shared_ptr<const Array> picture = nullptr, std::int64_t frame_number = 3,
           double slice_ms = 50);

  /// All outputs against their references.
  [[nodiscard]] Verdict verdict() const;

  Settings settings;
  std::int64_t frame;
  std::unique_ptr<Workload> workload;
  std::vector<Array> outputs;
};

}  // namespace clscope::test
