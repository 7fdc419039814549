#include <map>

#include "graphics/heat/heat_view.hpp"
#include "graphics/mesh/mesh_view.hpp"
#include "graphics/picture/picture_view.hpp"
#include "graphics/points/points_view.hpp"
#include "graphics/view.hpp"
#include "graphics/volume/volume_view.hpp"

namespace clscope {

const ViewType& view_type(ViewKind kind) {
  static const std::map<ViewKind, ViewType> types{
      {ViewKind::kMesh, mesh_view::type()},     {ViewKind::kPicture, picture_view::type()},
      {ViewKind::kVolume, volume_view::type()}, {ViewKind::kHeat, heat_view::type()},
      {ViewKind::kPoints, points_view::type()},
  };
  return types.at(kind);
}

}  // namespace clscope
