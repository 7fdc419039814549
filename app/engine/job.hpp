#pragma once

#include <memory>
#include <string>

#include "compute/tunings.hpp"
#include "graphics/context.hpp"
#include "scenes/job.hpp"

namespace clscope {

class Drivers;

/// The scene with the defaults of its own parameters and of its view's.
Job default_job(const Scene& scene);

/// The frames that are checked besides `frame`, in which a wrong kernel can be right by chance: at frame 0
/// the time is 0. There are none if the scene stands still, and a simulation's are its next steps.
std::vector<std::int64_t> further_frames(const Prepared& prepared, std::int64_t frame);

/// Judged by the name alone. With no name it is kNone.
InputKind kind_of_input(const std::string& input, const std::string& raw);
/// Whether the input is a camera or a video.
bool is_live(const std::string& input, const std::string& raw);
/// A picture file, a frame of a video, a camera's picture, or a volume. Throws UsageError.
std::shared_ptr<const Array> load_input(const std::string& input, const std::string& raw, std::int64_t frame);

/// Reads the input, builds kernels and uploads. It may take seconds, and runs on any thread.
/// `gl` is the context that will run the job's shaders, or null if they will not be run. `against`
/// becomes Setup::against.
Prepared prepare(Device& device, Job job, const std::vector<Tuning>& tunings, const GlInfo* gl = nullptr,
                 Device* against = nullptr);
/// The same with all that `drivers` have.
Prepared prepare(const Drivers& drivers, Job job);

}  // namespace clscope
