#include "graphics/mesh/mesh_view.hpp"

#include <algorithm>
#include <cstdint>
#include <glm/ext/matrix_transform.hpp>
#include <map>
#include <optional>

#include "graphics/shader.hpp"

namespace clscope::mesh_view {
namespace {

/// The most vertices along a side in a hurried draw. A software renderer needs a second for 2048.
constexpr int kHurriedSide = 800;

/// The triangles of a grid of vertices, two to a cell, through every `stride`th vertex.
///
/// One band of a few rows is stored and drawn over and over at different base vertices. Walking it column by
/// column keeps each vertex in the post-transform cache, and a 4096 grid needs 0.7 MB of indices, not 400.
class Triangles {
 public:
  Triangles(Extent grid, int stride) : grid_(grid), stride_(stride) {
    std::vector<std::uint32_t> indices;
    std::map<int, std::pair<std::size_t, std::size_t>> stored_bands;
    for (int top = 0; top < grid.y - 1; top += kBandRows * stride) {
      const int height = std::min(kBandRows * stride, grid.y - 1 - top);
      if (!stored_bands.contains(height)) {
        const std::size_t first = indices.size();
        append_band(height, indices);
        stored_bands[height] = {first, indices.size() - first};
      }
      const auto [first, count] = stored_bands[height];
      offsets_.push_back(buffer_offset(first * sizeof(std::uint32_t)));
      counts_.push_back(static_cast<GLsizei>(count));
      base_vertices_.push_back(top * grid.x);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(indices).size_bytes()),
                 indices.data(), GL_STATIC_DRAW);
  }

  [[nodiscard]] bool is_for(Extent grid, int stride) const { return grid == grid_ && stride == stride_; }

  /// Drawing the near rows first lets the depth test skip what they hide.
  void start_at_last_row(bool backward) {
    if (std::exchange(is_backward_, backward) == backward) return;
    std::ranges::reverse(counts_);
    std::ranges::reverse(offsets_);
    std::ranges::reverse(base_vertices_);
  }

  void draw() const {
    glMultiDrawElementsBaseVertex(GL_TRIANGLES, counts_.data(), GL_UNSIGNED_INT, offsets_.data(),
                                  static_cast<GLsizei>(counts_.size()), base_vertices_.data());
  }

 private:
  static constexpr int kBandRows = 4;

  void append_band(int height, std::vector<std::uint32_t>& indices) const {
    const auto vertex = [&](int x, int y) {
      return static_cast<std::uint32_t>(std::min(y, height) * grid_.x + std::min(x, grid_.x - 1));
    };
    for (int x = 0; x < grid_.x - 1; x += stride_) {
      for (int y = 0; y < height; y += stride_) {
        const int right = x + stride_;
        const int below = y + stride_;
        indices.insert(indices.end(), {vertex(x, y), vertex(x, below), vertex(right, y), vertex(right, y),
                                       vertex(x, below), vertex(right, below)});
      }
    }
  }

  Extent grid_;
  int stride_;
  bool is_backward_ = false;
  BufferHandle indices_;
  std::vector<GLsizei> counts_;
  std::vector<const void*> offsets_;
  std::vector<GLint> base_vertices_;
};

class MeshView : public View {
 public:
  explicit MeshView(const Sources& sources)
      : backdrop_(sources, "glsl/mesh/backdrop.frag"),
        errors_(sources, "glsl/mesh/mesh.vert", "glsl/mesh/errors.frag") {
    for (const std::string_view shading : kShadings) {
      shaders_.try_emplace(shading, sources, "glsl/mesh/mesh.vert",
                           "glsl/mesh/" + std::string(shading) + ".frag");
    }
  }

  void draw(Storages data, const Settings& look, const Canvas& canvas) override {
    const Extent grid = data[0]->layout().size;
    const int stride = canvas.hurried() ? divide_up(grid.x, kHurriedSide) : 1;
    glBindVertexArray(vertex_array_.name());
    if (!triangles_ || !triangles_->is_for(grid, stride)) triangles_.emplace(grid, stride);
    data[0]->bind_as_vertices(3);

    const OrbitCamera camera = camera_for(look, canvas.size);
    const Shader& shader = shaders_.at(look[kShading]);
    shader.use();
    shader.set("to_clip", camera.to_clip);
    const glm::dvec3 to_eye = glm::normalize(camera.eye);
    shader.set("to_eye", to_eye);
    shader.set("to_key", glm::normalize(kToKey));
    shader.set("to_fill", glm::normalize(kToFill));
    shader.set("key_halfway", glm::normalize(glm::normalize(kToKey) + to_eye));
    shader.set("fill_halfway", glm::normalize(glm::normalize(kToFill) + to_eye));
    shader.set("cells", to_vector(grid) - 1.0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    triangles_->start_at_last_row(camera.eye.z > 0);
    triangles_->draw();

    // The backdrop comes last, so that the depth test skips what the mesh covers.
    backdrop_.use();
    backdrop_.set("canvas", to_vector(canvas.size));
    backdrop_.draw();
    glDisable(GL_DEPTH_TEST);
  }

  void draw_errors(Storages data, const Storage& errors, const Settings& look,
                   const Canvas& canvas) override {
    glBindVertexArray(vertex_array_.name());
    errors_.use();
    errors_.set("to_clip", camera_for(look, canvas.size).to_clip);
    errors_.set("cells", to_vector(data[0]->layout().size) - 1.0);
    errors_.set_texture("errors", 0, errors);
    glEnable(GL_DEPTH_TEST);
    triangles_->draw();
    glDisable(GL_DEPTH_TEST);
  }

  void react(const Gesture& gesture, Storages /*data*/, Settings& look) const override {
    orbit(gesture, look);
  }

 private:
  ScreenShader backdrop_;
  Shader errors_;
  std::map<std::string_view, Shader> shaders_;
  VertexArrayHandle vertex_array_;
  std::optional<Triangles> triangles_;
};

}  // namespace

OrbitCamera camera_for(const Settings& look, Extent canvas) {
  // Seen from above at a slant the plane is much wider than tall, so a narrow canvas needs more room.
  const double radius = std::clamp(1.56 * canvas.y / canvas.x, 1.1, 1.56);
  OrbitCamera camera = orbit_camera(look, canvas, radius);
  // Perspective makes the near half of a plane the larger, so it looks centred when its middle is raised.
  const double raise = 0.3 * std::sin(2 * glm::radians(look[kPitch])) / 2;
  camera.to_clip = glm::translate(glm::dmat4(1), glm::dvec3(0, raise, 0)) * camera.to_clip;
  return camera;
}

ViewType type() {
  return {.parameters = {kShading, kYaw, kPitch, kOrbitZoom},
          .mouse_help = "Drag to orbit, scroll to zoom",
          .has_edges = true,
          .checked_looks = {"", "view=normals"},
          .create = make_view<MeshView>,
          .paint = paint};
}

}  // namespace clscope::mesh_view
