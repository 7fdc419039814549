#include "filters/camera/picture.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/nlm/denoising.hpp"
#include "scenes/nlm/parameters.hpp"

namespace clscope::nlm {
namespace {

std::unique_ptr<Workload> prepare(const Setup& setup) {
  const bool is_camera = resolve_method(setup.settings, setup.variant);
  setup.settings.resolve(kAddNoise, setup.data ? 0.0 : kAddNoise.initial);
  setup.settings.resolve(kNoiseKind, std::string(is_camera ? kCamera : kNoiseKinds.front()));
  return is_camera ? prepare_camera(setup) : prepare_classic(setup);
}

}  // namespace

const Scene& scene() {
  const std::vector<std::string_view> groups{"tile=8x8", "tile=16x16", "tile=32x2", "tile=32x8", "tile=64x4"};
  static const Scene nlm{
      .name = "nlm",
      .title = "Denoise",
      .summary = "Non-local means: each pixel becomes the mean of the neighbours that look like it",
      .parameters = {kMethod, kStrength, kLuma, kChroma, kFrames, kSearch, kPatch, kSigma, kAddNoise,
                     kNoiseKind, kResolution, kDepth, kTile},
      .variants = {{"brute", "Every pixel compares whole patches, from global memory"},
                   {"texture", "The same loads, through the texture cache"},
                   {.name = "rows",
                    .help = "Rows are preloaded once for a whole row of neighbours",
                    .tunings = groups},
                   {.name = "unrolled",
                    .help = "The same, unrolled, so that the rows stay in registers",
                    .tunings = groups},
                   {.name = "local", .help = "The same, from a tile in local memory", .tunings = groups},
                   {.name = "tuned",
                    .help = "A tile in local memory, with patch sums shared along rows and columns",
                    .tunings = {"tile=16x16", "tile=24x24", "tile=48x48", "tile=64x64"}},
                   {.name = "tensor",
                    .help = "The same sums on NVIDIA's matrix units, in half precision",
                    .tunings = {"tile=16x64", "tile=32x32", "tile=32x48", "tile=64x32", "tile=64x64"},
                    .needs_fast_matrix_units = true},
                   {"fragment", "Brute force in an OpenGL 3.3 fragment shader", kOpenGlApi},
                   {.name = "cpu",
                    .help = "A tile for each core, in wide vectors, with each weight used twice",
                    .tunings = {"tile=64x32", "tile=64x64", "tile=128x16", "tile=128x64", "tile=256x32"}},
                   {camera::kVariant,
                    "Method camera: non-local means and a Wiener filter on four levels of a pyramid"}},
      .fastest_on_gpu = {"tensor", "tuned", "unrolled"},
      .fastest_on_cpu = {"cpu", "unrolled"},
      .variant_for_auto =
          [](const Settings& settings, bool has_input) {
            return is_camera_method(settings, kAuto, has_input) ? camera::kVariant : "";
          },
      .probe = "resolution=131x35 add_noise=0 sigma=0.1 strength=1",
      .view = ViewKind::kPicture,
      .takes = InputKind::kPicture,
      .lighter_on_cpu = "resolution=1280x720",
      .awkward_cases = {"resolution=1x1", "resolution=131x67", "resolution=3x70 add_noise=0 sigma=0.2",
                        "resolution=67x35 search=9 patch=3 add_noise=0.2 depth=16",
                        "resolution=97x41 add_noise=0.004 sigma=0.004",
                        "resolution=75x53 frames=3 noise=camera luma=1.5 chroma=0.5"},
      .tiny_cases = {"resolution=35x3 search=3 patch=5", "resolution=3x2 search=3 patch=1 depth=16"},
      .prepare = prepare};
  return nlm;
}

}  // namespace clscope::nlm
