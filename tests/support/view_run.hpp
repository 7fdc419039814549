#pragma once

#include <string_view>
#include <vector>

#include "graphics/view.hpp"

namespace clscope::test {

/// Makes an EGL context current, once a process.
void require_gl();

/// While it lives, OpenGL names a vendor for which prefers_compute_shaders() gives `preferred`.
class PreferComputeShaders {
 public:
  explicit PreferComputeShaders(bool preferred);
  ~PreferComputeShaders() { glad_glGetString = real_; }
  PreferComputeShaders(const PreferComputeShaders&) = delete;
  PreferComputeShaders& operator=(const PreferComputeShaders&) = delete;

 private:
  PFNGLGETSTRINGPROC real_ = nullptr;
};

/// Arrays drawn offscreen by a view, and the picture's verdict against the view's painter.
struct ViewRun {
  /// `assignments` is "name=value name=value", for the look.
  ViewRun(ViewKind kind, Use use, const std::vector<const Array*>& data, std::string_view assignments,
          Extent canvas, const Sources& sources = {});

  Array picture;
  Verdict verdict;
};

}  // namespace clscope::test
