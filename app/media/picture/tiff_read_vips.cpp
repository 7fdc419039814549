#include <algorithm>
#include <array>
#include <regex>

#include "media/picture/codecs_vips.hpp"
#include "platform/stop.hpp"

namespace clscope::pictures {
namespace {

/// "m" reads the file where libtiff would map it, which counts against memory.
auto reader_of(const std::filesystem::path& path) {
  return
      [name = path.string()](TIFFOpenOptions* options) { return TIFFOpenExt(name.c_str(), "rm", options); };
}

/// Decodes the current directory's strips or tiles, whatever their order and planes.
VImage read_blocks(const TiffHandle& file, Extent size, int bands, SampleType type, Progress& progress) {
  TIFF* tiff = file.get();
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  const auto block_width = is_tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : size.x;
  const auto block_height = file.field<std::uint32_t>(is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  const int planes = file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? bands : 1;
  const std::size_t row_bytes = (std::size_t{block_width} * (bands / planes) * type.bits + 7) / 8;
  file.require(block_width > 0 && block_height > 0);

  VImage image = allocate_image(size, bands, type.in_memory());
  const std::size_t sample_bytes = vips_format_sizeof(image.format());
  std::vector<std::byte> block;
  std::vector<std::byte> plane_row(size.x * sample_bytes);
  for (std::size_t top = 0; top < std::size_t(size.y); top += block_height) {
    progress.reach(static_cast<double>(top) / size.y, 0);
    const std::size_t rows = std::min<std::size_t>(block_height, size.y - top);
    block.resize((is_tiled ? block_height : rows) * row_bytes);
    for (std::uint32_t left = 0; left < std::uint32_t(size.x); left += block_width) {
      const std::size_t count = std::size_t{std::min(block_width, size.x - left)} * (bands / planes);
      for (std::uint16_t plane = 0; plane < planes; ++plane) {
        const auto y = static_cast<std::uint32_t>(top);
        const tmsize_t wanted = std::ssize(block);
        file.require(wanted == (is_tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, y, 0, plane),
                                                               block.data(), wanted)
                                         : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane),
                                                                block.data(), wanted)));
        for (std::size_t row = 0; row < rows; ++row) {
          std::byte* to =
              row_of(image, static_cast<int>(top + row)) + (std::size_t{left} * bands + plane) * sample_bytes;
          unpack_samples(type, &block[row * row_bytes], planes == 1 ? to : plane_row.data(), count);
          if (planes > 1) copy_samples(plane_row.data(), 1, to, planes, count, sample_bytes);
        }
      }
    }
  }
  return image;
}

/// libtiff brings subsampled YCbCr up to full size only here.
VImage read_as_rgb(const TiffHandle& file, Extent size) {
  const VImage rgba = allocate_image(size, 4, VIPS_FORMAT_UCHAR);
  file.require(TIFFReadRGBAImageOriented(file.get(), size.x, size.y,
                                         reinterpret_cast<std::uint32_t*>(row_of(rgba, 0)),
                                         file.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1) != 0);
  return some_bands(rgba, 0, 3);
}

std::vector<std::uint16_t> colour_map_of(const TiffHandle& file, int bits) {
  std::array<const std::uint16_t*, 3> colours{};
  file.require(bits <= 16 &&
               TIFFGetField(file.get(), TIFFTAG_COLORMAP, &colours[0], &colours[1], &colours[2]) != 0);
  std::vector<std::uint16_t> map;
  for (const std::uint16_t* levels : colours) map.insert(map.end(), levels, levels + (1 << bits));
  return map;
}

/// Whether the colours run smoothly, so that the samples are measurements which the map only tints.
bool is_gradient(const std::vector<std::uint16_t>& map) {
  const std::size_t count = map.size() / 3;
  const int largest_step = std::ranges::max(map) / 8;
  for (std::size_t at = 1; at < map.size(); ++at) {
    if (at % count != 0 && std::abs(map[at] - map[at - 1]) > largest_step) return false;
  }
  return true;
}

/// Returns the map as an image for maplut. Writers make 16 bits of 8 by a factor of 257, 256 or even 1.
VImage lookup_table_of(const std::vector<std::uint16_t>& map) {
  const int count = static_cast<int>(map.size() / 3);
  VImage table = allocate_image({count, 1}, 3, VIPS_FORMAT_USHORT);
  auto* levels = reinterpret_cast<std::uint16_t*>(row_of(table, 0));
  for (int at = 0; at < 3 * count; ++at) levels[at % count * 3 + at / count] = map[at];
  for (const int factor : {1, 257, 256}) {
    if (std::ranges::all_of(map, [&](int level) { return level % factor == 0 && level / factor < 256; }))
      return (table / factor + 0.5).cast(VIPS_FORMAT_UCHAR);
  }
  return table;
}

