#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

using EmbeddedFiles = std::map<std::string_view, std::string_view>;

/// The kernels, shaders and fonts built into the program, by names such as "cl/deformer/surface.cl".
const EmbeddedFiles& embedded_files();

/// Macros for a kernel or shader. Only integers, so that no locale or user's text can reach a compiler.
using Defines = std::map<std::string, int>;

/// " -DNAME=1 -DOTHER=2".
std::string as_options(const Defines& defines);

/// Texts by their names, such as "cl/nlm/tuned.cl".
using SourceFiles = std::map<std::string, std::string>;

/// The files under `folder`/cl and `folder`/glsl, without editors' swap and backup files.
std::vector<std::filesystem::path> list_sources(const std::filesystem::path& folder);
/// Their texts. Throws UsageError if a source there would go unused, since a misplaced edit must not look
/// like a passing one.
SourceFiles read_sources(const std::filesystem::path& folder);

/// Kernel and shader text: the built-in files, or a user's replacements for them. Copies share their
/// replacements, and any thread may call them.
class Sources {
 public:
  Sources();
  /// What read_sources finds replaces the built-in files of the same name. Throws UsageError if nothing
  /// would.
  explicit Sources(const std::filesystem::path& folder);

  /// These sources and `more`. The result shares no later replacement.
  [[nodiscard]] Sources with(SourceFiles more) const;

  /// The file `name`, such as "cl/nlm/tuned.cl", with each `#include "common/hash.cl"` replaced by that
  /// file, once. Included names are relative to cl/ or glsl/. Compiler messages keep their line numbers.
  [[nodiscard]] std::string load(std::string_view name) const;
  /// `name`, and then all that it includes.
  [[nodiscard]] std::vector<std::string> files_of(std::string_view name) const;
  /// A compiler's log about `name`, with each place in it as FILE:LINE.
  [[nodiscard]] std::string with_file_names(std::string_view name, std::string_view log) const;

  /// A digest of all the replacements, or an empty string if there are none.
  [[nodiscard]] std::string digest() const;

  [[nodiscard]] SourceFiles replacements() const;
  /// Takes the place of all earlier replacements, in every copy.
  void replace(SourceFiles files);

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace clscope
