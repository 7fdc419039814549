#include "media/picture/codecs_vips.hpp"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfThreading.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <thread>

#include "core/text.hpp"

namespace clscope::pictures {

/// One part of a file: a header, and each channel's samples in the file's own type.
struct ExrPart {
  Imf::Header header;
  std::map<std::string, std::vector<char>> samples;
};

struct ExrLayer {
  std::shared_ptr<std::vector<ExrPart>> parts;
  std::size_t part = 0;
  std::vector<std::string> channels;  ///< One for each of the page's bands.
};

namespace {

constexpr int kRowsAtOnce = 256;

/// Turns OpenEXR's exceptions into those that reading() and writing() explain.
template <class Work>
auto with_openexr(Work work) try {
  Imf::setGlobalThreadCount(static_cast<int>(std::thread::hardware_concurrency()));
  return work();
} catch (const Iex::BaseExc& error) {
  throw vips::VError(error.what());
}

Extent window_size(const Imf::Header& header) {
  const Imath::V2i size = header.dataWindow().size();
  return {size.x + 1, size.y + 1};
}

/// Makes room for the part's samples, if there is none yet.
Imf::FrameBuffer frame_buffer_of(ExrPart& part) {
  const Extent size = window_size(part.header);
  Imf::FrameBuffer frame;
  for (auto entry = part.header.channels().begin(); entry != part.header.channels().end(); ++entry) {
    const Imf::Channel& channel = entry.channel();
    const std::size_t sample_bytes = channel.type == Imf::HALF ? 2 : 4;
    const std::size_t row_bytes = sample_bytes * (size.x / channel.xSampling);
    std::vector<char>& samples = part.samples[entry.name()];
    samples.resize(row_bytes * (size.y / channel.ySampling));
    frame.insert(entry.name(),
                 Imf::Slice::Make(channel.type, samples.data(), part.header.dataWindow(), sample_bytes,
                                  row_bytes, channel.xSampling, channel.ySampling));
  }
  return frame;
}

void read_part(Imf::MultiPartInputFile& file, int number, ExrPart& part, Progress& progress) {
  Imf::InputPart input(file, number);
  input.setFrameBuffer(frame_buffer_of(part));
  const int top = part.header.dataWindow().min.y;
  const int height = window_size(part.header).y;
  for (int row = 0; row < height; row += kRowsAtOnce) {
    progress.reach(static_cast<double>(row) / height, 0);
    input.readPixels(top + row, top + std::min(row + kRowsAtOnce, height) - 1);
  }
}

/// Calls `body` with each sample of the layer, as the part stores it and as `image` does.
template <class Body>
void for_each_sample(const ExrLayer& layer, const VImage& image, Body body) {
  ExrPart& part = (*layer.parts)[layer.part];
  const std::size_t bands = layer.channels.size();
  const std::size_t pixels = size_of(image).count();
  auto* floats = reinterpret_cast<float*>(row_of(image, 0));
  for (std::size_t band = 0; band < bands; ++band) {
    const auto walk = [&](auto* stored) {
      for (std::size_t pixel = 0; pixel < pixels; ++pixel) body(stored[pixel], floats[pixel * bands + band]);
    };
    char* samples = part.samples[layer.channels[band]].data();
    if (part.header.channels()[layer.channels[band]].type == Imf::HALF) {
      walk(reinterpret_cast<Imath::half*>(samples));
    } else {
      walk(reinterpret_cast<float*>(samples));
    }
  }
}

/// The names of each layer's colours and alpha. Depth, normals, masks and identifiers are in none.
std::vector<std::vector<std::string>> colour_layers(const Imf::ChannelList& channels) {
  const auto holds_light = [&](const std::string& name) {
    const Imf::Channel* channel = channels.findChannel(name);
    return channel != nullptr && channel->type != Imf::UINT && channel->xSampling * channel->ySampling == 1 &&
           !contains_ignoring_case(name, "crypto");  // Cryptomatte keeps hashes in R, G, B and A.
  };
  std::set<std::string> names;
  channels.layers(names);
  names.insert("");
  std::vector<std::vector<std::string>> layers;
  for (const std::string& name : names) {
    const std::string prefix = name.empty() ? "" : name + ".";
    for (const char* spelling : {"R G B A", "r g b a", "red green blue alpha", "Y A"}) {
      std::vector<std::string> layer = split(spelling, ' ');
      for (std::string& channel : layer) channel.insert(0, prefix);
      if (!holds_light(layer.back())) layer.pop_back();
      const bool is_vector = layer[0] == prefix + "Y" && holds_light(prefix + "X");
      if (!is_vector && std::ranges::all_of(layer, holds_light)) {
        // Blender's finished picture goes first, as the one to show.
        layers.insert(name.ends_with("Combined") ? layers.begin() : layers.end(), layer);
        break;
      }
    }
  }
  if (!layers.empty()) return layers;
  // With no colour at all, as in a depth map, each channel is a grey picture.
  for (auto entry = channels.begin(); entry != channels.end(); ++entry) {
    if (holds_light(entry.name())) layers.push_back({entry.name()});
  }
  return layers;
}

Page page_of_layer(const ExrLayer& layer) {
  const Imf::Header& header = (*layer.parts)[layer.part].header;
  const int bands = static_cast<int>(layer.channels.size());
  const bool are_halves = std::ranges::all_of(
      layer.channels, [&](const std::string& name) { return header.channels()[name].type == Imf::HALF; });
  Page page{.image = placeholder(window_size(header), bands, VIPS_FORMAT_FLOAT),
            .type = {SampleType::kFloat, are_halves ? 16 : 32},
            .colours = bands < 3 ? 1 : 3,
            .has_alpha = bands % 2 == 0,
            .is_premultiplied = bands % 2 == 0,
            .linear_light = kSrgbPrimaries,
            .exr = std::make_shared<ExrLayer>(layer)};
  if (Imf::hasChromaticities(header)) {
    const auto& [red, green, blue, white] = Imf::chromaticities(header);
    page.linear_light = {white.x, white.y, red.x, red.y, green.x, green.y, blue.x, blue.y};
  }
  return page;
}

/// A file of luminance and subsampled chroma, as RGB.
VImage read_with_chroma(const std::filesystem::path& path, Extent size) {
  Imf::RgbaInputFile file(path.string().c_str());
  const Imath::Box2i window = file.dataWindow();
  std::vector<Imf::Rgba> pixels(size.count());
  file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, size.x);
  file.readPixels(window.min.y, window.max.y);
  VImage image = allocate_image(size, 4, VIPS_FORMAT_FLOAT);
  auto* floats = reinterpret_cast<float*>(row_of(image, 0));
  for (const Imf::Rgba& pixel : pixels)
    floats = std::ranges::copy(std::array<float, 4>{pixel.r, pixel.g, pixel.b, pixel.a}, floats).out;
  return image;
}

/// Adds a part for a page that came from another format.
ExrLayer new_layer(const Page& page, const std::shared_ptr<std::vector<ExrPart>>& parts) {
  ExrLayer layer{parts, parts->size(), split(page.colours == 1 ? "Y" : "R G B", ' ')};
  if (page.has_alpha) layer.channels.emplace_back("A");
  Imf::Header& header = parts->emplace_back(ExrPart{{page.image.width(), page.image.height()}}).header;
  for (const std::string& name : layer.channels) {
    header.channels().insert(name, Imf::Channel(page.type.bits == 16 ? Imf::HALF : Imf::FLOAT));
  }
  // All parts must have one display window.
  header.displayWindow() = parts->front().header.displayWindow();
  return layer;
}

/// Rows take the place of tiles, and a lossy compression would change the samples once more.
void choose_storage(Imf::Header& header) {
  header.erase("tiles");
  header.erase("chunkCount");
  header.setType(Imf::SCANLINEIMAGE);
  header.lineOrder() = Imf::INCREASING_Y;
  if (header.compression() > Imf::PIZ_COMPRESSION) header.compression() = Imf::ZIP_COMPRESSION;
}

Picture open_parts(const std::filesystem::path& path, Destination* destination) {
  const auto file = std::make_shared<Imf::MultiPartInputFile>(path.string().c_str());
  const auto parts = std::make_shared<std::vector<ExrPart>>();
  const bool is_kept = destination != nullptr && destination->is("OpenEXR");
  PixelLimit limit(path);
  Picture picture;
  for (int number = 0; number < file->parts(); ++number) {
    const Imf::Header& header = parts->emplace_back(ExrPart{file->header(number)}).header;
    if (header.hasType() && Imf::isDeepData(header.type())) refuse_input(path, "it has deep pixels");
    if (is_kept && header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL)
      refuse_input(path, "it is a texture with mipmaps; denoise the picture that it was made from");
    std::vector<std::string> others;
    for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
      others.emplace_back(entry.name());
    }
    const Extent size = window_size(header);
    limit.add(size.x, size.y, static_cast<int>(others.size()));

    for (std::vector<std::string>& channels : colour_layers(header.channels())) {
      const bool has_chroma = !is_kept && number == 0 && channels[0] == "Y" &&
                              std::erase(others, "RY") + std::erase(others, "BY") > 0;
      for (const std::string& name : channels) std::erase(others, name);
      Page& page = picture.pages.emplace_back(page_of_layer({parts, parts->size() - 1, std::move(channels)}));
      page.decoder = [file, size, layer = page.exr](Progress& progress) {
        return with_openexr([&] {
          // All parts at once, because those with no colour are written again too.
          for (std::size_t part = 0; part < layer->parts->size(); ++part) {
            ExrPart& stored = (*layer->parts)[part];
            if (stored.samples.empty()) read_part(*file, static_cast<int>(part), stored, progress);
          }
          VImage image = allocate_image(size, static_cast<int>(layer->channels.size()), VIPS_FORMAT_FLOAT);
          for_each_sample(*layer, image, [](auto stored, float& sample) { sample = stored; });
          return image;
        });
      };
      if (has_chroma) {
        page.colours = 3;
        const int bands = page.has_alpha ? 4 : 3;
        page.image = placeholder(size, bands, VIPS_FORMAT_FLOAT);
        page.decoder = [path, size, bands](Progress&) {
          return with_openexr([&] { return some_bands(read_with_chroma(path, size), 0, bands); });
        };
      }
    }
    if (destination != nullptr && !is_kept && !others.empty()) {
      destination->refuse(fmt::format("the channel '{}' by its name", others.front()), "OpenEXR");
    }
  }
  if (picture.pages.empty()) refuse_input(path, "it has no channel of floats or halves at full size");
  return picture;
}

}  // namespace

