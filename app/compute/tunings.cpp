#include "compute/tunings.hpp"

#include <nlohmann/json.hpp>
#include <optional>

#include "platform/environment.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"

namespace clscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Choice, variant, tuning)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TunedTask, device, driver, program, edits, scene, settings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tuning, task, automatic, had_input, best)

namespace {

constexpr int kTuningsFormat = 1;

std::optional<std::vector<Tuning>> read_tunings() {
  try {
    const auto file = nlohmann::json::parse(read_file(tunings_file(), 16 << 20));
    if (file.at("format") == kTuningsFormat) return file.at("tunings").get<std::vector<Tuning>>();
  } catch (const std::exception&) {
    // Without tunings, `auto` uses the scenes' own defaults.
  }
  return std::nullopt;
}

}  // namespace

bool TunedTask::is_by_known_version() const { return program == CLSCOPE_VERSION || program == "0.1.0"; }

std::filesystem::path tunings_file() { return state_folder() / "tunings.json"; }

std::vector<Tuning> load_tunings() { return read_tunings().value_or(std::vector<Tuning>()); }

bool has_unreadable_tunings() { return exists(tunings_file()) && !read_tunings(); }

void update_tunings(const std::function<void(std::vector<Tuning>&)>& change) {
  const std::filesystem::path file = tunings_file();
  std::filesystem::create_directories(file.parent_path());
  const FolderLock lock(file.parent_path(), FolderLock::kWait);

  const std::optional<std::vector<Tuning>> earlier = read_tunings();
  if (!earlier && exists(file)) std::filesystem::rename(file, file.string() + ".old");
  std::vector<Tuning> tunings = earlier.value_or(std::vector<Tuning>());
  change(tunings);
  const nlohmann::json contents{{"format", kTuningsFormat}, {"tunings", tunings}};
  write_file(file, contents.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace clscope
