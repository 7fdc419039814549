#include "tests/support/view_run.hpp"

#include <list>

#include "graphics/context.hpp"
#include "graphics/framebuffer.hpp"

namespace clscope::test {

void require_gl() { static const std::unique_ptr<Context> context = open_headless_context(); }

PreferComputeShaders::PreferComputeShaders(bool preferred) {
  require_gl();
  static const PFNGLGETSTRINGPROC drivers_own = glad_glGetString;
  static const char* vendor = nullptr;
  real_ = drivers_own;
  vendor = preferred ? "NVIDIA Corporation" : "Mesa";
  glad_glGetString = [](GLenum name) {
    return name == GL_VENDOR ? reinterpret_cast<const GLubyte*>(vendor) : drivers_own(name);
  };
}

ViewRun::ViewRun(ViewKind kind, Use use, const std::vector<const Array*>& data, std::string_view assignments,
                 Extent canvas, const Sources& sources)
    : picture(picture_layout(canvas)) {
  require_gl();
  const ViewType& type = view_type(kind);
  Settings look(type.parameters);
  look.apply(assignments);
  std::list<Storage> storages;
  std::vector<const Storage*> uploaded;
  uploaded.reserve(data.size());
  for (const Array* array : data) uploaded.push_back(&storages.emplace_back(*array, use));

  const Framebuffer framebuffer(canvas);
  framebuffer.bind();
  type.create(sources)->draw(uploaded, look, {canvas, Detail::kExact});
  picture = framebuffer.read();
  verdict = check_pixels(picture, type.paint(data, look, canvas));
}

}  // namespace clscope::test
