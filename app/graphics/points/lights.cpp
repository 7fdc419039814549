#include "graphics/points/lights.hpp"

#include <algorithm>
#include <optional>

#include "graphics/context.hpp"
#include "platform/error.hpp"

namespace clscope::points_view {
namespace {

constexpr Extent kSplatGroup{8, 32};  ///< Invocations for each body, and bodies.
constexpr Extent kCollectGroup{32, 4};
constexpr int kMostGroups = 65535;
constexpr std::size_t kMostCountBytes = 1 << 30;
/// The count for a light of 1, or for the layer's peak if that is less. A level of the darkest sky is 60 or
/// more, and a count's 42 bits hold four million peaks.
constexpr double kFullCount = 1 << 20;

Layout light_layout(Extent size) { return {size, 4, Scalar::kF32}; }

class BlendedLights : public Lights {
 public:
  explicit BlendedLights(const Sources& sources)
      : spots_(sources, "glsl/points/spot.vert", "glsl/points/spot.frag") {}

 private:
  void fit(std::size_t layer) override {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_.at(layer).name());
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, light(layer).name(), 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
      throw BeyondDevice("OpenGL cannot draw into a float32 picture of {}",
                         to_string(light(layer).layout().size, 2));
    }
  }

  void fill(const Storage& bodies, const Layers& layers, const glm::dmat4& to_clip, Extent canvas) override {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    for (std::size_t place = 0; const Layer& layer : layers) {
      glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_.at(place++).name());
      glViewport(0, 0, layer.size.x, layer.size.y);
      constexpr std::array<GLfloat, 4> kDark{};
      glClearBufferfv(GL_COLOR, 0, kDark.data());
      use_for(spots_, layer, to_clip, canvas);
      draw_points(vertex_array_, bodies, layer.bodies);
    }
    glDisable(GL_BLEND);
  }

  Shader spots_;
  VertexArrayHandle vertex_array_;
  std::array<FramebufferHandle, Layers().size()> framebuffers_;
};

class CountedLights : public Lights {
 public:
  explicit CountedLights(const Sources& sources)
      : splat_(sources, "glsl/points/splat.comp",
               Defines{{"LANES", kSplatGroup.x}, {"GROUP_BODIES", kSplatGroup.y}}),
        collect_(sources, "glsl/points/collect.comp",
                 Defines{{"GROUP_WIDTH", kCollectGroup.x}, {"GROUP_HEIGHT", kCollectGroup.y}}) {}

 private:
  void fit(std::size_t layer) override {
    counts_.at(layer).emplace(light(layer).layout(), Use::kBuffer).bind();
    glClearBufferData(GL_ARRAY_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
  }

  void fill(const Storage& bodies, const Layers& layers, const glm::dmat4& to_clip, Extent canvas) override {
    const auto bind_counts = [&](const Shader& shader, std::size_t place) {
      const Layer& layer = layers[place];
      shader.set("texels", Index{layer.size.x, layer.size.y});
      shader.set("units_per_light", kFullCount / std::min(layer.peak, 1.0));
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, counts_[place]->name());
    };
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, bodies.name());
    for (std::size_t place = 0; place < layers.size(); ++place) {
      use_for(splat_, layers[place], to_clip, canvas);
      bind_counts(splat_, place);
      splat_.set("bodies", layers[place].bodies);
      glDispatchCompute(divide_up(layers[place].bodies, kSplatGroup.y), 1, 1);
    }
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    collect_.use();
    for (std::size_t place = 0; place < layers.size(); ++place) {
      bind_counts(collect_, place);
      glBindImageTexture(0, light(place).name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
      const Extent groups = divide_up(layers[place].size, kCollectGroup);
      glDispatchCompute(groups.x, groups.y, 1);
    }
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
  }

  Shader splat_;
  Shader collect_;
  std::array<std::optional<Storage>, Layers().size()> counts_;
};

}  // namespace

void draw_points(const VertexArrayHandle& vertex_array, const Storage& bodies, int count) {
  glBindVertexArray(vertex_array.name());
  bodies.bind_as_vertices(4);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glDrawArrays(GL_POINTS, 0, count);
  glDisable(GL_PROGRAM_POINT_SIZE);
}

std::unique_ptr<Lights> Lights::blended(const Sources& sources) {
  return std::make_unique<BlendedLights>(sources);
}

std::unique_ptr<Lights> Lights::counted(const Sources& sources) {
  return std::make_unique<CountedLights>(sources);
}

bool Lights::can_count(const Layers& layers) {
  const std::size_t most_bytes = std::min(kMostCountBytes, largest_storage_buffer());
  return std::ranges::all_of(layers, [&](const Layer& layer) {
    return light_layout(layer.size).bytes() <= most_bytes && layer.bodies <= kMostGroups * kSplatGroup.y;
  });
}

void Lights::add_up(const Storage& bodies, const Layers& layers, const glm::dmat4& to_clip, Extent canvas) {
  for (std::size_t place = 0; place < layers.size(); ++place) {
    std::unique_ptr<Storage>& texture = textures_[place];
    if (texture && texture->layout().size == layers[place].size) continue;
    texture.reset();
    texture = std::make_unique<Storage>(light_layout(layers[place].size), Use::kTexture2d);
    try {
      fit(place);
    } catch (...) {
      texture.reset();
      throw;
    }
  }
  fill(bodies, layers, to_clip, canvas);
}

void Lights::use_for(const Shader& shader, const Layer& layer, const glm::dmat4& to_clip, Extent canvas) {
  shader.use();
  shader.set("to_clip", to_clip);
  shader.set("brightest", kBrightest);
  shader.set("canvas", to_vector(canvas) / static_cast<double>(layer.shrink));
  shader.set("margin", static_cast<double>(layer.margin));
  shader.set("layer_size", to_vector(layer.size));
  shader.set("radius", layer.radius);
  shader.set("peak", layer.peak);
  shader.set("falloff", layer.falloff);
}

}  // namespace clscope::points_view
