#include <filesystem>

#include "commands/cases.hpp"
#include "commands/commands.hpp"
#include "commands/supervisor.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "graphics/framebuffer.hpp"
#include "media/png.hpp"

namespace clscope {

ExitStatus render_command(const Options& options) {
  const std::filesystem::path out = options.out;
  Selection selection = options.selection;
  selection.scenes = {shown_scene(selection)};
  const Job job = only_job(expand(selection));
  if (lower_case(out.extension().string()) != ".png")
    throw UsageError("render needs --out with a name that ends in .png");
  require_writable(out);

  const auto save = [&](const Pipeline& pipeline) {
    const Framebuffer framebuffer(options.size, view_type(job.scene->view).has_edges ? kSamples : 0);
    framebuffer.bind();
    pipeline.draw(job.look, {options.size});
    save_png(out, framebuffer.read());
  };
  const Suite suite{.command = "render",
                    .cases = {{job, kSmallCanvas}},
                    .timing = {{options.frames, options.duration, Seconds(0.3)}, options.size},
                    .after_checks = save};
  if (options.worker_from) return work_on(suite, options);

  const Report report = supervise(suite.command, options);
  const bool saved = report.count(Status::kPass) + report.count(Status::kFail) > 0;
  return publish(report, options,
                 saved ? fmt::format("The picture is in {}\n", std::filesystem::absolute(out).string()) : "");
}

}  // namespace clscope
