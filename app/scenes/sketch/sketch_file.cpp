#include <glib.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "platform/error.hpp"
#include "platform/files.hpp"
#include "scenes/sketch/declarations.hpp"
#include "scenes/sketch/lookup.hpp"
#include "scenes/sketch/sketch.hpp"

namespace clscope {
namespace {

constexpr std::size_t kLargestSketch = 1 << 20;
/// The file is polled, because notifications miss saves through a rename, and network drives.
constexpr Seconds kSketchPollInterval{0.15};

using GlibText = std::unique_ptr<char, decltype(&g_free)>;

}  // namespace

std::string read_sketch(const std::filesystem::path& file) {
  std::string bytes = read_file(file, kLargestSketch);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    gsize length = 0;
    const GlibText converted(
        g_convert(bytes.data(), std::ssize(bytes), "UTF-8", "UTF-16", nullptr, &length, nullptr), g_free);
    if (converted) bytes.assign(converted.get(), length);
  }
  if (bytes.find('\0') != std::string::npos)
    throw UsageError("'{}' is not text in UTF-8; save it as that", file.string());
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  // Only a comment can hold a letter of another encoding, and the editor would save whatever replaced it.
  if (const char* end = nullptr; !g_utf8_validate(bytes.c_str(), -1, &end)) {
    throw UsageError("{}:{}: error: this line is not in UTF-8; save the file as that", file.string(),
                     std::count(bytes.c_str(), end, '\n') + 1);
  }
  std::string text;
  for (char last = 0; const char letter : bytes) {
    if (std::exchange(last, letter) != '\r' || letter != '\n') text += letter == '\r' ? '\n' : letter;
  }
  return text;
}

bool holds_sketch(const std::filesystem::path& file) {
  if (std::error_code absent; !names_sketch_file(file.string()) || !is_regular_file(file, absent))
    return false;
  try {
    const std::string text = read_sketch(file);
    return text.find("[config]") == std::string::npos && sketch::defines_sketch_function(text);
  } catch (const UsageError&) {
    return false;  // A test may be larger than a sketch, or in another encoding.
  }
}

SketchWatch::SketchWatch(std::filesystem::path file, std::string text)
    : file_(std::move(file)), known_(std::move(text)), seen_(known_) {}

std::optional<std::string> SketchWatch::poll() {
  if (since_poll_.elapsed() < kSketchPollInterval) return std::nullopt;
  since_poll_ = {};
  try {
    // Opening a pipe would wait for a writer.
    if (std::error_code absent; !is_regular_file(file_, absent)) return std::nullopt;
    // An editor saves in several steps, so a text counts only once it has lasted for two polls.
    const std::string text = read_sketch(file_);
    if (std::exchange(seen_, text) != text || text == known_) return std::nullopt;
    return known_ = text;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace clscope
