#pragma once

// Reading and writing each format of picture.

#include <span>
#include <string>

#include "media/picture/page_vips.hpp"
#include "media/picture/tiff_tags_vips.hpp"

namespace clscope::pictures {

// TIFF goes through libtiff, because libvips misreads some layouts and writes few types and tags.

/// What a page of a TIFF file has besides its samples.
struct TiffDirectory {
  TiffMetadata metadata;
  std::uint16_t photometric = PHOTOMETRIC_MINISBLACK;
  std::vector<std::uint16_t> extra_samples;
  std::vector<std::uint16_t> colour_map;  ///< All reds, then the greens, then the blues.
  bool is_planar = false;
  std::optional<Extent> tile;
  int subdirectories = 0;  ///< How many of the following pages hang below this one, as a pyramid's levels do.
  bool is_big_tiff = false;
  bool is_big_endian = false;
};

bool is_tiff(std::string_view start_of_file);
/// Does for a TIFF file what open_picture describes.
Picture open_tiff(const std::filesystem::path& path, Destination* destination);
std::string encode_tiff(std::vector<Page> pages, Progress& progress);

/// Converts consecutive samples from the file's type to the one that holds it in memory, and back. Levels
/// keep their numbers. Throws vips::VError for a 64-bit integer that a double cannot hold.
void unpack_samples(SampleType type, const std::byte* from, std::byte* to, std::size_t count);
void pack_samples(SampleType type, const std::byte* from, std::byte* to, std::size_t count);
/// Copies `count` samples of `size` bytes, which lie `from_step` and `to_step` samples apart.
void copy_samples(const std::byte* from, std::size_t from_step, std::byte* to, std::size_t to_step,
                  std::size_t count, std::size_t size);

/// CIELAB's a and b are signed. Flipping their top bit makes levels of them, and back again.
VImage with_lab_signs_flipped(const VImage& lab);

// OpenEXR goes through its own library, because libvips reads only RGBA, as halves, and writes none.
// Each layer of colour, such as "R G B A" or "diffuse.R diffuse.G diffuse.B", is a page.

bool is_exr(std::string_view start_of_file);
/// Does for an OpenEXR file what open_picture describes.
Picture open_exr(const std::filesystem::path& path, Destination* destination);
/// The pages hold floats. If they came from OpenEXR, all else in that file is written with them.
std::string encode_exr(std::span<const Page> pages, Progress& progress);

// libvips has no BMP of its own. It would need ImageMagick, which is larger than the rest of clscope.

bool is_bmp(std::string_view start_of_file);
/// The picture is grey if all its pixels are.
Picture open_bmp(const std::filesystem::path& path);
/// The page has 8 bits.
std::string encode_bmp(const Page& page, Progress& progress);

/// Whether a file that starts so is a PBM, PGM, PPM or PFM.
bool starts_netpbm(std::string_view start);

/// A page for each picture in the file, or for the first alone. libvips's own loader stops after one, fails
/// on two comments in a row, garbles a bitmap's rows and makes up missing numbers, so it is given only the
/// samples. `alias` is a name for the open file that libvips reads no options into.
Picture open_netpbm(const std::filesystem::path& path, const std::string& alias, bool first_only);

/// Throws UsageError if libvips was built without the destination's encoder.
void require_encoder(const Destination& destination);

/// The most bits that a level is written with.
int most_bits(const Destination& destination);

/// The bytes of the file, for pages that have been through convert_page. `quality` is for lossy formats,
/// from 1 to 100; at 100 those that can be lossless are. Call it within writing().
std::string encode(std::span<const Page> pages, const Destination& destination, int quality,
                   Progress& progress);

// What becomes of a page whose destination cannot hold it as it is. It may lose precision; if it would lose
// anything else, these throw the UsageError that names a format which can hold it.

/// Refuses what the headers already rule out, and leaves out previews that have no place.
void check_pages(std::vector<Page>& pages, Destination& destination);

/// Converts a decoded page to what the destination holds.
void convert_page(Page& page, Destination& destination, Progress& progress);

/// A decoded page as 8-bit sRGB with straight alpha, for the screen. This alone may clip.
VImage for_display(Page page, Progress& progress);

}  // namespace clscope::pictures
