#pragma once

#include "engine/job.hpp"
#include "report/report.hpp"

namespace clscope {

/// "name=value" for each setting, of the scene or its look, that is not the default.
std::vector<std::string> changes_of(const Job& job);

/// What is known of a job's result before it runs.
Result result_for(const Job& job, std::int64_t frame);
/// Adds what preparing it has settled.
void add_resolved(const Prepared& prepared, Result& result);

/// The job that gave a result. Throws UsageError if this version has no such scene or settings.
Job job_of(const Result& result);

/// The words after a command's name that ask for this job: its scene, variant, settings and input.
std::vector<std::string> arguments_for(const Job& job);

}  // namespace clscope
