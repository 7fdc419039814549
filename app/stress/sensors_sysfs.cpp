#include <algorithm>
#include <fstream>
#include <optional>

#include "stress/sensors.hpp"

namespace clscope {
namespace {

namespace fs = std::filesystem;

/// Where Intel's integrated GPUs are. They have no hwmon, and share the processor's package.
constexpr std::string_view kIntegratedGpu = "0000:00:02.0";

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

std::string word_in(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

bool is_there(const fs::path& path) {
  std::error_code absent;
  return exists(path, absent);
}

class SensorFile {
 public:
  /// With `is_counter`, the value is how much the file's number rises in a second.
  SensorFile(const SensorKind& kind, fs::path path, double scale, bool is_counter)
      : kind_(kind), path_(std::move(path)), scale_(scale), is_counter_(is_counter) {}

  /// Of several sensors of one kind, the highest counts.
  void read_into(SensorValues& values, Seconds now) {
    double raw = 0;
    if (!(std::ifstream(path_) >> raw)) return;
    const std::optional<double> value = is_counter_ ? rise_to(raw * scale_, now) : raw * scale_;
    if (!value) return;
    double& highest = values.numbers.try_emplace(kind_.name, *value).first->second;
    highest = std::max(highest, *value);
  }

 private:
  std::optional<double> rise_to(double count, Seconds now) {
    // A counter moves in steps, so two readings close together say nothing.
    if (counted_at_ && now - *counted_at_ < Seconds(0.05)) return rise_;
    rise_.reset();
    if (counted_at_ && count >= count_) rise_ = (count - count_) / (now - *counted_at_).count();
    count_ = count;
    counted_at_ = now;
    return rise_;
  }

  SensorKind kind_;
  fs::path path_;
  double scale_;
  bool is_counter_;
  double count_ = 0;
  std::optional<Seconds> counted_at_;
  std::optional<double> rise_;
};

class SensorFiles {
 public:
  /// Adds the first of these files that exists.
  void add(const SensorKind& kind, const fs::path& folder, std::initializer_list<const char*> names,
           double scale, bool is_counter = false) {
    const auto* name = std::ranges::find_if(names, [&](const char* one) { return is_there(folder / one); });
    if (name != names.end()) files_.emplace_back(kind, folder / *name, scale, is_counter);
  }

  SensorValues read(Seconds now) {
    SensorValues values;
    for (SensorFile& file : files_) file.read_into(values, now);
    return values;
  }

 private:
  std::vector<SensorFile> files_;
};

/// A server has a chip for each socket.
void add_processor_temperatures(const fs::path& sysfs, SensorFiles& files) {
  for (const fs::path& chip : entries_of(sysfs / "class/hwmon")) {
    const std::string name = word_in(chip / "name");
    if (name != "coretemp" && name != "k10temp" && name != "zenpower" && name != "cpu_thermal") continue;
    for (const char* file : {"temp1_input", "temp2_input"}) files.add(kTemperature, chip, {file}, 1e-3);
  }
}

/// An address with no domain must fit one graphics card only, or another card's sensors might be read.
std::optional<fs::path> card_at(const std::string& address, const fs::path& sysfs) {
  std::vector<fs::path> cards = entries_of(sysfs / "bus/pci/devices");
  std::erase_if(cards, [&](const fs::path& card) {
    const std::string name = card.filename().string();
    return name != address && !(name.ends_with(':' + address) && is_there(card / "drm"));
  });
  return cards.size() == 1 ? std::optional(cards.front()) : std::nullopt;
}

void add_card(const fs::path& card, SensorFiles& files) {
  for (const fs::path& chip : entries_of(card / "hwmon")) {
    // amdgpu's first is the edge; its second, the junction, is far hotter on a healthy card. xe starts at the
    // second, its package.
    files.add(kTemperature, chip, {"temp1_input", "temp2_input"}, 1e-3);
    // A card may have both files, and answer only one.
    for (const char* file : {"power1_average", "power1_input"}) files.add(kPower, chip, {file}, 1e-6);
    // i915 and xe count microjoules instead: first the card's, and then the package's.
    files.add(kPower, chip, {"energy1_input", "energy2_input"}, 1e-6, true);
    files.add(kClock, chip, {"freq1_input"}, 1e-6);
    files.add(kMemoryClock, chip, {"freq2_input"}, 1e-6);
  }
  files.add(kUtilisation, card, {"gpu_busy_percent"}, 1);
  // xe's clock, and i915's.
  files.add(kClock, card, {"tile0/gt0/freq0/act_freq"}, 1);
  for (const fs::path& node : entries_of(card / "drm")) files.add(kClock, node, {"gt_act_freq_mhz"}, 1);
}

}  // namespace

SensorReader sysfs_sensors(const DeviceInfo& device, const fs::path& sysfs, std::function<Seconds()> now) {
  SensorFiles files;
  if (device.is_cpu) {
    add_processor_temperatures(sysfs, files);
    files.add(kClock, sysfs / "devices/system/cpu/cpu0/cpufreq", {"scaling_cur_freq"}, 1e-3);
  } else if (const std::optional<fs::path> card = card_at(device.pci_address, sysfs)) {
    add_card(*card, files);
    if (device.pci_address == kIntegratedGpu && device.shares_memory)
      add_processor_temperatures(sysfs, files);
  }
  return [files, now = std::move(now)]() mutable { return files.read(now()); };
}

}  // namespace clscope