/// The tags of the EXIF or GPS directory. libtiff leaves its page for them, so `file` is a second handle.
TiffTags read_private_directory(const TiffHandle& file, std::uint64_t offset, int (*read)(TIFF*, toff_t)) {
  return offset != 0 && read(file.get(), offset) != 0 ? read_tags(file.get()) : TiffTags();
}

SampleType sample_type_of(const TiffHandle& file, const std::filesystem::path& path) {
  const auto format = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if (format > SAMPLEFORMAT_VOID) refuse_input(path, "its samples are complex numbers");
  const SampleType type{format == SAMPLEFORMAT_IEEEFP ? SampleType::kFloat
                        : format == SAMPLEFORMAT_INT  ? SampleType::kSigned
                                                      : SampleType::kUnsigned,
                        file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)};
  const int bits = type.bits;
  if (!type.is_level() && bits != 16 && bits != 32 && bits != 64 &&
      type != SampleType{SampleType::kSigned, 8})
    refuse_input(path, fmt::format("samples of its kind cannot be read at {} bits", bits));
  return type;
}

/// Sets the page's colour model, and wraps its decoder in what the model needs. Unless the page `is_kept` in
/// a TIFF, it becomes plain grey, RGB or CMYK.
void interpret_colours(Page& page, TiffDirectory& directory, bool is_kept,
                       const std::filesystem::path& path) {
  const auto then = [&](const std::function<VImage(const VImage&)>& convert) {
    page.decoder = [decode = page.decoder, convert](Progress& progress) { return convert(decode(progress)); };
  };
  const auto convert_colours = [&](const std::function<VImage(const VImage&)>& convert) {
    then([convert, count = page.colours](const VImage& image) {
      const VImage colours = convert(some_bands(image, 0, count));
      return image.bands() > count ? colours.bandjoin(some_bands(image, count, image.bands() - count))
                                   : colours;
    });
  };
  const int bands = page.image.bands();
  const int bits = page.type.bits;
  const std::uint16_t model = directory.photometric;
  const bool is_lab = model == PHOTOMETRIC_CIELAB || model == PHOTOMETRIC_ICCLAB;
  const bool is_cmyk = model == PHOTOMETRIC_SEPARATED && bands - std::ssize(directory.extra_samples) == 4;
  const bool is_grey = model == PHOTOMETRIC_MINISBLACK || model == PHOTOMETRIC_MINISWHITE ||
                       model == PHOTOMETRIC_MASK || model == PHOTOMETRIC_PALETTE;
  page.colours = is_cmyk ? 4 : is_grey || bands < 3 || model == PHOTOMETRIC_SEPARATED ? 1 : 3;
  if (!is_kept && !is_grey && !is_cmyk && !is_lab && model != PHOTOMETRIC_RGB)
    refuse_input(path, "it is not grey, RGB, CMYK or CIELAB, so it can only be denoised into another TIFF");

  if (model == PHOTOMETRIC_PALETTE && !(is_kept && is_gradient(directory.colour_map))) {
    const VImage table = lookup_table_of(std::exchange(directory.colour_map, {}));
    then([table, bits](const VImage& image) {
      VImage colours = image[0].maplut(table);
      if (image.bands() == 1) return colours;
      const VImage others = some_bands(image, 1, image.bands() - 1).cast(table.format());
      return colours.bandjoin(stretched_from(others, (1 << bits) - 1));
    });
    directory.photometric = PHOTOMETRIC_RGB;
    std::erase_if(directory.metadata.main,
                  [](const TiffTag& tag) { return tag.id == TIFFTAG_MAXSAMPLEVALUE; });
    page.colours = 3;
    page.type = SampleType::of(table.format());
    page.image = placeholder(size_of(page.image), bands + 2, table.format());
    return;
  }
  if (page.type.is_level())
    then([bits](const VImage& image) { return stretched_from(image, (1 << bits) - 1); });
  if (model == PHOTOMETRIC_MINISWHITE && !is_kept && page.type.is_level())
    convert_colours([](const VImage& grey) { return grey.invert(); });
  if (model == PHOTOMETRIC_CIELAB && page.colours == 3 && page.type.is_level()) then(with_lab_signs_flipped);
  if (is_lab && !is_kept && page.colours == 3) {
    const double white = page.type.is_level() ? page.white() : 0;
    convert_colours([white](const VImage& stored) {
      const double unit = 256 / (white + 1);
      const VImage lab = white == 0 ? stored : stored.linear({100 / white, unit, unit}, {0, -128, -128});
      const VImage light = lab.copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_LAB))
                               .colourspace(VIPS_INTERPRETATION_scRGB);
      return white == 0 ? srgb_encoded(light) : (srgb_encoded(light) * white + 0.5).cast(stored.format());
    });
  }
}

