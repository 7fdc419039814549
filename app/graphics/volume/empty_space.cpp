#include "graphics/volume/empty_space.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <span>
#include <vector>

#include "graphics/volume/brick_maxima.hpp"

namespace clscope::volume_view {
namespace {

constexpr Extent kListGroup{256};
constexpr Extent kVoxelGroup{4 * kBrickSide, kBrickSide};

Shader search_shader(const Sources& sources, bool has_list) {
  const Extent group = has_list ? kListGroup : kVoxelGroup;
  return {sources, "glsl/volume/find_stretches.comp",
          Defines{{"HAS_LIST", has_list ? 1 : 0},
                  {"BRICK_SIDE", kBrickSide},
                  {"GROUP_WIDTH", group.x},
                  {"GROUP_HEIGHT", group.y}}};
}

/// A tile is a little narrower than a brick appears, so that a brick covers only a few at any zoom.
int tile_side_for(const ResolvedLook& look) {
  const Rays& rays = look.rays;
  const glm::dvec3 brick = glm::min(double{kBrickSide} * look.shape.spacing, look.shape.sides);
  const double pixel =
      glm::distance(rays.eye, look.shape.sides / 2.0) * glm::length(rays.right) / glm::length(rays.forward);
  return 4 * static_cast<int>(std::ceil(glm::length(brick) / pixel / 12));
}

}  // namespace

EmptySpace::EmptySpace(const Sources& sources)
    : from_list_(search_shader(sources, true)), from_voxels_(search_shader(sources, false)) {}

void EmptySpace::find(const Storage& volume, const ResolvedLook& look, const Box& area) {
  tile_side_ = tile_side_for(look);
  const Extent tiles = divide_up(look.canvas, {tile_side_, tile_side_});
  tile_columns_ = tiles.x;
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, stretches_.name());
  if (tiles.count() > room_) {
    room_ = tiles.count();
    glBufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(room_ * 2 * sizeof(GLuint)), nullptr,
                 GL_DYNAMIC_COPY);
  }
  glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);

  const Array* maxima = volume.brick_maxima();
  const Shader& shader = maxima != nullptr ? from_list_ : from_voxels_;
  shader.use();
  look.set_ray_uniforms(shader, area);
  shader.set("tile_side", tile_side_);
  shader.set("tile_columns", tile_columns_);
  if (maxima != nullptr) {
    add_bricks_from_maxima(*maxima, look.transfer.highest_empty_voxel());
  } else {
    add_bricks_from_voxels(volume, look.transfer.highest_empty_voxel());
  }
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

void EmptySpace::add_bricks_from_maxima(const Array& maxima, double threshold) const {
  std::vector<GLint> positions;
  for (GLint position = 0; const float highest : maxima.as<float>()) {
    if (highest > threshold) positions.push_back(position);
    ++position;
  }
  if (positions.empty()) return;
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, occupied_.name());
  glBufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(std::span(positions).size_bytes()),
               positions.data(), GL_STREAM_DRAW);
  const auto count = static_cast<int>(positions.size());
  from_list_.set("occupied_count", count);
  from_list_.set("bricks", Index{maxima.size().x, maxima.size().y, maxima.size().z});
  glDispatchCompute(divide_up(count, kListGroup.x), 1, 1);
}

void EmptySpace::add_bricks_from_voxels(const Storage& volume, double threshold) const {
  from_voxels_.set_texture("volume", 0, volume);
  from_voxels_.set("threshold", threshold);
  const Extent groups = divide_up(volume.layout().size, {kVoxelGroup.x, kVoxelGroup.y, kBrickSide});
  glDispatchCompute(groups.x, groups.y, groups.z);
}

void EmptySpace::set_uniforms(const Shader& shader) const {
  glActiveTexture(GL_TEXTURE0 + kStretchesUnit);
  glBindTexture(GL_TEXTURE_BUFFER, stretches_as_texture_.name());
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, stretches_.name());
  glActiveTexture(GL_TEXTURE0);
  shader.set("tile_side", tile_side_);
  shader.set("tile_columns", tile_columns_);
}

}  // namespace clscope::volume_view
