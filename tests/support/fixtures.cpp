#include "tests/support/fixtures.hpp"

#include <string>

#include "core/sources.hpp"
#include "platform/files.hpp"

namespace clscope::test {

std::filesystem::path samples_folder() {
  return std::filesystem::absolute(CLSCOPE_SOURCE_DIR).parent_path() / "shared" / "samples";
}

void plant_fault(const std::filesystem::path& folder, std::string_view file, std::string_view right,
                 std::string_view wrong) {
  std::string text(embedded_files().at(file));
  text.replace(text.find(right), right.size(), wrong);
  std::filesystem::create_directories((folder / file).parent_path());
  write_file(folder / file, text);
}

}  // namespace clscope::test
