#include "features/api/api_batches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "core/sources.hpp"
#include "core/text.hpp"
#include "features/excerpt.hpp"
#include "features/result_counter.hpp"
#include "platform/output_capture.hpp"

extern "C" {
#include "features/api/harness.h"

// Each list ends with an entry that has no name.
extern const ApiCheck argument_checks[], buffer_checks[], error_checks[], event_checks[], image_checks[],
    launch_checks[], printf_checks[], program_checks[], query_checks[], sub_group_checks[];
}

namespace clscope::features {
namespace {

struct CheckFile {
  std::string_view name;
  const ApiCheck* checks;
  std::size_t checks_in_batch;  ///< Fewer where each builds a program.
};

constexpr std::array<CheckFile, 10> kCheckFiles{{{"arguments.c", argument_checks, 8},
                                                 {"buffers.c", buffer_checks, 40},
                                                 {"errors.c", error_checks, 20},
                                                 {"events.c", event_checks, 20},
                                                 {"images.c", image_checks, 24},
                                                 {"launches.c", launch_checks, 8},
                                                 {"printf.c", printf_checks, 6},
                                                 {"programs.c", program_checks, 6},
                                                 {"queries.c", query_checks, 10},
                                                 {"sub_groups.c", sub_group_checks, 6}}};

struct ApiVariant {
  const ApiCheck* check;
  std::string variant;
  std::string name;
};

std::string_view api_file(std::string_view name) {
  return embedded_files().at(fmt::format("app/features/api/{}", name));
}

/// Ends a check from within the harness.
struct CheckEnded {};

/// One run of a check: its results, and the objects that it made.
class ApiRun {
 public:
  ApiRun() = default;
  ApiRun(const ApiRun&) = delete;
  ApiRun& operator=(const ApiRun&) = delete;

  /// A check that ended early may have left commands waiting, which use its memory.
  ~ApiRun() {
    each<cl_event>(USER_EVENT, [](cl_event event) {
      cl_int status = CL_COMPLETE;
      clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
      if (status > CL_COMPLETE) clSetUserEventStatus(event, CL_COMPLETE);
    });
    each<cl_command_queue>(QUEUE, clFlush);
    each<cl_command_queue>(QUEUE, clFinish);
    each<cl_event*>(EVENT_PLACE, [](cl_event* place) {
      if (*place != nullptr) clReleaseEvent(*place);
    });
    each<cl_event>(USER_EVENT, clReleaseEvent);
    each<cl_kernel>(KERNEL, clReleaseKernel);
    each<cl_program>(PROGRAM, clReleaseProgram);
    each<cl_sampler>(SAMPLER, clReleaseSampler);
    each<cl_mem>(MEMORY_OBJECT, clReleaseMemObject);
    each<cl_command_queue>(QUEUE, clReleaseCommandQueue);
    each<cl_context>(CONTEXT, clReleaseContext);
    each<void*>(HOST_MEMORY, [](void* memory) { std::free(memory); });
  }

  static ApiRun& of(const Test* test) { return *static_cast<ApiRun*>(test->owner); }

  ResultCounter results;
  std::string refusal;
  std::string unsupported;
  std::optional<OutputCapture> capture;
  std::string captured;
  std::vector<std::pair<ObjectKind, void*>> objects;

