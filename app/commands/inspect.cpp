#include "commands/commands.hpp"
#include "core/text.hpp"
#include "engine/inspection.hpp"
#include "engine/job_record.hpp"
#include "report/table.hpp"

namespace clscope {
namespace {

void print_listing(const Listing& listing, bool is_brief) {
  std::vector<Row> rows{{listing.name, listing.file}, {"  options", listing.options}};
  for (const auto& [label, value] : listing.facts) rows.push_back({"  " + label, value});
  fmt::print("\n{}", format_table(rows));
  if (is_brief) return;
  fmt::print("\n--- Source ---\n{}\n--- Compiled ---\n{}\n", listing.source,
             listing.compiled.empty() ? kNoCompiledCode : trim(listing.compiled));
}

}  // namespace

ExitStatus inspect_command(const Options& options) {
  Selection selection = options.selection;
  selection.scenes = {shown_scene(selection)};
  const std::vector<Job> jobs = expand(selection);
  const Sources sources = options.rig.sources();
  Device device(choose_device(list_devices(), options.rig.device, {}), sources);
  fmt::print("OpenCL  {}, driver {}\n", device.info().name, device.info().driver);

  // The last is held until the next is ready, which then takes over its inputs.
  std::optional<Prepared> prepared;
  for (const Job& job : jobs) {
    Result result = result_for(job, 0);
    try {
      prepared = prepare(device, job);
    } catch (const Unsupported& refusal) {
      fmt::print("\n=== {} ===\nUnsupported: {}\n", result.title(), refusal.what());
      continue;
    }
    add_resolved(*prepared, result);
    fmt::print("\n=== {} ===\n", result.title());
    if (!result.warning.empty()) fmt::print("Warning: {}\n", result.warning);
    for (const Listing& listing : inspect(*prepared->workload, device, sources))
      print_listing(listing, options.brief);
  }
  return prepared ? ExitStatus::kPass : ExitStatus::kNothingRan;
}

}  // namespace clscope
