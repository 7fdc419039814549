#include "core/sources.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <sstream>

#include "core/digest.hpp"
#include "core/embedded.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace clscope {
namespace {

constexpr std::size_t kLargestSource = 4 << 20;
constexpr std::string_view kInclude = "#include \"";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

std::string as_options(const Defines& defines) {
  std::string options;
  for (const auto& [macro, value] : defines) options += fmt::format(" -D{}={}", macro, value);
  return options;
}

Sources::Sources(const std::filesystem::path& folder) {
  bool replaces_any = false;
  for (const char* language : {"cl", "glsl"}) {
    if (!std::filesystem::is_directory(folder / language)) continue;
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder / language)) {
      if (!file.is_regular_file()) continue;
      const std::string name = file.path().lexically_relative(folder).generic_string();
      replacements_[name] = read_file(file.path(), kLargestSource);
      replaces_any |= embedded_files().contains(name);
    }
  }
  for (const auto& entry : replacements_) {
    const std::string& name = entry.first;
    const bool is_source =
        std::string_view(" .cl .glsl .vert .frag .comp ")
            .find(' ' + std::filesystem::path(name).extension().string() + ' ') != std::string_view::npos;
    const std::string include = std::string(kInclude) + name.substr(name.find('/') + 1);
    const auto includes_it = [&](const auto& other) {
      return other.second.find(include) != std::string::npos;
    };
    if (is_source && !embedded_files().contains(name) && std::ranges::none_of(replacements_, includes_it)) {
      throw UsageError("'{}' replaces no built-in file and nothing includes it; is it misspelt?",
                       (folder / name).string());
    }
  }
  if (!replaces_any) {
    throw UsageError("nothing in '{}' replaces a built-in file; it should hold files such as {}",
                     folder.string(), embedded_files().lower_bound("cl/d")->first);
  }
}

std::string_view Sources::text_of(const std::string& name) const {
  if (const auto replaced = replacements_.find(name); replaced != replacements_.end()) {
    const std::string_view text = replaced->second;
    return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  }
  const auto built_in = embedded_files().find(name);
  if (built_in == embedded_files().end()) throw DeviceError("there is no source file {}", name);
  return built_in->second;
}

std::string Sources::digest() const {
  std::string all;
  for (const auto& [name, text] : replacements_) all += name + digest_of(text);
  return all.empty() ? all : digest_of(all);
}

std::string Sources::load(std::string_view name) const {
  const std::string root(name.substr(0, name.find('/') + 1));
  std::string expanded;
  std::set<std::string> seen;
  const std::function<void(const std::string&)> append = [&](const std::string& file) {
    if (!seen.insert(file).second) return;
    // GLSL's #line takes no file name.
    const std::string label = root == "cl/" ? fmt::format(" \"{}\"", file) : "";
    expanded += fmt::format("#line 1{}\n", label);
    std::istringstream lines{std::string(text_of(file))};
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      if (trim(line).starts_with(kInclude)) {
        append(root + split(line, '"')[1]);
        line = fmt::format("#line {}{}", number + 1, label);
      }
      expanded += line + '\n';
    }
  };
  append(std::string(name));
  return expanded;
}

}  // namespace clscope
