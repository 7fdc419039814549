#include "media/picture_file_vips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <mutex>
#include <optional>
#include <regex>
#include <string>
#include <system_error>

#include "core/error.hpp"
#include "media/picture_file.hpp"

namespace clscope {
namespace vips_file {
namespace {

namespace fs = std::filesystem;
using vips::VImage;

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw UsageError("cannot read '{}': {}", path.string(), cause);
}

// Some losses are mere warnings: libvips 8.14 may blank the last rows when their decoder fails, and libtiff
// drops a colour profile that is cut off.
std::atomic<bool> data_was_lost = false;

void note_warning(const char* /*domain*/, GLogLevelFlags /*level*/, const char* message, void* /*data*/) {
  for (const char* symptom : {"error in tile", "IO error"}) {
    if (std::strstr(message, symptom) != nullptr) data_was_lost = true;
  }
}

void start_vips() {
  g_log_set_handler("VIPS", G_LOG_LEVEL_MASK, note_warning, nullptr);
  if (VIPS_INIT("clscope") != 0) throw vips::VError();
  vips_cache_set_max(0);  // Nothing is read twice, and cached operations keep files open.
}

using File = decltype(Opened::file);

File open_file(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) refuse(path, error.message());
  if (fs::is_directory(status)) refuse(path, "it is a folder");
  if (!fs::is_regular_file(status)) refuse(path, "it is not an ordinary file");
  if (fs::file_size(path, error) == 0) refuse(path, "the file is empty");

  File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) refuse(path, std::generic_category().message(errno));
  return file;
}

void check_size(const fs::path& path, int64_t width, int64_t height) {
  if (width * height <= kMaxPictureMegapixels * int64_t{1'000'000}) return;
  refuse(path, fmt::format("{}x{} is over the limit of {} megapixels", width, height, kMaxPictureMegapixels));
}

// Admits only the formats that libvips reads correctly. It would also take tables of numbers and documents,
// it turns PFM upside down, and ImageMagick, which it asks last, misses truncation in some formats.
void check_format(const fs::path& path, const std::string& alias) {
  std::string header(26, '\0');
  std::ifstream(alias, std::ios::binary).read(header.data(), std::ssize(header));
  const char* found = vips_foreign_find_load(alias.c_str());
  const std::string_view loader = found != nullptr ? vips_nickname_find(g_type_from_name(found)) : "";

  if (loader == "magickload" && header.starts_with("BM")) {
    // ImageMagick would decode all of it before telling its size. OS/2's short header has 16-bit sides.
    std::array<int32_t, 3> fields{};  // header length, width, height
    std::memcpy(fields.data(), &header[14], sizeof fields);
    const auto field = [&](int index) { return std::abs(int64_t{GINT32_FROM_LE(fields[index])}); };
    if (field(0) > 12) check_size(path, field(1), field(2));
    return;
  }
  constexpr std::array kLoaders{"jpegload", "pngload", "tiffload", "webpload", "heifload",   "gifload",
                                "jp2kload", "jxlload", "ppmload",  "radload",  "openexrload"};
  if (std::ranges::count(kLoaders, loader) == 0 || header.starts_with("PF") || header.starts_with("Pf")) {
    refuse(path, "it is not a picture in a known format, or its header is cut off");
  }
}

bool loaded_by(const VImage& image, std::string_view loader) {
  return std::string_view(image.get_string(VIPS_META_LOADER)).starts_with(loader);
}

// The contents of a PNG's first chunk of this type, or nothing.
std::string png_chunk(const fs::path& path, std::string_view type) {
  constexpr std::streamoff kSignatureBytes = 8, kChecksumBytes = 4;
  constexpr uint32_t kLargest = 1 << 24;
  struct {
    uint32_t big_endian_length;
    std::array<char, 4> type;
  } chunk{};

  std::ifstream file(path, std::ios::binary);
  file.seekg(kSignatureBytes);
  while (file.read(reinterpret_cast<char*>(&chunk), sizeof chunk)) {
    const uint32_t length = GUINT32_FROM_BE(chunk.big_endian_length);
    if (std::string_view(chunk.type.data(), chunk.type.size()) == type && length <= kLargest) {
      std::string contents(length, '\0');
      file.read(contents.data(), length);
      return contents;
    }
    file.seekg(length + kChecksumBytes, std::ios::cur);
  }
  return "";
}

// libvips 8.14 skips a PNG's eXIf chunk, though given the bytes it reads the orientation from them. It also
// takes an animated PNG for a still one.
void add_png_chunks(Opened& opened, const fs::path& path) {
  if (std::string exif = png_chunk(path, "eXIf"); !exif.empty()) {
    exif.insert(0, "Exif\0\0", 6);
    opened.image = opened.image.copy();
    vips_image_set_blob_copy(opened.image.get_image(), VIPS_META_EXIF_NAME, exif.data(), exif.size());
  }
  if (const std::string animation = png_chunk(path, "acTL"); animation.size() == 8) {
    int32_t frames = 0;
    std::memcpy(&frames, animation.data(), sizeof frames);
    opened.pages_in_file = GINT32_FROM_BE(frames);
  }
}

// The sample value of white, where libvips would assume another. It takes a TIFF's floats as linear, but
// their writers encode them as they do integers.
std::optional<double> unusual_white(const VImage& image) {
  if (loaded_by(image, "ppm") && image.get_typeof("ppm-max-value") != 0)
    return image.get_double("ppm-max-value");
  if (!loaded_by(image, "tiff")) return std::nullopt;
  if (vips_band_format_isfloat(image.format())) return 1;
  if (image.format() == VIPS_FORMAT_UINT) return UINT32_MAX;
  return std::nullopt;
}

