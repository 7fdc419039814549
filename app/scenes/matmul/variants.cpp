#include "scenes/matmul/variants.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "platform/error.hpp"

namespace clscope::matmul {
namespace {

constexpr int kTiledSide = 16;
/// Rows of tiles that go out together on a GPU.
constexpr int kBand = 8;
/// The lines of a block of the matrix units, and the values of k in one step of halves.
constexpr int kBlock = 16;
/// The largest n for which a CPU imitates the matrix units.
constexpr int kMostImitated = 512;

/// One of kTiles. Each keeps under 48 KiB of local memory, of which NVIDIA's driver takes a few bytes.
struct Shape {
  Extent tile;
  int group;
  int slab_depth;  ///< Of the blocked kernel.
  int slots;       ///< How many steps the tensor kernel holds in local memory.
};

constexpr std::array<Shape, kTiles.size()> kShapes{{{{64, 64}, 128, 16, 4},
                                                    {{128, 64}, 128, 16, 3},
                                                    {{128, 128}, 128, 8, 2},
                                                    {{128, 192}, 256, 16, 2},
                                                    {{64, 128}, 128, 16, 2}}};
/// The place of the tile with which `tensor` runs in one launch.
constexpr std::size_t kOneLaunch = 4;

/// Larger tiles load less for each operation, but every compute unit needs some work. Only NVIDIA's are known
/// to have the registers for 128 sums an item.
Shape resolve_shape(const DeviceInfo& device, int n, Settings& settings) {
  std::size_t choice = device.is_nvidia ? 2 : 1;
  while (choice > 0 &&
         std::cmp_less(divide_up({n, n}, kShapes[choice].tile).count(), 1 + device.compute_units))
    --choice;
  settings.resolve(kTile, std::string(kTiles[choice]));
  return kShapes[std::ranges::find(kTiles, settings[kTile]) - kTiles.begin()];
}

/// Where `tensor` was faster on an H100 with another tile than resolve_shape's, this chooses that one.
void resolve_small_tensor_tile(const DeviceInfo& device, int n, Settings& settings) {
  const auto tiles_per_unit =
      static_cast<double>(divide_up({n, n}, kShapes[kOneLaunch].tile).count()) / device.compute_units;
  if (tiles_per_unit <= 1 && n % 4 == 0) {
    settings.resolve(kTile, std::string(kTiles[kOneLaunch]));
  } else if (tiles_per_unit < 1.6) {
    settings.resolve(kTile, std::string(kTiles.front()));
  }
}

/// `wanted`, or as much of it as the kernel allows.
Extent group_within(const Kernel& kernel, Extent wanted) {
  const int width = std::min(wanted.x, kernel.largest_group);
  return {width, std::min(wanted.y, kernel.largest_group / width)};
}

/// The work-items for all tiles of the product, as tile_place in cl/matmul/lines.cl reads them.
Extent banded_items(int n, Extent tile, int items_per_tile, int band) {
  const Extent tiles = divide_up({n, n}, tile);
  return {std::min(band, tiles.y) * items_per_tile, tiles.x, divide_up(tiles.y, band)};
}

class Builder {
 public:
  Builder(Device& device, int n, Settings& settings) : device_(device), n_(n), settings_(settings) {}

  [[nodiscard]] Multiplier plain() const {
    require_room({});
    const Kernel kernel = device_.kernel("cl/matmul/plain.cl", "multiply");
    return direct(kernel, group_within(kernel, {32, 8}));
  }

  [[nodiscard]] Multiplier tiled() const {
    require_room({});
    require_group(kTiledSide * kTiledSide, 2 * kTiledSide * kTiledSide * sizeof(float));
    return direct(device_.kernel("cl/matmul/tiled.cl", "multiply", {{"SIDE", kTiledSide}}),
                  {kTiledSide, kTiledSide});
  }

  [[nodiscard]] Multiplier blocked() const {
    const Shape shape = resolve_shape(device_.info(), n_, settings_);
    require_group(shape.group, 2 * sizeof(float) * shape.slab_depth * (shape.tile.x + shape.tile.y));
    return packed("cl/matmul/blocked.cl", {{"GROUP", shape.group}, {"DEPTH", shape.slab_depth}}, shape.tile,
                  shape.slab_depth, shape.group, kBand);
  }

