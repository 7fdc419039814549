#include "scenes/sketch/workload.hpp"

#include <algorithm>
#include <vector>

#include "assets/picture.hpp"
#include "compute/launcher.hpp"
#include "scenes/sketch/feedback.hpp"
#include "scenes/sketch/second_device.hpp"

namespace clscope::sketch {
namespace {

constexpr double kFramesPerSecond = 60;
/// A mesh is framed from a coarse grid of it at these frames, which fall on no simple fraction of a second.
constexpr std::array<int, 8> kFramedMoments{0, 37, 83, 131, 197, 269, 353, 449};
constexpr Extent kFramedGrid{48, 48};

Layout floats_layout(Extent size) { return {size, 4, Scalar::kF32}; }

Extent size_for(ViewKind view, const Setup& setup) {
  if (view == ViewKind::kMesh) return {setup.settings[kMeshSide], setup.settings[kMeshSide]};
  if (view == ViewKind::kVolume) return setup.settings[kVolumeSize];
  if (setup.data) setup.settings.set(kPictureSize.name, to_string(setup.data->size(), 2));
  setup.settings.resolve(kPictureSize, kPictureSize.initial);
  return setup.settings[kPictureSize];
}

std::shared_ptr<const Input> zeros(Device& device, const Layout& layout) {
  return device.input(fmt::format("sketch zeros {} {}", to_string(layout.size, 3), layout.bytes()), [&] {
    Array array(layout);
    array.hints.surface = 0.5;
    return array;
  });
}

/// What the user can change without a new build.
struct Controls {
  std::vector<float> sliders;
  float mouse_x = 0.5F;
  float mouse_y = 0.5F;
};

Controls controls_of(const Declarations& declared, const Settings* settings) {
  const auto value_of = [&](const RealParam& parameter) {
    const bool is_set = settings != nullptr && settings->has(parameter.name);
    return static_cast<float>(is_set ? (*settings)[parameter] : parameter.initial);
  };
  Controls controls{.mouse_x = value_of(kMouseX), .mouse_y = value_of(kMouseY)};
  for (const Slider& slider : declared.sliders) controls.sliders.push_back(value_of(slider.parameter));
  return controls;
}

/// A sketch's kernels and buffers on one device.
struct Placed {
  Device* device = nullptr;
  Kernel sketch;
  Kernel normals;
  cl::Buffer places;
  std::shared_ptr<const Input> input;  ///< What `input` reads, and the view shows as "before".
  std::shared_ptr<const cl::Buffer> previous;
};

std::shared_ptr<const cl::Buffer> buffer_of(const std::shared_ptr<const Input>& input) {
  return {input, &input->buffer};
}

Launch launch_of(const Kernel& kernel, std::vector<Argument> arguments, Extent items) {
  const int width = std::min(32, kernel.largest_group);
  return {kernel, std::move(arguments), items, Extent{width, std::min(4, kernel.largest_group / width)}};
}

/// `arguments` are the buffers, which CLSCOPE_PARAMETERS of cl/sketch/frame.cl follow.
Launch call_sketch(const Kernel& kernel, std::vector<Argument> arguments, Extent size, std::int64_t frame,
                   const Controls& controls, const Nudge& nudge = {}) {
  const auto time = static_cast<float>(static_cast<double>(frame) / kFramesPerSecond * (1 + nudge.time));
  const std::array<Argument, 10> fixed{size.x,           size.y,          size.z, nudge.place.x,
                                       nudge.place.y,    nudge.place.z,   time,   static_cast<cl_int>(frame),
                                       controls.mouse_x, controls.mouse_y};
  for (const Argument& argument : fixed) arguments.push_back(argument);
  for (const float value : controls.sliders) arguments.emplace_back(value);
  return launch_of(kernel, std::move(arguments), size);
}

class SketchWorkload : public FeedbackWorkload {
 public:
  SketchWorkload(std::shared_ptr<Shared> shared, const Setup& setup)
      : shared_(std::move(shared)),
        size_(size_for(view(), setup)),
        controls_(controls_of(declared(), &setup.settings)),
        own_(place_on(setup.device)) {
    if (setup.against != nullptr) second_ = place_on(*setup.against);
    if (view() == ViewKind::kMesh) return;
    if (setup.data) {
      own_.input = setup.device.input(setup.data);
    } else if (declared().reads_input()) {
      own_.input = setup.device.input("sketch picture " + to_string(size_, 2),
                                      [&] { return built_in_picture(size_); });
    } else {
      own_.input = zeros(setup.device, arrays().back().layout);
    }
    if (declared().reads_previous()) own_.previous = buffer_of(zeros(setup.device, floats_layout(size_)));
  }

  [[nodiscard]] std::vector<Output> outputs() const override { return arrays(); }
  [[nodiscard]] std::vector<ShownInput> shown_inputs() const override {
    if (!own_.input) return {};
    return {{own_.input, arrays().back().use}};
  }

  [[nodiscard]] std::vector<Launch> step(std::int64_t frame,
                                         std::span<const cl::Buffer> outputs) const override {
    return launches(own_, frame, outputs, {});
  }
  [[nodiscard]] bool moves() const override { return declared().uses_time || declared().reads_previous(); }

  [[nodiscard]] bool has_reference() const override { return second_.has_value(); }
  [[nodiscard]] std::string reference_device() const override {
    return second_ ? second_->device->info().name : "";
  }

