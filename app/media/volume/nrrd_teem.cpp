#include <fmt/printf.h>
#include <teem/nrrd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <mutex>
#include <regex>

#include "core/text.hpp"
#include "media/volume/formats.hpp"
#include "media/volume/streams.hpp"
#include "platform/stop.hpp"

namespace clscope::volume_file {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostHeaderBytes = 16 << 20;
/// Teem quotes a bad field in a message buffer of a fixed size.
constexpr std::size_t kLongestField = 700;

/// Teem keeps its messages in globals.
std::mutex teem_mutex;

[[noreturn]] void refuse_with_teems_message() {
  const std::unique_ptr<char, decltype(&std::free)> text(biffGetDone(NRRD), std::free);
  // Each line is "[nrrd] function: words", and the last is the cause.
  const std::string cause = split(trim(text.get()), '\n').back();
  throw UsageError("its NRRD header is not valid: {}", trim(cause.substr(cause.find(':') + 1)));
}

/// A header that Teem has parsed, without its data.
struct Parsed {
  std::unique_ptr<Nrrd, decltype(&nrrdNix)> nrrd{nrrdNew(), nrrdNix};
  std::unique_ptr<NrrdIoState, decltype(&nrrdIoStateNix)> io{nrrdIoStateNew(), nrrdIoStateNix};

  explicit Parsed(const std::string& fields) {
    nrrdStateVerboseIO = 0;
    io->skipData = 1;
    if (nrrdStringRead(nrrd.get(), fields.c_str(), io.get()) != 0) refuse_with_teems_message();
  }
};

/// A header's lines, sorted. Teem opens data files even when it is told to skip the data, so it never sees
/// their names.
struct Lines {
  std::string fields;       ///< For Teem.
  std::string kept_fields;  ///< For the output: all but those that say how the samples are stored.
  std::string remarks;
  std::map<std::string, std::string> keys;
  std::string data_file;
  std::vector<std::string> listed_files;
  std::uint64_t bytes = 0;

  explicit Lines(const fs::path& path) {
    std::string text(std::min<std::uint64_t>(size_of_ordinary(path), kMostHeaderBytes), '\0');
    open_file(path)->read_all(std::as_writable_bytes(std::span(text)));
    // The first line, "NRRD0004", shows how lines end.
    const char line_end = text.size() > 9 && text[8] == '\r' && text[9] != '\n' ? '\r' : '\n';
    for (int number = 1; bytes < text.size(); ++number) {
      const std::size_t end = std::min(text.find(line_end, bytes), text.size());
      if (end == kMostHeaderBytes)
        throw UsageError("its header is longer than {} MiB", kMostHeaderBytes >> 20);
      const std::string line(trim(std::string_view(text).substr(bytes, end - bytes)));
      bytes = std::min(end + 1, text.size());
      if (line.empty()) return;
      take(line, number);
    }
  }

  void take(const std::string& line, int number) {
    const std::size_t colon = line.find(':');
    const std::string name(trim(line.substr(0, colon)));
    const int field = name.size() < 32 ? airEnumVal(nrrdField, name.c_str()) : nrrdField_unknown;
    const std::size_t equals = line.find(":=");
    // "name:=value" is a key even if a field has that name. But pynrrd writes "byte skip: -1" that way.
    const bool is_key = equals != std::string::npos && (field == nrrdField_unknown || equals == colon) &&
                        !(field == nrrdField_byte_skip && trim(line.substr(equals + 2)) == "-1");
    if (data_file.starts_with("LIST")) {
      listed_files.push_back(line);
    } else if (line.starts_with('#')) {
      remarks += line + '\n';
    } else if (is_key && number > 1) {
      remarks += line + '\n';
      keys[line.substr(0, equals)] = airUnescape(std::string(trim(line.substr(equals + 2))).data());
    } else if (colon != std::string::npos &&
               (field == nrrdField_content || field == nrrdField_sample_units)) {
      // Free text of any length, which Teem need not see.
      kept_fields += line + '\n';
      keys.emplace(field == nrrdField_content ? "descrip" : "sample units", trim(line.substr(colon + 1)));
    } else if (line.size() > kLongestField || line.find_first_of({'\r', '\0'}) != std::string::npos) {
      throw UsageError("line {} of its header is too long, or not text", number);
    } else if (number == 1) {
      fields = kept_fields = line + '\n';
    } else if (field == nrrdField_unknown || colon == std::string::npos) {
      throw UsageError("line {} of its header, {:?}, is not a NRRD field", number, line.substr(0, 40));
    } else {
      take_field(field, std::string(trim(line.substr(colon + (equals == colon ? 2 : 1)))));
    }
  }

