#pragma once

#include <filesystem>

#include "media/video/frame_io.hpp"
#include "media/video/planes.hpp"
#include "media/video/reader.hpp"
#include "media/video/source_facts.hpp"

namespace clscope {

/// The frames of a file that FFmpeg decodes, as planes.
class DecodedSource : public FrameSource {
 public:
  explicit DecodedSource(const std::filesystem::path& path);

  /// Turns the frames as the file's rotation tag asks.
  void turn_upright();
  /// Converts the frames to other planes of the same size.
  void convert_to(const PlanarFormat& planes) { facts_.planes = planes; }
  /// Gets the packets of all other streams, as they pass.
  void on_other_packet(std::function<void(AVPacket&)> take) { reader_.on_other_packet(std::move(take)); }

  [[nodiscard]] const SourceFacts& facts() const { return facts_; }
  [[nodiscard]] const PlanarFormat& format() const override { return facts_.planes; }
  [[nodiscard]] LumaShares luma_shares() const override;
  bool read(std::span<std::byte> planes, FrameExtras& extras) override;
  bool peek(double share, std::span<std::byte> planes) override;

  /// Adds what was done to the frames that were read.
  void add_notes(std::vector<std::string>& notes) const;

 private:
  [[nodiscard]] av::Owned<AVFrame> frame_at(double share) const;
  [[nodiscard]] bool shows_transparency(const AVFrame& frame);

  std::filesystem::path path_;
  VideoReader reader_;
  SourceFacts facts_;
  av::Owned<AVFrame> middle_;
  AVFieldOrder unmarked_order_ = AV_FIELD_PROGRESSIVE;  ///< Of frames that do not say they are interlaced.
  PlaneConverter converter_;
  bool has_resized_ = false;
};

}  // namespace clscope
