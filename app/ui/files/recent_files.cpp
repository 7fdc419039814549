#include "ui/files/recent_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/failure.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"

namespace clscope {
namespace {

constexpr std::size_t kMostRecentFiles = 10;

std::filesystem::path list_of_recent_files() { return state_folder() / "recent.json"; }

bool is_gone(const std::filesystem::path& file) {
  std::error_code absent;
  return !is_regular_file(file, absent);
}

}  // namespace

std::vector<std::string> recent_files() {
  try {
    auto files =
        nlohmann::json::parse(read_file(list_of_recent_files(), 1 << 20)).get<std::vector<std::string>>();
    std::erase_if(files, is_gone);
    return files;
  } catch (const std::exception&) {
    return {};
  }
}

void remember_recent_file(const std::filesystem::path& file) {
  if (is_gone(file)) return;
  try {
    const std::string newest = absolute(file).lexically_normal().string();
    std::vector<std::string> files = recent_files();
    std::erase(files, newest);
    files.insert(files.begin(), newest);
    files.resize(std::min(files.size(), kMostRecentFiles));
    std::filesystem::create_directories(state_folder());
    write_file(list_of_recent_files(), nlohmann::json(files).dump(2) + '\n');
  } catch (...) {
    fmt::print(stderr, "clscope: the file is not remembered: {}\n", current_failure().message);
  }
}

}  // namespace clscope
