#include "engine/fault.hpp"

#include <algorithm>
#include <cstring>

#include "compute/launcher.hpp"

namespace clscope {
namespace {

bool damages_numbers(Fault fault) { return fault == Fault::kBitflip || fault == Fault::kNan; }

std::size_t byte_of(const Layout& layout, Index index) {
  return layout.offset(index) * bytes_of(layout.scalar);
}

void damage_number(Fault fault, Scalar scalar, std::byte* number) {
  std::byte& top = number[bytes_of(scalar) - 1];
  if (fault == Fault::kBitflip) {
    // From 1 to 2, the top bit of the exponent would give a NaN, which is another fault and spreads.
    const bool is_near_one = scalar == Scalar::kF16 ? (top & std::byte{0x7C}) == std::byte{0x3C}
                             : scalar == Scalar::kF32
                                 ? (top & std::byte{0x7F}) == std::byte{0x3F} && number[2] >= std::byte{0x80}
                                 : false;
    top ^= is_near_one ? std::byte{0x20} : std::byte{0x40};
  } else if (scalar == Scalar::kU8 || scalar == Scalar::kU16) {
    top ^= std::byte{0x80};
  } else {
    std::memset(number, kPoison, bytes_of(scalar));
  }
}

}  // namespace

double Injector::run(const Device& device, std::vector<FrameLaunches> frames, const Layout& layout,
                     Progress& progress, const std::function<void()>& before_waiting,
                     std::optional<Index> place) const {
  const cl::CommandQueue& queue = device.queue();
  if (fault == Fault::kHang) {
    static const std::vector<cl::Event> never{cl::UserEvent(device.context())};
    queue.enqueueBarrierWithWaitList(&never);
    queue.finish();
  }
  std::vector<Launch> launches;
  for (FrameLaunches& frame : frames) {
    if (fault == Fault::kSkip && ending != Ending::kShaded) frame.launches.pop_back();
    if (fault == Fault::kStale && ending == Ending::kNeverShown) frame.launches.clear();
    std::ranges::move(frame.launches, std::back_inserter(launches));
  }
  const double ms = run_launches(device, launches, progress, kSliceMs, before_waiting).total_ms;
  if (!damages_numbers(fault) || ending == Ending::kShaded) return ms;

  const std::size_t offset = byte_of(layout, place.value_or(middle_of(layout.size)));
  for (std::array<std::byte, 4> number{}; const FrameLaunches& frame : frames) {
    queue.enqueueReadBuffer(frame.first_output, CL_TRUE, offset, bytes_of(layout.scalar), number.data());
    damage_number(fault, layout.scalar, number.data());
    queue.enqueueWriteBuffer(frame.first_output, CL_TRUE, offset, bytes_of(layout.scalar), number.data());
  }
  return ms;
}

void Injector::damage(Storage& output) const {
  if (!damages_numbers(fault)) return;
  Array array = output.download();
  damage_number(fault, array.layout().scalar, &array.as()[byte_of(array.layout(), middle_of(array.size()))]);
  output.upload(array);
}

}  // namespace clscope
