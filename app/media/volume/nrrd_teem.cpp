#include <fmt/printf.h>
#include <teem/nrrd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <glm/geometric.hpp>
#include <mutex>
#include <numeric>
#include <regex>

#include "core/stop.hpp"
#include "core/text.hpp"
#include "media/volume/formats.hpp"
#include "media/volume/streams.hpp"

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

/// A header in Teem's hands, with no data.
struct Parsed {
  std::unique_ptr<Nrrd, decltype(&nrrdNix)> nrrd{nrrdNew(), nrrdNix};
  std::unique_ptr<NrrdIoState, decltype(&nrrdIoStateNix)> io{nrrdIoStateNew(), nrrdIoStateNix};

  explicit Parsed(const std::string& fields = "") {
    nrrdStateVerboseIO = 0;
    io->skipData = 1;
    if (!fields.empty() && nrrdStringRead(nrrd.get(), fields.c_str(), io.get()) != 0)
      refuse_with_teems_message();
  }
};

/// A header's lines, sorted. Teem opens data files even when it is told to skip the data, so it never sees
/// their names.
struct Lines {
  std::string fields;
  std::string remarks;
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
    if (data_file.starts_with("LIST")) {
      listed_files.push_back(line);
    } else if (line.starts_with('#') ||
               (field == nrrdField_unknown && line.find(":=") != std::string::npos)) {
      remarks += line + '\n';
    } else if (line.size() > kLongestField || line.find_first_of({'\r', '\0'}) != std::string::npos) {
      if (field != nrrdField_content)
        throw UsageError("line {} of its header is too long, or not text", number);
    } else if (number == 1) {
      fields = line + '\n';
    } else if (field == nrrdField_unknown || colon == std::string::npos) {
      throw UsageError("line {} of its header, {:?}, is not a NRRD field", number, line.substr(0, 40));
    } else {
      // pynrrd reads and writes ":=" after a field's name as if it were ":".
      const std::string value(trim(line.substr(colon + (line[colon + 1] == '=' ? 2 : 1))));
      if (field == nrrdField_data_file) {
        data_file = value;
      } else {
        fields += fmt::format("{}: {}\n", name, value);
      }
    }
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

/// The axes that lie in space. Those before them are channels, and those after them a series.
struct Spatial {
  unsigned first = 0;
  unsigned count = 0;

