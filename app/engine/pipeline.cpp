#include "engine/pipeline.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "compute/guards.hpp"
#include "platform/clock.hpp"
#include "scenes/sketch/feedback.hpp"

namespace clscope {
namespace {

bool runs_edited_code(const Workload& workload, const Sources& sources) {
  if (sources.digest().empty()) return false;
  std::set<std::string> files;
  for (const Launch& launch : workload.step(0, std::vector<cl::Buffer>(workload.outputs().size())))
    files.insert(launch.kernel.file());
  for (const ShaderPass& pass : workload.passes()) files.insert(pass.file);
  return std::ranges::any_of(
      files, [&](const std::string& file) { return sources.load(file) != Sources().load(file); });
}

}  // namespace

Pipeline::Pipeline(const Drivers& drivers, const Route& route, Prepared prepared, const Pipeline* previous,
                   Drawing drawing)
    : device_(drivers.device()),
      prepared_(std::move(prepared)),
      drawing_(drivers.gl() != nullptr ? drawing : Drawing::kOff),
      batch_(device_, route, workload().outputs(), is_drawn(), prepared_.job.settings),
      shading_(drivers, workload()),
      injector_{.ending = shading_.outputs().empty() ? Injector::Ending::kShown : Injector::Ending::kShaded},
      edits_(drivers.sources().digest()),
      is_edited_(runs_edited_code(workload(), drivers.sources())) {
  // Each text of a sketch is a Scene of its own.
  const bool is_same_scene = previous != nullptr && previous->job().scene->name == job().scene->name &&
                             previous->job().scene->view == job().scene->view;
  if (is_same_scene && previous->edits_ == edits_) view_ = previous->view_;
  if (!view_ && is_drawn()) view_ = view_type(job().scene->view).create(drivers.sources());
  batch_.open(device_, is_same_scene ? &previous->batch_ : nullptr);
  if (is_same_scene && !previous->inputs_are_old_ &&
      previous->workload().shown_inputs() == workload().shown_inputs())
    inputs_ = previous->inputs_;
  if (!inputs_.empty() || !is_drawn()) return;
  for (const auto& [input, use] : workload().shown_inputs())
    inputs_.push_back(std::make_shared<Storage>(*input->host, use));
}

void Pipeline::feed(const std::shared_ptr<const Array>& data) {
  prepared_.workload = workload().with_data(device_, data);
  inputs_are_old_ = true;
  if (job().scene->is_simulation && !keeps_state()) {
    ++simulated_;
  } else {
    prepared_.job.data = data;
  }
}

bool Pipeline::keeps_state() const {
  return job().scene->is_simulation && dynamic_cast<const FeedbackWorkload*>(&workload()) != nullptr;
}

void Pipeline::copy_state() {
  next_state_.reset();
  const std::size_t bytes = batch_.outputs().front().layout.bytes();
  const auto free =
      std::ranges::find_if(state_buffers_, [](const auto& buffer) { return buffer.use_count() == 1; });
  const auto copy =
      free != state_buffers_.end()
          ? *free
          : state_buffers_.emplace_back(std::make_shared<const cl::Buffer>(device_.allocate(bytes)));
  device_.queue().enqueueCopyBuffer(batch_.targets().back().front(), *copy, 0, 0, bytes);
  next_state_ = copy;
}

void Pipeline::take_state() {
  if (!next_state_) return;
  state_ = std::exchange(next_state_, nullptr);
  prepared_.workload = dynamic_cast<const FeedbackWorkload&>(workload()).with_state(state_);
  ++simulated_;
}

void Pipeline::move_mouse(const Settings& settings) {
  Settings& own = prepared_.job.settings;
  if (!own.has(kMouseX.name) || !settings.has(kMouseX.name)) return;
  for (const RealParam& axis : {kMouseX, kMouseY}) own.set_nearest(axis, settings[axis]);
  prepared_.workload = workload().with_mouse(own);
}

void Pipeline::resume(const Pipeline& previous) {
  if (previous.job().scene != job().scene || !previous.state_ ||
      previous.workload().outputs() != workload().outputs())
    return;
  next_state_ = previous.state_;
  take_state();
  simulated_ = previous.simulated_;
}

std::vector<FrameLaunches> Pipeline::launches() const {
  std::vector<FrameLaunches> frames;
  for (const Targets& targets : batch_.targets()) {
    frames.push_back({workload().step(batch_.frames()[frames.size()], targets),
                      targets.empty() ? cl::Buffer() : targets.front()});
  }
  return frames;
}

void Pipeline::compute(Progress& progress, const std::function<void()>& before_waiting) {
  const Layout first = batch_.outputs().empty() ? Layout() : batch_.outputs().front().layout;
  kernel_ms_ = injector_.run(device_, launches(), first, progress, before_waiting) /
               static_cast<double>(batch_.frames().size());
  if (keeps_state()) copy_state();
}

std::vector<Array> Pipeline::compute_and_read(Progress& progress) {
  const Targets& last = batch_.targets().back();
  poison(device_, workload().step(batch_.frames().back(), last), last);
  shading_.poison_next();
  compute(progress);
  std::vector<Array> arrays;
  for (const Output& output : batch_.outputs())
    arrays.push_back(device_.download(last[arrays.size()], output.layout));
  return arrays;
}

std::vector<Array> Pipeline::compute_for_checking(Progress& progress) {
  std::vector<Array> arrays = compute_and_read(progress);
  std::vector<Launch> all;
  for (FrameLaunches& frame : launches()) std::ranges::move(frame.launches, std::back_inserter(all));
  stray_write_ = find_stray_write(device_, all);
  return arrays;
}

void Pipeline::discard() {
  batch_.discard();
  shading_.abandon();
}

void Pipeline::show_next() {
  const Stopwatch stopwatch;
  if (!injector_.withholds_frames() || shown_.empty()) {
    const std::vector<const Storage*> outputs = batch_.show();
    shown_.clear();
    for (const auto& input : inputs_) shown_.push_back(input.get());
    shown_.insert(shown_.end(), outputs.begin(), outputs.end());
    for (const Storage& output : shading_.outputs()) shown_.push_back(&output);
  }
  if (std::exchange(inputs_are_old_, false) && is_drawn()) {
    for (auto input = inputs_.begin(); const ShownInput& shown : workload().shown_inputs())
      (*input++)->upload(*shown.input->host);
    shading_.upload_operands(workload());
  }
  shown_frame_ = batch_.advance();
  show_ms_ = stopwatch.ms();
  shading_.start(injector_);
}

void Pipeline::finish_shading(Progress& progress) {
  for (; is_shading(); shade()) progress.reach(shaded_fraction(), kernel_ms());
}

void Pipeline::show_whole(Progress& progress) {
  show_next();
  finish_shading(progress);
}

void Pipeline::shade_end_to_end(Array& result, Progress& progress) {
  shading_.upload_operands(workload());
  shading_.start({});
  finish_shading(progress);
  shading_.outputs().front().download(result);
}

}  // namespace clscope
