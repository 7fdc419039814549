#include "features/program_runner.hpp"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "features/build_program.hpp"

namespace clscope::features {
namespace {

constexpr std::size_t kMostWrongValuesShown = 8;

/// 12 for "OpenCL C 1.2 PoCL".
int version_in(const std::string& text) {
  const std::size_t dot = text.find('.');
  if (dot == 0 || dot == std::string::npos) throw DeviceError("\"{}\" is no version of OpenCL", text);
  return 10 * (text[dot - 1] - '0') + (text[dot + 1] - '0');
}

int language_version(const Device& device, const ProgramTest& test) {
  const int offered = version_in(device.info().handle.getInfo<CL_DEVICE_OPENCL_C_VERSION>());
  return test.most_version == 0 ? offered : std::min(offered, test.most_version);
}

bool matches_regex(const std::string& regex, const std::string& text) {
  return g_regex_match_simple(regex.c_str(), text.c_str(), G_REGEX_RAW, GRegexMatchFlags{}) != 0;
}

bool takes_group(const DeviceInfo& device, const KernelTest& test) {
  const auto longest_sides = device.handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  std::size_t items = 1;
  for (int axis = 0; test.local_size && axis < test.dimensions; ++axis) {
    if ((*test.local_size)[axis] > longest_sides[axis]) return false;
    items *= (*test.local_size)[axis];
  }
  return items <= device.handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
}

cl::NDRange nd_range(const std::optional<WorkSize>& size, int dimensions) {
  if (!size) return cl::NullRange;
  const auto [x, y, z] = *size;
  return dimensions == 1 ? cl::NDRange(x) : dimensions == 2 ? cl::NDRange(x, y) : cl::NDRange(x, y, z);
}

std::vector<std::byte> contents_of(const Argument& argument, std::uint32_t seed) {
  std::mt19937_64 random(std::uint64_t{seed} << 32 | argument.index);
  std::vector<Bits> components(argument.count * argument.type.width);
  for (std::size_t i = 0; i < components.size(); ++i)
    components[i] = argument.is_random ? random() : argument.values[i % argument.values.size()];
  return pack(argument.type, components);
}

cl::array<cl::size_type, 3> region_of(const ImageShape& image) { return {image.width, image.height, 1}; }

/// A kernel with the memory and samplers that its arguments refer to.
class BoundKernel {
 public:
  BoundKernel(const Device& device, const cl::Program& program, const KernelTest& test, std::uint32_t seed)
      : device_(device), kernel_(program, test.kernel.c_str()) {
    for (const Argument& input : test.inputs) bind_input(input, seed);
    for (const Argument& output : test.outputs) {
      if (buffers_.contains(output.index)) continue;
      // Every bit starts wrong, so that a result which is never written cannot pass.
      std::vector<std::byte> contents = contents_of(output, seed);
      for (std::byte& byte : contents) byte = ~byte;
      bind_memory(output, contents, CL_MEM_WRITE_ONLY);
    }
  }

  [[nodiscard]] const cl::Kernel& kernel() const { return kernel_; }

  [[nodiscard]] std::vector<Bits> read(const Argument& output) const {
    std::vector<std::byte> bytes(output.bytes());
    if (output.kind == Argument::Kind::kImage) {
      device_.queue().enqueueReadImage(images_.at(output.index), CL_TRUE, {}, region_of(output.image), 0, 0,
                                       bytes.data());
    } else {
      device_.queue().enqueueReadBuffer(buffers_.at(output.index), CL_TRUE, 0, bytes.size(), bytes.data());
    }
    return unpack(output.type, bytes);
  }

 private:
  void bind_input(const Argument& input, std::uint32_t seed) {
    if (input.kind == Argument::Kind::kSampler) {
      const SamplerMode& mode = input.sampler;
      kernel_.setArg(input.index, samplers_.emplace_back(device_.context(), mode.is_normalized,
                                                         mode.addressing, mode.filter));
    } else if (input.kind == Argument::Kind::kLocal) {
      kernel_.setArg(input.index, input.bytes(), nullptr);
    } else if (input.kind == Argument::Kind::kValue) {
      kernel_.setArg(input.index, input.bytes(), contents_of(input, seed).data());
    } else if (input.values.empty() && !input.is_random) {
      kernel_.setArg(input.index, sizeof(cl_mem), nullptr);
    } else {
      bind_memory(input, contents_of(input, seed), CL_MEM_READ_ONLY);
    }
  }

