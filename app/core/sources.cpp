#include "core/sources.hpp"

#include <algorithm>
#include <mutex>
#include <sstream>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"

namespace clscope {
namespace {

constexpr std::size_t kLargestSource = 4 << 20;
constexpr std::string_view kInclude = "#include \"";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
/// GLSL's #line takes no file name, and Mesa loses its source number, so each file has a range of lines.
constexpr std::size_t kLinesPerFile = 10'000;

bool is_editors_litter(const std::string& name) {
  return name.starts_with('.') || name.starts_with('#') || name.ends_with('~');
}

struct Expansion {
  struct Place {
    std::size_t file;
    std::size_t line;
  };

  std::string text;
  std::vector<std::string> files;
  std::vector<Place> places;  ///< Of each line of the text.

  [[nodiscard]] std::string name_of(Place place) const {
    return fmt::format("{}:{}", files[place.file], place.line);
  }

  void append(const std::string& file, const SourceFiles& replacements) {
    if (std::ranges::count(files, file) > 0) return;
    if (!replacements.contains(file) && !embedded_files().contains(file))
      throw DeviceError("there is no source file {}", file);
    const std::string root = file.substr(0, file.find('/') + 1);
    const std::size_t place = files.size();
    const auto mark = [&](std::size_t line) {
      return root == "cl/" ? fmt::format("#line {} \"{}\"", line, file)
                           : fmt::format("#line {}", place * kLinesPerFile + line);
    };
    files.push_back(file);
    const auto add = [&](const std::string& line, std::size_t number) {
      text += line + '\n';
      places.push_back({place, number});
    };
    add(mark(1), 1);
    std::istringstream lines(replacements.contains(file) ? replacements.at(file)
                                                         : std::string(embedded_files().at(file)));
    std::size_t number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      if (trim(line).starts_with(kInclude)) {
        append(root + split(line, '"')[1], replacements);
        line = mark(number + 1);
      }
      add(line, number);
    }
  }
};

/// Mesa writes "0:12(5)", NVIDIA "0(12)", and others "ERROR: 0:12".
void name_glsl_place(const Expansion& expansion, std::string& line) {
  const std::size_t start = line.find('0');
  if (start == std::string::npos || (start > 0 && !line.substr(0, start).ends_with(": "))) return;
  const std::size_t end = line.find_first_not_of("0123456789", start + 2);
  if (end == std::string::npos || (line[start + 1] != ':' && line[start + 1] != '(')) return;
  const auto number = parse_number<std::size_t>(line.substr(start + 2, end - start - 2));
  if (!number || *number / kLinesPerFile >= expansion.files.size()) return;
  line.replace(start, end - start + (line[end] == ')' ? 1 : 0),
               expansion.name_of({*number / kLinesPerFile, *number % kLinesPerFile}));
}

/// NVIDIA's OpenCL ignores #line, and counts the lines of the whole text.
void name_opencl_place(const Expansion& expansion, std::string& line) {
  constexpr std::string_view kWholeText = "<kernel>:";
  if (!line.starts_with(kWholeText)) return;
  const std::size_t end = line.find(':', kWholeText.size());
  const auto number = parse_number<std::size_t>(line.substr(kWholeText.size(), end - kWholeText.size()));
  if (number && *number - 1 < expansion.places.size())
    line.replace(0, end, expansion.name_of(expansion.places[*number - 1]));
}

Expansion expansion_of(std::string_view name, const SourceFiles& replacements) {
  Expansion expansion;
  expansion.append(std::string(name), replacements);
  return expansion;
}

}  // namespace

std::string as_options(const Defines& defines) {
  std::string options;
  for (const auto& [macro, value] : defines) options += fmt::format(" -D{}={}", macro, value);
  return options;
}

std::vector<std::filesystem::path> list_sources(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  for (const char* language : {"cl", "glsl"}) {
    if (!std::filesystem::is_directory(folder / language)) continue;
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder / language)) {
      if (!is_editors_litter(file.path().filename().string()) && file.is_regular_file())
        paths.push_back(file.path());
    }
  }
  return paths;
}

SourceFiles read_sources(const std::filesystem::path& folder) {
  SourceFiles files;
  for (const std::filesystem::path& path : list_sources(folder)) {
    const std::string text = read_file(path, kLargestSource);
    files[path.lexically_relative(folder).generic_string()] =
        text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  }
  for (const auto& entry : files) {
    const std::string& name = entry.first;
    const bool is_source =
        std::string_view(" .cl .glsl .vert .frag .comp ")
            .find(' ' + std::filesystem::path(name).extension().string() + ' ') != std::string_view::npos;
    const std::string include = std::string(kInclude) + name.substr(name.find('/') + 1);
    const auto includes_it = [&](const auto& other) {
      return other.second.find(include) != std::string::npos;
    };
    if (is_source && !embedded_files().contains(name) && std::ranges::none_of(files, includes_it)) {
      throw UsageError("'{}' replaces no built-in file and nothing includes it; is it misspelt?",
                       (folder / name).string());
    }
  }
  return files;
}

struct Sources::Shared {
  std::mutex mutex;
  SourceFiles replacements;
  std::string digest;
};

Sources::Sources() : shared_(std::make_shared<Shared>()) {}

Sources::Sources(const std::filesystem::path& folder) : Sources() {
  if (!is_directory(folder)) throw UsageError("there is no folder '{}' for kernels", folder.string());
  SourceFiles files = read_sources(folder);
  if (std::ranges::none_of(files, [](const auto& file) { return embedded_files().contains(file.first); })) {
    throw UsageError("nothing in '{}' replaces a built-in file; it should hold files such as {}",
                     folder.string(), embedded_files().lower_bound("cl/d")->first);
  }
  replace(std::move(files));
}

Sources Sources::with(SourceFiles more) const {
  more.merge(replacements());
  Sources both;
  both.replace(std::move(more));
  return both;
}

std::string Sources::load(std::string_view name) const { return expansion_of(name, replacements()).text; }

std::vector<std::string> Sources::files_of(std::string_view name) const {
  return expansion_of(name, replacements()).files;
}

std::string Sources::with_file_names(std::string_view name, std::string_view log) const {
  const Expansion expansion = expansion_of(name, replacements());
  std::vector<std::string> lines = split(log, '\n');
  for (std::string& line : lines)
    (name.starts_with("cl/") ? name_opencl_place : name_glsl_place)(expansion, line);
  return join(lines, "\n");
}

std::string Sources::digest() const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->digest;
}

SourceFiles Sources::replacements() const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->replacements;
}

void Sources::replace(SourceFiles files) {
  std::string all;
  for (const auto& [name, text] : files) all += name + digest_of(text);
  const std::scoped_lock lock(shared_->mutex);
  shared_->replacements = std::move(files);
  shared_->digest = all.empty() ? all : digest_of(all);
}

}  // namespace clscope