  void take_field(int field, const std::string& value) {
    constexpr std::array<int, 9> kOfStorage{nrrdField_type,      nrrdField_encoding,   nrrdField_endian,
                                            nrrdField_byte_skip, nrrdField_line_skip,  nrrdField_number,
                                            nrrdField_min,       nrrdField_block_size, nrrdField_max};
    if (field == nrrdField_data_file) {
      data_file = value;
      return;
    }
    const std::string line = fmt::format("{}: {}\n", airEnumStr(nrrdField, field), value);
    fields += line;
    if (std::ranges::count(kOfStorage, field) == 0) kept_fields += line;
  }

  /// One name, a list, or a numbered run such as "slice%03d.raw 1 60 1".
  [[nodiscard]] std::vector<std::string> data_files() const {
    if (data_file.starts_with("LIST")) return listed_files;
    static const std::regex run(
        R"(([^%\s]*%\d{0,2}d[^%\s]*)\s+(-?\d{1,6})\s+(-?\d{1,6})\s+(-?[1-9]\d{0,5})(\s+\d+)?)");
    std::smatch match;
    if (!std::regex_match(data_file, match, run)) return {data_file};
    const int first = std::stoi(match[2]);
    const int step = std::stoi(match[4]);
    std::vector<std::string> names(std::max((std::stoi(match[3]) - first) / step + 1, 0));
    for (int number = first; std::string & name : names)
      name = fmt::sprintf(match[1].str(), std::exchange(number, number + step));
    return names;
  }
};

Piece after_lines(Piece piece, unsigned lines) {
  if (lines == 0) return piece;
  const std::unique_ptr<Source> source = open_file(piece.path, piece.offset);
  for (std::byte byte{}; lines > 0; ++piece.offset) {
    throw_if_stopped();
    source->read_all({&byte, 1});
    if (byte == std::byte{'\n'}) --lines;
  }
  return piece;
}

std::vector<Piece> pieces_of(const fs::path& path, const Lines& lines, unsigned line_skip) {
  if (lines.data_file.empty()) return {after_lines({path, lines.bytes}, line_skip)};
  std::vector<Piece> pieces;
  for (const std::string& name : lines.data_files()) {
    const fs::path file = path.parent_path() / name;
    try {
      open_file(file);
      pieces.push_back(after_lines({file}, line_skip));
    } catch (const UsageError& cause) {
      throw UsageError("its data file '{}': {}", file.string(), cause.what());
    }
  }
  return pieces;
}

Encoding encoding_of(const NrrdEncoding* encoding) {
  if (encoding == nrrdEncodingRaw) return Encoding::kRaw;
  if (encoding == nrrdEncodingGzip) return Encoding::kGzip;
  if (encoding == nrrdEncodingBzip2) return Encoding::kBzip2;
  if (encoding == nrrdEncodingHex) return Encoding::kHex;
  if (encoding == nrrdEncodingAscii) return Encoding::kText;
  throw UsageError("its encoding, {}, is not supported", encoding->name);
}

/// The file's axes in the order of VolumeHeader::lengths().
struct Axes {
  std::vector<unsigned> spatial;
  std::vector<unsigned> series;  ///< Those that come before the axes of space are last.

