#pragma once

// YUV4MPEG2: a line of tags, and then for each frame a line that starts with FRAME, and its planes. Frames go
// straight between the file and the caller's memory, which FFmpeg's demuxer and muxer cannot do.

#include <filesystem>
#include <string>
#include <vector>

#include "media/video/frame_io.hpp"
#include "platform/byte_stream.hpp"

namespace clscope {

/// Whether an input is a Y4M pipe, or a file that starts as Y4M does.
bool holds_y4m(const std::filesystem::path& in);
/// Whether an output is a Y4M pipe, or has that extension.
bool names_y4m(const std::filesystem::path& out);

struct Y4mHeader {
  /// 0:0 stands for unknown.
  struct Ratio {
    int numerator = 0;
    int denominator = 0;
  };

  PlanarFormat format;
  bool has_alpha = false;
  std::string colour_space = "420jpeg";
  Ratio rate;
  Ratio aspect;
  char interlacing = '?';  ///< Or p, t or b, or m if each frame says.
  bool states_range = false;
  std::string line;  ///< As it was read. If it is empty, a writer makes one from the rest.

  /// The nearest that Y4M has to these planes: YUV for RGB, and 4:4:4 for an unusual subsampling.
  static Y4mHeader nearest_to(PlanarFormat planes, bool has_alpha);
  /// Of all frames, unless the interlacing is m.
  [[nodiscard]] Scan scan() const;
};

class Y4mReader : public FrameSource {
 public:
  /// Reads the header.
  explicit Y4mReader(const std::filesystem::path& path);

  [[nodiscard]] const Y4mHeader& header() const { return header_; }
  [[nodiscard]] const PlanarFormat& format() const override { return header_.format; }
  [[nodiscard]] LumaShares luma_shares() const override;
  bool read(std::span<std::byte> planes, FrameExtras& extras) override;
  void cancel() override { file_.cancel(); }
  [[nodiscard]] bool can_peek() const override { return file_.size().has_value(); }
  bool peek(double share, std::span<std::byte> planes) override;

 private:
  std::string read_word(std::size_t length);
  std::optional<std::string> read_rest_of_line();
  void take_tag(const std::string& tag);
  [[nodiscard]] std::size_t alpha_bytes() const;

  ByteReader file_;
  Y4mHeader header_;
  std::int64_t frames_ = 0;
};

class Y4mWriter : public FrameSink {
 public:
  /// It writes nothing before the first frame, so a run that fails to start leaves a pipe empty.
  Y4mWriter(ByteWriter& file, Y4mHeader header);

  void write(std::span<const std::byte> planes, const FrameExtras& extras) override;
  void finish(VideoTimes& summary) override;

 private:
  ByteWriter& file_;
  Y4mHeader header_;
  std::string unwritten_header_;
  bool mislabels_scan_ = false;
};

}  // namespace clscope
