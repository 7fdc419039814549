#include "media/picture/library_vips.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <mutex>
#include <optional>
#include <regex>

#include "platform/error.hpp"
#include "platform/stop.hpp"

namespace clscope::pictures {
namespace {

// libvips 8.14 may blank the last rows when their decoder fails, and only warn.
std::atomic<bool> data_was_lost = false;

void note_warning(const char* /*domain*/, GLogLevelFlags /*level*/, const char* message, void* /*data*/) {
  if (std::strstr(message, "error in tile") != nullptr) data_was_lost = true;
}

void start_vips() {
  g_log_set_handler("VIPS", G_LOG_LEVEL_MASK, note_warning, nullptr);
  if (VIPS_INIT("clscope") != 0) throw vips::VError();
  vips_cache_set_max(0);  // Nothing is read twice, and cached operations keep files open.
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
  const std::regex noise(R"(/dev/fd/\d+: | [`"]/dev/fd/\d+['"])");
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

void* copy_field(VipsImage* /*from*/, const char* name, GValue* value, void* to) {
  static const VImage only_built_in_fields = VImage::new_memory();
  if (only_built_in_fields.get_typeof(name) == 0 && std::string_view(name) != VIPS_META_EXIF_NAME) {
    vips_image_set(static_cast<VipsImage*>(to), name, value);
  }
  return nullptr;
}

}  // namespace

void reading(const std::filesystem::path& path, const std::function<void()>& work) {
  if (const auto cause = attempt(work)) {
    refuse_input(path, "the picture is truncated, damaged or of an unsupported kind" +
                           (cause->empty() ? "" : " (" + *cause + ")"));
  }
}

void writing(const std::filesystem::path& path, const std::function<void()>& work) {
  if (const auto cause = attempt(work)) throw UsageError("cannot write '{}': {}", path.string(), *cause);
}

void refuse_input(const std::filesystem::path& path, std::string_view cause) {
  throw UsageError("cannot read '{}': {}", path.string(), cause);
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

VImage allocate_image(Extent size, int bands, VipsBandFormat format) {
  VImage image = VImage::new_memory();
  vips_image_init_fields(image.get_image(), size.x, size.y, bands, format, VIPS_CODING_NONE,
                         VIPS_INTERPRETATION_MULTIBAND, 1, 1);
  if (vips_image_write_prepare(image.get_image()) != 0) throw vips::VError();
  return image;
}

VImage in_memory(const VImage& image, Progress& progress) {
  if (vips_image_ispartial(image.get_image()) == 0) return image;
  VImage computed = VImage::new_memory();
  watch(computed, progress);
  image.write(computed);
  vips_image_set_progress(computed.get_image(), FALSE);
  throw_if_stopped();  // An interrupted decoder may stop without an error.
  computed.remove(VIPS_META_SEQUENTIAL);
  return computed;
}

std::byte* row_of(const VImage& image, int y) {
  return static_cast<std::byte*>(const_cast<void*>(image.data())) +
         VIPS_IMAGE_SIZEOF_LINE(image.get_image()) * y;
}

VImage placeholder(Extent size, int bands, VipsBandFormat format) {
  return VImage::black(size.x, size.y, VImage::option()->set("bands", bands)).cast(format);
}

VImage with_metadata_of(const VImage& original, const VImage& pixels) {
  // EXIF goes first, because libvips sets the orientation, resolution and thumbnail from it.
  VImage image = with_blob(pixels, VIPS_META_EXIF_NAME, blob_of(original, VIPS_META_EXIF_NAME));
  vips_image_map(original.get_image(), copy_field, image.get_image());
  image.set(VIPS_META_ORIENTATION, vips_image_get_orientation(original.get_image()));
  image.remove(VIPS_META_SEQUENTIAL);
  return image.copy(VImage::option()
                        ->set("interpretation", original.interpretation())
                        ->set("xres", original.xres())
                        ->set("yres", original.yres()));
}

VImage with_resolution(const VImage& image, double across, double down) {
  constexpr double kMost = 1e6;  // libvips takes no more.
  return image.copy(
      VImage::option()->set("xres", std::min(across, kMost))->set("yres", std::min(down, kMost)));
}

VImage some_bands(const VImage& image, int first, int count) {
  return count == image.bands() ? image : image.extract_band(first, VImage::option()->set("n", count));
}

std::string_view blob_of(const VImage& image, const char* field) {
  if (image.get_typeof(field) == 0) return {};
  std::size_t size = 0;
  const void* bytes = image.get_blob(field, &size);
  return {static_cast<const char*>(bytes), size};
}

VImage with_blob(const VImage& image, const char* field, std::string_view bytes) {
  VImage copy = image.copy();
  copy.remove(field);
  if (!bytes.empty()) vips_image_set_blob_copy(copy.get_image(), field, bytes.data(), bytes.size());
  return copy;
}

std::string encode_with_vips(const VImage& image, const std::string& encoder) {
  void* bytes = nullptr;
  std::size_t size = 0;
  image.write_to_buffer(encoder.c_str(), &bytes, &size);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, g_free);
  return {static_cast<const char*>(bytes), size};
}

}  // namespace clscope::pictures