  explicit Axes(const Nrrd& nrrd) {
    const auto axes = std::span(nrrd.axis).first(nrrd.dim);
    const auto has_direction = [](const NrrdAxisInfo& axis) { return std::isfinite(axis.spaceDirection[0]); };
    const auto has_spacing = [](const NrrdAxisInfo& axis) { return std::isfinite(axis.spacing); };
    const bool by_direction = std::ranges::any_of(axes, has_direction);
    const bool by_spacing = std::ranges::count_if(axes, has_spacing) >= 3;
    for (unsigned number = 0; const NrrdAxisInfo& axis : axes) {
      const bool is_domain = axis.kind == nrrdKindDomain || axis.kind == nrrdKindSpace ||
                             (axis.kind == nrrdKindUnknown && (!by_spacing || has_spacing(axis)));
      const bool is_spatial = spatial.size() < 3 && (by_direction ? has_direction(axis) : is_domain);
      (is_spatial ? spatial : series).push_back(number++);
    }
    if (spatial.empty()) throw UsageError("none of its axes lies in space");
    std::rotate(series.begin(), std::ranges::upper_bound(series, spatial.front()), series.end());
  }
};

void take_shape(const Nrrd& nrrd, const Axes& axes, Contents& contents) {
  AxisOrder& order = contents.header.stored_order;
  order.resize(nrrd.dim);
  const auto lengths_of = [&](const std::vector<unsigned>& numbers, std::size_t place) {
    std::vector<std::int64_t> lengths;
    for (const unsigned number : numbers) {
      lengths.push_back(static_cast<std::int64_t>(nrrd.axis[number].size));
      order[number] = place++;
    }
    return lengths;
  };
  contents.set_shape(lengths_of(axes.spatial, 0), lengths_of(axes.series, 3));
}

bool has_turned_measurement_frame(const Nrrd& nrrd) {
  for (unsigned column = 0; column < nrrd.spaceDim; ++column) {
    for (unsigned row = 0; row < nrrd.spaceDim; ++row) {
      // With no frame these are NaN, and the comparison is false.
      if (std::abs(nrrd.measurementFrame[column][row] - (row == column ? 1 : 0)) > 1e-6) return true;
    }
  }
  return false;
}

int intent_code_of(const VolumeHeader& header) {
  const auto key = header.keys.find("intent_code");
  return key != header.keys.end() ? parse_number<int>(key->second).value_or(0) : 0;
}

void take_components(const Nrrd& nrrd, const Axes& axes, VolumeHeader& header) {
  constexpr std::array<int, 7> kOfSeries{nrrdKindUnknown, nrrdKindDomain, nrrdKindSpace, nrrdKindTime,
                                         nrrdKindList,    nrrdKindStub,   nrrdKindScalar};
  constexpr std::array<int, 6> kNotInNifti{nrrdKindHSVColor,       nrrdKindXYZColor,
                                           nrrdKind2DMaskedMatrix, nrrdKind2DMaskedSymMatrix,
                                           nrrdKind3DMaskedMatrix, nrrdKind3DMaskedSymMatrix};
  constexpr int kDisplacementIntent = 1006;
  const auto found = std::ranges::find_if(axes.series, [&](unsigned number) {
    return std::ranges::count(kOfSeries, nrrd.axis[number].kind) == 0;
  });
  if (found == axes.series.end()) return;
  const int kind = nrrd.axis[*found].kind;
  header.kind = voxel_kind_in_nrrd(airEnumStr(nrrdKind, kind));
  if (header.kind == VoxelKind::kVector && intent_code_of(header) == kDisplacementIntent)
    header.kind = VoxelKind::kDisplacement;
  header.component_axis = header.stored_order[*found];
  header.is_8_bit_colour = header.kind == VoxelKind::kColour && nrrd.type == nrrdTypeUChar;
  if (std::ranges::count(kNotInNifti, kind) > 0) {
    header.beyond_nifti = fmt::format("kind of voxel, {}", airEnumStr(nrrdKind, kind));
  } else if (header.kind != VoxelKind::kColour && header.kind != VoxelKind::kComplex &&
             has_turned_measurement_frame(nrrd)) {
    header.beyond_nifti = "measurement frame";
  }
}

std::string find_mark_of_labels(const fs::path& path, const VolumeHeader& header) {
  // These are the keys that 3D Slicer and MITK write.
  static const std::regex of_labels(
      R"(Segment\d+_ID|Segmentation_\w*Representation\w*|org\.mitk\.(multi)?label.*)");
  for (const auto& [key, value] : header.keys) {
    if ((key.size() < 100 && std::regex_match(key, of_labels)) ||
        (key == "modality" && value.starts_with("org.mitk.image.multilabel")))
      return fmt::format("its key {:?} is that of a segmentation", key);
  }
  if (lower_case(path.stem().string()).ends_with(".seg"))
    return "its name is that of a 3D Slicer segmentation";
  return mark_of_labels_in(intent_code_of(header));
}

/// What turns a place in this space into RAS, and back. As in ITK, a space with no anatomy counts as LPS.
glm::dvec3 signs_of(int space) {
  if (space == nrrdSpaceRightAnteriorSuperior || space == nrrdSpaceRightAnteriorSuperiorTime)
    return {1, 1, 1};
  if (space == nrrdSpaceLeftAnteriorSuperior || space == nrrdSpaceLeftAnteriorSuperiorTime) return {-1, 1, 1};
  return kLpsSigns;
}

/// Teem lists the six spaces that are named after the patient's sides first.
bool is_anatomical(int space) {
  return space >= nrrdSpaceRightAnteriorSuperior && space <= nrrdSpaceLeftPosteriorSuperiorTime;
}

void take_placement(const Nrrd& nrrd, const Axes& axes, VolumeHeader& header) {
  const auto in_ras = [&](const double* vector) {
    return signs_of(nrrd.space) *
           glm::dvec3(vector[0], nrrd.spaceDim > 1 ? vector[1] : 0, nrrd.spaceDim > 2 ? vector[2] : 0);
  };
  const auto text_of = [](const char* text) { return text != nullptr ? text : ""; };
  header.signs_to_ras = signs_of(nrrd.space);
  header.is_oriented = std::isfinite(nrrd.axis[axes.spatial[0]].spaceDirection[0]);
  header.has_known_sides = header.is_oriented && is_anatomical(nrrd.space);
  header.length_unit = text_of(header.is_oriented ? nrrd.spaceUnits[0] : nrrd.axis[axes.spatial[0]].units);
  for (int place = 0; const unsigned number : axes.spatial) {
    const NrrdAxisInfo& axis = nrrd.axis[number];
    glm::dvec3& step = header.steps[place++];
    if (header.is_oriented) {
      step = in_ras(axis.spaceDirection);
    } else if (std::isfinite(axis.spacing)) {
      step *= std::abs(axis.spacing) * length_ratio(text_of(axis.units), header.length_unit);
    }
  }
  if (header.is_oriented && axes.spatial.size() == 2)
    header.steps[2] = glm::normalize(glm::cross(header.steps[0], header.steps[1]));
  if (header.is_oriented && std::isfinite(nrrd.spaceOrigin[0])) header.origin = in_ras(nrrd.spaceOrigin);

  const auto time = std::ranges::find_if(
      axes.series, [&](unsigned number) { return header.stored_order[number] != header.component_axis; });
  if (time == axes.series.end()) return;
  const NrrdAxisInfo& axis = nrrd.axis[*time];
  // In a space with time, such as RAST, the fourth coordinate holds the step.
  const bool is_in_space = nrrd.spaceDim > 3 && std::isfinite(axis.spaceDirection[3]);
  const double step = is_in_space ? axis.spaceDirection[3] : axis.spacing;
  if (std::isfinite(step)) header.series_step = step;
  header.series_unit = text_of(is_in_space ? nrrd.spaceUnits[3] : axis.units);
}

}  // namespace