  void bind_memory(const Argument& argument, const std::vector<std::byte>& contents,
                   cl_mem_flags image_access) {
    if (argument.kind == Argument::Kind::kImage) {
      const ImageShape& shape = argument.image;
      const cl::Image2D& image = images_[argument.index] =
          cl::Image2D(device_.context(), image_access, cl::ImageFormat(shape.order, shape.channel_type),
                      shape.width, shape.height);
      device_.queue().enqueueWriteImage(image, CL_TRUE, {}, region_of(shape), 0, 0, contents.data());
      kernel_.setArg(argument.index, image);
    } else {
      const cl::Buffer& buffer = buffers_[argument.index] =
          cl::Buffer(device_.context(), CL_MEM_READ_WRITE, contents.size());
      device_.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, contents.size(), contents.data());
      kernel_.setArg(argument.index, buffer);
    }
  }

  const Device& device_;
  cl::Kernel kernel_;
  std::map<unsigned, cl::Buffer> buffers_;
  std::map<unsigned, cl::Image2D> images_;
  std::vector<cl::Sampler> samplers_;
};

struct Deviation {
  double error = 0;  ///< In the tolerance's unit.
  bool is_allowed = true;
};

Deviation deviation_of(Scalar type, Bits actual, Bits expected, const Tolerance& tolerance) {
  if (!type.is_float) {
    // Flipping the sign bit puts signed values in the order of unsigned ones.
    const auto [low, high] = std::minmax({actual ^ type.least(), expected ^ type.least()});
    return {static_cast<double>(high - low), high - low <= tolerance.absolute};
  }
  const double wanted = to_double(type, expected);
  const double ulp = ulp_error(type, actual, wanted);
  if (ulp == 0) return {};
  if (tolerance.absolute == 0) return {ulp, ulp <= static_cast<double>(tolerance.ulp)};
  const double distance = std::abs(to_double(type, actual) - wanted);
  return {distance, distance <= to_double(kDouble, tolerance.absolute)};
}

FeatureOutcome compare_output(const Argument& output, std::vector<Bits> actual, SpecialValues specials) {
  const Scalar type = output.type.scalar;
  const Tolerance& tolerance = output.tolerance;
  FeatureOutcome outcome{.checked = std::ssize(actual)};
  if (tolerance != Tolerance{}) {
    outcome.unit = tolerance.ulp != 0 ? "ULP" : "absolute";
    outcome.limit = tolerance.ulp != 0 ? static_cast<double>(tolerance.ulp)
                                       : to_double(type.is_float ? kDouble : kUlong, tolerance.absolute);
  }
  const auto is_finite = [&](Bits bits) { return std::isfinite(to_double(type, bits)); };
  const bool is_lenient =
      specials == SpecialValues::kLenient && std::ranges::any_of(output.values, is_finite);
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const Bits expected = output.values[i % output.values.size()];
    const Deviation deviation = deviation_of(type, actual[i], expected, tolerance);
    if (is_lenient && !deviation.is_allowed && !is_finite(expected) && !is_nan(type, actual[i])) {
      --outcome.checked;
      continue;
    }
    if (outcome.limit && std::isfinite(deviation.error))
      outcome.worst_error = std::max(outcome.worst_error, deviation.error);
    if (!deviation.is_allowed && outcome.wrong++ < std::int64_t{kMostWrongValuesShown}) {
      std::string place = fmt::format("argument {}[{}]", output.index, i / output.type.width);
      if (output.type.width > 1) place += fmt::format(".s{:x}", i % output.type.width);
      outcome.examples.push_back({place, spell(type, expected), spell(type, actual[i])});
    }
    if (is_nan(type, actual[i])) actual[i] = type.mask();
  }
  if (outcome.wrong > 0) {
    const WrongValue& first = outcome.examples.front();
    outcome.failure = fmt::format("{} of {} values are wrong: {} is {}, and must be {}.", outcome.wrong,
                                  outcome.checked, first.inputs, first.actual, first.expected);
  }
  outcome.digest = digest_of(std::as_bytes(std::span(actual)));
  return outcome;
}

/// For what has no results to compare: that the driver did as it should counts as one.
FeatureOutcome single_verdict(std::string failure = "") {
  const bool is_wrong = !failure.empty();
  return {.failure = std::move(failure), .checked = 1, .wrong = is_wrong ? 1 : 0, .digest = digest_of("")};
}

