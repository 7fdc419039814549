#pragma once

#include <gmock/gmock.h>

#include "media/volume_file.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"

namespace clscope::test {

class VolumeFile : public testing::Test {
 protected:
  [[nodiscard]] std::filesystem::path path(const std::filesystem::path& name) const {
    return folder_.path() / name;
  }

  [[nodiscard]] std::vector<float> voxels_of(const std::filesystem::path& name,
                                             std::string_view raw = "") const {
    VolumeReader reader(path(name), raw);
    std::vector<float> voxels(reader.header().size.count() * reader.header().volumes());
    reader.read(std::span(voxels).first(1));
    reader.read(std::span(voxels).subspan(1));
    return voxels;
  }

  [[nodiscard]] std::vector<float> parsed(const std::string& contents, std::string_view raw = "") const {
    write_file(path("file"), contents);
    return voxels_of("file", raw);
  }

  [[nodiscard]] std::string refusal(const std::string& contents, std::string_view raw = "") const {
    // Replacing a file makes some file systems wait for the disk.
    std::filesystem::remove(path("file"));
    write_file(path("file"), contents);
    try {
      load_volume(path("file"), raw);
    } catch (const UsageError& error) {
      return error.what();
    }
    return "accepted";
  }

  std::string save(const std::string& name, const VolumeHeader& header, std::span<const float> voxels) const {
    VolumeWriter writer(path(name), header);
    writer.write(voxels.first(1));
    writer.write(voxels.subspan(1));
    writer.commit();
    return read_file(path(name), 1 << 30);
  }

 private:
  TemporaryFolder folder_;
};

}  // namespace clscope::test