Contents describe_nrrd(const fs::path& path) {
  const std::scoped_lock lock(teem_mutex);
  const Lines lines(path);
  const auto [nrrd, io] = Parsed(lines.fields);
  // In the order of Teem's types.
  constexpr std::array<std::string_view, 12> kTypes{"unknown", "int8",    "uint8",   "int16",
                                                    "uint16",  "int32",   "uint32",  "int64",
                                                    "uint64",  "float32", "float64", "block"};
  Contents contents{.type = sample_type(kTypes.at(nrrd->type)),
                    .encoding = encoding_of(io->encoding),
                    .skip = io->byteSkip};
  contents.is_swapped = io->encoding->endianMatters != 0 && io->endian != airMyEndian();
  if (contents.encoding == Encoding::kText) contents.type = sample_type("float64");

  const Axes axes(*nrrd);
  VolumeHeader& header = contents.header;
  header.keys = lines.keys;
  header.nrrd_fields = lines.kept_fields;
  header.nrrd_remarks = lines.remarks;
  header.mark_of_labels = find_mark_of_labels(path, header);
  take_shape(*nrrd, axes, contents);
  take_components(*nrrd, axes, header);
  take_placement(*nrrd, axes, header);

  contents.pieces = pieces_of(path, lines, io->lineSkip);
  // Only in compressed data does "byte skip" count decoded bytes.
  if (io->encoding->isCompression == 0 && contents.skip > 0) {
    for (Piece& piece : contents.pieces) piece.offset += contents.skip;
    contents.skip = 0;
  }
  if (contents.skip < -1 || (contents.skip < 0 && contents.encoding == Encoding::kText))
    throw UsageError("its byte skip of {} is not valid for its encoding", contents.skip);
  return contents;
}

std::string nrrd_header(const VolumeHeader& header, bool is_gzip, const std::string& data_file) {
  const bool is_kept = !header.nrrd_fields.empty();
  std::string text = is_kept ? header.nrrd_fields : nrrd_fields_for(header);
  text.insert(text.find('\n') + 1, header.is_8_bit_colour ? "type: unsigned char\n" : "type: float\n");
  text += fmt::format("endian: {}\nencoding: {}\n", airEnumStr(airEndian, airMyEndian()),
                      is_gzip ? "gzip" : "raw");
  text += is_kept ? header.nrrd_remarks : nrrd_keys_for(header);
  // The first line's version must allow key/value pairs.
  text[7] = std::max(text[7], '4');
  return text + (data_file.empty() ? "" : "data file: ./" + data_file) + '\n';
}

}  // namespace clscope::volume_file
