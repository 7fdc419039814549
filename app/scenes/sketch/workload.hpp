#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>

#include "scenes/scene.hpp"
#include "scenes/sketch/framing.hpp"
#include "scenes/sketch/program.hpp"

namespace clscope::sketch {

constexpr IntParam kMeshSide{
    .name = "mesh", .initial = 512, .min = 8, .max = 4096, .help = "Vertices along each side"};
inline constexpr std::array<std::string_view, 1> kPictureWords{kAuto};
inline constexpr std::array<std::string_view, 4> kPicturePresets{"640x360", "1280x720", "1920x1080",
                                                                 "3840x2160"};
constexpr ExtentParam kPictureSize{.name = "size",
                                   .initial = {1280, 720},
                                   .min = 1,
                                   .max = 16384,
                                   .words = kPictureWords,
                                   .presets = kPicturePresets,
                                   .help = "Pixels; auto fills the view. An input keeps its own size"};
inline constexpr std::array<std::string_view, 4> kVolumePresets{"64", "128", "256", "512"};
constexpr ExtentParam kVolumeSize{.name = "size",
                                  .initial = {128, 128, 128},
                                  .dimensions = 3,
                                  .min = 2,
                                  .max = 1024,
                                  .presets = kVolumePresets,
                                  .help = "Voxels along each side"};

/// What all the workloads of one text share.
struct Shared {
  explicit Shared(Program of_text) : program(std::move(of_text)) {}

  const Program program;
  std::mutex mutex;
  std::optional<Framing> framing;  ///< Of a mesh, once a frame has been asked for. The mutex guards it.
};

std::unique_ptr<Workload> make_workload(const std::shared_ptr<Shared>& shared, const Setup& setup);

}  // namespace clscope::sketch