  [[nodiscard]] Multiplier cpu() const {
    // The sums take three quarters of the vector registers: 32 of 16 floats, or 16 of 8.
    const bool has_16 = device_.info().lanes == 16;
    return packed("cl/matmul/cpu.cl", {{"LANES", has_16 ? 16 : 8}}, has_16 ? Extent{32, 12} : Extent{24, 4},
                  1, 1, 32);
  }

  [[nodiscard]] Multiplier tensor() const {
    resolve_small_tensor_tile(device_.info(), n_, settings_);
    const Shape shape = resolve_shape(device_.info(), n_, settings_);
    const DeviceInfo& info = device_.info();
    // On another maker's GPU, auto would take the imitation for a fast variant.
    const bool imitates = info.is_cpu_or_simulator() && n_ <= kMostImitated;
    if (info.nvidia_capability < 80 && !imitates) {
      throw Unsupported(
          "it needs an NVIDIA GPU of compute capability 8.0 or more; a CPU imitates one up to n={}",
          kMostImitated);
    }
    require_group(kBlock * kBlock, sizeof(float) * shape.slots * kBlock * (shape.tile.x + shape.tile.y));
    if (settings_[kTile] == kTiles[kOneLaunch]) return tensor_in_one_launch(shape);
    // Wide entries take two floats each.
    const Panels panels = allocate_panels(shape.tile, 2 * rounded_up(kBlock));
    const cl::Buffer exponents = device_.allocate(2 * sizeof(cl_int) * n_);
    const cl::Buffer is_wide = device_.allocate(sizeof(cl_int));
    device_.fill(is_wide, 0);
    const Defines defines = with_tile({{"GROUP", shape.group}, {"SLOTS", shape.slots}}, shape.tile, kBand);
    const auto build = [&](const char* name) { return device_.kernel("cl/matmul/tensor.cl", name, defines); };
    const int blocks = most_lines(shape.tile) / kBlock;
    return [=, n = n_, find_exponents = build("find_exponents"), split = build("split"),
            multiply = build("multiply")](const auto& a, const auto& b, const auto& product) {
      return std::vector<Launch>{{.kernel = find_exponents,
                                  .arguments = {a, b, exponents, is_wide, n},
                                  .items = {n, 2 * kBlock},
                                  .group = Extent{kBlock, kBlock},
                                  .scratch = {exponents}},
                                 {.kernel = split,
                                  .arguments = {a, b, panels.a, panels.b, exponents, is_wide, n},
                                  .items = {32 * blocks, blocks, 2},
                                  .group = Extent{256},
                                  .scratch = {panels.a, panels.b}},
                                 {multiply,
                                  {panels.a, panels.b, product, exponents, is_wide, n},
                                  banded_items(n, shape.tile, shape.group, kBand),
                                  Extent{shape.group},
                                  static_cast<double>(n)}};
    };
  }

 private:
  struct Panels {
    cl::Buffer a;
    cl::Buffer b;
  };

  static Defines with_tile(Defines defines, Extent tile, int band) {
    defines.insert({{"TILE_WIDTH", tile.x}, {"TILE_HEIGHT", tile.y}, {"BAND", band}});
    return defines;
  }

  [[nodiscard]] int rounded_up(int unit) const { return divide_up(n_, unit) * unit; }
  [[nodiscard]] int most_lines(Extent tile) const { return std::max(rounded_up(tile.x), rounded_up(tile.y)); }

  void require_room(std::vector<std::size_t> scratch) const {
    scratch.insert(scratch.begin(), 3, Layout{{n_, n_}}.bytes());
    device_.require_room(scratch);
  }

  void require_group(int items, std::size_t local_bytes) const {
    const DeviceInfo& info = device_.info();
    if (items > info.largest_group || local_bytes > info.local_memory) {
      throw Unsupported(
          "it needs work-groups of {} items with {} bytes of local memory; the device has {} and {}", items,
          local_bytes, info.largest_group, info.local_memory);
    }
  }

