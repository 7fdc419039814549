#include <nifti2_io.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>

#include "core/text.hpp"
#include "media/volume/arrangement.hpp"
#include "media/volume/formats.hpp"
#include "media/volume/streams.hpp"
#include "platform/error.hpp"

namespace clscope::volume_file {
namespace {

/// The bytes after the header, the first of which says whether extensions follow.
constexpr std::size_t kExtenderBytes = 4;
constexpr std::size_t kMostExtensionBytes = 64 << 20;

struct DataType {
  int code;
  std::string_view sample;
  int channels = 1;
};
constexpr std::array<DataType, 14> kDataTypes{{{DT_UINT8, "uint8"},
                                               {DT_INT8, "int8"},
                                               {DT_UINT16, "uint16"},
                                               {DT_INT16, "int16"},
                                               {DT_UINT32, "uint32"},
                                               {DT_INT32, "int32"},
                                               {DT_UINT64, "uint64"},
                                               {DT_INT64, "int64"},
                                               {DT_FLOAT32, "float32"},
                                               {DT_FLOAT64, "float64"},
                                               {DT_COMPLEX64, "float32", 2},
                                               {DT_COMPLEX128, "float64", 2},
                                               {DT_RGB24, "uint8", 3},
                                               {DT_RGBA32, "uint8", 4}}};

/// Returns a name such as "mm", or nothing for an unknown code.
std::string_view unit_name(int code) {
  const std::string_view name = nifti_units_string(code);
  return name == "Unknown" ? "" : name;
}

int unit_code(std::string_view name) {
  for (int code = NIFTI_UNITS_UNKNOWN; code <= NIFTI_UNITS_RADS; ++code) {
    if (unit_name(code) == name) return code;
  }
  return NIFTI_UNITS_UNKNOWN;
}

/// An intent that says what the components along the fifth dimension are.
struct ComponentIntent {
  int code;
  VoxelKind kind;
  std::int64_t components = 0;  ///< 0 for any number.
  std::array<int, 2> parameters{};
};
constexpr std::array<ComponentIntent, 9> kIntents{
    {{NIFTI_INTENT_VECTOR, VoxelKind::kVector},
     {NIFTI_INTENT_DISPVECT, VoxelKind::kDisplacement},
     {NIFTI_INTENT_RGB_VECTOR, VoxelKind::kColour, 3},
     {NIFTI_INTENT_RGBA_VECTOR, VoxelKind::kColour, 4},
     {NIFTI_INTENT_QUATERNION, VoxelKind::kQuaternion, 4},
     {NIFTI_INTENT_GENMATRIX, VoxelKind::kMatrix, 4, {2, 2}},
     {NIFTI_INTENT_GENMATRIX, VoxelKind::kMatrix, 9, {3, 3}},
     {NIFTI_INTENT_SYMMATRIX, VoxelKind::kSymmetricMatrix, 3, {2}},
     {NIFTI_INTENT_SYMMATRIX, VoxelKind::kSymmetricMatrix, 6, {3}}}};

/// Returns the first intent that takes this many components and whose `member` has this value, or null.
const ComponentIntent* find_intent(auto member, auto value, std::int64_t components) {
  const auto* found = std::ranges::find_if(kIntents, [&](const ComponentIntent& intent) {
    return intent.*member == value && (intent.components == 0 || intent.components == components);
  });
  return found != kIntents.end() ? found : nullptr;
}

using Image = std::unique_ptr<nifti_image, decltype(&nifti_image_free)>;

Image image_of(const nifti_1_header& fields) {
  return {nifti_convert_n1hdr2nim(fields, nullptr), nifti_image_free};
}
Image image_of(const nifti_2_header& fields) {
  return {nifti_convert_n2hdr2nim(fields, nullptr), nifti_image_free};
}

template <class Fields>
Fields fields_in(const std::string& bytes) {
  Fields fields{};
  std::memcpy(&fields, bytes.data(), sizeof fields);
  return fields;
}

std::string bytes_in(const auto& fields) { return {reinterpret_cast<const char*>(&fields), sizeof fields}; }

std::string read_bytes(Source& source, std::size_t count) {
  std::string bytes(count, '\0');
  source.read_all(std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

/// The extender, and the whole extensions among the next `room` bytes.
std::string read_extensions(Source& source, std::size_t room, bool is_swapped) {
  std::string kept(kExtenderBytes, '\0');
  if (read_bytes(source, kExtenderBytes)[0] == 0) return kept;
  for (room = std::min(room, kMostExtensionBytes); room >= 16;) {
    auto size_and_code = fields_in<std::array<std::uint32_t, 2>>(read_bytes(source, 8));
    if (is_swapped) nifti_swap_4bytes(2, size_and_code.data());
    const std::size_t size = size_and_code[0];
    if (size < 16 || size % 16 != 0 || size > room) break;
    kept += bytes_in(size_and_code) + read_bytes(source, size - 8);
    kept[0] = 1;
    room -= size;
  }
  return kept;
}

bool is_left_handed(const nifti_dmat44& matrix) {
  const auto row = [&](int number) { return glm::make_vec3(matrix.m[number]); };
  return glm::dot(glm::cross(row(0), row(1)), row(2)) < 0;
}

void take_placement(const nifti_image& image, VolumeHeader& header) {
  const nifti_dmat44& matrix = image.sform_code > 0 ? image.sto_xyz : image.qto_xyz;
  header.is_oriented = image.sform_code > 0 || image.qform_code > 0;
  // If the two transforms are mirror images, one of them has left and right the wrong way round.
  const bool is_contradictory = image.sform_code > 0 && image.qform_code > 0 &&
                                is_left_handed(image.sto_xyz) != is_left_handed(image.qto_xyz);
  header.has_known_sides = header.is_oriented && !is_contradictory;
  for (int row = 0; row < 3; ++row) {
    header.steps[row][row] = image.pixdim[row + 1] != 0 ? std::abs(image.pixdim[row + 1]) : 1;
    if (!header.is_oriented) continue;
    for (int axis = 0; axis < 3; ++axis) header.steps[axis][row] = matrix.m[row][axis];
    header.origin[row] = matrix.m[row][3];
  }
  header.length_unit = unit_name(image.xyz_units);
  header.series_step = image.dt;
  header.series_unit = unit_name(image.time_units);
}

/// `channels` are the numbers that the data type has in each voxel. They are the last axis of the series.
void take_meaning(const nifti_image& image, int channels, VolumeHeader& header) {
  if (channels > 1) {
    header.kind = channels == 2 ? VoxelKind::kComplex : VoxelKind::kColour;
    header.is_8_bit_colour = channels > 2;
    header.component_axis = header.lengths().size() - 1;
    header.stored_order = {header.component_axis};
    for (std::size_t axis = 0; axis < header.component_axis; ++axis) header.stored_order.push_back(axis);
  } else if (header.series.size() > 1 && header.series[1] > 1) {
    const ComponentIntent* intent = find_intent(&ComponentIntent::code, image.intent_code, header.series[1]);
    const bool is_oblong = image.intent_code == NIFTI_INTENT_GENMATRIX && image.intent_p1 != image.intent_p2;
    header.kind = intent != nullptr && !is_oblong ? intent->kind : VoxelKind::kVector;
    header.component_axis = 4;
  }

  header.mark_of_labels = mark_of_labels_in(image.intent_code);
  // AFNI's atlases, and Connectome Workbench's label volumes.
  for (const char* table : {"VALUE_LABEL_DTABLE", "ATLAS_LABEL_TABLE", "<VolumeType><![CDATA[Label]]>"}) {
    if (header.nifti.find(table) != std::string::npos)
      header.mark_of_labels = "an extension of its header has a table of labels";
  }

  header.keys = {{"intent_code", std::to_string(image.intent_code)},
                 {"intent_name", image.intent_name},
                 {"intent_p1", fmt::to_string(image.intent_p1)},
                 {"intent_p2", fmt::to_string(image.intent_p2)},
                 {"intent_p3", fmt::to_string(image.intent_p3)},
                 {"descrip", image.descrip},
                 {"toffset", fmt::to_string(image.toffset)},
                 {"sform_code", std::to_string(image.sform_code > 1 ? image.sform_code : 0)}};
  std::erase_if(header.keys, [](const auto& key) { return key.second.empty() || key.second == "0"; });
}

template <class Fields>
Contents describe(Source& source, std::string start, int version) {
  start += read_bytes(source, sizeof(Fields) - start.size());
  auto fields = fields_in<Fields>(start);
  Contents contents{.is_swapped = fields.sizeof_hdr != sizeof fields};
  if (contents.is_swapped) swap_nifti_header(&fields, version);
  if (!NIFTI_ONEFILE(fields)) throw UsageError("it is half of a .hdr and .img pair; convert it to .nii");

  // The library would mend some of these faults silently, and print others.
  const auto* type = std::ranges::find(kDataTypes, fields.datatype, &DataType::code);
  if (type == kDataTypes.end())
    throw UsageError("its data type, {} ({}), is not supported", fields.datatype,
                     nifti_datatype_string(fields.datatype));
  if (fields.dim[0] < 1 || fields.dim[0] > 7) throw UsageError("it claims {} dimensions", fields.dim[0]);
  const auto lengths = std::span(fields.dim).subspan(1, fields.dim[0]);
  const auto end_of_sides = lengths.begin() + std::min<std::ptrdiff_t>(3, std::ssize(lengths));
  std::vector<std::int64_t> series(end_of_sides, lengths.end());
  if (type->channels > 1) series.push_back(type->channels);
  contents.set_shape({lengths.begin(), end_of_sides}, series);
  const auto offset = static_cast<double>(fields.vox_offset);
  if (!(offset >= 0 && offset < 0x1p50))
    throw UsageError("it claims that its data starts at byte {}", offset);

  const Image image = image_of(fields);
  if (!image) throw UsageError("its NIfTI header is damaged");
  take_placement(*image, contents.header);
  contents.type = sample_type(type->sample);
  if (fields.bitpix != 0 && std::cmp_not_equal(fields.bitpix, 8 * contents.type.bytes * type->channels))
    throw UsageError("its header claims both {} samples and {} bits a voxel", type->sample, fields.bitpix);
  if (const bool is_colour = type->channels > 2; image->scl_slope != 0 && !is_colour) {
    contents.slope = image->scl_slope;
    contents.intercept = image->scl_inter;
  }
  constexpr std::int64_t kLeast = sizeof fields + kExtenderBytes;
  contents.skip = std::max(static_cast<std::int64_t>(offset), kLeast);
  contents.header.nifti =
      bytes_in(fields) + read_extensions(source, contents.skip - kLeast, contents.is_swapped);
  take_meaning(*image, type->channels, contents.header);
  return contents;
}

/// The two versions' fields have the same names and different types.
template <class Field>
void put(Field& field, auto value) {
  field = static_cast<Field>(value);
}

VolumeHeader in_nifti_units(VolumeHeader header) {
  const Unit length = unit_named(header.length_unit);
  header.steps *= length.factor;
  header.origin *= length.factor;
  header.length_unit = length.base;
  const Unit series = unit_named(header.series_unit);
  header.series_step *= series.factor;
  header.series_unit = series.base;
  return header;
}

template <class Fields>
Fields placed_like(const VolumeHeader& header) {
  Fields fields{};
  fields.sizeof_hdr = sizeof fields;
  std::memcpy(fields.magic, sizeof fields == sizeof(nifti_1_header) ? "n+1" : "n+2\0\r\n\032\n",
              sizeof fields.magic);
  std::ranges::fill(fields.pixdim, 1);
  for (int axis = 0; axis < 3; ++axis) put(fields.pixdim[axis + 1], glm::length(header.steps[axis]));
  put(fields.pixdim[4], header.series_step);
  put(fields.xyzt_units, SPACE_TIME_TO_XYZT(unit_code(header.length_unit), unit_code(header.series_unit)));
  if (!header.is_oriented) return fields;

  nifti_dmat44 matrix{};
  for (int row = 0; auto* sform : {fields.srow_x, fields.srow_y, fields.srow_z}) {
    for (int column = 0; column < 4; ++column) {
      matrix.m[row][column] = column < 3 ? header.steps[column][row] : header.origin[row];
      put(sform[column], matrix.m[row][column]);
    }
    ++row;
  }
  nifti_image q{};
  nifti_dmat44_to_quatern(matrix, &q.quatern_b, &q.quatern_c, &q.quatern_d, &q.qoffset_x, &q.qoffset_y,
                          &q.qoffset_z, &q.dx, &q.dy, &q.dz, &q.qfac);
  put(fields.quatern_b, q.quatern_b);
  put(fields.quatern_c, q.quatern_c);
  put(fields.quatern_d, q.quatern_d);
  put(fields.qoffset_x, q.qoffset_x);
  put(fields.qoffset_y, q.qoffset_y);
  put(fields.qoffset_z, q.qoffset_z);
  put(fields.pixdim[0], q.qfac);
  fields.qform_code = fields.sform_code = NIFTI_XFORM_SCANNER_ANAT;
  return fields;
}

void put_shape(auto& fields, const VolumeHeader& header) {
  std::vector<std::int64_t> lengths = header.lengths();
  if (const AxisOrder order = nifti_arrangement(header).order; !order.empty()) {
    lengths.clear();
    for (const std::size_t axis : order) {
      // Components that come first belong to the data type. Others are the fifth dimension.
      if (axis == header.component_axis && lengths.empty()) continue;
      if (axis == header.component_axis) lengths.resize(4, 1);
      lengths.push_back(header.lengths()[axis]);
    }
  }
  if (lengths.size() > 7) throw UsageError("NIfTI holds 7 dimensions, not {}; use .nrrd", lengths.size());
  put(fields.dim[0], lengths.size());
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) put(fields.dim[axis + 1], lengths[axis]);
}

/// Moves the keys that NIfTI has fields for out of `keys`, and into those fields.
void put_meaning(auto& fields, const VolumeHeader& header, std::map<std::string, std::string>& keys) {
  const auto take_number = [&](const char* name) {
    const auto key = keys.extract(name);
    return key ? parse_number<double>(key.mapped()).value_or(0) : 0;
  };
  const auto take_text = [&](const char* name, std::span<char> field) {
    if (keys[name].copy(field.data(), field.size() - 1) == keys[name].size()) keys.erase(name);
  };
  take_text("descrip", fields.descrip);
  take_text("intent_name", fields.intent_name);
  put(fields.toffset, take_number("toffset"));
  if (const double space = take_number("sform_code"); header.is_oriented && space > 1 && space <= 5)
    put(fields.sform_code, space);
  put(fields.intent_p1, take_number("intent_p1"));
  put(fields.intent_p2, take_number("intent_p2"));
  put(fields.intent_p3, take_number("intent_p3"));
  if (const double code = take_number("intent_code"); code > 0 && code < 0x1p15)
    put(fields.intent_code, code);

  // A key may name an intent that says more than "vector", but any other kind of voxel overrules it.
  const ComponentIntent* intent = find_intent(&ComponentIntent::kind, header.kind, header.components());
  if (intent == nullptr || header.is_8_bit_colour) return;
  if (header.kind == VoxelKind::kVector && fields.intent_code != NIFTI_INTENT_NONE) return;
  put(fields.intent_code, intent->code);
  put(fields.intent_p1, intent->parameters[0]);
  put(fields.intent_p2, intent->parameters[1]);
}

/// The extender, and one extension of plain text.
std::string comment_extension(std::string text) {
  const std::size_t size = (8 + text.size()) / 16 * 16 + 16;
  text.resize(size - 8, '\0');
  const std::array<std::int32_t, 2> size_and_code{static_cast<std::int32_t>(size), NIFTI_ECODE_COMMENT};
  return '\1' + std::string(kExtenderBytes - 1, '\0') + bytes_in(size_and_code) + text;
}

/// A header, with its extensions, for voxels that came from another format.
template <class Fields>
std::string converted_header(const VolumeHeader& header) {
  if (!header.beyond_nifti.empty())
    throw UsageError("NIfTI has no place for the input's {}; use .nrrd", header.beyond_nifti);
  const VolumeHeader in_units = in_nifti_units(header);
  auto fields = placed_like<Fields>(in_units);
  put_shape(fields, header);
  std::map<std::string, std::string> other_keys = header.keys;
  put_meaning(fields, header, other_keys);
  const bool says_it_all = other_keys.empty() && in_units.length_unit.empty() == header.length_unit.empty() &&
                           in_units.series_unit.empty() == header.series_unit.empty();
  return bytes_in(fields) + (says_it_all ? std::string(kExtenderBytes, '\0')
                                         : comment_extension(header.nrrd_fields + header.nrrd_remarks));
}

template <class Fields>
std::string header_for(const VolumeHeader& header) {
  const std::string bytes = header.nifti.empty() ? converted_header<Fields>(header) : header.nifti;
  auto fields = fields_in<Fields>(bytes);
  const std::string extensions = bytes.substr(sizeof fields);
  std::ranges::fill(std::span(fields.dim).subspan(fields.dim[0] + 1), 1);
  if (header.is_8_bit_colour) {
    fields.datatype = header.components() == 3 ? DT_RGB24 : DT_RGBA32;
    put(fields.bitpix, 8 * header.components());
  } else {
    fields.datatype = header.kind == VoxelKind::kComplex ? DT_COMPLEX64 : DT_FLOAT32;
    fields.bitpix = header.kind == VoxelKind::kComplex ? 64 : 32;
  }
  fields.scl_slope = 1;
  fields.scl_inter = 0;
  put(fields.vox_offset, sizeof fields + extensions.size());
  return bytes_in(fields) + extensions;
}

}  // namespace

Contents describe_nifti(const std::filesystem::path& path, bool is_gzip) {
  nifti_set_debug_level(0);
  const std::unique_ptr<Source> source = is_gzip ? from_gzip(open_file(path)) : open_file(path);
  std::string start(sizeof(nifti_1_header), '\0');
  const bool is_whole = source->read(std::as_writable_bytes(std::span(start))) == start.size();
  const int version = is_whole ? nifti_header_version(start.data(), start.size()) : 0;
  if (version != 1 && version != 2)
    throw UsageError("it has no NIfTI or NRRD header; describe raw data with --raw WxHxD:TYPE");
  Contents contents = version == 1 ? describe<nifti_1_header>(*source, start, version)
                                   : describe<nifti_2_header>(*source, start, version);
  contents.encoding = is_gzip ? Encoding::kGzip : Encoding::kRaw;
  contents.pieces = {{path}};
  return contents;
}

std::string nifti_header(const VolumeHeader& header) {
  const auto is_long = [](std::int64_t length) { return length > std::numeric_limits<std::int16_t>::max(); };
  const bool needs_second = header.nifti.empty()
                                ? std::ranges::any_of(header.series, is_long)
                                : fields_in<std::int32_t>(header.nifti) == sizeof(nifti_2_header);
  return needs_second ? header_for<nifti_2_header>(header) : header_for<nifti_1_header>(header);
}

}  // namespace clscope::volume_file
