#include <array>

#include "core/heat_guide.hpp"
#include "scenes/catalogue.hpp"
#include "scenes/matmul/factors.hpp"
#include "scenes/matmul/variants.hpp"

namespace clscope::matmul {
namespace {

// The largest n keeps the place of an entry in a 32-bit integer.
constexpr IntParam kSide{.name = "n",
                         .label = "Matrix size",
                         .initial = 4608,
                         .min = 1,
                         .max = 46340,
                         .help = "Rows and columns of each matrix"};
constexpr std::array<std::string_view, 3> kKindsOfEntries{"ordinary", "wide", "uneven"};
constexpr ChoiceParam kEntries{
    .name = "entries",
    .choices = kKindsOfEntries,
    .help = "Entries up to about 1; from 1e-20 to 1e10 within a row or column; or of another size in each"};

std::shared_ptr<const Input> factor_of(const Setup& setup, Side side) {
  const int n = setup.settings[kSide];
  const std::string key =
      fmt::format("matmul {} {} {} {}", side == Side::kLeft, n, setup.settings[kEntries], setup.seed);
  return setup.operand(key, {{n, n}}, [&] {
    Array factor = make_factor(side, n, setup.settings.is(kEntries, "wide"), setup.seed);
    return setup.settings.is(kEntries, "uneven") ? with_uneven_lines(std::move(factor), side)
                                                 : std::move(factor);
  });
}

std::vector<ShownInput> shown_with_product(const Array& a, const Array& b, const Settings& settings) {
  Array guide = product_guide(a, b);
  guide.hints.label = std::string("C");  // GCC 12 wrongly warns of overlap when a short literal is assigned.
  const auto factor = [&](const Array& entries, const char* label) {
    const bool is_wide = settings.is(kEntries, "wide");
    // A range well beyond the entries keeps the factors calmer than the product.
    const double high = is_wide ? kLargestWideEntry : settings.is(kEntries, "uneven") ? 8 : 4;
    return host_input(heat_input(
        entries,
        {.low = is_wide ? kSmallestWideEntry : -high, .high = high, .label = label, .is_factor = true}));
  };
  return {{host_input(std::move(guide)), Use::kBuffer},
          {factor(a, "A"), Use::kBuffer},
          {factor(b, "B"), Use::kBuffer}};
}

class Product : public Workload {
 public:
  explicit Product(const Setup& setup)
      : n_(setup.settings[kSide]),
        multiplier_(setup.api == kOpenClApi
                        ? build_multiplier(setup.device, setup.variant, n_, setup.settings)
                        : nullptr),
        a_(factor_of(setup, Side::kLeft)),
        b_(factor_of(setup, Side::kRight)),
        shown_(shown_with_product(*a_->host, *b_->host, setup.settings)) {}

  [[nodiscard]] std::vector<Output> outputs() const override {
    return {{"product", {{n_, n_}}, Use::kBuffer, !multiplier_}};
  }
  [[nodiscard]] std::vector<ShownInput> shown_inputs() const override { return shown_; }
  [[nodiscard]] std::vector<std::shared_ptr<const Input>> operands() const override { return {a_, b_}; }

  [[nodiscard]] std::vector<Launch> step(std::int64_t /*frame*/,
                                         std::span<const cl::Buffer> outputs) const override {
    if (!multiplier_) return {};
    return multiplier_(a_->buffer, b_->buffer, outputs[0]);
  }

  [[nodiscard]] std::vector<ShaderPass> passes() const override {
    if (multiplier_) return {};
    // The shown inputs lie between the operands and the product.
    return {tiled_pass(n_, 0, 1, 2 + shown_.size())};
  }

  [[nodiscard]] Reference reference(std::size_t /*output*/, std::int64_t /*frame*/) const override {
    return product_reference(*a_->host, *b_->host);
  }

  [[nodiscard]] Cost cost() const override {
    const double entries = static_cast<double>(n_) * n_;
    return {.bytes = 3 * sizeof(float) * entries, .operations = 2 * entries * n_};
  }

  [[nodiscard]] bool has_readings() const override { return true; }
  [[nodiscard]] std::vector<Reading> readings(std::span<const Array> outputs,
                                              Progress& /*progress*/) const override {
    return {
        {"relative_error", "Relative error", "", relative_error(outputs[0], *shown_.front().input->host)}};
  }

 private:
  int n_;
  Multiplier multiplier_;  ///< Null where OpenGL multiplies.
  std::shared_ptr<const Input> a_;
  std::shared_ptr<const Input> b_;
  std::vector<ShownInput> shown_;  ///< The guide comes first.
};

}  // namespace

const Scene& scene() {
  const std::vector<std::string_view> tiles{"tile=64x64", "tile=128x64", "tile=128x128", "tile=128x192",
                                            "tile=64x128"};
  static const Scene matmul{
      .name = "matmul",
      .title = "Matmul",
      .summary = "The product of two float32 matrices, from the definition to the matrix units",
      .parameters = {kSide, kEntries, kTile},
      .variants = {{"plain", "One work-item an entry, reading global memory", kOpenClApi, "n=700"},
                   {"tiled", "16x16 tiles in local memory", kOpenClApi, "n=700"},
                   {"gl-tiled", "The same tiles and arithmetic in an OpenGL compute shader", kOpenGlApi,
                    "n=700"},
                   {"blocked", "Blocks of sums in registers, fed from packed, double-buffered panels",
                    kOpenClApi, "n=1500", tiles},
                   {.name = "tensor",
                    .help = "NVIDIA's matrix units, three products of 11-bit pieces for float32 accuracy",
                    .tunings = tiles,
                    .needs_fast_matrix_units = true},
                   {"cpu", "Packed panels streamed past the vector registers, for CPU devices"}},
      .fastest_on_gpu = {"tensor", "blocked", "tiled", "plain"},
      .fastest_on_cpu = {"cpu", "plain"},
      .probe = "n=150 tile=128x128",
      .view = ViewKind::kHeat,
      .is_still = true,
      .has_one_tolerance = true,
      .size = {.parameter = &kSide, .dimensions = 2},
      .lighter_on_cpu = "n=1024",
      .awkward_cases = {"n=1", "n=131 tile=128x128", "n=196 entries=wide tile=128x128",
                        "n=70 entries=uneven tile=128x128", "n=132 entries=wide tile=64x128"},
      .tiny_cases = {"n=20", "n=21 tile=64x64", "n=17 entries=wide tile=128x128"},
      .large_cases = {"n=1000 tile=64x64", "n=1000 tile=64x128", "n=2049 entries=wide tile=128x192"},
      .prepare = [](const Setup& setup) { return std::make_unique<Product>(setup); }};
  return matmul;
}

}  // namespace clscope::matmul
