#include "stress/scene_load.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "compute/launcher.hpp"

namespace clscope {
namespace {

/// Long enough that the gap between turns is lost in it.
constexpr double kTurnMs = 100;
constexpr int kMostFramesPerTurn = 256;
/// A whole output is compared as rows of this many words, and its buffer is padded to whole rows.
constexpr int kRowWords = 4096;

/// What one launch of cl/stress/compare.cl reports.
struct Findings {
  cl_uint runs, wrong_words, row, word, actual, expected;
};

int rows_of(const Layout& layout) { return static_cast<int>((layout.bytes() - 1) / (4 * kRowWords) + 1); }

cl_uint words_before(const Layout& layout, Index index) {
  return static_cast<cl_uint>(layout.offset(index) * bytes_of(layout.scalar) / 4);
}

std::string describe(const Findings& findings, const Output& output, const std::optional<Box>& part) {
  if (findings.runs != 1)
    return fmt::format("the comparison of {} ran {} times instead of once", output.name, findings.runs);
  const Layout& layout = output.layout;
  const std::size_t word =
      findings.word + (part ? words_before(layout, part->origin + Index{0, static_cast<int>(findings.row)})
                            : std::size_t{findings.row} * kRowWords);
  const std::size_t number = 4 * word / bytes_of(layout.scalar);
  const Index at = index_at(number / layout.channels, layout.size);
  return fmt::format(
      "{} differs from the first pass in {} words; one, at ({}, {}, {}) channel {}, is {:#010x} but was "
      "{:#010x}",
      output.name, findings.wrong_words, at.x, at.y, at.z, number % layout.channels, findings.actual,
      findings.expected);
}

}  // namespace

SceneLoad::SceneLoad(Device& device, const Prepared& prepared, std::int64_t frame, Fault fault,
                     Sampling sampling)
    : device_(device),
      workload_(prepared.workload),
      frame_(frame),
      fault_(fault),
      sampling_(sampling),
      outputs_(workload_->outputs()),
      compare_(device.kernel("cl/stress/compare.cl", "compare")),
      findings_(device.allocate(sizeof(Findings) * kMostFramesPerTurn * outputs_.size())) {
  if (!workload_->passes().empty()) throw Unsupported("it runs in OpenGL, and stress loads OpenCL devices");
  std::vector<std::size_t> sizes;
  for (const Output& output : outputs_)
    sizes.insert(sizes.end(), 2, std::size_t{4} * kRowWords * rows_of(output.layout));
  device.require_room(sizes);
  for (std::size_t place = 0; place < sizes.size(); ++place) {
    (place % 2 == 0 ? first_pass_ : later_pass_).push_back(device.allocate(sizes[place]));
  }
  warm_up();
  for (const auto& buffers : {first_pass_, later_pass_}) {
    for (const cl::Buffer& buffer : buffers) device.fill(buffer, kPoison);
  }
  device.queue().finish();
  const Extent size = outputs_.front().layout.size;
  block_ = size;
  if (const auto each = workload_->elements_per_item()) {
    const Extent group = step_into(first_pass_, {}).front().group.value_or(Extent{64});
    block_ = {group.x * each->x, group.y * each->y, group.z * each->z};
  }
  blocks_ = divide_up(size, block_);
  blocks_per_turn_ = std::min<std::size_t>(device.info().compute_units, blocks_.count());
}

/// Some drivers compile a kernel when it is first launched, which must not use up a short run.
void SceneLoad::warm_up() {
  std::vector<Launch> launches = step_into(first_pass_, {});
  launches.push_back(comparison(0, {}, 0));
  std::set<cl_kernel> seen;
  std::erase_if(launches, [&](const Launch& launch) { return !seen.insert(launch.kernel.handle()).second; });
  for (Launch& launch : launches) launch.items = {};
  Progress progress;
  run_launches(device_, launches, progress);
}

Turn SceneLoad::take_turn(Progress& progress) {
  const Box blocks = next_slice(blocks_, next_block_, blocks_per_turn_);
  const bool is_whole = blocks.size == blocks_;
  const auto part = is_whole ? std::nullopt
                             : std::optional(tiles_to_elements(blocks, block_, outputs_.front().layout.size));
  Turn turn;
  // A wrong first pass is tried again, since nothing can be held against it.
  if (!has_first_pass_ && !run_first_pass(part, turn, progress)) return turn;
  const std::size_t frames = is_whole && fault_ == Fault::kNone ? blocks_per_turn_ / blocks_.count() : 1;
  run_later_passes(part, static_cast<int>(frames), turn, progress);

  next_block_ = (next_block_ + blocks.size.count()) % blocks_.count();
  has_first_pass_ |= next_block_ == 0;
  const auto done = static_cast<double>(blocks.size.count());
  const double fitting =
      done * kTurnMs / std::max(turn.passes.back().kernel_ms + turn.passes.back().check_ms, 1e-3);
  const auto least =
      static_cast<double>(std::min<std::size_t>(device_.info().compute_units, blocks_.count()));
  // Powers of two keep the shapes few, as in the launcher.
  blocks_per_turn_ = std::bit_ceil(
      static_cast<std::size_t>(std::clamp(fitting, least, 16.0 * static_cast<double>(blocks_per_turn_))));
  blocks_per_turn_ = std::min(blocks_per_turn_, kMostFramesPerTurn * blocks_.count());
  return turn;
}

std::vector<Launch> SceneLoad::step_into(const std::vector<cl::Buffer>& buffers,
                                         const std::optional<Box>& part) const {
  std::vector<Launch> launches = workload_->step(frame_, buffers);
  if (!part) return launches;
  const Extent each = workload_->elements_per_item().value_or(Extent{});
  for (Launch& launch : launches) {
    launch.origin = {part->origin.x / each.x, part->origin.y / each.y, part->origin.z / each.z};
    launch.items = divide_up(part->size, each);
  }
  return launches;
}

Launch SceneLoad::comparison(std::size_t output, const std::optional<Box>& part, int slot) const {
  const Layout& layout = outputs_[output].layout;
  const cl_uint start = part ? words_before(layout, part->origin) : 0;
  const cl_uint pitch = part ? words_before(layout, {0, 1}) : kRowWords;
  const int length = part ? static_cast<int>(words_before(layout, {part->size.x})) : kRowWords;
  const int rows = part ? part->size.y : rows_of(layout);
  return {compare_,
          {later_pass_[output], first_pass_[output], start, pitch, length, rows, findings_, slot},
          {divide_up(length, 4), rows},
          Extent{std::min(256, compare_.largest_group)}};
}

double SceneLoad::share_of(const std::optional<Box>& part) const {
  return part ? static_cast<double>(part->size.count()) /
                    static_cast<double>(outputs_.front().layout.size.count())
              : 1;
}

bool SceneLoad::run_first_pass(const std::optional<Box>& part, Turn& turn, Progress& progress) {
  turn.passes.push_back(
      {share_of(part), run_launches(device_, step_into(first_pass_, part), progress).total_ms});
  const Stopwatch waiting;
  sampling_.part = part;
  for (std::size_t output = 0; output < outputs_.size() && turn.errors == 0; ++output) {
    const Layout& layout = outputs_[output].layout;
    // Only the rows that are read take up memory.
    Array array(layout);
    const std::size_t start = part ? 4 * std::size_t{words_before(layout, {0, part->origin.y})} : 0;
    const std::size_t bytes =
        part ? 4 * std::size_t{words_before(layout, {0, part->size.y})} : layout.bytes();
    device_.queue().enqueueReadBuffer(first_pass_[output], CL_TRUE, start, bytes, &array.as()[start]);
    const Verdict verdict = check(array, workload_->reference(output, frame_), sampling_);
    if (!verdict.passed())
      turn.fail(fmt::format("{}, against the reference: {}", outputs_[output].name, verdict.describe()));
  }
  turn.reference_ms = waiting.ms();
  return turn.errors == 0;
}

void SceneLoad::run_later_passes(const std::optional<Box>& part, int count, Turn& turn, Progress& progress) {
  std::vector<Launch> step = step_into(later_pass_, part);
  damage_launches(fault_, device_, step);
  // With no OpenGL in the way, a stale frame is one that was never computed.
  if (fault_ == Fault::kStale) step.clear();
  double damaged_ms = 0;
  if (fault_ == Fault::kBitflip || fault_ == Fault::kNan) {
    damaged_ms = run_launches(device_, std::exchange(step, {}), progress).total_ms;
    damage_output(fault_, device_, later_pass_.front(), outputs_.front().layout,
                  part ? std::optional(part->origin) : std::nullopt);
  }

  std::vector<Launch> launches;
  std::vector<Findings> findings(count * outputs_.size());
  for (std::size_t slot = 0; slot < findings.size(); ++slot) {
    if (slot % outputs_.size() == 0) launches.insert(launches.end(), step.begin(), step.end());
    launches.push_back(comparison(slot % outputs_.size(), part, static_cast<int>(slot)));
  }
  device_.fill(findings_, 0);
  const LaunchTimes times = run_launches(device_, launches, progress);
  device_.queue().enqueueReadBuffer(findings_, CL_TRUE, 0, std::span(findings).size_bytes(), findings.data());

  auto ms = times.each_ms.begin();
  const auto sum_of_next = [&](std::size_t launch_count) {
    const auto first = std::exchange(ms, ms + static_cast<std::ptrdiff_t>(launch_count));
    return std::reduce(first, ms);
  };
  for (int pass = 0; pass < count; ++pass) {
    turn.passes.push_back(
        {share_of(part), damaged_ms + sum_of_next(step.size()), sum_of_next(outputs_.size())});
    const auto own = std::span(findings).subspan(pass * outputs_.size(), outputs_.size());
    const auto wrong =
        std::ranges::find_if(own, [](const Findings& one) { return one.runs != 1 || one.wrong_words > 0; });
    if (wrong != own.end()) turn.fail(describe(*wrong, outputs_[wrong - own.begin()], part));
  }
}

}  // namespace clscope
