#pragma once

#include <imgui.h>

#include <memory>
#include <span>
#include <string_view>

namespace clscope::imgui_compat {

/// The code font, sharp at any size and with any of its characters. Before Dear ImGui 1.92 that takes a
/// texture of its own, which is made again whenever the size changes or a new character is needed.
class ScalableFont {
 public:
  struct Letter {
    char32_t character;
    ImVec2 corner;
    ImU32 tint;
  };

  ScalableFont();
  ~ScalableFont();
  ScalableFont(const ScalableFont&) = delete;
  ScalableFont& operator=(const ScalableFont&) = delete;

  /// Call it once in a frame, before the others. `size` is in Dear ImGui's units. ASCII is always there.
  void prepare(float size, std::u32string_view characters);
  [[nodiscard]] float advance() const;
  /// A character that the font lacks is drawn as an empty box.
  void draw(ImDrawList& list, std::span<const Letter> letters) const;

 private:
  struct Atlas;
  std::unique_ptr<Atlas> atlas_;
  ImFont* font_ = nullptr;
  float size_ = 0;
};

}  // namespace clscope::imgui_compat
