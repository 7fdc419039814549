#include "features/image/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/text.hpp"

namespace clscope::features::images {
namespace {

struct ChannelOrder {
  std::string_view name;
  cl_channel_order code;
  std::string_view channels;  ///< As they lie in memory.
};

constexpr std::array<ChannelOrder, 9> kOrders{{{"R", CL_R, "r"},
                                               {"A", CL_A, "a"},
                                               {"RG", CL_RG, "rg"},
                                               {"RA", CL_RA, "ra"},
                                               {"RGBA", CL_RGBA, "rgba"},
                                               {"BGRA", CL_BGRA, "bgra"},
                                               {"ARGB", CL_ARGB, "argb"},
                                               {"INTENSITY", CL_INTENSITY, "i"},
                                               {"LUMINANCE", CL_LUMINANCE, "l"}}};

struct ChannelType {
  std::string_view name;
  cl_channel_type code;
  Encoding encoding;
  int bytes;
};

constexpr std::array<ChannelType, 12> kChannelTypes{{
    {"UNORM_INT8", CL_UNORM_INT8, Encoding::kUnsignedNormalized, 1},
    {"UNORM_INT16", CL_UNORM_INT16, Encoding::kUnsignedNormalized, 2},
    {"SNORM_INT8", CL_SNORM_INT8, Encoding::kSignedNormalized, 1},
    {"SNORM_INT16", CL_SNORM_INT16, Encoding::kSignedNormalized, 2},
    {"UNSIGNED_INT8", CL_UNSIGNED_INT8, Encoding::kUnsigned, 1},
    {"UNSIGNED_INT16", CL_UNSIGNED_INT16, Encoding::kUnsigned, 2},
    {"UNSIGNED_INT32", CL_UNSIGNED_INT32, Encoding::kUnsigned, 4},
    {"SIGNED_INT8", CL_SIGNED_INT8, Encoding::kSigned, 1},
    {"SIGNED_INT16", CL_SIGNED_INT16, Encoding::kSigned, 2},
    {"SIGNED_INT32", CL_SIGNED_INT32, Encoding::kSigned, 4},
    {"HALF_FLOAT", CL_HALF_FLOAT, Encoding::kFloat, 2},
    {"FLOAT", CL_FLOAT, Encoding::kFloat, 4},
}};

bool is_integer(Encoding encoding) {
  return encoding == Encoding::kUnsigned || encoding == Encoding::kSigned;
}

Format format_of(const ChannelOrder& order, const ChannelType& type, int width, std::vector<Field> fields) {
  return {lower_case(fmt::format("{}_{}", order.name, type.name)),
          fmt::format("CL_{}, CL_{}", order.name, type.name),
          {order.code, type.code},
          type.encoding,
          {integer_scalar(type.bytes, false), width},
          std::move(fields)};
}

std::vector<Format> list_formats() {
  std::vector<Format> formats;
  for (const ChannelOrder& order : kOrders) {
    for (const ChannelType& type : kChannelTypes) {
      if ((order.code == CL_BGRA || order.code == CL_ARGB) && type.bytes > 1) continue;
      if ((order.code == CL_INTENSITY || order.code == CL_LUMINANCE) && is_integer(type.encoding)) continue;
      std::vector<Field> fields;
      for (const char channel : order.channels)
        fields.push_back({channel, static_cast<int>(fields.size()) * 8 * type.bytes, 8 * type.bytes});
      formats.push_back(format_of(order, type, static_cast<int>(fields.size()), fields));
    }
  }
  const auto add_packed = [&](std::string_view name, cl_channel_type code, int bytes, int bits,
                              int green_bits) {
    formats.push_back(format_of({"RGB", CL_RGB, "rgb"}, {name, code, Encoding::kUnsignedNormalized, bytes}, 1,
                                {{'r', bits + green_bits, bits}, {'g', bits, green_bits}, {'b', 0, bits}}));
  };
  add_packed("UNORM_SHORT_565", CL_UNORM_SHORT_565, 2, 5, 6);
  add_packed("UNORM_SHORT_555", CL_UNORM_SHORT_555, 2, 5, 5);
  add_packed("UNORM_INT_101010", CL_UNORM_INT_101010, 4, 10, 10);
  return formats;
}

Bits all_ones(const Field& field) { return (Bits{1} << field.bits) - 1; }

Scalar float_of(const Field& field) { return field.bits == 16 ? kHalf : kFloat; }

/// The components of a colour that a channel gives its value to.
std::pair<int, int> components_of(char channel) {
  if (channel == 'i' || channel == 'l') return {0, channel == 'i' ? 4 : 3};
  const auto first = static_cast<int>(std::string_view("rgba").find(channel));
  return {first, first + 1};
}

/// With no pixel it is the border colour: zero in each channel that the format has.
Colour colour_at(const Image& image, std::optional<std::size_t> pixel) {
  Colour colour{0, 0, 0, 1};
  for (const Field& field : image.format->fields) {
    const auto [first, end] = components_of(field.channel);
    std::fill(colour.begin() + first, colour.begin() + end,
              pixel ? image.format->value_of(field, image.get(*pixel, field)) : 0);
  }
  return colour;
}

/// The pixel along one axis that `index` stands for, or nothing for the border.
std::optional<std::size_t> addressed(cl_addressing_mode mode, int index, int size) {
  if (mode == CL_ADDRESS_REPEAT) return (index % size + size) % size;
  if (mode == CL_ADDRESS_MIRRORED_REPEAT) {
    const int within_pair = (index % (2 * size) + 2 * size) % (2 * size);
    return std::min(within_pair, 2 * size - 1 - within_pair);
  }
  if (mode == CL_ADDRESS_CLAMP && (index < 0 || index >= size)) return std::nullopt;
  return std::clamp(index, 0, size - 1);
}

/// One of the pixels around a place, and its weight. Each bit of `corner` chooses a side along one axis.
std::pair<Colour, double> weighted_corner(const Image& image, const SamplerMode& sampler, const Place& place,
                                          int corner) {
  const ImageType& type = *image.type;
  const bool is_linear = sampler.filter == CL_FILTER_LINEAR;
  std::optional<std::size_t> pixel = 0;
  if (type.is_array)
    pixel = std::clamp<long long>(std::llrint(place[type.axes]), 0,
                                  static_cast<long long>(type.size[type.axes]) - 1);
  double weight = 1;
  for (int axis = type.axes - 1; axis >= 0; --axis) {
    const auto size = static_cast<int>(type.size[axis]);
    const double position = double{place[axis]} * (sampler.is_normalized ? size : 1) - (is_linear ? 0.5 : 0);
    const int side = (corner >> axis) & 1;
    const double fraction = position - std::floor(position);
    if (is_linear) weight *= side == 1 ? fraction : 1 - fraction;
    const auto index = addressed(sampler.addressing, static_cast<int>(std::floor(position)) + side, size);
    pixel = pixel && index ? std::optional(*pixel * size + *index) : std::nullopt;
  }
  return {colour_at(image, pixel), weight};
}

double value_to_write(const Format& format, const Field& field, Bits bits, std::mt19937& random) {
  const double value = format.value_of(field, bits);
  const bool is_signed =
      format.encoding == Encoding::kSigned || format.encoding == Encoding::kSignedNormalized;
  const Bits greatest = all_ones(field) >> (is_signed ? 1 : 0);
  const bool is_least = bits == (is_signed ? greatest + 1 : 0);
  // A half may be rounded to the nearest or towards zero. Here the two agree.
  if (format.encoding == Encoding::kFloat) return field.bits == 16 ? value * (1 + 0x1p-13) : value;
  if (is_integer(format.encoding)) {
    const double excess = field.bits == 32 ? 0 : static_cast<double>(random() % 100000);
    return bits == greatest ? value + excess : is_least && is_signed ? value - excess : value;
  }
  if (random() % 2 == 0 && (bits == greatest || (is_least && !is_signed))) return is_least ? -2.5 : 2.5;
  // A write may miss by 0.6 of a level, so within 0.3 of one no other is allowed.
  const double offset = (static_cast<double>(random() % 61) - 30) / 100 / static_cast<double>(greatest);
  return std::max(-1.0, value + offset);
}

}  // namespace

Scalar Format::kernel_scalar() const {
  return encoding == Encoding::kSigned ? kInt : encoding == Encoding::kUnsigned ? kUint : kFloat;
}

double Format::value_of(const Field& field, Bits bits) const {
  if (encoding == Encoding::kFloat) return to_double(float_of(field), bits);
  if (encoding == Encoding::kUnsigned) return static_cast<double>(bits);
  if (encoding == Encoding::kUnsignedNormalized)
    return static_cast<double>(bits) / static_cast<double>(all_ones(field));
  const double whole = to_double(integer_scalar(field.bits / 8, true), bits);
  return encoding == Encoding::kSigned ? whole
                                       : std::max(-1.0, whole / static_cast<double>(all_ones(field) >> 1));
}

const std::vector<Format>& all_formats() {
  static const std::vector<Format> formats = list_formats();
  return formats;
}

cl_image_desc ImageType::description() const {
  return {code, size[0], axes >= 2 ? size[1] : 0, axes == 3 ? size[2] : 0, is_array ? size[axes] : 0};
}

Place ImageType::place_of(std::size_t pixel) const {
  const std::size_t row = pixel / size[0];
  const std::size_t slice = row / size[1];
  return {static_cast<float>(pixel % size[0]), static_cast<float>(row % size[1]), static_cast<float>(slice)};
}

Bits Image::get(std::size_t pixel, const Field& field) const {
  Bits bits = 0;
  for (int i = 0; i < field.bits; ++i) {
    const std::size_t bit = pixel * format->stored.bytes() * 8 + field.first_bit + i;
    bits |= (std::to_integer<Bits>(bytes[bit / 8]) >> bit % 8 & 1) << i;
  }
  return bits;
}

void Image::set(std::size_t pixel, const Field& field, Bits bits) {
  for (int i = 0; i < field.bits; ++i) {
    const std::size_t bit = pixel * format->stored.bytes() * 8 + field.first_bit + i;
    const std::byte mask = std::byte{1} << bit % 8;
    bytes[bit / 8] = (bits >> i & 1) != 0 ? bytes[bit / 8] | mask : bytes[bit / 8] & ~mask;
  }
}

Image random_image(const Format& format, const ImageType& type, std::mt19937& random) {
  Image image{&format, &type};
  for (std::size_t pixel = 0; pixel < type.pixels(); ++pixel) {
    for (const Field& field : format.fields) {
      const Bits ones = all_ones(field);
      const std::array<Bits, 5> edges{0, 1, ones / 2, ones / 2 + 1, ones};
      const double real =
          static_cast<double>(random() % 0xF00000 + 0x100000) / (random() % 2 == 0 ? 0x1p21 : -0x1p21);
      image.set(pixel, field,
                format.encoding == Encoding::kFloat ? from_double(float_of(field), real)
                : random() % 2 == 0                 ? edges[random() % edges.size()]
                                                    : random() & ones);
    }
  }
  return image;
}

Sample sample(const Image& image, const SamplerMode& sampler, const Place& place) {
  const bool is_linear = sampler.filter == CL_FILTER_LINEAR;
  const Encoding encoding = image.format->encoding;
  Sample result;
  for (int corner = 0; corner < (is_linear ? 1 << image.type->axes : 1); ++corner) {
    const auto [colour, weight] = weighted_corner(image, sampler, place, corner);
    for (std::size_t i = 0; i < colour.size(); ++i) {
      result.colour[i] += weight * colour[i];
      if (is_linear) {
        // The specification sets no precision for filtering. This lets weights and sums have as few as 8
        // bits.
        result.tolerance[i] = std::max(result.tolerance[i], std::max(1.0, std::abs(colour[i])) / 32);
      } else if (encoding != Encoding::kFloat && colour[i] != std::round(colour[i])) {
        result.tolerance[i] = 1.5 * static_cast<double>(ulp_of(kFloat, colour[i]));
      }
    }
  }
  return result;
}

Colour colour_to_write(const Image& image, std::size_t pixel, std::mt19937& random) {
  // What a format has no channel for must not matter.
  Colour colour{7, 7, 7, 7};
  for (const Field& field : image.format->fields) {
    const auto [first, end] = components_of(field.channel);
    std::fill(colour.begin() + first, colour.begin() + end,
              value_to_write(*image.format, field, image.get(pixel, field), random));
  }
  return colour;
}

}  // namespace clscope::features::images
