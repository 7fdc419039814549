#pragma once

// Where the frames that are filtered come from and go to. None of it needs FFmpeg.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "media/video_file.hpp"

struct AVFrame;

namespace clscope {

/// What goes round the filter, from a frame's source to its sink.
struct FrameExtras {
  Scan scan = Scan::kProgressive;
  std::vector<std::byte> alpha;  ///< A plane like the first. It is empty if the frame has none.
  double fraction = 0;           ///< How much of the video lies before it, or 0 if that is not known.
  std::string y4m_tags;          ///< What followed the word FRAME.
  std::shared_ptr<AVFrame> properties;
  std::int64_t duration = 0;
};

class FrameSource {
 public:
  virtual ~FrameSource() = default;

  [[nodiscard]] virtual const PlanarFormat& format() const = 0;
  [[nodiscard]] virtual LumaShares luma_shares() const = 0;
  /// False at the end.
  virtual bool read(std::span<std::byte> planes, FrameExtras& extras) = 0;
  /// Ends a read that waits for a pipe on another thread.
  virtual void cancel() {}

  [[nodiscard]] virtual bool can_peek() const { return true; }
  /// Before the first read, gets a frame from about this share of the way through. False if it finds none.
  virtual bool peek(double share, std::span<std::byte> planes) = 0;
};

class FrameSink {
 public:
  virtual ~FrameSink() = default;

  virtual void write(std::span<const std::byte> planes, const FrameExtras& extras) = 0;
  /// Completes the output, and adds its coding and its notes.
  virtual void finish(VideoTimes& summary) = 0;
};

/// If the source is damaged, the frames before that still reach the sink, which is then left unfinished.
VideoTimes filter_frames(FrameSource& source, FrameSink& sink, const VideoFilter& filter,
                         const std::function<void(double fraction)>& progress);

/// Why frames of this size are refused, or nothing.
std::string excess_of(Extent size);

/// Players take untagged video of such a size for BT.709, and any other for BT.601.
bool is_high_definition(Extent size);
constexpr LumaShares kBt601Shares{0.299, 0.114};

/// An empty plane is.
bool is_opaque(std::span<const std::byte> alpha, int bits);
constexpr const char* kCannotHoldTransparency =
    "this format cannot hold the input's transparency; use .mkv, .mov or .webm";

}  // namespace clscope