FeatureOutcome build_and_run(const Target& target, const ProgramTest& test) {
  const auto reproducer = [&] { return reproducer_of(test); };
  target.announce("compiling", reproducer);
  cl::Program program;
  try {
    program = build_program_test(target.device, test);
  } catch (const BuildFailure&) {
    if (test.expects_build_failure) return single_verdict();
    throw;
  }
  if (test.expects_build_failure) return single_verdict("The program built, and must not.");
  if (test.tests.empty()) return single_verdict();

  FeatureOutcome whole;
  std::string unsupported;
  for (const KernelTest& kernel_test : test.tests) {
    target.progress.reach(0, 0);
    target.announce("running", reproducer);
    const FeatureOutcome part = run_kernel_test(target.device, program, kernel_test, target.seed);
    unsupported = part.unsupported;
    add_part(whole, part);
  }
  return whole.checked == 0 ? FeatureOutcome{.unsupported = unsupported} : whole;
}

}  // namespace

void add_part(FeatureOutcome& whole, const FeatureOutcome& part) {
  whole.checked += part.checked;
  whole.wrong += part.wrong;
  if (whole.failure.empty()) whole.failure = part.failure;
  for (const WrongValue& example : part.examples) {
    if (whole.examples.size() < kMostWrongValuesShown) whole.examples.push_back(example);
  }
  if (whole.unit.empty()) whole.unit = part.unit;
  if (part.limit && part.unit == whole.unit) {
    whole.limit = std::max(whole.limit, part.limit);
    whole.worst_error = std::max(whole.worst_error, part.worst_error);
  }
  whole.digest = digest_of(whole.digest + part.digest);
}

std::string unmet_requirement(const Device& device, const ProgramTest& test) {
  const DeviceInfo& info = device.info();
  if (!matches_regex(test.platform_regex, info.platform))
    return "a platform whose name matches " + test.platform_regex;
  if (!matches_regex(test.device_regex, info.name)) return "a device whose name matches " + test.device_regex;
  const cl::Platform platform(info.handle.getInfo<CL_DEVICE_PLATFORM>());
  for (const std::string& extension : test.platform_extensions) {
    if (std::ranges::count(split(platform.getInfo<CL_PLATFORM_EXTENSIONS>(), ' '), extension) == 0)
      return extension;
  }
  for (const std::string& extension : test.device_extensions) {
    if (!device.info().has_extension(extension)) return extension;
  }
  if (language_version(device, test) < test.least_version)
    return fmt::format("OpenCL C {}.{}", test.least_version / 10, test.least_version % 10);
  return test.needs_images && info.handle.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE ? "images" : "";
}

cl::Program build_program_test(const Device& device, const ProgramTest& test) {
  std::string options = test.build_options;
  const int version = language_version(device, test);
  if (version > 10 && options.find("-cl-std") == std::string::npos)
    options += fmt::format(" -cl-std=CL{}.{}", version / 10, version % 10);
  cl::Program program = build_program(device, test.source, options);
  if (!test.required_kernel.empty()) const cl::Kernel required(program, test.required_kernel.c_str());
  return program;
}

FeatureOutcome run_kernel_test(const Device& device, const cl::Program& program, const KernelTest& test,
                               std::uint32_t seed, SpecialValues specials) {
  if (!takes_group(device.info(), test)) return {.unsupported = "work-groups of this size"};
  const BoundKernel bound(device, program, test, seed);
  device.queue().enqueueNDRangeKernel(bound.kernel(), nd_range(test.global_offset, test.dimensions),
                                      nd_range(test.global_size, test.dimensions),
                                      nd_range(test.local_size, test.dimensions));
  device.queue().finish();
  if (test.outputs.empty()) return single_verdict();
  FeatureOutcome whole;
  for (const Argument& output : test.outputs) {
    const FeatureOutcome part = compare_output(output, bound.read(output), specials);
    if (!test.expects_wrong_results) {
      add_part(whole, part);
    } else if (part.wrong > 0) {
      add_part(whole, single_verdict());
    } else {
      add_part(whole,
               single_verdict(fmt::format("Argument {} has the listed values, and must not.", output.index)));
    }
  }
  return whole;
}

std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const BuildFailure& failure) {
    return failure.what();
  } catch (const cl::Error& error) {
    return describe(error) + ".";
  }
}

Reproducer reproducer_of(const ProgramTest& test) { return {".cl", to_piglit(test)}; }

Outcome run_program_test(const Target& target, const ProgramTest& test) {
  if (std::string lacking = unmet_requirement(target.device, test); !lacking.empty())
    return {{.unsupported = std::move(lacking)}};
  Outcome outcome{build_and_run(target, test)};
  if (outcome.unsupported.empty()) outcome.source = test.source;
  if (!outcome.failure.empty()) outcome.reproducer = reproducer_of(test);
  return outcome;
}

Outcome run_program_test(Device& device, const ProgramTest& test) {
  Progress progress;
  return run_program_test(Target{.device = device, .progress = progress}, test);
}

}  // namespace clscope::features
