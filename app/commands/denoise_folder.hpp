#pragma once

#include "commands/denoise_file.hpp"
#include "commands/denoise_plan.hpp"

namespace clscope {

/// Goes on past files that cannot be read or written, lists them at the end, and then returns
/// ExitStatus::kUsage. A device that fails or gives a wrong result ends the run, with its own status.
ExitStatus denoise_into_folder(const DenoiseRun& run, const FolderPlan& plan);

}  // namespace clscope
