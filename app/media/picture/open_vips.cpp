#include <jxl/decode_cxx.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>

#include "media/picture/codecs_vips.hpp"
#include "media/picture/exif_vips.hpp"
#include "media/picture/jpeg_extras.hpp"
#include "media/picture/page_vips.hpp"
#include "media/picture/png_chunks.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"

namespace clscope::pictures {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr const char* kMainPictureOnly = "only the main picture was taken, without its gain map or depth map";

/// An input that is open, and the libvips loader for it.
class Input {
 public:
  explicit Input(const fs::path& file) : path(file) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) refuse_input(path, error.message());
    if (fs::is_directory(status)) refuse_input(path, "it is a folder");
    if (!fs::is_regular_file(status)) refuse_input(path, "it is not an ordinary file");
    if (fs::file_size(path, error) == 0) refuse_input(path, "the file is empty");
    file_ = std::make_shared<Descriptor>(path);
    if (file_->number() < 0) refuse_input(path, std::generic_category().message(errno));
    alias_ = file_->alias();
    std::ifstream(alias_, std::ios::binary).read(start.data(), std::ssize(start));
  }

  /// Admits only the formats that libvips reads correctly. It would also take tables of numbers and
  /// documents.
  [[nodiscard]] std::string choose_loader() const {
    // libvips 8.18 would give one with a gain map to uhdrload, and encode that map again when it saves.
    if (start.starts_with("\xFF\xD8\xFF")) return "jpegload";
    // Given a name, this search would take its end for options, as in `a[1]`.
    const char* found =
        vips_foreign_find_load_source(vips::VSource::new_from_file(alias_.c_str()).get_source());
    std::string loader = found != nullptr ? vips_nickname_find(g_type_from_name(found)) : "";
    loader = loader.substr(0, loader.find("_source"));
    constexpr std::array kLoaders{"pngload",  "webpload", "heifload", "gifload",
                                  "jp2kload", "jxlload",  "radload"};
    if (std::ranges::count(kLoaders, loader) == 0) {
      refuse_input(path, "it is not a picture in a known format, or its header is cut off");
    }
    return loader;
  }

  /// Returns an image that is decoded as it is read, once and from the top down. It keeps the file open.
  [[nodiscard]] VImage load(const std::string& loader, vips::VOption* options = VImage::option()) const {
    VImage image;
    VImage::call(loader.c_str(), options->set("filename", alias_.c_str())
                                     ->set("out", &image)
                                     ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                     ->set("fail_on", VIPS_FAIL_ON_ERROR));
    g_object_set_data_full(G_OBJECT(image.get_image()), "clscope-file", new std::shared_ptr(file_),
                           [](void* file) { delete static_cast<std::shared_ptr<Descriptor>*>(file); });
    return image;
  }

  [[nodiscard]] const std::string& alias() const { return alias_; }

  fs::path path;
  std::string start = std::string(1 << 16, '\0');  ///< The first bytes, and zeros if the file is shorter.

 private:
  std::shared_ptr<Descriptor> file_;
  /// The name by which libvips opens the file again.
  std::string alias_;
};

Page page_of(const VImage& loaded) {
  Page page{.image = loaded};
  if (loaded.coding() == VIPS_CODING_RAD) {
    page.image = loaded.rad2float();
    page.linear_light = kSrgbPrimaries;
  }
  // The WebP loader forgets the resolution that it found in the EXIF data.
  if (loaded.get_string(VIPS_META_LOADER) == "webpload"sv) {
    page.image = with_exif(loaded, blob_of(loaded, VIPS_META_EXIF_NAME));
  }
  const int bands = page.image.bands();
  page.colours = bands < 3 ? 1 : loaded.guess_interpretation() == VIPS_INTERPRETATION_CMYK ? 4 : 3;
  page.has_alpha = bands == page.colours + 1;
  page.type = SampleType::of(page.image.format());
  page.set_samples(page.image);
  return page;
}

/// The frames of an animation, which are decoded together, or the pictures of a HEIF file.
std::vector<Page> all_pages(const Input& input, const std::string& loader, int count) {
  PixelLimit limit(input.path);
  std::vector<Page> pages;
  if (loader == "heifload") {
    for (int number = 0; number < count; ++number) {
      const Page& page =
          pages.emplace_back(page_of(input.load(loader, VImage::option()->set("page", number))));
      limit.add(page.image.width(), page.image.height());
    }
    return pages;
  }
  const auto all_frames = std::make_shared<VImage>(input.load(loader, VImage::option()->set("n", -1)));
  const Extent size{all_frames->width(), all_frames->height() / count};
  Page frame = page_of(*all_frames);
  frame.set_samples(placeholder(size, all_frames->bands(), all_frames->format()));
  for (int number = 0; number < count; ++number) {
    limit.add(size.x, size.y);
    frame.decoder = [all_frames, size, number](Progress& progress) {
      *all_frames = in_memory(*all_frames, progress);
      return all_frames->crop(0, number * size.y, size.x, size.y);
    };
    pages.push_back(frame);
  }
  return pages;
}

