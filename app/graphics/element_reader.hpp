#pragma once

#include <glm/vec4.hpp>
#include <optional>
#include <span>
#include <vector>

#include "graphics/storage.hpp"

namespace clscope {

/// Reads a few elements of OpenGL's arrays back, and never waits for the device to do so.
class ElementReader {
 public:
  struct Request {
    const Storage* array;  ///< A texture, or a buffer of floats.
    Index index;
  };

  ElementReader() = default;
  ~ElementReader() { glDeleteSync(fence_); }
  ElementReader(const ElementReader&) = delete;
  ElementReader& operator=(const ElementReader&) = delete;

  /// Gives up any reading that is under way. The arrays need not outlive the call.
  void start(std::span<const Request> requests);
  [[nodiscard]] bool is_reading() const { return fence_ != nullptr; }
  /// Returns the elements once they have arrived: of a buffer the first channel, and of a texture what a
  /// shader would see.
  std::optional<std::vector<glm::vec4>> poll();

 private:
  BufferHandle elements_;
  std::size_t count_ = 0;
  GLsync fence_ = nullptr;
};

}  // namespace clscope
