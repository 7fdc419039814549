#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/array.hpp"
#include "core/extent.hpp"

namespace clscope {

/// What the numbers of one voxel, its components, are.
enum class VoxelKind {
  kScalar,
  kVector,
  kDisplacement,  ///< A vector whose components point along the axes of the file's space.
  kColour,        ///< RGB or RGBA.
  kComplex,
  kQuaternion,
  kMatrix,
  kSymmetricMatrix,
};

/// Numbers of axes, the fastest first. If it is empty, they are in the order of VolumeHeader::lengths().
using AxisOrder = std::vector<std::size_t>;

/// What turns coordinates toward the patient's left, back and head (LPS) into RAS, and back.
inline const glm::dvec3 kLpsSigns{-1, -1, 1};

/// What a volume file says of its voxels, in terms that every format shares.
struct VolumeHeader {
  Extent size;
  /// The lengths of any further axes, such as time or a vector's components; the fastest first.
  std::vector<std::int64_t> series;
  AxisOrder stored_order;  ///< The order in which the file stores the axes.

  VoxelKind kind = VoxelKind::kScalar;
  std::size_t component_axis = 0;  ///< Among lengths(), unless the voxels are scalars.
  bool is_8_bit_colour = false;
  glm::dvec3 signs_to_ras{1};  ///< What turns the components of a displacement into RAS.
  /// Names what in the file marks the voxels as labels or indices. It is empty if they are amounts.
  std::string mark_of_labels;
  /// Names anything that NIfTI cannot express and that is needed to read the components correctly.
  std::string beyond_nifti;

  /// A column for each axis: the step to the next voxel, toward the patient's right, front and head (RAS).
  glm::dmat3 steps{1};
  glm::dvec3 origin{0};          ///< The centre of the first voxel.
  bool is_oriented = false;      ///< If not, only the lengths of the steps are known.
  bool has_known_sides = false;  ///< Whether the file itself ties those directions to the patient.
  std::string length_unit;       ///< "mm", or nothing if unknown.
  double series_step = 1;
  std::string series_unit;
  bool is_compressed = false;

  /// For a file of the other format: NRRD's key/value pairs, or NIfTI's intent and description under the
  /// names that ITK gives them in NRRD.
  std::map<std::string, std::string> keys;

  // The header as it was read, so that a file of the same format keeps all that it holds.
  std::string nifti;         ///< With its extensions, in this machine's byte order.
  std::string nrrd_fields;   ///< All but those that say how the samples are stored.
  std::string nrrd_remarks;  ///< Comments and key/value pairs.

  /// Returns the lengths of x, y and z, and then those of the series.
  [[nodiscard]] std::vector<std::int64_t> lengths() const {
    std::vector<std::int64_t> all{size.x, size.y, size.z};
    for (const std::int64_t length : series) all.push_back(length);
    return all;
  }
  [[nodiscard]] std::int64_t components() const {
    return kind == VoxelKind::kScalar ? 1 : lengths().at(component_axis);
  }
  /// Each component counts as a volume.
  [[nodiscard]] std::int64_t volumes() const {
    std::int64_t count = 1;
    for (const std::int64_t length : series) count *= length;
    return count;
  }
};

/// Finds the axes that show a scan upright and facing the viewer, and the range of a sample of its values.
DisplayHints display_hints_of(const VolumeHeader& header, std::span<const float> voxels);

}  // namespace clscope
