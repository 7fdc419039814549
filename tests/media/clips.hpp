#pragma once

// Makes and examines clips with the ffmpeg and ffprobe programs.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "core/array.hpp"
#include "core/text.hpp"
#include "platform/files.hpp"
#include "tests/media/watch.hpp"
#include "tests/support/unix_shell.hpp"

namespace clscope::test {

/// Tags an MP4 file as a phone held upright does. ffmpeg's option for this differs between versions.
inline void rotate_clockwise(const std::filesystem::path& path) {
  std::string contents = read_file(path, 1 << 26);
  const std::size_t matrix = contents.rfind("tkhd") + 44;
  contents.replace(matrix, 20,
                   std::string("\0\0\0\0"
                               "\0\1\0\0"
                               "\0\0\0\0"
                               "\xff\xff\0\0"
                               "\0\0\0\0",
                               20));
  write_file(path, contents);
}

class WithClips : public testing::Test {
 protected:
  /// What a shell command prints, run in the test's folder.
  std::string shell(const std::string& command) {
    const auto [status, output] = run_in_unix_shell(folder_.path(), command);
    EXPECT_EQ(status, 0) << command;
    return output;
  }

  std::string ffmpeg(const std::string& arguments) {
    return shell("ffmpeg -nostdin -v error -y " + arguments);
  }

  std::string probe(const std::string& name, const std::string& entries, const std::string& streams = "v") {
    return shell(fmt::format("ffprobe -v error -select_streams '{}' -show_entries {} -of csv=p=0 {}", streams,
                             entries, name));
  }

  /// Makes `name` from a filter graph, and returns its path.
  std::filesystem::path clip(const std::string& name, const std::string& graph,
                             const std::string& options = "") {
    ffmpeg(fmt::format("-f lavfi -i \"{}\" {} {}", graph, options, name));
    return path(name);
  }

  [[nodiscard]] std::filesystem::path path(const std::filesystem::path& name) const {
    return folder_.path() / name;
  }
  [[nodiscard]] std::string bytes(const std::filesystem::path& name) const {
    return read_file(path(name), 1 << 26);
  }

 private:
  TemporaryFolder folder_;
};

}  // namespace clscope::test
