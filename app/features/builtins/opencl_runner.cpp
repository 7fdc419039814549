#include "features/builtins/opencl_runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "features/build_program.hpp"
#include "features/builtins/opencl_source.hpp"
#include "features/builtins/tally.hpp"
#include "features/program_runner.hpp"

namespace clscope::features::builtins {
namespace {

/// The extension that a device needs for one of the types that it may lack.
std::string_view extension_for(Scalar type) {
  return type == kHalf ? "cl_khr_fp16" : type == kDouble ? "cl_khr_fp64" : "cles_khr_int64";
}

Rules rules_of(const Device& device) {
  const cl::Device& handle = device.info().handle;
  Rules rules{.is_embedded = handle.getInfo<CL_DEVICE_PROFILE>() == "EMBEDDED_PROFILE"};
  for (const Scalar type : {kHalf, kDouble, kLong, kUlong}) {
    const bool is_optional = type.is_float || rules.is_embedded;
    if (is_optional && !device.info().has_extension(extension_for(type))) rules.missing_types.push_back(type);
  }
  constexpr std::array<cl_device_info, 3> kQueries{CL_DEVICE_HALF_FP_CONFIG, CL_DEVICE_SINGLE_FP_CONFIG,
                                                   CL_DEVICE_DOUBLE_FP_CONFIG};
  for (std::size_t i = 0; i < kQueries.size(); ++i) {
    if (!rules.has({&kFloatScalars[i], 1})) continue;
    cl_device_fp_config config = 0;
    handle.getInfo(kQueries[i], &config);
    rules.floats[i] = {.has_subnormals = (config & CL_FP_DENORM) != 0,
                       .has_infinities = (config & CL_FP_INF_NAN) != 0,
                       .rounds_to_nearest = (config & CL_FP_ROUND_TO_NEAREST) != 0};
  }
  return rules;
}

/// A check whose inputs and expected results have been made.
struct PreparedCheck {
  std::size_t place = 0;  ///< Among the outcomes.
  std::string name;
  Trials trials;
  std::vector<Launch> launches;
};

class OpenClRun {
 public:
  OpenClRun(const Target& target, std::string_view preamble) : target_(target), preamble_(preamble) {}

  std::vector<Outcome> run(const std::vector<const Definition*>& definitions) {
    std::vector<Outcome> outcomes(definitions.size());
    const Rules rules = rules_of(target_.device);
    checks_.reserve(definitions.size());
    for (std::size_t place = 0; place < definitions.size(); ++place) {
      const Definition& definition = *definitions[place];
      const auto missing = std::ranges::find_first_of(definition.types, rules.missing_types);
      if (missing != definition.types.end()) {
        outcomes[place].unsupported = extension_for(*missing);
        continue;
      }
      Random random(definition.check.name, target_.seed);
      checks_.push_back({place, definition.check.name, definition.make_trials(rules, random)});
      checks_.back().launches = launches_of(checks_.back().trials);
      target_.progress.reach(0, 0);
    }
    if (checks_.empty()) return outcomes;

    build();
    for (const PreparedCheck& check : checks_) outcomes[check.place] = run_check(check);
    return outcomes;
  }

 private:
  void announce(std::string_view step, const PreparedCheck& check) const {
    target_.announce(step, [&] { return reproducer_of(completed(test_of_survival(check.trials), check)); });
  }

  [[nodiscard]] ProgramTest completed(ProgramTest test, const PreparedCheck& check) const {
    test.name = check.name;
    test.source.insert(0, preamble_);
    return test;
  }

  void build() {
    std::string source(preamble_);
    std::vector<const Launch*> launches;
    for (const PreparedCheck& check : checks_) {
      source += extension_pragmas(check.trials);
      for (const Launch& launch : check.launches) launches.push_back(&launch);
    }
    launch_count_ = launches.size();
    source += has_one_kernel_ ? kernel_for_all(launches) : kernel_for_each(launches);
    announce("compiling", checks_.front());
    program_ = build_program(target_.device, source);
  }