/// Describes colours that a file gives as code points of ITU-T H.273, and not as a profile.
void apply_code_points(Page& page, int primaries, int transfer, const Input& input,
                       const Destination* destination) {
  constexpr int kBt2020 = 9, kDisplayP3 = 12, kLinear = 8, kPq = 16, kHlg = 18;
  if (transfer == kPq || transfer == kHlg) {
    if (destination == nullptr) return;
    if (input.start.starts_with("\x89PNG")) destination->refuse("this picture's HDR transfer curve", "PNG");
    refuse_input(input.path, "it is HDR, with the PQ or HLG curve, and libvips cannot write that curve back");
  }
  if (primaries != kBt2020 && primaries != kDisplayP3 && transfer != kLinear) return;
  const Primaries points =
      primaries == kBt2020      ? Primaries{0.3127, 0.3290, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046}
      : primaries == kDisplayP3 ? Primaries{0.3127, 0.3290, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060}
                                : kSrgbPrimaries;
  page.image =
      with_blob(page.image, VIPS_META_ICC_NAME,
                make_profile(page.colours, points, transfer == kLinear ? std::optional(1.0) : std::nullopt));
}

/// A profile that says what the gAMA and cHRM chunks do, or nothing if that is as good as sRGB.
std::string profile_of_png(const PngChunks& chunks, int colours) {
  constexpr double kUnit = 100'000;
  std::optional<double> gamma;
  if (const auto stored = chunks.numbers("gAMA"); stored.size() == 1 && stored[0] > 0)
    gamma = kUnit / stored[0];
  if (gamma && std::abs(*gamma / 2.2 - 1) < 0.05) gamma.reset();
  Primaries primaries = kSrgbPrimaries;
  if (const auto stored = chunks.numbers("cHRM"); stored.size() == primaries.size()) {
    std::ranges::transform(stored, primaries.begin(), [](std::uint32_t number) { return number / kUnit; });
  }
  if (!chunks.contents("sRGB").empty() || (!gamma && are_alike(primaries, kSrgbPrimaries))) return "";
  return make_profile(colours, primaries, gamma);
}

bool will_be_turned(const Picture& picture) {
  return !picture.keeps_orientation &&
         vips_image_get_orientation(picture.pages.front().image.get_image()) != 1;
}

void complete_png(Picture& picture, const Input& input, Destination* destination) {
  const PngChunks chunks(input.path);
  Page& page = picture.pages.front();
  if (const auto animation = chunks.numbers("acTL"); destination && !animation.empty() && animation[0] > 1) {
    refuse_input(input.path,
                 fmt::format("it is an animated PNG of {} frames, and only the first can be read; "
                             "convert it to WebP, GIF or TIFF",
                             animation[0]));
  }
  // libvips 8.14 skips the eXIf chunk, though given the bytes it reads the orientation from them.
  if (const std::string_view exif = chunks.contents("eXIf"); !exif.empty()) {
    page.image = with_exif(page.image, exif);
  }
  // Pixels in a metre, which overrule the EXIF data.
  if (const auto density = chunks.numbers("pHYs");
      density.size() == 2 && chunks.contents("pHYs").back() == 1) {
    page.image = with_resolution(page.image, density[0] / 1000.0, density[1] / 1000.0);
  }
  if (const std::string_view header = chunks.contents("IHDR");
      header.size() > 9 && header[9] == 0 && !page.has_alpha) {
    page.type.bits = static_cast<unsigned char>(header[8]);  // Grey may have fewer than 8 bits.
  }

  if (destination && destination->is("PNG")) {
    picture.restore_extras = [chunks, is_turned = will_be_turned(picture)](std::string& png) {
      chunks.copy_into(png, is_turned);
    };
  } else if (const std::string_view points = chunks.contents("cICP"); points.size() == 4) {
    apply_code_points(page, points[0], points[1], input, destination);
  } else if (!has_usable_profile(page.image)) {
    const std::string profile = profile_of_png(chunks, page.colours);
    if (profile.empty()) return;
    if (destination && !destination->format.holds(Format::kProfile)) {
      destination->note(
          fmt::format("{} cannot hold the input's gamma and primaries, so viewers may show other tones",
                      destination->format.name));
    } else {
      page.image = with_blob(page.image, VIPS_META_ICC_NAME, profile);
    }
  }
}

void complete_jpeg(Picture& picture, const Input& input, Destination& destination) {
  const JpegExtras extras(read_file(input.path, std::numeric_limits<int>::max()));
  if (destination.is("JPEG")) {
    picture.keeps_orientation = extras.has_trailer();
    picture.restore_extras = [extras, is_turned = will_be_turned(picture)](std::string& jpeg) {
      extras.copy_into(jpeg, is_turned);
    };
    if (extras.has_further_pictures()) {
      destination.note("the gain map or other pictures behind the main one were copied, not denoised");
    }
  } else if (extras.has_further_views()) {
    destination.refuse("the other pictures behind this JPEG's main one", "JPEG");
  } else if (extras.has_further_pictures()) {
    destination.note(kMainPictureOnly);
  } else if (extras.has_trailer()) {
    destination.note("the preview, video or maker's data behind the JPEG's picture was left out");
  }
}

