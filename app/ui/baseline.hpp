#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "engine/pipeline.hpp"
#include "report/picture_difference.hpp"
#include "report/recording.hpp"

namespace clscope {

/// --baseline: a recording's pictures, and the same frame from the live driver beside the one chosen.
class Baseline {
 public:
  struct Entry {
    Job job;  ///< With the look of the picture.
    std::int64_t frame;
    std::string file;
    std::string title;
  };

  /// Throws UsageError for a recording that is damaged, or that has no picture of a scene known here.
  explicit Baseline(const std::string& path);

  [[nodiscard]] const Recording& recording() const { return recording_; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// The entry that is most like `job`, or null if the recording lacks its scene.
  [[nodiscard]] const Entry* nearest(const Job& job, const DeviceInfo& device) const;

  /// Null when the window shows the scene freely.
  [[nodiscard]] const Entry* chosen() const { return chosen_; }
  void choose(const Entry* entry);
  /// Draws the live picture, once the pipeline shows the chosen entry's frame.
  void meet(const Pipeline& pipeline, const Sources& sources);

  /// Both pictures, and how they differ.
  struct Pair {
    Storage recorded;
    Storage live;
    PictureDifference difference;
    std::unique_ptr<View> view;
  };
  /// Nothing until meet().
  [[nodiscard]] const std::optional<Pair>& pair() const { return pair_; }

  /// Of the picture view that shows the pair.
  Settings look;

 private:
  Recording recording_;
  std::vector<Entry> entries_;
  const Entry* chosen_ = nullptr;
  std::optional<Pair> pair_;
};

}  // namespace clscope
