#pragma once

#include "filters/nlm/noise.hpp"
#include "scenes/scene.hpp"

namespace clscope::nlm {

/// What both methods share: the picture, the noise that is added to it, and the copies that the view shows.
/// The outputs are the noisy picture, if noise is added, and the denoised one. At 16 bits those two are
/// hidden, and come after their 8-bit copies. A method's own outputs come last.
class Denoising : public Workload {
 public:
  explicit Denoising(const Setup& setup);

  [[nodiscard]] std::vector<Output> outputs() const override;
  [[nodiscard]] std::vector<ShownInput> shown_inputs() const override;
  [[nodiscard]] std::vector<Launch> step(std::int64_t frame, std::span<const cl::Buffer> outputs) const final;
  [[nodiscard]] bool moves() const override { return adds_noise(); }
  [[nodiscard]] Reference reference(std::size_t output, std::int64_t frame) const override;
  [[nodiscard]] bool has_readings() const override { return adds_noise(); }
  [[nodiscard]] std::vector<Reading> readings(std::span<const Array> outputs,
                                              Progress& progress) const override;

 protected:
  /// `rest` holds the denoised picture, if OpenCL computes it, and then the method's own outputs.
  [[nodiscard]] virtual std::vector<Launch> denoise(std::int64_t frame, const cl::Buffer& noisy,
                                                    std::span<const cl::Buffer> rest) const = 0;
  [[nodiscard]] virtual Reference exactly_denoised(std::int64_t frame) const = 0;

  void take_picture(Device& device, const std::shared_ptr<const Array>& picture);
  [[nodiscard]] Launch add_noise(const Input& clean, const AddedNoise& noise, const cl::Buffer& noisy) const;

  [[nodiscard]] const std::shared_ptr<const Input>& picture() const { return picture_; }
  [[nodiscard]] const Layout& layout() const { return picture_->host->layout(); }
  [[nodiscard]] Extent size() const { return layout().size; }
  [[nodiscard]] bool is_deep() const { return layout().scalar == Scalar::kU16; }
  /// Of those that the kernels write: the noisy one, if any, and the denoised one.
  [[nodiscard]] std::size_t picture_count() const { return adds_noise() ? 2 : 1; }
  [[nodiscard]] bool adds_noise() const { return added_noise_ > 0; }
  [[nodiscard]] bool is_noisy(std::size_t output) const {
    return adds_noise() && output % picture_count() == 0;
  }
  [[nodiscard]] AddedNoise noise_at(std::int64_t frame) const;

 private:
  double added_noise_;
  bool is_like_a_camera_;
  bool is_shaded_;
  std::uint32_t seed_;
  std::shared_ptr<const Input> shown_picture_;
  std::shared_ptr<const Input> picture_;  ///< At the depth of the kernels.
  Kernel add_noise_;
  Kernel narrow_;
};

std::unique_ptr<Workload> prepare_classic(const Setup& setup);
std::unique_ptr<Workload> prepare_camera(const Setup& setup);

}  // namespace clscope::nlm
