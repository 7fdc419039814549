// The scene with method=classic.
#include "filters/nlm/denoiser.hpp"
#include "filters/nlm/reference.hpp"
#include "scenes/choice.hpp"
#include "scenes/nlm/denoising.hpp"
#include "scenes/nlm/parameters.hpp"

namespace clscope::nlm {
namespace {

class ClassicDenoising : public Denoising {
 public:
  explicit ClassicDenoising(const Setup& setup)
      : Denoising(setup),
        filter_{setup.settings[kSearch], setup.settings[kPatch],
                resolve_sigma(setup.settings, *picture()->host, white_of(layout().scalar),
                              setup.settings[kAddNoise])} {
    if (setup.api != kOpenClApi) return;
    denoiser_ =
        build_denoiser(setup.device, {setup.variant, unless_auto(setup.settings, kTile)}, filter_, layout());
    setup.settings.resolve(kTile, denoiser_->tile);
  }

  [[nodiscard]] std::vector<ShaderPass> passes() const override {
    if (denoiser_) return {};
    return {{"glsl/nlm/fragment.frag", defines_for(filter_), {{"sigma", filter_.sigma}}, {0}, 1}};
  }

  [[nodiscard]] std::string shared_reference(std::size_t output) const override {
    return is_noisy(output) ? "" : fmt::format("{}", distance_error());
  }

  [[nodiscard]] Cost cost() const override {
    // For each neighbour: a squared distance (8), two Gaussian sums, a weight (4) and its share of the mean
    // (7).
    const double each_neighbour = 8 + 3 * (filter_.patch - 1) + 4 + 7;
    const auto pixels = static_cast<double>(size().count());
    return {.bytes = static_cast<double>(2 * picture_count() * layout().bytes()),
            .operations = pixels * (filter_.search * filter_.search - 1) * each_neighbour};
  }

  [[nodiscard]] std::unique_ptr<Workload> with_data(
      Device& device, const std::shared_ptr<const Array>& picture) const override {
    auto next = std::make_unique<ClassicDenoising>(*this);
    next->take_picture(device, picture);
    return next;
  }

 private:
  [[nodiscard]] std::vector<Launch> denoise(std::int64_t /*frame*/, const cl::Buffer& noisy,
                                            std::span<const cl::Buffer> rest) const override {
    return denoiser_ ? denoiser_->launches(noisy, rest.front(), filter_.sigma) : std::vector<Launch>();
  }

  [[nodiscard]] Reference exactly_denoised(std::int64_t frame) const override {
    return denoised_reference(*picture()->host, noise_at(frame), filter_, distance_error());
  }

  [[nodiscard]] double distance_error() const { return denoiser_ ? denoiser_->distance_error : kFloatError; }

  Filter filter_;
  std::optional<Denoiser> denoiser_;  ///< None for the fragment shader.
};

}  // namespace

std::unique_ptr<Workload> prepare_classic(const Setup& setup) {
  return std::make_unique<ClassicDenoising>(setup);
}

}  // namespace clscope::nlm
