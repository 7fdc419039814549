#include "features/sharing/sharing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/sources.hpp"
#include "core/text.hpp"
#include "features/api/api_batches.hpp"
#include "features/build_program.hpp"
#include "features/result_counter.hpp"
#include "graphics/context.hpp"
#include "interop/exchange.hpp"

namespace clscope::features {
namespace {

struct SharedObject {
  std::string_view name;
  Use use;
  Layout layout;
  std::string_view gl_format;  ///< For the reproducer: the internal format, the channels and the type.
};

/// Each size is odd, and large enough for a driver to store the object in tiles.
std::vector<SharedObject> shared_objects() {
  using Stored = clscope::Scalar;
  constexpr Extent kFlat{517, 259};
  constexpr Extent kDeep{131, 67, 19};
  return {
      {"buffer", Use::kBuffer, {kFlat, 3, Stored::kF32}, "0, 0, 0"},
      {"buffer_of_bytes", Use::kBuffer, {kFlat, 1, Stored::kU8}, "0, 0, 0"},
      {"texture2d_r8", Use::kTexture2d, {kFlat, 1, Stored::kU8}, "GL_R8, GL_RED, GL_UNSIGNED_BYTE"},
      {"texture2d_r16f", Use::kTexture2d, {kFlat, 1, Stored::kF16}, "GL_R16F, GL_RED, GL_HALF_FLOAT"},
      {"texture2d_r32f", Use::kTexture2d, {kFlat, 1, Stored::kF32}, "GL_R32F, GL_RED, GL_FLOAT"},
      {"texture2d_rgba8", Use::kTexture2d, {kFlat, 4, Stored::kU8}, "GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE"},
      {"texture2d_rgba16f", Use::kTexture2d, {kFlat, 4, Stored::kF16}, "GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT"},
      {"texture2d_rgba32f", Use::kTexture2d, {kFlat, 4, Stored::kF32}, "GL_RGBA32F, GL_RGBA, GL_FLOAT"},
      {"texture3d_r8", Use::kTexture3d, {kDeep, 1, Stored::kU8}, "GL_R8, GL_RED, GL_UNSIGNED_BYTE"},
      {"texture3d_r16f", Use::kTexture3d, {kDeep, 1, Stored::kF16}, "GL_R16F, GL_RED, GL_HALF_FLOAT"},
      {"texture3d_r32f", Use::kTexture3d, {kDeep, 1, Stored::kF32}, "GL_R32F, GL_RED, GL_FLOAT"},
      {"texture3d_rgba8", Use::kTexture3d, {kDeep, 4, Stored::kU8}, "GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE"},
      {"texture3d_rgba16f", Use::kTexture3d, {kDeep, 4, Stored::kF16}, "GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT"},
      {"texture3d_rgba32f", Use::kTexture3d, {kDeep, 4, Stored::kF32}, "GL_RGBA32F, GL_RGBA, GL_FLOAT"}};
}

constexpr std::string_view kSharingKernel =
    R"(kernel void test(global uchar* to, global const uchar* from, uint size) {
  for (uint i = get_global_id(0); i < size; i += get_global_size(0)) to[i] = from[i];
}
)";

/// Whole numbers, which every format holds exactly.
Array random_levels(const Layout& layout, std::mt19937& random) {
  std::vector<float> numbers(layout.numbers());
  std::ranges::generate(numbers, [&] { return static_cast<float>(random() % 256); });
  Array array(layout);
  array.write({}, numbers);
  return array;
}

/// Each row counts as one result.
void compare_rows(const Array& sent, const Array& shown, int frame, ResultCounter& results) {
  const Layout& layout = sent.layout();
  const std::size_t rows = static_cast<std::size_t>(layout.size.y) * layout.size.z;
  const std::size_t length = layout.bytes() / rows;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::byte* expected = &sent.as()[row * length];
    const std::byte* actual = &shown.as()[row * length];
    const bool is_right = std::memcmp(expected, actual, length) == 0;
    results.count(is_right, is_right ? 1 : 0, [&]() -> WrongValue {
      const std::size_t byte = std::mismatch(expected, expected + length, actual).first - expected;
      const std::size_t number = (row * length + byte) / bytes_of(layout.scalar);
      return {fmt::format("({}, {}, {}) of frame {}", number / layout.channels % layout.size.x,
                          row % layout.size.y, row / layout.size.y, frame),
              fmt::format("{}", sent.number(number)), fmt::format("{}", shown.number(number))};
    });
  }
}

