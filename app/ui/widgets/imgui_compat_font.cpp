#include "ui/widgets/imgui_compat_font.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "core/sources.hpp"
#include "graphics/handle.hpp"
#include "ui/text/positions.hpp"
#include "ui/widgets/theme.hpp"

namespace clscope::imgui_compat {
namespace {

bool may_have_glyph(char32_t character) { return character >= ' ' && character < kNoCharacter; }

}  // namespace

#if IMGUI_VERSION_NUM >= 19200
struct ScalableFont::Atlas {
  static bool has_glyph(ImFont& font, ImWchar character) { return font.IsGlyphInFont(character); }
  static void bind(ImDrawList& /*list*/) {}
  static void unbind(ImDrawList& /*list*/) {}
};

void ScalableFont::prepare(float size, std::u32string_view /*characters*/) {
  font_ = font(Font::kCode);
  size_ = size;
}
#else
struct ScalableFont::Atlas {
  static bool has_glyph(const ImFont& font, ImWchar character) {
    return font.FindGlyphNoFallback(character) != nullptr;
  }
  void bind(ImDrawList& list) const { list.PushTextureID(glyphs.TexID); }
  static void unbind(ImDrawList& list) { list.PopTextureID(); }

  ImFont* build() {
    ranges = {' ', '~'};
    for (const char32_t character : characters)
      ranges.insert(ranges.end(), 2, static_cast<ImWchar>(character));
    ranges.push_back(0);
    glyphs.Clear();
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 1;
    config.SizePixels = pixels;
    const auto file = embedded_files().find("fonts/code");
    ImFont* made = file == embedded_files().end()
                       ? glyphs.AddFontDefault(&config)
                       : glyphs.AddFontFromMemoryTTF(const_cast<char*>(file->second.data()),
                                                     static_cast<int>(file->second.size()), pixels, &config,
                                                     ranges.data());
    upload();
    return made;
  }

  void upload() {
    unsigned char* texels = nullptr;
    int width = 0;
    int height = 0;
    glyphs.GetTexDataAsRGBA32(&texels, &width, &height);
    const int bound = gl_limit(GL_TEXTURE_BINDING_2D);
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glBindTexture(GL_TEXTURE_2D, bound);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the type is a pointer or a number, by the version.
    glyphs.SetTexID((ImTextureID)(std::uintptr_t{texture.name()}));
  }

  float pixels = 0;
  std::set<char32_t> characters;
  std::vector<ImWchar> ranges;
  ImFontAtlas glyphs;
  TextureHandle texture;
};

void ScalableFont::prepare(float size, std::u32string_view characters) {
  size_ = size;
  const float pixels = std::round(size * ImGui::GetIO().DisplayFramebufferScale.x);
  bool is_stale = std::exchange(atlas_->pixels, pixels) != pixels;
  for (const char32_t character : characters) {
    if (character > '~' && may_have_glyph(character)) is_stale |= atlas_->characters.insert(character).second;
  }
  if (is_stale) font_ = atlas_->build();
}
#endif

ScalableFont::ScalableFont() : atlas_(std::make_unique<Atlas>()) {}

ScalableFont::~ScalableFont() = default;

float ScalableFont::advance() const { return font_->CalcTextSizeA(size_, FLT_MAX, 0, "0").x; }

void ScalableFont::draw(ImDrawList& list, std::span<const Letter> letters) const {
  const auto has_glyph = [&](const Letter& letter) {
    return may_have_glyph(letter.character) &&
           Atlas::has_glyph(*font_, static_cast<ImWchar>(letter.character));
  };
  for (const Letter& letter : letters) {
    const ImVec2 at = letter.corner;
    if (!has_glyph(letter))
      list.AddRect({at.x + 1, at.y + 0.15F * size_}, {at.x + advance() - 1, at.y + 0.85F * size_},
                   letter.tint);
  }
  atlas_->bind(list);
  for (const Letter& letter : letters) {
    if (has_glyph(letter))
      list.AddText(font_, size_, letter.corner, letter.tint, as_utf8(letter.character).c_str());
  }
  Atlas::unbind(list);
}

}  // namespace clscope::imgui_compat