  [[nodiscard]] Reference reference(std::size_t output, std::int64_t frame) const override {
    // Our kernels store no NaN, so even with no second device, one shows that something went wrong.
    if (!second_)
      return {
          .fill = [](const Box&, std::span<Expected> numbers) { std::ranges::fill(numbers, kAnyFinite); }};
    // Both devices start from the same last frame, so that their differences do not add up over time.
    Placed second = *second_;
    Device& device = *second.device;
    if (own_.input) second.input = device.input(own_.input->host);
    if (own_.previous) {
      const auto state =
          std::make_shared<const Array>(own_.device->download(*own_.previous, floats_layout(size_)));
      second.previous = buffer_of(device.input(state));
    }
    std::vector<cl::Buffer> buffers;
    for (const Output& array : arrays()) buffers.push_back(device.allocate(array.layout.bytes()));
    return reference_from([&](const Nudge& nudge) {
      Progress progress;
      device.fill(buffers[output], kPoison);
      run_launches(device, launches(second, frame, buffers, nudge), progress);
      return device.download(buffers[output], arrays()[output].layout);
    });
  }

  [[nodiscard]] Cost cost() const override { return {}; }

  [[nodiscard]] std::unique_ptr<Workload> with_data(Device& device,
                                                    const std::shared_ptr<const Array>& data) const override {
    if (data->layout() == floats_layout(size_)) return with_state(buffer_of(device.input(data)));
    auto next = std::make_unique<SketchWorkload>(*this);
    next->own_.input = device.input(data);
    return next;
  }

  [[nodiscard]] std::unique_ptr<Workload> with_state(std::shared_ptr<const cl::Buffer> state) const override {
    auto next = std::make_unique<SketchWorkload>(*this);
    next->own_.previous = std::move(state);
    return next;
  }

  [[nodiscard]] std::unique_ptr<Workload> with_mouse(const Settings& settings) const override {
    auto next = std::make_unique<SketchWorkload>(*this);
    next->controls_ = controls_of(declared(), &settings);
    return next;
  }

 private:
  [[nodiscard]] const Declarations& declared() const { return shared_->program.declared(); }
  [[nodiscard]] ViewKind view() const { return declared().view; }

  [[nodiscard]] std::vector<Output> arrays() const {
    if (view() == ViewKind::kMesh) return {{"positions and normals", {size_, 6}, Use::kBuffer}};
    if (view() == ViewKind::kVolume) return {{"volume", {size_, 1, Scalar::kF16}, Use::kTexture3d}};
    const Output picture{"picture", picture_layout(size_), Use::kTexture2d};
    if (!declared().reads_previous()) return {picture};
    return {{"kept colours", floats_layout(size_)}, picture};
  }

  [[nodiscard]] Placed place_on(Device& device) const {
    for (const Output& array : arrays()) device.require_room({array.layout.bytes()});
    const Program& program = shared_->program;
    if (view() != ViewKind::kMesh)
      return {&device,
              program.kernel(device, view() == ViewKind::kPicture ? "clscope_pixels" : "clscope_voxels")};
    return {&device, program.kernel(device, "clscope_vertices"), program.kernel(device, "clscope_normals"),
            device.allocate(floats_layout(size_).bytes())};
  }

  /// It is found at the sliders' initial values, so that moving one visibly changes the surface's size.
  [[nodiscard]] Framing framing() const {
    const std::scoped_lock lock(shared_->mutex);
    if (shared_->framing) return *shared_->framing;
    Device& device = *own_.device;
    const Layout layout = floats_layout(kFramedGrid);
    const cl::Buffer places = device.allocate(layout.bytes());
    std::vector<Array> moments;
    for (Progress progress; const int frame : kFramedMoments) {
      const Launch launch =
          call_sketch(own_.sketch, {places}, kFramedGrid, frame, controls_of(declared(), nullptr));
      run_launches(device, {&launch, 1}, progress);
      moments.push_back(device.download(places, layout));
    }
    return shared_->framing.emplace(framing_of(moments));
  }

  [[nodiscard]] std::vector<Launch> launches(const Placed& on, std::int64_t frame,
                                             std::span<const cl::Buffer> outputs, const Nudge& nudge) const {
    const auto call = [&](std::vector<Argument> buffers) {
      return call_sketch(on.sketch, std::move(buffers), size_, frame, controls_, nudge);
    };
    if (view() == ViewKind::kVolume) return {call({outputs[0]})};
    if (on.previous) return {call({outputs[0], *on.previous, outputs[1], on.input->buffer})};
    if (view() == ViewKind::kPicture) return {call({outputs[0], on.input->buffer})};

    Launch vertices = call({on.places});
    vertices.scratch = {on.places};
    // A caller with no buffers only lists the kernels, and must not be held up by a sketch that never ends.
    const Framing fit = outputs[0]() != nullptr ? framing() : Framing();
    return {vertices, launch_of(on.normals,
                                {outputs[0], on.places, size_.x, fit.centre.x, fit.centre.y, fit.centre.z,
                                 fit.scale, fit.facing},
                                size_)};
  }

  std::shared_ptr<Shared> shared_;
  Extent size_;
  Controls controls_;
  Placed own_;
  std::optional<Placed> second_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(const std::shared_ptr<Shared>& shared, const Setup& setup) {
  return std::make_unique<SketchWorkload>(shared, setup);
}

}  // namespace clscope::sketch
