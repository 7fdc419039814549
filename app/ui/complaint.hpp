#pragma once

#include <string>

namespace clscope {

/// Why an edit was refused.
struct Complaint {
  std::string file;  ///< Empty if the message names no place.
  int line = 0;
  std::string words;  ///< Of the first error.

  /// "FILE:LINE: WORDS".
  [[nodiscard]] std::string describe() const;
};

/// Finds the first error in the message of a failed build.
Complaint complaint_in(const std::string& message);

}  // namespace clscope