 private:
  /// The newest first.
  template <class Object, class Action>
  void each(ObjectKind kind, Action action) {
    std::for_each(objects.rbegin(), objects.rend(), [&](const auto& object) {
      if (object.first == kind) action(static_cast<Object>(object.second));
    });
  }
};

Outcome run_api_check(const Target& target, std::string_view code, const ApiVariant& chosen) {
  const auto seed = static_cast<std::uint32_t>(generator_for(chosen.name, target.seed)());
  const auto reproducer = [&](const std::string& failure) {
    return c_reproducer(fmt::format("{}, on {}\n{}", chosen.name, target.device.info().name, failure), code,
                        chosen.check->name, chosen.variant, seed);
  };
  target.progress.reach(0, 0);
  target.announce("running", [&] { return reproducer("The driver did not finish this test."); });

  const cl::CommandQueue queue(target.device.context(), target.device.info().handle);
  ApiRun run;
  clRetainCommandQueue(queue());
  run.objects.emplace_back(QUEUE, queue());
  Test test{target.device.info().handle(),
            target.device.context()(),
            queue(),
            chosen.variant.c_str(),
            seed,
            0,
            &run};
  try {
    chosen.check->run(&test);
  } catch (const CheckEnded&) {
    // `run` holds the reason.
  }

  Outcome outcome{run.results.outcome()};
  if (outcome.failure.empty() && !run.unsupported.empty()) return {{.unsupported = run.unsupported}};
  if (!run.refusal.empty()) outcome.failure = run.refusal;
  outcome.source = trim(excerpt(code, chosen.check->name));
  if (!outcome.failure.empty()) outcome.reproducer = reproducer(outcome.failure);
  return outcome;
}

Batch api_batch(const CheckFile& file, std::span<const ApiVariant> variants) {
  Batch batch;
  for (const ApiVariant& own : variants)
    batch.checks.push_back({own.name, own.check->quick != nullptr && own.variant == own.check->quick});
  batch.run = [file, own = std::vector(variants.begin(), variants.end())](
                  const Target& target, std::span<const std::size_t> chosen) {
    std::vector<Outcome> outcomes;
    outcomes.reserve(chosen.size());
    for (const std::size_t place : chosen)
      outcomes.push_back(run_api_check(target, api_file(fmt::format("checks/{}", file.name)), own.at(place)));
    return outcomes;
  };
  return batch;
}

}  // namespace

std::vector<Batch> with_api_checks(std::string_view group, std::vector<Batch> batches) {
  for (const CheckFile& file : kCheckFiles) {
    std::vector<ApiVariant> variants;
    for (const ApiCheck* check = file.checks; check->name != nullptr; ++check) {
      if (check->group != group) continue;
      const std::string name = fmt::format("{}/{}", group, check->name);
      if (*check->variants == '\0') variants.push_back({check, "", name});
      for (const std::string& variant : split(check->variants, ' ')) {
        if (!variant.empty()) variants.push_back({check, variant, fmt::format("{}/{}", name, variant)});
      }
    }
    for (std::size_t first = 0; first < variants.size(); first += file.checks_in_batch) {
      const std::size_t count = std::min(file.checks_in_batch, variants.size() - first);
      batches.push_back(api_batch(file, std::span(variants).subspan(first, count)));
    }
  }
  return batches;
}

Reproducer c_reproducer(std::string_view comment, std::string_view code, std::string_view function,
                        std::string_view variant, std::uint32_t seed) {
  std::string text;
  for (std::string line : split(comment, '\n')) {
    // A driver's words must not run on into the next line of the program.
    std::ranges::replace_if(
        line, [](char letter) { return letter == '\\' || letter == '\r'; }, ' ');
    text += fmt::format("// {}\n", line);
  }
  text += fmt::format(R"(//
// cc -o case this.c -lOpenCL && ./case [PLATFORM [DEVICE]]

#define CL_TARGET_OPENCL_VERSION 120
#define CHECK {}
#define VARIANT "{}"
#define SEED {}u

)",
                      function, variant, seed);
  const std::string library = fmt::format("{}\n{}\n{}\n{}", api_file("harness.h"), api_file("helpers.h"),
                                          code, api_file("standalone.c"));
  return {".c", text + excerpt(library, fmt::format("main {}", function))};
}

}  // namespace clscope::features

using clscope::features::ApiRun;
using clscope::features::CheckEnded;

void test_compare(Test* t, const char* what, long long index, long long expected, long long actual) {
  ApiRun::of(t).results.count(actual == expected, actual, [&]() -> clscope::WrongValue {
    return {index < 0 ? what : fmt::format("{} at {}", what, index), std::to_string(expected),
            std::to_string(actual)};
  });
}

void test_compare_text(Test* t, const char* what, const char* expected, const char* actual) {
  const bool is_right = std::string_view(actual) == expected;
  ApiRun::of(t).results.count(is_right, is_right ? 1 : 0, [&]() -> clscope::WrongValue {
    return {what, fmt::format("\"{}\"", expected), fmt::format("\"{}\"", actual)};
  });
}

void test_refused(Test* t, const char* call, cl_int error, const char* log) {
  const std::string function(call, std::strcspn(call, "("));
  test_compare(t, function.c_str(), -1, CL_SUCCESS, error);
  ApiRun::of(t).refusal = clscope::trim(
      fmt::format("A valid call of {}.\n{}", clscope::describe(cl::Error(error, function.c_str())), log));
  throw CheckEnded();
}

void test_skip(Test* t, const char* lacking) {
  ApiRun::of(t).unsupported = lacking;
  throw CheckEnded();
}

void test_keep(Test* t, ObjectKind kind, void* object) { ApiRun::of(t).objects.emplace_back(kind, object); }

void test_begin_capture(Test* t) { ApiRun::of(t).capture.emplace(); }

const char* test_end_capture(Test* t) {
  ApiRun& run = ApiRun::of(t);
  run.captured = run.capture->text();
  run.capture.reset();
  return run.captured.c_str();
}
