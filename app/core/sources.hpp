#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace clscope {

/// Macros for a kernel or shader. Only integers, so that no locale or user's text can reach a compiler.
using Defines = std::map<std::string, int>;

/// " -DNAME=1 -DOTHER=2".
std::string as_options(const Defines& defines);

/// Kernel and shader text: the built-in files, or a user's replacements for them.
class Sources {
 public:
  Sources() = default;
  /// Files under `folder`/cl and `folder`/glsl replace the built-in ones of the same name.
  /// Throws UsageError if nothing there would, or a source there would go unused, since a misplaced edit must
  /// not look like a passing one.
  explicit Sources(const std::filesystem::path& folder);

  /// The file `name`, such as "cl/nlm/tuned.cl", with each `#include "common/hash.cl"` replaced by that
  /// file, once. Included names are relative to cl/ or glsl/. Compiler messages keep their line numbers.
  [[nodiscard]] std::string load(std::string_view name) const;

  /// Of all the replacements, or nothing if there are none.
  [[nodiscard]] std::string digest() const;

 private:
  [[nodiscard]] std::string_view text_of(const std::string& name) const;

  std::map<std::string, std::string> replacements_;
};

}  // namespace clscope
