#include "scenes/nlm/denoiser.hpp"

#include "core/error.hpp"
#include "scenes/nlm/pixel.hpp"

namespace clscope::nlm {
namespace {

/// The matrix units round to half five times: a difference, two taps and two partial sums.
constexpr double kHalfError = 5 * 0x1p-11 + kFloatError;

Denoiser::Plan plan_for(std::string_view variant, const Filter& filter, Scalar scalar,
                        const DeviceInfo& device) {
  // `more` is what the kernel keeps in local memory besides the tile of cl/nlm/tile.cl.
  const auto tiled = [&](Denoiser::Plan plan, std::size_t more) {
    const Extent with_halo{(plan.tile.x + 2 * filter.halo()) | 1, plan.tile.y + 2 * filter.halo()};
    const std::size_t bytes = picture_layout(with_halo, scalar).bytes() + more;
    if (bytes > device.local_memory) {
      throw Unsupported("it needs {} bytes of local memory, and the device has {}", bytes,
                        device.local_memory);
    }
    return plan;
  };
  if (variant == kFragmentVariant) throw Unsupported("it runs in OpenGL, which this command does not use");
  if (variant == "local") return tiled({{32, 4}, {32, 4}, kFloatError}, 0);
  if (variant == "tuned")
    return tiled({{32, 2}, {32, 32 - (filter.patch - 1)}, kFloatError}, 32 * 36 * sizeof(float));
  if (variant == "tensor") {
    if (device.nvidia_capability < 80)
      throw Unsupported("it needs an NVIDIA GPU of compute capability 8.0 or more");
    if (filter.patch > 9) throw Unsupported("it takes patches up to 9 pixels wide");
    // A 16-bit pixel takes three registers, so a lane owns fewer.
    return {{64, 2}, {32, scalar == Scalar::kU8 ? 64 : 32}, kHalfError};
  }
  if (variant == "cpu") {
    if (!device.is_cpu) throw Unsupported("it needs a CPU device, for its large private arrays");
    return {{1, 1}, {128, 32}, kFloatError};
  }
  return {.group = {16, 4}, .tile = {16, 4}, .distance_error = kFloatError, .takes_any_group = true};
}

cl::Image2D make_texture(const Device& device, const Layout& layout) {
  const cl::Device& handle = device.info().handle;
  if (handle.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) throw Unsupported("the device has no images");
  const std::size_t widest = handle.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>();
  const std::size_t tallest = handle.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>();
  if (std::cmp_greater(layout.size.x, widest) || std::cmp_greater(layout.size.y, tallest)) {
    throw Unsupported("the device's images are at most {}x{}", widest, tallest);
  }
  const cl::ImageFormat format(CL_RGBA, layout.scalar == Scalar::kU8 ? CL_UNORM_INT8 : CL_UNORM_INT16);
  return {device.context(), CL_MEM_READ_WRITE, format, static_cast<std::size_t>(layout.size.x),
          static_cast<std::size_t>(layout.size.y)};
}

}  // namespace

Defines defines_for(const Filter& filter) {
  Defines defines{{"SEARCH", filter.search}, {"PATCH", filter.patch}};
  for (int distance = 1; distance <= kLargestPatch / 2; ++distance) {
    defines[fmt::format("TAP_{}", distance)] = static_cast<int>(std::lround(filter.tap(distance) * 0x1p30));
  }
  return defines;
}

Denoiser::Denoiser(Device& device, std::string_view variant, const Filter& filter, const Layout& layout)
    : plan_(plan_for(variant, filter, layout.scalar, device.info())), size_(layout.size) {
  Defines defines = defines_for(filter);
  defines.insert({{"DEPTH", depth_of(layout.scalar)},
                  {"GROUP_WIDTH", plan_.group.x},
                  {"GROUP_HEIGHT", plan_.group.y},
                  {"TILE_WIDTH", plan_.tile.x},
                  {"TILE_HEIGHT", plan_.tile.y}});
  const std::string file = fmt::format("cl/nlm/{}.cl", variant);
  if (variant == "texture") {
    texture_ = make_texture(device, layout);
    // PoCL 7 declares its image functions only under this OpenCL C 3.0 macro, whichever version it compiles.
    if (device.info().platform == "Portable Computing Language") defines["__opencl_c_images"] = 1;
    fill_texture_ = device.kernel(file, "fill_texture", defines);
  }
  kernel_ = device.kernel(file, "denoise", defines);
  if (plan_.takes_any_group && std::cmp_less(kernel_.largest_group, plan_.group.count())) {
    plan_.group = plan_.tile = {kernel_.largest_group};
  }
}

std::vector<Launch> Denoiser::launches(const cl::Buffer& noisy, const cl::Buffer& denoised,
                                       double sigma) const {
  const Extent tiles = divide_up(size_, plan_.tile);
  Launch denoise{.kernel = kernel_,
                 .arguments = {noisy, denoised, size_.x, size_.y, static_cast<float>(sigma)},
                 .items = {tiles.x * plan_.group.x, tiles.y * plan_.group.y},
                 .group = plan_.group};
  if (texture_() == nullptr) return {denoise};
  denoise.arguments.emplace_back(texture_);
  return {{fill_texture_, {noisy, texture_, size_.x, size_.y}, size_, plan_.group}, denoise};
}

}  // namespace clscope::nlm