  explicit Spatial(const Nrrd& nrrd) {
    const auto axes = std::span(nrrd.axis).first(nrrd.dim);
    const auto has_direction = [](const NrrdAxisInfo& axis) { return std::isfinite(axis.spaceDirection[0]); };
    const bool by_direction = std::ranges::any_of(axes, has_direction);
    for (unsigned axis = 0; axis < nrrd.dim && count < 3; ++axis) {
      const int kind = axes[axis].kind;
      const bool is_spatial =
          by_direction ? has_direction(axes[axis])
                       : kind == nrrdKindUnknown || kind == nrrdKindDomain || kind == nrrdKindSpace;
      if (!is_spatial) continue;
      if (count == 0) first = axis;
      if (axis != first + count++)
        throw UsageError("it has another axis between those of space; permute it first");
    }
    if (count == 0) throw UsageError("none of its axes lies in space");
  }
};

/// What turns a place in this space into RAS, and back. As in ITK, a space with no anatomy counts as LPS.
glm::dvec3 signs_of(int space) {
  if (space == nrrdSpaceRightAnteriorSuperior || space == nrrdSpaceRightAnteriorSuperiorTime)
    return {1, 1, 1};
  if (space == nrrdSpaceLeftAnteriorSuperior || space == nrrdSpaceLeftAnteriorSuperiorTime) return {-1, 1, 1};
  return {-1, -1, 1};
}

void take_placement(const Nrrd& nrrd, Spatial spatial, VolumeHeader& header) {
  const auto in_ras = [&](const double* vector) {
    return signs_of(nrrd.space) *
           glm::dvec3(vector[0], nrrd.spaceDim > 1 ? vector[1] : 0, nrrd.spaceDim > 2 ? vector[2] : 0);
  };
  const auto text_of = [](const char* text) { return text != nullptr ? text : ""; };
  const auto axes = std::span(nrrd.axis).subspan(spatial.first, spatial.count);
  header.is_oriented = std::isfinite(axes[0].spaceDirection[0]);
  for (int axis = 0; axis < std::ssize(axes); ++axis) {
    if (header.is_oriented) {
      header.steps[axis] = in_ras(axes[axis].spaceDirection);
    } else if (std::isfinite(axes[axis].spacing)) {
      header.steps[axis] *= std::abs(axes[axis].spacing);
    }
  }
  if (header.is_oriented && axes.size() == 2)
    header.steps[2] = glm::normalize(glm::cross(header.steps[0], header.steps[1]));
  if (header.is_oriented && std::isfinite(nrrd.spaceOrigin[0])) header.origin = in_ras(nrrd.spaceOrigin);
  header.length_unit = text_of(header.is_oriented ? nrrd.spaceUnits[0] : axes[0].units);
  if (nrrd.dim == spatial.count) return;
  const NrrdAxisInfo& series = nrrd.axis[(spatial.first + spatial.count) % nrrd.dim];
  if (std::isfinite(series.spacing)) header.series_step = series.spacing;
  header.series_unit = text_of(series.units);
}

void place_like(const VolumeHeader& header, Nrrd& nrrd) {
  const auto copy_of = [](const std::string& text) {
    return text.empty() ? nullptr : airStrdup(text.c_str());
  };
  std::vector<std::int64_t> lengths{header.size.x, header.size.y, header.size.z};
  lengths.insert(lengths.end(), header.series.begin(), header.series.end());
  nrrd.dim = static_cast<unsigned>(lengths.size());
  if (header.is_oriented) nrrdSpaceSet(&nrrd, nrrdSpaceLeftPosteriorSuperior);
  const glm::dvec3 signs = signs_of(nrrd.space);
  for (int axis = 0; axis < std::ssize(lengths); ++axis) {
    NrrdAxisInfo& info = nrrd.axis[axis];
    info.size = lengths[axis];
    info.kind = axis < 3 ? nrrdKindDomain : nrrdKindList;
    if (axis < 3 && header.is_oriented) {
      // Adding 0 turns -0 into 0.
      for (int row = 0; row < 3; ++row) info.spaceDirection[row] = signs[row] * header.steps[axis][row] + 0.0;
      nrrd.spaceOrigin[axis] = signs[axis] * header.origin[axis] + 0.0;
      nrrd.spaceUnits[axis] = copy_of(header.length_unit);
    } else if (axis < 3 || (axis == 3 && header.series_step != 0)) {
      info.spacing = axis < 3 ? glm::length(header.steps[axis]) : header.series_step;
      info.units = copy_of(axis < 3 ? header.length_unit : header.series_unit);
    }
  }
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

  const Spatial spatial(*nrrd);
  std::vector<std::int64_t> lengths;
  for (unsigned axis = 0; axis < nrrd->dim; ++axis)
    lengths.push_back(static_cast<std::int64_t>(nrrd->axis[(spatial.first + axis) % nrrd->dim].size));
  const auto end_of_sides = lengths.begin() + spatial.count;
  contents.set_shape({lengths.begin(), end_of_sides}, {end_of_sides, lengths.end()});
  if (spatial.first > 0) {
    contents.channels =
        std::reduce(lengths.end() - spatial.first, lengths.end(), std::int64_t{1}, std::multiplies());
  }
  take_placement(*nrrd, spatial, contents.header);
  contents.header.nrrd_fields = lines.fields;
  contents.header.nrrd_remarks = lines.remarks;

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
  const std::scoped_lock lock(teem_mutex);
  const auto [nrrd, io] = Parsed();
  if (header.nrrd_fields.empty()) {
    place_like(header, *nrrd);
  } else {
    const Parsed old(header.nrrd_fields);
    nrrdBasicInfoCopy(nrrd.get(), old.nrrd.get(), NRRD_BASIC_INFO_OLDMIN_BIT | NRRD_BASIC_INFO_OLDMAX_BIT);
    std::vector<int> order(nrrd->dim);
    std::iota(order.begin(), order.end(), 0);
    std::rotate(order.begin(), order.begin() + Spatial(*old.nrrd).first, order.end());
    nrrdAxisInfoCopy(nrrd.get(), old.nrrd.get(), order.data(), NRRD_AXIS_INFO_NONE);
  }
  // Teem 1.12 writes an axis's unit only if the axis has a label.
  for (int number = 0; NrrdAxisInfo & axis : std::span(nrrd->axis).first(nrrd->dim)) {
    ++number;
    if (airStrlen(axis.units) == 0 || airStrlen(axis.label) > 0) continue;
    airFree(std::exchange(axis.label, airStrdup(fmt::format("axis {}", number).c_str())));
  }
  float unread = 0;
  nrrd->data = &unread;
  nrrd->type = nrrdTypeFloat;
  io->format = nrrdFormatNRRD;
  io->encoding = is_gzip ? nrrdEncodingGzip : nrrdEncodingRaw;
  io->skipFormatURL = 1;

  char* memory = nullptr;
  std::size_t length = 0;
  FILE* stream = open_memstream(&memory, &length);
  if (stream == nullptr) throw std::bad_alloc();
  const bool failed = nrrdWrite(stream, nrrd.get(), io.get()) != 0;
  std::fclose(stream);
  const std::unique_ptr<char, decltype(&std::free)> fields(memory, std::free);
  if (failed) refuse_with_teems_message();
  // The first line's version must allow key/value pairs.
  std::string text = fmt::format("{}\n{}", trim(fields.get()), header.nrrd_remarks);
  text[7] = std::max(text[7], '4');
  return text + (data_file.empty() ? "" : "data file: ./" + data_file) + '\n';
}

}  // namespace clscope::volume_file