  [[nodiscard]] Panels allocate_panels(Extent tile, int floats_per_line) const {
    const std::size_t a_bytes = Layout{{floats_per_line, rounded_up(tile.y)}}.bytes();
    const std::size_t b_bytes = Layout{{floats_per_line, rounded_up(tile.x)}}.bytes();
    require_room({a_bytes, b_bytes});
    return {device_.allocate(a_bytes), device_.allocate(b_bytes)};
  }

  /// A kernel with one work-item for each entry, which reads the factors as they are.
  [[nodiscard]] Multiplier direct(const Kernel& kernel, Extent group) const {
    return [=, n = n_](const auto& a, const auto& b, const auto& product) {
      return std::vector<Launch>{{kernel, {a, b, product, n}, {n, n}, group, static_cast<double>(n)}};
    };
  }

  [[nodiscard]] Multiplier tensor_in_one_launch(const Shape& shape) const {
    require_room({});
    const Kernel kernel = device_.kernel(
        "cl/matmul/tensor_small.cl", "multiply",
        with_tile({{"GROUP", shape.group}, {"ALIGNED", n_ % 4 == 0 ? 1 : 0}}, shape.tile, kBand));
    return [=, n = n_](const auto& a, const auto& b, const auto& product) {
      return std::vector<Launch>{{kernel,
                                  {a, b, product, n},
                                  banded_items(n, shape.tile, shape.group, kBand),
                                  Extent{shape.group},
                                  static_cast<double>(n)}};
    };
  }

  /// A kernel that reads the panels of cl/matmul/pack.cl, in slabs of `slab_depth`.
  [[nodiscard]] Multiplier packed(std::string_view file, const Defines& own, Extent tile, int slab_depth,
                                  int items_per_tile, int band) const {
    const int depth = rounded_up(slab_depth);
    const Panels panels = allocate_panels(tile, depth);
    const Kernel pack = device_.kernel(file, "pack", with_tile(own, tile, band));
    const Kernel multiply = device_.kernel(file, "multiply", with_tile(own, tile, band));
    // Where a tile is one work-item, a band's column of them is a group.
    const Extent group = items_per_tile > 1 ? Extent{items_per_tile} : group_within(multiply, {band});
    const Extent pack_group = group_within(pack, device_.info().is_cpu ? Extent{32, 8} : Extent{8, 32});
    const Extent fours{most_lines(tile) / 4, depth, 2};
    return [=, n = n_](const auto& a, const auto& b, const auto& product) {
      return std::vector<Launch>{{.kernel = pack,
                                  .arguments = {a, b, panels.a, panels.b, n, depth},
                                  .items = fours,
                                  .group = pack_group,
                                  .scratch = {panels.a, panels.b}},
                                 {multiply,
                                  {panels.a, panels.b, product, n, depth},
                                  banded_items(n, tile, items_per_tile, band),
                                  group,
                                  static_cast<double>(n)}};
    };
  }

  Device& device_;
  int n_;
  Settings& settings_;
};

struct KernelVariant {
  std::string_view name;
  Multiplier (Builder::*build)() const;
};

constexpr std::array<KernelVariant, 5> kKernelVariants{{{"plain", &Builder::plain},
                                                        {"tiled", &Builder::tiled},
                                                        {"blocked", &Builder::blocked},
                                                        {"tensor", &Builder::tensor},
                                                        {"cpu", &Builder::cpu}}};

}  // namespace

Multiplier build_multiplier(Device& device, std::string_view variant, int n, Settings& settings) {
  return (Builder(device, n, settings).*find_named(kKernelVariants, variant, "OpenCL variant").build)();
}

ShaderPass tiled_pass(int n, std::size_t a, std::size_t b, std::size_t product) {
  return {.file = "glsl/matmul/tiled.comp",
          .defines = {{"SIDE", kTiledSide}},
          .uniforms = {{"size", n}},
          .sources = {a, b},
          .target = product,
          .dispatch = {{divide_up({n, n}, {kTiledSide, kTiledSide}),
                        static_cast<int>(2 * sizeof(float)) * kTiledSide * kTiledSide}}};
}

}  // namespace clscope::matmul
