#include "media/picture/exif_vips.hpp"

#include <libexif/exif-data.h>

extern "C" {
#include <libavutil/rational.h>
}

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

namespace clscope::pictures {
namespace {

using Exif = std::unique_ptr<ExifData, void (*)(ExifData*)>;
constexpr std::string_view kExifName("Exif\0\0", 6);
/// A JPEG has 64 KiB for all of its EXIF data.
constexpr std::size_t kLongestExifTag = 1 << 15;

/// Of the main directory's tags, those that say nothing of how a file stores its pixels.
bool is_descriptive(std::uint32_t id) {
  constexpr std::uint32_t kRating = 0x4746;
  constexpr auto kDescriptive = std::to_array<std::uint32_t>(
      {TIFFTAG_DOCUMENTNAME, TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE, TIFFTAG_MODEL, TIFFTAG_SOFTWARE,
       TIFFTAG_DATETIME, TIFFTAG_ARTIST, TIFFTAG_HOSTCOMPUTER, TIFFTAG_COPYRIGHT, kRating});
  return std::ranges::count(kDescriptive, id) > 0 || (id >= EXIF_TAG_XP_TITLE && id <= EXIF_TAG_XP_SUBJECT);
}

std::string with_exif_name(std::string_view exif) {
  return std::string(exif.starts_with(kExifName) || exif.empty() ? "" : kExifName).append(exif);
}

Exif parse_exif(std::string_view bytes) {
  Exif exif(exif_data_new(), exif_data_unref);
  exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
  exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  const std::string named = with_exif_name(bytes);
  exif_data_load_data(exif.get(), reinterpret_cast<const unsigned char*>(named.data()),
                      static_cast<unsigned>(named.size()));
  return exif;
}

std::string bytes_of_exif(const Exif& exif) {
  unsigned char* bytes = nullptr;
  unsigned size = 0;
  exif_data_save_data(exif.get(), &bytes, &size);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  return size == 0 ? "" : std::string(bytes + kExifName.size(), bytes + size);
}

/// libexif frees it.
unsigned char* copy_for_libexif(std::string_view bytes) {
  return static_cast<unsigned char*>(std::memcpy(std::malloc(bytes.size()), bytes.data(), bytes.size()));
}

// EXIF numbers its types as TIFF does.
TiffTag tag_of_entry(const ExifEntry& entry, ExifByteOrder order) {
  TiffTag tag{static_cast<std::uint32_t>(entry.tag), static_cast<TIFFDataType>(entry.format)};
  if (tag.has_bytes()) tag.bytes.assign(entry.data, entry.data + entry.size);
  const unsigned width = exif_format_get_size(entry.format);
  for (unsigned at = 0; width > 1 && at + width <= entry.size; at += width) {
    const unsigned char* value = entry.data + at;
    const auto add_ratio = [&](auto ratio) {
      tag.numbers.push_back(ratio.denominator == 0 ? 0 : 1.0 * ratio.numerator / ratio.denominator);
    };
    if (tag.type == TIFF_SHORT) tag.numbers.push_back(exif_get_short(value, order));
    if (tag.type == TIFF_SSHORT) tag.numbers.push_back(exif_get_sshort(value, order));
    if (tag.type == TIFF_LONG) tag.numbers.push_back(exif_get_long(value, order));
    if (tag.type == TIFF_SLONG) tag.numbers.push_back(exif_get_slong(value, order));
    if (tag.type == TIFF_RATIONAL) add_ratio(exif_get_rational(value, order));
    if (tag.type == TIFF_SRATIONAL) add_ratio(exif_get_srational(value, order));
  }
  return tag;
}

/// It replaces any entry with the same number.
void set_entry(const Exif& exif, ExifIfd directory, const TiffTag& tag) {
  const ExifByteOrder order = exif_data_get_byte_order(exif.get());
  const int width = TIFFDataWidth(tag.type);
  std::string bytes = tag.bytes;
  for (const double number : tag.numbers) {
    std::array<unsigned char, 8> value{};
    const auto whole = static_cast<std::int64_t>(std::clamp(number, -0x1p32, 0x1p32));
    if (tag.type == TIFF_RATIONAL || tag.type == TIFF_SRATIONAL) {
      // libtiff may have rounded it to a float; a limit of 2^22 finds 1/250 again.
      const AVRational ratio = av_d2q(number, 1 << 22);
      exif_set_srational(value.data(), order, {ratio.num, ratio.den});
    } else if (width == 2) {
      exif_set_short(value.data(), order, static_cast<ExifShort>(whole));
    } else if (tag.type == TIFF_LONG || tag.type == TIFF_SLONG) {
      exif_set_long(value.data(), order, static_cast<ExifLong>(whole));
    } else {
      return;
    }
    bytes.append(value.begin(), value.begin() + width);
  }
  if (bytes.empty() || bytes.size() > kLongestExifTag) return;

  const std::unique_ptr<ExifEntry, void (*)(ExifEntry*)> entry(exif_entry_new(), exif_entry_unref);
  entry->tag = static_cast<ExifTag>(tag.id);
  entry->format = static_cast<ExifFormat>(tag.type);
  entry->components = static_cast<unsigned>(bytes.size() / width);
  entry->size = static_cast<unsigned>(bytes.size());
  entry->data = copy_for_libexif(bytes);
  ExifContent* content = exif->ifd[directory];
  exif_content_remove_entry(content, exif_content_get_entry(content, entry->tag));
  exif_content_add_entry(content, entry.get());
}

}  // namespace

VImage with_exif(const VImage& image, std::string_view exif) {
  return with_blob(image, VIPS_META_EXIF_NAME, with_exif_name(exif));
}

std::string current_exif(const VImage& image) {
  std::string_view bytes = blob_of(image, VIPS_META_EXIF_NAME);
  if (bytes.starts_with(kExifName)) bytes.remove_prefix(kExifName.size());
  const Exif exif = parse_exif(bytes);
  const ExifEntry* stored = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  const std::vector orientation{static_cast<double>(vips_image_get_orientation(image.get_image()))};
  if (stored == nullptr ||
      tag_of_entry(*stored, exif_data_get_byte_order(exif.get())).numbers == orientation) {
    return std::string(bytes);
  }
  set_entry(exif, EXIF_IFD_0, {EXIF_TAG_ORIENTATION, TIFF_SHORT, "", orientation});
  set_entry(exif, EXIF_IFD_EXIF, {EXIF_TAG_PIXEL_X_DIMENSION, TIFF_LONG, "", {1.0 * image.width()}});
  set_entry(exif, EXIF_IFD_EXIF, {EXIF_TAG_PIXEL_Y_DIMENSION, TIFF_LONG, "", {1.0 * image.height()}});
  const std::string_view thumbnail = blob_of(image, kThumbnailField);
  std::free(std::exchange(exif->data, thumbnail.empty() ? nullptr : copy_for_libexif(thumbnail)));
  exif->size = static_cast<unsigned>(thumbnail.size());
  return bytes_of_exif(exif);
}

TiffMetadata tags_of_exif(std::string_view bytes) {
  const Exif exif = parse_exif(bytes);
  const auto tags_in = [&](ExifIfd directory) {
    TiffTags tags;
    for (const ExifEntry* entry : std::span(exif->ifd[directory]->entries, exif->ifd[directory]->count)) {
      if (directory != EXIF_IFD_0 || is_descriptive(entry->tag))
        tags.push_back(tag_of_entry(*entry, exif_data_get_byte_order(exif.get())));
    }
    return tags;
  };
  return {tags_in(EXIF_IFD_0), tags_in(EXIF_IFD_EXIF), tags_in(EXIF_IFD_GPS)};
}

std::string exif_of_tags(const TiffMetadata& metadata) {
  const Exif exif = parse_exif("");
  for (const TiffTag& tag : metadata.main) {
    if (is_descriptive(tag.id)) set_entry(exif, EXIF_IFD_0, tag);
  }
  for (const TiffTag& tag : metadata.exif) set_entry(exif, EXIF_IFD_EXIF, tag);
  for (const TiffTag& tag : metadata.gps) set_entry(exif, EXIF_IFD_GPS, tag);
  const bool is_empty =
      std::ranges::all_of(exif->ifd, [](const ExifContent* tags) { return tags->count == 0; });
  return is_empty ? "" : bytes_of_exif(exif);
}

}  // namespace clscope::pictures
