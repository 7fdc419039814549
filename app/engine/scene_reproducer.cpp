#include "engine/scene_reproducer.hpp"

#include <algorithm>
#include <bit>

#include "core/text.hpp"
#include "scenes/sketch/lookup.hpp"

namespace clscope {
namespace {

constexpr std::size_t kMostInputBytes = 64 << 20;
/// The host checks this many elements of a row, from the first wrong one on.
constexpr int kCheckedElements = 8;
constexpr std::string_view kPlaceOfTheCase = "/* THE CASE */";

/// Writes the launches of one step as calls of the functions in assets/reproducer/host.c.
class HostWriter {
 public:
  HostWriter(const Device& device, Sources sources) : device_(device), sources_(std::move(sources)) {}

  /// The name of a buffer that starts as NaN.
  std::string add_blank(const cl::Memory& memory, std::size_t bytes) {
    return add(memory, fmt::format("buffer({}u, NULL)", bytes));
  }

  /// Returns false if the inputs are too large.
  bool add_launch(const Launch& launch) {
    for (const cl::Buffer& scratch : launch.scratch) add_blank(scratch, scratch.getInfo<CL_MEM_SIZE>());
    std::vector<std::string> arguments;
    for (const Argument& argument : launch.arguments)
      arguments.push_back(std::visit([&](const auto& value) { return spell(value); }, argument));

    const std::string source = launch.kernel.file();
    const std::string file = std::filesystem::path(source).filename().string();
    files[file] = sources_.load(source);
    code += fmt::format("  kernel = build(\"{}\", \"{}\", \"{}\");\n", file,
                        launch.kernel.handle.getInfo<CL_KERNEL_FUNCTION_NAME>(), launch.kernel.options());
    for (int place = 0; const std::string& argument : arguments)
      code += fmt::format("  ARGUMENT({}, {});\n", place++, argument);
    const Extent group = launch.group.value_or(Extent());
    const Extent groups = divide_up(launch.items, group);
    const auto range = [](int x, int y, int z) { return fmt::format("(size_t[]){{{}, {}, {}}}", x, y, z); };
    code += fmt::format("  launch({}, {}, {});\n", range(launch.origin.x, launch.origin.y, launch.origin.z),
                        range(groups.x * group.x, groups.y * group.y, groups.z * group.z),
                        launch.group ? range(group.x, group.y, group.z) : "NULL");
    return input_bytes_ <= kMostInputBytes;
  }

  NamedFiles files;
  std::string code;

 private:
  std::string add(const cl::Memory& memory, const std::string& making) {
    const auto [entry, is_new] = names_.try_emplace(memory(), fmt::format("memory{}", names_.size()));
    if (is_new) code += fmt::format("  cl_mem {} = {};\n", entry->second, making);
    return entry->second;
  }

  static std::string spell(cl_int value) { return fmt::format("cl_int, {}", value); }
  static std::string spell(cl_uint value) { return fmt::format("cl_uint, {}u", value); }
  static std::string spell(cl_float value) { return fmt::format("cl_float, {:a}f", value); }

  /// Every image of a scene is filled by one of its kernels.
  std::string spell(const cl::Image2D& image) {
    const cl_image_format format = image.getImageInfo<CL_IMAGE_FORMAT>();
    return "cl_mem, " +
           add(image, fmt::format("image({:#x}, {:#x}, {}, {})", format.image_channel_order,
                                  format.image_channel_data_type, image.getImageInfo<CL_IMAGE_WIDTH>(),
                                  image.getImageInfo<CL_IMAGE_HEIGHT>()));
  }

  std::string spell(const cl::Buffer& buffer) {
    if (names_.contains(buffer())) return "cl_mem, " + names_.at(buffer());
    const std::size_t bytes = buffer.getInfo<CL_MEM_SIZE>();
    const std::string file = fmt::format("input{}.bin", names_.size());
    if ((input_bytes_ += bytes) <= kMostInputBytes) {
      files[file].resize(bytes);
      device_.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, files[file].data());
    }
    return "cl_mem, " + add(buffer, fmt::format("buffer({}u, \"{}\")", bytes, file));
  }

  const Device& device_;
  Sources sources_;
  std::map<cl_mem, std::string> names_;
  std::size_t input_bytes_ = 0;
};

}  // namespace

NamedFiles scene_reproducer(const Device& device, const Capture& capture, std::size_t output,
                            const Mismatch& wrong) {
  const Workload& workload = *capture.prepared.workload;
  if (!workload.passes().empty()) return {};
  HostWriter host(device, sources_of(*capture.prepared.job.scene, device.sources()));
  // Nothing is launched here, so these only stand for the outputs.
  std::vector<cl::Buffer> buffers;
  std::vector<std::string> names;
  for (const Output& each : workload.outputs())
    names.push_back(host.add_blank(buffers.emplace_back(device.allocate(1)), each.layout.bytes()));
  for (const Launch& launch : workload.step(capture.frame, buffers)) {
    if (!host.add_launch(launch)) return {};
  }

  const Layout layout = workload.outputs().at(output).layout;
  const Box row{wrong.index, {std::min(kCheckedElements, layout.size.x - wrong.index.x)}};
  std::vector<Expected> expected(row.size.count() * layout.channels);
  workload.reference(output, capture.frame).fill(row, expected);
  constexpr std::array kScalarNames{"UCHAR", "USHORT", "HALF", "FLOAT"};
  for (std::size_t number = layout.offset(row.origin); const Expected& one : expected) {
    if (std::isfinite(one.value)) {
      host.code += fmt::format("  expect({}, {}, {}u, {:.17g}, {:.9g});\n", names[output],
                               kScalarNames.at(static_cast<std::size_t>(layout.scalar)), number, one.value,
                               std::min(one.tolerance, 1e300));
    }
    ++number;
  }
  std::string text(embedded_files().at("assets/reproducer/host.c"));
  host.files["host.c"] = text.replace(text.find(kPlaceOfTheCase), kPlaceOfTheCase.size(), trim(host.code));
  return std::move(host.files);
}

}  // namespace clscope
