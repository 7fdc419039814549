#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>
#include <string>
#include <vector>

#include "core/extent.hpp"

namespace clscope {

/// What a volume file says of its voxels, in terms that every format shares.
struct VolumeHeader {
  Extent size;
  std::vector<std::int64_t> series;  ///< The lengths of any further axes, such as time; the fastest first.

  /// A column for each axis: the step to the next voxel, toward the patient's right, front and head (RAS).
  glm::dmat3 steps{1};
  glm::dvec3 origin{0};      ///< The centre of the first voxel.
  bool is_oriented = false;  ///< If not, only the lengths of the steps are known.
  std::string length_unit;   ///< "mm", or nothing if unknown.
  double series_step = 1;
  std::string series_unit;
  bool is_compressed = false;

  // The header as it was read, so that a file of the same format keeps all that it holds.
  std::string nifti;  ///< With its extensions, in this machine's byte order.
  std::string nrrd_fields;
  std::string nrrd_remarks;  ///< Comments and key/value pairs.

  [[nodiscard]] std::int64_t volumes() const {
    std::int64_t count = 1;
    for (const std::int64_t length : series) count *= length;
    return count;
  }
};

}  // namespace clscope