/// Asks libtiff for ordinary samples where a codec has its own kind. It forgets that with each directory.
void choose_codec_output(const TiffHandle& file) {
  const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (compression == COMPRESSION_JPEG) TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  if (compression == COMPRESSION_SGILOG || compression == COMPRESSION_SGILOG24)
    TIFFSetField(file.get(), TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
}

/// Walks a file's directories, and makes a page of each.
class TiffPages {
 public:
  TiffPages(const std::filesystem::path& path, Destination* destination)
      : path_(path),
        destination_(destination),
        is_kept_(destination != nullptr && destination->is("TIFF")),
        limit_(path),
        file_(std::make_shared<TiffHandle>(reader_of(path))),
        private_directories_(reader_of(path)) {}

  Picture read() {
    TIFF* tiff = file_->get();
    std::vector<std::vector<std::uint64_t>> below;
    std::vector<Page> main_pages;
    while (true) {
      throw_if_stopped();
      std::uint16_t count = 0;
      const std::uint64_t* offsets = nullptr;
      TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets);
      below.emplace_back(offsets, offsets + count);
      main_pages.push_back(current_page(count));
      if (destination_ == nullptr) return {main_pages};
      if (TIFFLastDirectory(tiff) != 0) break;
      file_->require(TIFFReadDirectory(tiff) != 0);
    }
    refuse_hidden_planes(main_pages);
    for (std::size_t number = 0; number < main_pages.size(); ++number) {
      picture_.pages.push_back(std::move(main_pages[number]));
      for (const std::uint64_t offset : below[number]) {
        file_->require(TIFFSetSubDirectory(tiff, offset) != 0);
        picture_.pages.push_back(current_page(0));
      }
    }
    return std::move(picture_);
  }

 private:
  /// Some programs store a whole stack behind one directory, where libtiff sees only its first plane.
  void refuse_hidden_planes(const std::vector<Page>& pages) const {
    constexpr std::uint32_t kMetaMorphPlanes = 33629;
    const TiffTags& tags = pages.front().tiff->metadata.main;
    const std::string start = find_tag(tags, TIFFTAG_IMAGEDESCRIPTION).bytes.substr(0, 1000);
    static const std::regex stack(R"(^ImageJ=.*\nimages=([2-9]|\d\d)|"truncated": true)");
    if (pages.size() == 1 &&
        (std::regex_search(start, stack) || find_tag(tags, kMetaMorphPlanes).numbers.size() > 1))
      refuse_input(path_, "it holds a stack of pictures behind one page; save it with a page for each");
  }

  [[nodiscard]] TiffDirectory current_directory() const {
    TIFF* tiff = file_->get();
    TiffDirectory directory{
        .photometric = file_->field<std::uint16_t>(TIFFTAG_PHOTOMETRIC),
        .is_planar = file_->field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
        .is_big_tiff = TIFFIsBigTIFF(tiff) != 0,
        .is_big_endian = TIFFIsBigEndian(tiff) != 0};
    if (std::uint16_t model = 0; TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &model) == 0) {
      directory.photometric = PHOTOMETRIC_MINISBLACK;
    }
    directory.metadata = {
        read_tags(tiff),
        read_private_directory(private_directories_, file_->field<std::uint64_t>(TIFFTAG_EXIFIFD),
                               TIFFReadEXIFDirectory),
        read_private_directory(private_directories_, file_->field<std::uint64_t>(TIFFTAG_GPSIFD),
                               TIFFReadGPSDirectory)};
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    directory.extra_samples.assign(kinds, kinds + count);
    if (TIFFIsTiled(tiff) != 0) {
      const auto width = file_->field<std::uint32_t>(TIFFTAG_TILEWIDTH);
      const auto height = file_->field<std::uint32_t>(TIFFTAG_TILELENGTH);
      PixelLimit(path_).add(width, height, file_->field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL));
      if (width % 16 == 0 && height % 16 == 0)
        directory.tile = {static_cast<int>(width), static_cast<int>(height)};
    }
    return directory;
  }

  Page current_page(int subdirectories) {
    const TiffHandle& file = *file_;
    const auto width = file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    const auto height = file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    const int bands = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    limit_.add(width, height, bands);
    const Extent size{static_cast<int>(width), static_cast<int>(height)};
    TiffDirectory directory = current_directory();
    directory.subdirectories = subdirectories;
    file.require(true);
    refuse_unreadable(directory, compression);
    picture_.is_lossy |= compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG;

    choose_codec_output(file);
    Page page{.type = sample_type_of(file, path_)};
    page.image = placeholder(size, bands, page.type.in_memory());
    page.is_preview = (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
    bool needs_rgb_reader = false;
    if (directory.photometric == PHOTOMETRIC_YCBCR && bands == 3) {
      std::array<std::uint16_t, 2> subsampling{};
      TIFFGetFieldDefaulted(file.get(), TIFFTAG_YCBCRSUBSAMPLING, &subsampling[0], &subsampling[1]);
      const bool codec_converts = compression == COMPRESSION_JPEG && !directory.is_planar;
      needs_rgb_reader = !codec_converts && !(is_kept_ && subsampling[0] * subsampling[1] == 1);
      if (codec_converts || needs_rgb_reader) directory.photometric = PHOTOMETRIC_RGB;
    }
    page.decoder = [input = file_, offset = TIFFCurrentDirOffset(file.get()), size, bands, type = page.type,
                    needs_rgb_reader](Progress& progress) {
      input->require(TIFFSetSubDirectory(input->get(), offset) != 0);
      choose_codec_output(*input);
      return needs_rgb_reader ? read_as_rgb(*input, size) : read_blocks(*input, size, bands, type, progress);
    };

    if (directory.photometric == PHOTOMETRIC_LOGL || directory.photometric == PHOTOMETRIC_LOGLUV) {
      page.linear_light = kSrgbPrimaries;
      directory.photometric = bands == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
      page.decoder = [decode = page.decoder](Progress& progress) {
        const VImage xyz = decode(progress);
        return xyz.bands() == 3 ? (xyz * 100).XYZ2scRGB() : xyz;
      };
    }
    if (directory.photometric == PHOTOMETRIC_PALETTE)
      directory.colour_map = colour_map_of(file, page.type.bits);
    interpret_colours(page, directory, is_kept_, path_);
    const std::vector<std::uint16_t>& extra = directory.extra_samples;
    page.has_alpha = !extra.empty() && page.image.bands() == page.colours + std::ssize(extra) &&
                     extra[0] != EXTRASAMPLE_UNSPECIFIED;
    page.is_premultiplied = page.has_alpha && extra[0] == EXTRASAMPLE_ASSOCALPHA;
    page.image = with_tiff_metadata(page.image, directory.metadata);
    if (destination_ != nullptr && !is_kept_) {
      if (directory.photometric == PHOTOMETRIC_CIELAB || directory.photometric == PHOTOMETRIC_ICCLAB)
        destination_->refuse("CIELAB colours");
      if (directory.photometric == PHOTOMETRIC_MINISWHITE && !page.type.is_level())
        destination_->refuse("samples of this type whose least is white");
    }
    page.tiff = std::make_shared<TiffDirectory>(std::move(directory));
    return page;
  }

  void refuse_unreadable(const TiffDirectory& directory, std::uint16_t compression) const {
    const TiffTags& tags = directory.metadata.main;
    const bool is_raw =
        find_tag(tags, TIFFTAG_DNGVERSION).id != 0 || directory.photometric == PHOTOMETRIC_CFA;
    if (destination_ != nullptr && is_raw) refuse_input(path_, "it is a camera's raw file; develop it first");
    if (destination_ != nullptr && file_->field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1)
      refuse_input(path_, "it holds a volume in one page; save it with a page for each slice");
    if (TIFFIsCODECConfigured(compression) == 0)
      refuse_input(path_, fmt::format("libtiff cannot decode its compression, number {}", compression));
  }

  std::filesystem::path path_;
  Destination* destination_;
  bool is_kept_;  ///< Whether the destination is a TIFF too.
  PixelLimit limit_;
  std::shared_ptr<const TiffHandle> file_;
  TiffHandle private_directories_;
  Picture picture_;
};

}  // namespace

bool is_tiff(std::string_view start_of_file) {
  using namespace std::string_view_literals;
  return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                            start_of_file.substr(0, 4)) > 0;
}

Picture open_tiff(const std::filesystem::path& path, Destination* destination) {
  return TiffPages(path, destination).read();
}

}  // namespace clscope::pictures
