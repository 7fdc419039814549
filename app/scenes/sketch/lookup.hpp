#pragma once

#include <filesystem>
#include <string_view>

#include "scenes/job.hpp"

// What the catalogue, the engine and the commands ask about sketches.
namespace clscope {

/// The scene of a name for which names_sketch holds. Throws UsageError.
const Scene& find_sketch(std::string_view name);

/// Whether it ends in .cl.
bool names_sketch_file(std::string_view name);

/// Whether this is a file with a sketch, as opposed to a test in piglit's format.
bool holds_sketch(const std::filesystem::path& file);

/// The sources from which this scene's kernels are built, given the device's.
Sources sources_of(const Scene& scene, const Sources& base);

/// Throws the UsageError for a sketch's slider that has the name of a parameter of its view.
[[noreturn]] void refuse_slider_name(const Scene& scene, std::string_view slider);

/// Whether the job is a picture sketch that should have as many pixels as the canvas that shows it.
bool follows_canvas(const Job& job);
/// Gives such a job that size, and leaves any other as it is.
Job fitted_to_canvas(Job job, Extent canvas);

}  // namespace clscope