Reproducer sharing_reproducer(const Target& target, std::string_view route, const SharedObject& object,
                              const std::string& failure) {
  const Layout& layout = object.layout;
  const std::string_view gl_target = object.use == Use::kBuffer      ? "GL_ARRAY_BUFFER"
                                     : object.use == Use::kTexture2d ? "GL_TEXTURE_2D"
                                                                     : "GL_TEXTURE_3D";
  const std::string code = fmt::format(
      "{}\n{}\nstatic void reproduce(Test* t) {{\n  send_to_opengl(t, open_{}_context, {}_route,\n"
      "                 (Shared){{{}, {}, {{{}, {}, {}}}, {}}});\n}}\n",
      embedded_files().at(target.gl->window_system == "WGL" ? "app/features/sharing/reproducer_windows.c"
                                                            : "app/features/sharing/reproducer_linux.c"),
      embedded_files().at("app/features/sharing/reproducer.c"), lower_case(target.gl->window_system), route,
      gl_target, object.gl_format, layout.size.x, layout.size.y, layout.size.z, layout.bytes());
  return c_reproducer(fmt::format("sharing/{}/{}, from {} to {}\n{}", route, object.name,
                                  target.device.info().name, target.gl->renderer, failure),
                      code, "reproduce");
}

/// Sends two batches of two frames, so that each buffer is used again. A kernel writes the first frame of
/// each, and the host the second.
Outcome send_through(const Target& target, const Route& route, const SharedObject& object,
                     cl::Kernel& kernel) {
  constexpr int kFrames = 2;
  target.announce("running", [&] {
    return sharing_reproducer(target, route.name, object, "The driver did not finish this test.");
  });
  std::mt19937 random = generator_for(fmt::format("sharing/{}/{}", route.name, object.name), target.seed);
  const cl::CommandQueue& queue = target.device.queue();
  const std::size_t bytes = object.layout.bytes();
  const cl::Buffer staged(target.device.context(), CL_MEM_READ_ONLY, bytes);
  const auto exchange =
      route.open(target.device, {{std::string(object.name), object.layout, object.use}}, kFrames);
  ResultCounter results;
  for (int batch = 0; batch < 2; ++batch) {
    target.progress.reach(0, 0);
    const std::array<Array, kFrames> sent{random_levels(object.layout, random),
                                          random_levels(object.layout, random)};
    const std::vector<Targets> frames = exchange->acquire(kFrames);
    queue.enqueueWriteBuffer(frames[1][0], CL_TRUE, 0, bytes, sent[1].as().data());
    queue.enqueueWriteBuffer(staged, CL_TRUE, 0, bytes, sent[0].as().data());
    kernel.setArg(0, frames[0][0]);
    kernel.setArg(1, staged);
    kernel.setArg(2, static_cast<cl_uint>(bytes));
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1 << 16);
    exchange->release();
    for (int frame = 0; frame < kFrames; ++frame)
      compare_rows(sent[frame], exchange->show(frame)[0]->download(), batch * kFrames + frame, results);
  }
  Outcome outcome{results.outcome()};
  outcome.source = kSharingKernel;
  if (!outcome.failure.empty())
    outcome.reproducer = sharing_reproducer(target, route.name, object, outcome.failure);
  return outcome;
}

/// Whether a narrower route sends this kind of object through host memory after all.
bool is_copied_instead(const Route& route, Use use) {
  return use != Use::kBuffer &&
         (route.copies == "textures" || (use == Use::kTexture3d && !route.copies.empty()));
}

std::vector<Outcome> run_sharing_checks(const Target& target, std::string_view route_name,
                                        std::span<const std::size_t> chosen) {
  const auto found = std::ranges::find(target.routes, route_name, &Route::name);
  if (target.gl == nullptr || found == target.routes.end())
    return {
        chosen.size(),
        Outcome{{.unsupported = target.gl == nullptr ? "OpenGL" : fmt::format("the route {}", route_name)}}};
  cl::Kernel kernel(build_program(target.device, std::string(kSharingKernel)), "test");
  const std::vector<SharedObject> objects = shared_objects();
  std::vector<Outcome> outcomes;
  for (const std::size_t place : chosen) {
    const SharedObject& object = objects.at(place);
    outcomes.push_back(is_copied_instead(**found, object.use)
                           ? Outcome{{.unsupported = fmt::format("shared {}", (*found)->copies)}}
                           : send_through(target, **found, object, kernel));
  }
  return outcomes;
}

}  // namespace

std::vector<Batch> sharing_batches() {
  std::vector<Batch> batches;
  for (const std::string_view route : {"copy", "share", "external"}) {
    Batch& batch = batches.emplace_back();
    for (const SharedObject& object : shared_objects()) {
      const bool is_quick =
          object.name == "buffer" || object.name == "texture2d_rgba8" || object.name == "texture3d_r16f";
      batch.checks.push_back({fmt::format("sharing/{}/{}", route, object.name), is_quick});
    }
    batch.needs_opengl = true;
    batch.run = [route](const Target& target, std::span<const std::size_t> chosen) {
      return run_sharing_checks(target, route, chosen);
    };
  }
  return batches;
}

}  // namespace clscope::features
