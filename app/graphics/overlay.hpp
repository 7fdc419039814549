#pragma once

#include <glm/vec2.hpp>

#include "graphics/shader.hpp"

namespace clscope {

/// While it lives, what is drawn is laid over what is there, by its alpha.
class Blending {
 public:
  Blending() {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  }
  ~Blending() { glDisable(GL_BLEND); }
  Blending(const Blending&) = delete;
  Blending& operator=(const Blending&) = delete;
};

/// Stretches a picture over a rectangle of the canvas.
class Overlay {
 public:
  explicit Overlay(const Sources& sources) : shader_(sources, "glsl/overlay.frag") {}

  void draw(const Storage& picture, glm::dvec2 top_left, glm::dvec2 size) const {
    shader_.use();
    shader_.set("corner", top_left);
    shader_.set("size", size);
    shader_.set_texture("picture", 0, picture);
    shader_.draw();
  }

 private:
  ScreenShader shader_;
};

}  // namespace clscope
