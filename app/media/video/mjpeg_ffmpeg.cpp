#include "media/video/demuxer.hpp"

#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "core/text.hpp"

namespace clscope {
namespace {

constexpr int kMarkerStart = 0xFF;
constexpr int kStartOfImage = 0xD8;
constexpr int kEndOfImage = 0xD9;

struct JpegOutline {
  std::string size;             ///< As the frame header spells it.
  bool may_own_others = false;  ///< MPF and XMP are where a photo lists the pictures that follow it.
};

/// The next marker that has a segment, or that starts or ends a picture. EOF if there is none.
int next_marker(std::istream& file) {
  while (file.ignore(std::numeric_limits<std::streamsize>::max(), kMarkerStart)) {
    const int marker = file.peek();
    const bool is_restart = marker >= 0xD0 && marker <= 0xD7;
    if (marker != 0 && marker != kMarkerStart && !is_restart) return file.get();
  }
  return EOF;
}

/// Reads from just after a picture's first marker to its end. With `size_alone` it stops at the frame header.
std::optional<JpegOutline> read_outline(std::istream& file, bool size_alone) {
  JpegOutline outline;
  for (int marker = next_marker(file); marker != kEndOfImage; marker = next_marker(file)) {
    const int high = file.get();
    const int length = high * 256 + file.get() - 2;
    if (!file || length < 0) return std::nullopt;
    std::string segment(length, '\0');
    file.read(segment.data(), length);
    if (segment.starts_with("MPF") || segment.starts_with("http://ns.adobe.com/xap/"))
      outline.may_own_others = true;
    // The other markers in this range are tables.
    if (marker >> 4 == 0xC && (marker == 0xC0 || marker % 4 != 0) && length > 5) {
      outline.size = segment.substr(1, 4);
      if (size_alone) break;
    }
  }
  return outline;
}

bool starts_picture(std::istream& file) { return file.get() == kMarkerStart && file.get() == kStartOfImage; }

}  // namespace

bool is_mjpeg_stream(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!starts_picture(file)) return false;
  const std::optional<JpegOutline> first = read_outline(file, false);
  if (!first) return false;
  // Where the content could be either, the name settles it.
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".mjpeg" || extension == ".mjpg") {
    for (int marker = 0; marker != EOF; marker = next_marker(file)) {
      if (marker == kStartOfImage) return true;
    }
    return false;
  }

  // Cameras pad their frames.
  for (int byte = file.get(); byte != kStartOfImage; byte = file.get()) {
    if (byte != 0 && byte != kMarkerStart && byte != '\r' && byte != '\n') return false;
  }
  const std::optional<JpegOutline> second = read_outline(file, true);
  return second && second->size == first->size && !first->may_own_others;
}

}  // namespace clscope
