#pragma once

#include <array>

#include "graphics/handle.hpp"

namespace clscope {

/// Times OpenGL commands on the device. Results are read frames later, so that nothing waits for them.
class GlTimer {
 public:
  void begin() {
    const QueryHandle& oldest = queries_.at(begun_ % queries_.size());
    if (begun_++ >= queries_.size()) {
      GLuint64 nanoseconds = 0;
      glGetQueryObjectui64v(oldest.name(), GL_QUERY_RESULT, &nanoseconds);
      ms_ = static_cast<double>(nanoseconds) * 1e-6;
    }
    glBeginQuery(GL_TIME_ELAPSED, oldest.name());
  }
  static void end() { glEndQuery(GL_TIME_ELAPSED); }

  [[nodiscard]] double ms() const { return ms_; }

 private:
  std::array<QueryHandle, 2> queries_;
  std::size_t begun_ = 0;
  double ms_ = 0;
};

}  // namespace clscope