/// libvips shifts samples of `bits` up to fill their type. That leaves white short, and multiplies signed
/// values.
void undo_shift(Page& page, int bits) {
  if (bits < 1 || bits >= page.type.bits) return;
  const VImage samples = (page.image >> (page.type.bits - bits)).cast(page.image.format());
  page.set_samples(page.type.is_level() ? stretched_from(samples, (1 << bits) - 1) : samples);
  if (page.type.is_level()) page.type.bits = bits;
}

void complete_jpeg_2000(Page& page, const Input& input) {
  // The codestream starts with these two markers. Its first component's depth, less one, follows the sizes.
  constexpr std::size_t kDepth = 42;
  const std::size_t start = input.start.find("\xFF\x4F\xFF\x51");
  if (start < input.start.size() - kDepth) undo_shift(page, (input.start[start + kDepth] & 0x7F) + 1);
}

/// libvips reads no further channels, and version 8.14 only one frame. It reports neither.
void check_jpeg_xl(const Picture& picture, const Input& input) {
  const JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
  JxlDecoderSubscribeEvents(decoder.get(), JXL_DEC_BASIC_INFO);
  const std::string file = read_file(input.path, std::numeric_limits<int>::max());
  JxlDecoderSetInput(decoder.get(), reinterpret_cast<const std::uint8_t*>(file.data()), file.size());
  JxlDecoderProcessInput(decoder.get());
  JxlBasicInfo info{};
  JxlDecoderGetBasicInfo(decoder.get(), &info);
  if (info.have_animation != 0 && picture.pages.size() == 1) {
    refuse_input(input.path,
                 "it is an animated JPEG XL, of which this libvips reads one frame; convert it to WebP");
  }
  if (info.num_extra_channels > (info.alpha_bits > 0 ? 1U : 0U)) {
    refuse_input(input.path,
                 "it has channels besides colour and alpha, which libvips cannot read from JPEG XL");
  }
}

/// libvips reads neither a HEIF file's code points nor its auxiliary pictures. Their boxes are at its start.
void complete_heif(Picture& picture, const Input& input, Destination* destination) {
  const std::string_view boxes = std::string_view(input.start).substr(0, input.start.find("mdat"));
  const std::size_t colour = boxes.find("colrnclx");
  for (Page& page : picture.pages) {
    int bits = page.type.bits;
    for (const char* field : {"heif-bitdepth", "bits-per-sample"}) {
      if (page.image.get_typeof(field) != 0) bits = page.image.get_int(field);
    }
    undo_shift(page, bits);
    if (colour != std::string_view::npos && colour + 12 <= boxes.size() && !has_usable_profile(page.image)) {
      apply_code_points(page, boxes[colour + 9], boxes[colour + 11], input, destination);
    }
  }
  const auto mentions = [&](std::string_view name) { return boxes.find(name) != std::string_view::npos; };
  if (destination &&
      std::ranges::any_of(std::array{":aux:"sv, "auxid:2"sv, "auxiliary:depth"sv, "tmap"sv}, mentions)) {
    if (destination->is("HEIC") || destination->is("AVIF")) {
      refuse_input(input.path,
                   "it has a gain map or depth map, which libvips cannot carry over; "
                   "name a JPEG, PNG or TIFF to get the main picture alone");
    }
    destination->note(kMainPictureOnly);
  }
}

}  // namespace

Picture open_picture(const fs::path& path, Destination* destination) {
  const Input input(path);
  if (is_tiff(input.start)) return open_tiff(path, destination);
  if (is_exr(input.start)) return open_exr(path, destination);
  if (is_bmp(input.start)) return open_bmp(path);
  if (starts_netpbm(input.start)) return open_netpbm(path, input.alias(), destination == nullptr);

  const std::string loader = input.choose_loader();
  const VImage first = input.load(loader);
  PixelLimit(path).add(first.width(), first.height());
  // What libvips calls the pages of a JPEG 2000 file are smaller copies of its one picture.
  const int count = loader == "jp2kload" ? 1 : vips_image_get_n_pages(first.get_image());
  Picture picture{destination && count > 1 ? all_pages(input, loader, count) : std::vector{page_of(first)}};
  picture.is_lossy = loader == "jpegload" || loader == "heifload" ||
                     (loader == "webpload" && input.start.find("VP8 ") < input.start.find("VP8L"));

  if (loader == "pngload") complete_png(picture, input, destination);
  if (loader == "jpegload" && destination) complete_jpeg(picture, input, *destination);
  if (loader == "jp2kload") complete_jpeg_2000(picture.pages.front(), input);
  if (loader == "jxlload" && destination) check_jpeg_xl(picture, input);
  if (loader == "heifload") complete_heif(picture, input, destination);
  return picture;
}

}  // namespace clscope::pictures
