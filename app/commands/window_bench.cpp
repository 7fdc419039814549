#include "commands/window_bench.hpp"

#include "commands/supervisor.hpp"

namespace clscope {

VariantTable::Bench bench_for_window(const Options& options, const Rig& rig) {
  // Only kernel times are shown, so the frames are small and few.
  const bool is_slow = rig.device().info().is_cpu || rig.context().info().is_software;
  std::vector<std::string> common{"bench",
                                  "--variant=all",
                                  "--size=64x64",
                                  is_slow ? "--frames=3" : "--frames=30",
                                  fmt::format("--device={}", rig.device().info().index),
                                  fmt::format("--interop={}", options.rig.interop)};
  if (!options.rig.kernel_dir.empty()) common.push_back("--kernel-dir=" + options.rig.kernel_dir);
  if (options.fault != Fault::kNone)
    common.push_back(fmt::format("--inject={}", kFaultNames.at(static_cast<std::size_t>(options.fault))));

  return [common](const Job& job, const VariantTable::Watch& watch) {
    Options bench{.arguments = common};
    bench.arguments.emplace_back(job.scene->name);
    if (!job.input.empty()) bench.arguments.push_back("--input=" + job.input);
    if (!job.raw.empty()) bench.arguments.push_back("--raw=" + job.raw);
    for (const std::string& change : job.settings.changes()) {
      if (parse_assignment(change).name != job.scene->table_parameter->name)
        bench.arguments.push_back("--set=" + change);
    }
    return supervise("bench", bench, watch);
  };
}

}  // namespace clscope
