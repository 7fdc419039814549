#include <functional>

#include "commands/cases.hpp"
#include "commands/commands.hpp"
#include "commands/max_size.hpp"
#include "commands/report_files.hpp"
#include "commands/supervisor.hpp"
#include "core/text.hpp"
#include "report/matrix_formats.hpp"

namespace clscope {
namespace {

/// With every variant, a scene's table has every column too. The user's own assignments come later, and win.
Selection with_whole_tables(Selection selection) {
  if (lower_case(selection.variant) != "all") return selection;
  for (const Scene* scene : scenes_of(selection)) {
    if (const ChoiceParam* parameter = scene->table_parameter) {
      selection.assignments.insert(
          selection.assignments.begin(),
          fmt::format("{}={}", parameter->name, list_names(parameter->choices, std::identity())));
    }
  }
  return selection;
}

}  // namespace

ExitStatus bench_command(const Options& options) {
  if (options.max_size) return find_max_sizes(options);
  Suite suite{.command = "bench",
              .timing = {{options.frames, options.duration}, options.size},
              .may_skip_drawing = true};
  for (Job& job : expand(with_whole_tables(options.selection)))
    suite.cases.push_back({std::move(job), kSmallCanvas});
  if (options.worker_from) return work_on(suite, options);
  const Report report = supervise(suite.command, options);
  std::vector<Result> reached = report.results;
  std::erase_if(reached, std::not_fn(&Result::was_reached));
  return publish(report, options, format_text(sweep_matrices(reached), table_takes_colour(options)));
}

}  // namespace clscope