bool is_exr(std::string_view start_of_file) { return start_of_file.starts_with("\x76\x2F\x31\x01"); }

Picture open_exr(const std::filesystem::path& path, Destination* destination) {
  return with_openexr([&] { return open_parts(path, destination); });
}

std::string encode_exr(std::span<const Page> pages, Progress& progress) {
  return with_openexr([&] {
    const auto parts = pages[0].exr ? pages[0].exr->parts : std::make_shared<std::vector<ExrPart>>();
    for (Page page : pages) {
      const ExrLayer layer = page.exr ? *page.exr : new_layer(page, parts);
      ExrPart& part = (*parts)[layer.part];
      if (!page.exr && pages.size() > 1) part.header.setName(fmt::format("page{}", layer.part + 1));
      frame_buffer_of(part);
      page.hold_in_memory(progress);
      for_each_sample(layer, page.stored, [](auto& stored, float sample) { stored = sample; });
    }
    std::vector<Imf::Header> headers;
    for (const ExrPart& part : *parts) choose_storage(headers.emplace_back(part.header));

    Imf::StdOSStream stream;
    {
      Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
      for (int number = 0; number < file.parts(); ++number) {
        Imf::OutputPart output(file, number);
        output.setFrameBuffer(frame_buffer_of((*parts)[number]));
        const int height = window_size(headers[number]).y;
        for (int row = 0; row < height; row += kRowsAtOnce) {
          progress.reach(static_cast<double>(row) / height, 0);
          output.writePixels(std::min(kRowsAtOnce, height - row));
        }
      }
    }
    return stream.str();
  });
}

}  // namespace clscope::pictures
