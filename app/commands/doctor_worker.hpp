#pragma once

#include "commands/options.hpp"

namespace clscope {

/// What each of `doctor`'s workers looks at, by its number. It answers with a report for each thing it finds,
/// whose `command` says what that is and whose `system` has the facts; the last is "done".
enum class DoctorStep {
  kOpencl,  ///< "platform", then each "device" of it; "unregistered" and "unloadable" drivers.
  kOpengl,  ///< "chosen": the context, and the device that goes with it.
  kKernel,  ///< Nothing: it only runs one.
};

ExitStatus examine_for_parent(const Options& options);

}  // namespace clscope
