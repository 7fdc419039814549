#include "commands/commands.hpp"
#include "core/text.hpp"
#include "engine/inspection.hpp"
#include "engine/job_record.hpp"
#include "report/formats.hpp"
#include "scenes/sketch/lookup.hpp"

namespace clscope {
namespace {

struct InspectOptions : KernelOptions {
  bool brief = false;

  void add_flags(const Flags& flags) {
    add_scene_names(flags, selection, 1);
    add_kernel_flags(flags, *this);
    flags.toggle("--brief", "Leave out the source and the compiled code", brief);
  }
};

/// Kernels of one program share its text, which follows the last of them.
void print_listings(const std::vector<Listing>& listings, bool is_brief) {
  for (auto next = listings.begin(); const Listing& listing : listings) {
    std::vector<Row> rows{{listing.name, listing.file}, {"  options", listing.options}};
    for (const auto& [label, value] : listing.facts) rows.push_back({"  " + label, value});
    fmt::print("\n{}", format_table(rows));
    const bool goes_on =
        ++next != listings.end() && next->file == listing.file && next->options == listing.options;
    if (is_brief || goes_on) continue;
    fmt::print("\n--- Source ---\n{}\n--- Compiled ---\n{}\n", listing.source,
               listing.compiled.empty() ? kNoCompiledCode : trim(listing.compiled));
  }
}

ExitStatus run_inspect(const InspectOptions& options) {
  Selection selection = options.selection;
  selection.scenes = {shown_scene(selection)};
  const std::vector<Job> jobs = expand(selection);
  const Sources sources = options.drivers.sources();
  Device device(choose_device(list_devices(), options.drivers.device, {}), sources);
  fmt::print("OpenCL  {}, driver {}\n", device.info().name, device.info().driver);

  // Each job is kept until the next is prepared, so that the next can reuse its inputs.
  std::optional<Prepared> prepared;
  for (const Job& job : jobs) {
    Result result = result_for(job, 0);
    try {
      prepared = prepare(device, job, load_tunings());
    } catch (const Unsupported& refusal) {
      fmt::print("\n=== {} ===\nUnsupported: {}\n", result.title(), refusal.what());
      continue;
    }
    add_resolved(*prepared, result);
    fmt::print("\n=== {} ===\n", result.title());
    if (!result.warning.empty()) fmt::print("Warning: {}\n", result.warning);
    print_listings(inspect(*prepared->workload, device, sources_of(*job.scene, sources)), options.brief);
  }
  return prepared ? ExitStatus::kPass : ExitStatus::kNothingRan;
}

}  // namespace

Command inspect_command() {
  return {"inspect", "Show a variant's source, build options, memory and compiled code", run_inspect};
}

}  // namespace clscope