// libjpeg only warns when a scan ends early or is garbled, and fills the rest with grey. Failing on every
// warning would also refuse the harmless padding that some cameras write.
void throw_if_pixels_were_made_up() {
  if (data_was_lost) throw vips::VError();
  for (const char* symptom : {"premature end", "bad Huffman", "bad arithmetic", "instead of RST"}) {
    if (std::strstr(vips_error_buffer(), symptom) != nullptr) throw vips::VError();
  }
}

// libvips reports a line for each layer that failed; the first is nearest the cause.
std::string first_cause(const std::string& report) {
  const std::regex noise(R"(/dev/fd/\d+: | [`"]/dev/fd/\d+['"]| @ error/.*)");
  return std::regex_replace(report.substr(0, report.find('\n')), noise, "");
}

// Returns the cause, which may be empty, if libvips fails.
std::optional<std::string> attempt(const std::function<void()>& work) {
  // libvips has one error buffer for the whole process, and spreads its work over the cores anyway.
  static std::mutex mutex;
  static std::once_flag started;
  const std::scoped_lock lock(mutex);
  try {
    std::call_once(started, start_vips);
    vips_error_clear();
    data_was_lost = false;
    work();
    throw_if_pixels_were_made_up();
    return std::nullopt;
  } catch (const vips::VError& error) {
    throw_if_stopped();
    return first_cause(error.what());
  }
}

void note_progress(VipsImage* image, VipsProgress* done, Progress* progress) {
  progress->fraction = static_cast<float>(done->percent) / 100;
  if (stop_requested()) vips_image_set_kill(image, TRUE);
}

}  // namespace

void reading(const fs::path& path, const std::function<void()>& work) {
  if (const auto cause = attempt(work)) {
    refuse(path, "the picture is truncated, damaged or of an unsupported kind" +
                     (cause->empty() ? "" : " (" + *cause + ")"));
  }
}

void writing(const fs::path& path, const std::function<void()>& work) {
  if (const auto cause = attempt(work)) throw UsageError("cannot write '{}': {}", path.string(), *cause);
}

Opened open(const fs::path& path, bool all_pages) {
  // libvips and ImageMagick read options into names such as `a[1]` and `png:b`, so they never see the name.
  Opened opened{open_file(path)};
  const std::string alias = fmt::format("/dev/fd/{}", fileno(opened.file.get()));
  check_format(path, alias);
  const auto options = [] {
    return VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL)->set("fail_on", VIPS_FAIL_ON_ERROR);
  };
  opened.image = VImage::new_from_file(alias.c_str(), options());
  check_size(path, opened.image.width(), opened.image.height());
  opened.pages_in_file = vips_image_get_n_pages(opened.image.get_image());
  if (all_pages && opened.pages_in_file > 1) {
    try {
      opened.image = VImage::new_from_file(alias.c_str(), options()->set("n", -1));
      opened.pages = opened.pages_in_file;
      check_size(path, opened.image.width(), opened.image.height());
    } catch (const vips::VError& error) {
      if (!std::regex_search(error.what(), std::regex("differs from page|same size"))) throw;
    }
  }
  if (loaded_by(opened.image, "png")) add_png_chunks(opened, alias);
  return opened;
}

VImage with_usual_range(const VImage& image) {
  const std::optional<double> white = unusual_white(image);
  if (!white || *white == UINT8_MAX || *white == UINT16_MAX) return image;
  VipsInterpretation space = image.interpretation();
  if (space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_XYZ) return image;
  if (space != VIPS_INTERPRETATION_CMYK) {
    space = image.bands() < 3 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
  }
  return image.linear(UINT16_MAX / *white, 0.5)
      .cast(VIPS_FORMAT_USHORT)
      .copy(VImage::option()->set("interpretation", space));
}

bool has_usable_profile(const VImage& image) {
  if (image.get_typeof(VIPS_META_ICC_NAME) == 0) return false;
  size_t size = 0;
  const void* profile = image.get_blob(VIPS_META_ICC_NAME, &size);
  return vips_icc_is_compatible_profile(image.get_image(), profile, size) != 0;
}

VImage to_srgb(const VImage& image, Scalar scalar) {
  const bool deep = scalar == Scalar::kU16;
  if (!has_usable_profile(image))
    return image.colourspace(deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB);
  return image.icc_transform("srgb", VImage::option()->set("embedded", true)->set("depth", deep ? 16 : 8));
}

VImage upright(const VImage& image) {
  // Turning reads rows out of order, which a streaming decoder cannot serve.
  return vips_image_get_orientation(image.get_image()) == 1 ? image : image.copy_memory().autorot();
}

void watch(const VImage& image, Progress& progress) {
  vips_image_set_progress(image.get_image(), TRUE);
  g_signal_connect(image.get_image(), "eval", G_CALLBACK(note_progress), &progress);
}

VImage view_of(const Array& picture) {
  const auto bytes = picture.as();
  return VImage::new_from_memory(
      const_cast<std::byte*>(bytes.data()), bytes.size(), picture.size().x, picture.size().y, 4,
      picture.layout().scalar == Scalar::kU8 ? VIPS_FORMAT_UCHAR : VIPS_FORMAT_USHORT);
}

}  // namespace vips_file

Array load_picture(const std::filesystem::path& path) {
  using namespace vips_file;
  std::optional<Array> picture;
  reading(path, [&] {
    const Opened opened = open(path, false);
    VImage image = to_srgb(with_usual_range(opened.image), Scalar::kU8);
    if (image.bands() == 3) image = image.bandjoin_const({255});
    image = upright(image.extract_band(0, VImage::option()->set("n", 4)).cast(VIPS_FORMAT_UCHAR));
    image.write(view_of(picture.emplace(picture_layout({image.width(), image.height()}))));
  });
  return std::move(picture).value();
}

}  // namespace clscope
