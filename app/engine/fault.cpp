#include "engine/fault.hpp"

#include <cstring>

namespace clscope {
namespace {

bool damages_numbers(Fault fault) { return fault == Fault::kBitflip || fault == Fault::kNan; }

std::size_t byte_of(const Layout& layout, Index index) {
  return layout.offset(index) * bytes_of(layout.scalar);
}

void damage_number(Fault fault, Scalar scalar, std::byte* number) {
  std::byte& top = number[bytes_of(scalar) - 1];
  if (fault == Fault::kBitflip) {
    top ^= std::byte{0x40};
  } else if (scalar == Scalar::kU8 || scalar == Scalar::kU16) {
    top ^= std::byte{0x80};
  } else {
    std::memset(number, kPoison, bytes_of(scalar));
  }
}

}  // namespace

void damage_launches(Fault fault, const Device& device, std::vector<Launch>& launches) {
  if (fault == Fault::kSkip) launches.pop_back();
  if (fault == Fault::kHang) {
    static const std::vector<cl::Event> never{cl::UserEvent(device.context())};
    device.queue().enqueueBarrierWithWaitList(&never);
    device.queue().finish();
  }
}

void damage_output(Fault fault, const Device& device, const cl::Buffer& buffer, const Layout& layout,
                   std::optional<Index> place) {
  if (!damages_numbers(fault)) return;
  const std::size_t offset = byte_of(layout, place.value_or(middle_of(layout.size)));
  std::array<std::byte, 4> number{};
  device.queue().enqueueReadBuffer(buffer, CL_TRUE, offset, bytes_of(layout.scalar), number.data());
  damage_number(fault, layout.scalar, number.data());
  device.queue().enqueueWriteBuffer(buffer, CL_TRUE, offset, bytes_of(layout.scalar), number.data());
}

void damage_output(Fault fault, Storage& storage) {
  if (!damages_numbers(fault)) return;
  Array array = storage.download();
  damage_number(fault, array.layout().scalar, &array.as()[byte_of(array.layout(), middle_of(array.size()))]);
  storage.upload(array);
}

}  // namespace clscope
