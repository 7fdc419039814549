#include "stress/scene_load.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "compute/guards.hpp"
#include "compute/launcher.hpp"

namespace clscope {
namespace {

/// Long enough that the gap between turns is lost in it.
constexpr double kTurnMs = 100;
constexpr int kMostFramesPerTurn = 256;
/// After a first pass, inputs and guard bytes are looked at this often. That reads every input once.
constexpr Seconds kStrayCheckInterval{1};
/// A whole output is compared as rows of this many words, and its buffer is padded to whole rows.
constexpr int kRowWords = 4096;

/// What one launch of cl/stress/compare.cl reports.
struct Findings {
  cl_uint runs, wrong_words, row, word, actual, expected;
};

int rows_of(const Layout& layout) { return static_cast<int>((layout.bytes() - 1) / (4 * kRowWords) + 1); }

std::size_t padded_bytes(const Layout& layout) { return std::size_t{4} * kRowWords * rows_of(layout); }

cl_uint words_before(const Layout& layout, Index index) {
  return static_cast<cl_uint>(layout.offset(index) * bytes_of(layout.scalar) / 4);
}

std::string describe(const Findings& findings, const Output& output, std::int64_t frame,
                     const std::optional<Box>& part) {
  if (findings.runs != 1)
    return fmt::format("the comparison of {} ran {} times instead of once", output.name, findings.runs);
  const Layout& layout = output.layout;
  const std::size_t word =
      findings.word + (part ? words_before(layout, part->origin + Index{0, static_cast<int>(findings.row)})
                            : std::size_t{findings.row} * kRowWords);
  const std::size_t number = 4 * word / bytes_of(layout.scalar);
  const Index at = index_at(number / layout.channels, layout.size);
  return fmt::format(
      "{} of frame {} differs from the first pass in {} words; one, at ({}, {}, {}) channel {}, is {:#010x} "
      "but was {:#010x}",
      output.name, frame, findings.wrong_words, at.x, at.y, at.z, number % layout.channels, findings.actual,
      findings.expected);
}

/// A number that missed its reference, and the nearest to that reference, as whole numbers or as floats.
Turn::WrongWord as_stored(const Mismatch& mismatch, Scalar scalar) {
  const auto bits_of = [&](double number) {
    return scalar == Scalar::kU8 || scalar == Scalar::kU16
               ? static_cast<std::uint32_t>(std::lround(number))
               : std::bit_cast<std::uint32_t>(static_cast<float>(number));
  };
  return {bits_of(mismatch.expected.value), bits_of(mismatch.actual)};
}

}  // namespace

SceneLoad::SceneLoad(Device& device, const Prepared& prepared, std::int64_t frame, Fault fault,
                     Sampling sampling)
    : device_(device),
      fault_(fault),
      sampling_(sampling),
      outputs_(prepared.workload->outputs()),
      compare_(device.kernel("cl/stress/compare.cl", "compare")),
      findings_(device.allocate(sizeof(Findings) * kMostFramesPerTurn * outputs_.size())) {
  const Workload& workload = *prepared.workload;
  if (!workload.passes().empty()) throw Unsupported("it runs in OpenGL, and stress loads OpenCL devices");
  const bool is_simulation = prepared.job.scene->is_simulation;
  frames_.push_back({frame, prepared.workload});
  for (const std::int64_t further : further_frames(prepared, frame))
    frames_.push_back({further, is_simulation ? nullptr : prepared.workload});
  // Frame 0 goes last: a wrong kernel is most often right there, and a short run may get only one turn.
  if (frame == 0 && !is_simulation) std::rotate(frames_.begin(), frames_.begin() + 1, frames_.end());
  sampling_.seconds /= static_cast<double>(frames_.size());

  std::vector<std::size_t> sizes;
  for (const Output& output : outputs_)
    sizes.insert(sizes.end(), frames_.size() + 1, padded_bytes(output.layout));
  device.require_room(sizes);
  std::vector<cl::Buffer> all;
  for (const Output& output : outputs_) {
    const auto allocate = [&] { return all.emplace_back(device.allocate(padded_bytes(output.layout))); };
    later_pass_.push_back(allocate());
    for (Frame& one : frames_) one.first_pass.push_back(allocate());
  }
  warm_up();
  for (const cl::Buffer& buffer : all) device.fill(buffer, kPoison);
  device.queue().finish();
  const Extent size = outputs_.front().layout.size;
  block_ = size;
  if (const auto each = workload.elements_per_item()) {
    const Extent group = step_into(frames_.front(), later_pass_, {}).front().group.value_or(Extent{64});
    block_ = {group.x * each->x, group.y * each->y, group.z * each->z};
  }
  blocks_ = divide_up(size, block_);
  blocks_per_turn_ = std::min<std::size_t>(device.info().compute_units, blocks_.count());
}

/// Some drivers compile a kernel when it is first launched, which must not use up a short run.
void SceneLoad::warm_up() {
  std::vector<Launch> launches = step_into(frames_.front(), later_pass_, {});
  launches.push_back(comparison(frames_.front(), 0, {}, 0));
  std::set<cl_kernel> seen;
  std::erase_if(launches, [&](const Launch& launch) { return !seen.insert(launch.kernel.handle()).second; });
  for (Launch& launch : launches) launch.items = launch.may_split ? Extent() : launch.items;
  Progress progress;
  run_launches(device_, launches, progress);
  checksums_of(device_, {&findings_, 1});
}

Turn SceneLoad::take_turn(Progress& progress) {
  Frame& frame = frames_[next_frame_];
  const Box blocks = next_slice(blocks_, frame.next_block, blocks_per_turn_);
  const bool is_whole = blocks.size == blocks_;
  const auto part = is_whole ? std::nullopt
                             : std::optional(tiles_to_elements(blocks, block_, outputs_.front().layout.size));
  Turn turn;
  // A wrong first pass is tried again, since later passes cannot be compared with it.
  if (!frame.has_first_pass && !run_first_pass(frame, part, turn, progress)) return turn;
  const std::size_t passes = is_whole && fault_ == Fault::kNone ? blocks_per_turn_ / blocks_.count() : 1;
  run_later_passes(frame, part, static_cast<int>(passes), turn, progress);

  frame.next_block = (frame.next_block + blocks.size.count()) % blocks_.count();
  frame.has_first_pass |= frame.next_block == 0;
  next_frame_ = (next_frame_ + 1) % frames_.size();
  if (Frame& next = frames_[next_frame_]; !next.workload) {
    next.workload = frame.workload->with_data(
        device_, std::make_shared<const Array>(device_.download(frame.first_pass[0], outputs_[0].layout)));
  }
  const auto done = static_cast<double>(blocks.size.count());
  const double fitting =
      done * kTurnMs / std::max(turn.passes.back().kernel_ms + turn.passes.back().check_ms, 1e-3);
  const auto least =
      static_cast<double>(std::min<std::size_t>(device_.info().compute_units, blocks_.count()));
  const std::size_t planned = blocks_per_turn_;
  // Powers of two keep the shapes few, as in the launcher.
  blocks_per_turn_ = std::bit_ceil(
      static_cast<std::size_t>(std::clamp(fitting, least, 16.0 * static_cast<double>(blocks_per_turn_))));
  blocks_per_turn_ = std::min(blocks_per_turn_, kMostFramesPerTurn * blocks_.count());
  turn.is_warm_up |= blocks_per_turn_ >= 4 * planned;
  return turn;
}

std::vector<Launch> SceneLoad::step_into(const Frame& frame, const std::vector<cl::Buffer>& buffers,
                                         const std::optional<Box>& part) {
  std::vector<Launch> launches = frame.workload->step(frame.number, buffers);
  if (!part) return launches;
  const Extent each = frame.workload->elements_per_item().value_or(Extent{});
  for (Launch& launch : launches) {
    launch.origin = {part->origin.x / each.x, part->origin.y / each.y, part->origin.z / each.z};
    launch.items = divide_up(part->size, each);
  }
  return launches;
}

Launch SceneLoad::comparison(const Frame& frame, std::size_t output, const std::optional<Box>& part,
                             int slot) const {
  const Layout& layout = outputs_[output].layout;
  const cl_uint start = part ? words_before(layout, part->origin) : 0;
  const cl_uint pitch = part ? words_before(layout, {0, 1}) : kRowWords;
  const int length = part ? static_cast<int>(words_before(layout, {part->size.x})) : kRowWords;
  const int rows = part ? part->size.y : rows_of(layout);
  return {compare_,
          {later_pass_[output], frame.first_pass[output], start, pitch, length, rows, findings_, slot},
          {divide_up(length, 4), rows},
          Extent{std::min(256, compare_.largest_group)}};
}

double SceneLoad::share_of(const std::optional<Box>& part) const {
  return part ? static_cast<double>(part->size.count()) /
                    static_cast<double>(outputs_.front().layout.size.count())
              : 1;
}

bool SceneLoad::run_first_pass(const Frame& frame, const std::optional<Box>& part, Turn& turn,
                               Progress& progress) {
  const std::vector<Launch> step = step_into(frame, frame.first_pass, part);
  const LaunchTimes times = run_launches(device_, step, progress);
  turn.passes.push_back({share_of(part), times.total_ms});
  turn.is_warm_up |= times.had_new_shape;
  const Stopwatch waiting;
  if (const std::string problem = find_stray_write(device_, step); !problem.empty()) turn.fail(problem);
  for (std::size_t output = 0; output < outputs_.size() && turn.errors == 0; ++output)
    check_first_pass(frame, output, part, turn);
  turn.reference_ms = waiting.ms();
  return turn.errors == 0;
}

void SceneLoad::check_first_pass(const Frame& frame, std::size_t output, const std::optional<Box>& part,
                                 Turn& turn) {
  const cl::Buffer& buffer = frame.first_pass[output];
  const Layout& layout = outputs_[output].layout;
  const std::string name = fmt::format("{} of frame {}", outputs_[output].name, frame.number);
  // The padding lies between the output and its guard bytes. Later passes must leave it the same.
  std::vector<cl_uchar> padding(padded_bytes(layout) - layout.bytes());
  if (!padding.empty())
    device_.queue().enqueueReadBuffer(buffer, CL_TRUE, layout.bytes(), padding.size(), padding.data());
  if (std::ranges::count(padding, kPoison) != std::ssize(padding))
    return turn.fail("a kernel wrote past the end of " + name);

  // Only the rows that are read take up memory.
  Array array(layout);
  const std::size_t start = part ? 4 * std::size_t{words_before(layout, {0, part->origin.y})} : 0;
  const std::size_t bytes = part ? 4 * std::size_t{words_before(layout, {0, part->size.y})} : layout.bytes();
  device_.queue().enqueueReadBuffer(buffer, CL_TRUE, start, bytes, &array.as()[start]);
  sampling_.part = part;
  const Verdict verdict = check(array, frame.workload->reference(output, frame.number), sampling_);
  if (verdict.passed()) return;
  turn.fail(fmt::format("{}, against the reference: {}", name, verdict.describe()),
            verdict.first ? std::optional(as_stored(*verdict.first, layout.scalar)) : std::nullopt);
}

void SceneLoad::run_later_passes(const Frame& frame, const std::optional<Box>& part, int count, Turn& turn,
                                 Progress& progress) {
  std::vector<Launch> step = step_into(frame, later_pass_, part);
  double damaged_ms = 0;
  if (fault_ != Fault::kNone) {
    damaged_ms = Injector{fault_, Injector::Ending::kNeverShown}.run(
        device_, {{std::exchange(step, {}), later_pass_.front()}}, outputs_.front().layout, progress, {},
        part ? std::optional(part->origin) : std::nullopt);
  }

  std::vector<Launch> launches;
  std::vector<Findings> findings(count * outputs_.size());
  for (std::size_t slot = 0; slot < findings.size(); ++slot) {
    if (slot % outputs_.size() == 0) launches.insert(launches.end(), step.begin(), step.end());
    launches.push_back(comparison(frame, slot % outputs_.size(), part, static_cast<int>(slot)));
  }
  device_.fill(findings_, 0);
  const LaunchTimes times = run_launches(device_, launches, progress);
  device_.queue().enqueueReadBuffer(findings_, CL_TRUE, 0, std::span(findings).size_bytes(), findings.data());
  turn.is_warm_up |= times.had_new_shape;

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
    if (wrong == own.end()) continue;
    turn.fail(
        describe(*wrong, outputs_[wrong - own.begin()], frame.number, part),
        wrong->runs == 1 ? std::optional(Turn::WrongWord{wrong->expected, wrong->actual}) : std::nullopt);
  }
  if (turn.errors > 0 || since_stray_check_.elapsed() < kStrayCheckInterval) return;
  since_stray_check_ = {};
  if (const std::string problem = find_stray_write(device_, step); !problem.empty()) turn.fail(problem);
}

}  // namespace clscope
