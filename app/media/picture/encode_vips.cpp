
#include <algorithm>

#include "media/picture/codecs_vips.hpp"
#include "media/picture/exif_vips.hpp"
#include "media/picture/png_chunks.hpp"
#include "platform/error.hpp"

namespace clscope::pictures {
namespace {

std::string encoder_for(const Destination& destination, int quality, const Page& page) {
  const int bits = page.type.bits;
  // HEVC's scale runs high: beyond about 75 it only gets slow and large.
  const std::string lossy =
      quality == 100 ? "lossless"
                     : fmt::format("Q={}", destination.is("HEIC") ? divide_up(3 * quality, 4) : quality);
  std::string extension(destination.format.usual_extension());
  if (destination.is("PNG")) {
    const bool is_packed = page.image.bands() == 1 && (bits == 1 || bits == 2 || bits == 4);
    // On denoised photos, one filter and the lightest deflate beat the defaults in both time and size.
    return fmt::format(".png[compression=1,filter=up,bitdepth={}]", is_packed ? bits : bits <= 8 ? 8 : 16);
  }
  if (destination.is("JPEG")) return fmt::format(".jpg[Q={}]", quality);
  if (destination.is("WebP")) return fmt::format(".webp[{},effort=2]", lossy);
  if (destination.is("AVIF") || destination.is("HEIC")) {
    // libheif 1.15 aborts on a 10-bit AVIF with full chroma.
    const int depth = bits <= 8 ? 8 : bits <= 10 && destination.is("HEIC") ? 10 : 12;
    return fmt::format("{}[{},effort=1,bitdepth={}]", extension, lossy, depth);
  }
  if (destination.is("JPEG XL")) return fmt::format(".jxl[{},effort=3]", lossy);
  if (destination.is("JPEG 2000")) return ".jp2[lossless]";
  if (destination.is("GIF")) return ".gif[interpalette_maxerror=0]";
  return extension;
}

bool is_netpbm(const Destination& destination) {
  return destination.is("PPM") || destination.is("PGM") || destination.is("PBM");
}

/// libvips writes no white but 255 and 65535, and garbles a bitmap's rows.
std::string encode_netpbm(const Page& page, const Destination& destination, Progress& progress) {
  const int white = page.netpbm_white.value_or((1 << page.type.bits) - 1);
  VImage image = shrunk_to(page.image, white);
  if (destination.is("PPM") && page.colours == 1) image = VImage::bandjoin({image, image, image});
  if (image.format() == VIPS_FORMAT_USHORT && vips_amiMSBfirst() == 0) image = image.byteswap();
  const auto [width, height, depth] = size_of(image);
  std::string file = fmt::format("P{}\n{} {}\n{}\n", image.bands() == 1 ? 5 : 6, width, height, white);
  if (destination.is("PBM")) {
    file = fmt::format("P4\n{} {}\n", width, height);
    const VImage black = ((image == 0) & 1).embed(0, 0, 8 * divide_up(width, 8), height);
    image = black.bandfold(VImage::option()->set("factor", 8))
                .recomb(VImage::new_matrixv(8, 1, 128., 64., 32., 16., 8., 4., 2., 1.))
                .cast(VIPS_FORMAT_UCHAR);
  }
  const std::size_t header = file.size();
  file.resize(header + VIPS_IMAGE_SIZEOF_IMAGE(image.get_image()));
  const VImage target = VImage::new_from_memory(&file[header], file.size() - header, image.width(), height,
                                                image.bands(), image.format());
  watch(target, progress);
  image.write(target);
  return file;
}

bool libheif_writes(VipsForeignHeifCompression compression) {
  try {
    vips_area_unref(VIPS_AREA(VImage::black(64, 64).heifsave_buffer(
        VImage::option()->set("effort", 0)->set("compression", compression))));
    return true;
  } catch (const vips::VError&) {
    vips_error_clear();
    return false;
  }
}

bool has_encoder(const Destination& destination) {
  if (vips_foreign_find_save(std::string(destination.format.usual_extension()).c_str()) == nullptr)
    return false;
  // libvips offers both of these if libheif can write either. Each is tried once, however many files follow.
  if (destination.is("AVIF")) {
    static const bool writes_av1 = libheif_writes(VIPS_FOREIGN_HEIF_COMPRESSION_AV1);
    return writes_av1;
  }
  if (destination.is("HEIC")) {
    static const bool writes_hevc = libheif_writes(VIPS_FOREIGN_HEIF_COMPRESSION_HEVC);
    return writes_hevc;
  }
  return true;
}

}  // namespace

void require_encoder(const Destination& destination) {
  if (destination.is("TIFF") || destination.is("OpenEXR") || destination.is("BMP") || is_netpbm(destination))
    return;
  if (has_encoder(destination)) return;
  throw UsageError("cannot write '{}': this system's libvips was built without an encoder for {}",
                   destination.path.string(), destination.format.name);
}

int most_bits(const Destination& destination) {
  if (destination.is("AVIF") || destination.is("HEIC")) return 12;
  return destination.format.holds(Format::k16Bits) ? 16 : 8;
}

std::string encode(std::span<const Page> pages, const Destination& destination, int quality,
                   Progress& progress) {
  if (destination.is("TIFF")) return encode_tiff({pages.begin(), pages.end()}, progress);
  if (destination.is("OpenEXR")) return encode_exr(pages, progress);
  const Page& first = pages.front();
  if (destination.is("BMP")) return encode_bmp(first, progress);
  if (is_netpbm(destination)) return encode_netpbm(first, destination, progress);

  VImage image = first.image;
  if (pages.size() > 1) {
    std::vector<VImage> images;
    std::ranges::transform(pages, std::back_inserter(images), &Page::image);
    image = VImage::arrayjoin(images, VImage::option()->set("across", 1));
  }
  if (first.type.kind == SampleType::kFloat) {
    // libvips writes floats only under this label. A profile says what they really mean.
    if (first.colours == 1) image = VImage::bandjoin({image, image, image});
    image = image.copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_scRGB));
    if (destination.is("Radiance HDR")) image = image.float2rad();
  }

  image = image.copy();
  image.set(VIPS_META_PAGE_HEIGHT, first.image.height());
  for (const char* stale : {"palette-bit-depth", "palette", "bits-per-sample"}) image.remove(stale);
  watch(image, progress);
  std::string file = encode_with_vips(image, encoder_for(destination, quality, first));
  if (destination.is("PNG")) {
    set_png_exif(file, current_exif(image));
    set_png_resolution(file, image.xres(), image.yres());
  }
  return file;
}

}  // namespace clscope::pictures
