#include "workers/worker.hpp"

#include <cstring>

#include "platform/stop.hpp"

namespace clscope {

void Connection::send(const nlohmann::json& value) const {
  std::string bytes(sizeof(std::size_t), '\0');
  nlohmann::json::to_cbor(value, bytes);
  const std::size_t length = bytes.size();
  std::memcpy(bytes.data(), &length, sizeof length);
  const std::scoped_lock lock(sending_);
  channel_.write(bytes);
}

std::optional<nlohmann::json> Connection::receive(Seconds patience,
                                                  const std::function<void()>& while_silent) {
  // Ticks are counted instead of time, so that Ctrl+Z or a suspended laptop is not taken for a hang.
  constexpr Seconds kTick{0.05};
  for (Seconds waited{0}; waited < patience && !is_closed_;) {
    std::size_t length = SIZE_MAX;
    if (unread_.size() >= sizeof length) std::memcpy(&length, unread_.data(), sizeof length);
    if (unread_.size() >= length) {
      auto value = nlohmann::json::from_cbor(unread_.data() + sizeof length, unread_.data() + length);
      unread_.erase(0, length);
      return value;
    }
    throw_if_stopped();
    const std::optional<std::string> more = channel_.read(kTick);
    is_closed_ = !more;
    if (more) unread_ += *more;
    if (!more || !more->empty()) continue;
    waited += kTick;
    if (while_silent) while_silent();
  }
  return std::nullopt;
}

}  // namespace clscope