  Outcome run_check(const PreparedCheck& check) {
    announce("running", check);
    Tally tally;
    for (const Launch& launch : check.launches) {
      target_.progress.reach(static_cast<double>(next_launch_) / static_cast<double>(launch_count_), 0);
      const std::vector<std::byte> bytes = run_next(launch);
      const std::size_t* offset = launch.output_offsets.data();
      for (const Trial& trial : launch.trials) {
        for (std::size_t k = 0; k < trial.outputs.size(); ++k) {
          const Output& output = trial.outputs[k];
          const std::size_t size = trial.items() * output.count * output.type.bytes();
          tally.add(trial, k, unpack(output.type, std::span(bytes).subspan(*offset++, size)));
        }
      }
    }
    if (tally.faults().empty()) {
      Outcome outcome{tally.outcome(nullptr)};
      outcome.source = readable_kernel(check.trials.front());
      return outcome;
    }
    const auto [fault, test] = reproduce(tally.faults(), check);
    Outcome outcome{tally.outcome(fault), reproducer_of(test)};
    outcome.source = readable_kernel(*fault->trial);
    return outcome;
  }

  std::vector<std::byte> run_next(const Launch& launch) {
    const Device& device = target_.device;
    const auto upload = [&](const std::vector<std::byte>& bytes, cl_mem_flags access) {
      cl::Buffer buffer(device.context(), access, bytes.size());
      device.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
      return buffer;
    };
    std::vector<std::byte> results(launch.output_bytes, std::byte{kUnwrittenByte});
    const std::array buffers{upload(launch.inputs, CL_MEM_READ_ONLY),
                             upload(launch.constants, CL_MEM_READ_ONLY), upload(results, CL_MEM_READ_WRITE)};
    cl::Kernel kernel(program_, has_one_kernel_ ? "launch" : fmt::format("launch{}", next_launch_).c_str());
    for (cl_uint i = 0; i < buffers.size(); ++i) kernel.setArg(i, buffers[i]);
    if (has_one_kernel_) kernel.setArg(3, next_launch_);
    ++next_launch_;

    const std::size_t most = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.info().handle);
    device.queue().enqueueNDRangeKernel(kernel, cl::NullRange, launch.items,
                                        most < kGroupSize ? 1 : kGroupSize);
    device.queue().enqueueReadBuffer(buffers[2], CL_TRUE, 0, results.size(), results.data());
    return results;
  }

  /// The smallest test that fails, and the fault that it shows. A call that is miscompiled can spoil others
  /// in its kernel, so not every wrong result is wrong by itself. Some are wrong only in a full work-group.
  [[nodiscard]] std::pair<const Fault*, ProgramTest> reproduce(std::span<const Fault> faults,
                                                               const PreparedCheck& check) const {
    constexpr std::size_t kMostTries = 6;
    for (const std::size_t items : {std::size_t{1}, kGroupSize}) {
      for (const Fault& fault : faults.first(std::min(faults.size(), kMostTries))) {
        if (items > 1 && fault.trial->items() == 1) continue;
        ProgramTest test = completed(test_of_fault(fault, items), check);
        if (!run_program_test(target_, test).failure.empty()) return {&fault, std::move(test)};
      }
    }
    const Fault& fault = faults.front();
    const auto launch = std::ranges::find_if(
        check.launches, [&](const Launch& one) { return fault.trial <= &one.trials.back(); });
    return {&fault, completed(test_of_fault_among(launch->trials, fault), check)};
  }

  const Target& target_;
  std::string_view preamble_;
  /// PoCL spends more on each kernel than on the code in it. Rusticl inlines everything, and is slow with a
  /// large kernel.
  bool has_one_kernel_ = target_.device.info().is_pocl();
  std::vector<PreparedCheck> checks_;
  cl::Program program_;
  std::size_t launch_count_ = 0;
  cl_uint next_launch_ = 0;
};

}  // namespace

std::vector<Batch> opencl_batches(std::vector<Definition> checks, std::size_t size,
                                  const std::string& preamble) {
  return in_batches(std::move(checks), size,
                    [preamble](const Target& target, const std::vector<const Definition*>& definitions) {
                      return OpenClRun(target, preamble).run(definitions);
                    });
}

}  // namespace clscope::features::builtins
