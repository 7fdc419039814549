#pragma once

#include <CL/opencl.hpp>
#include <array>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "core/extent.hpp"

namespace clscope {

/// A compiled kernel. Copies share what the launcher has learnt about its speed.
struct Kernel {
  /// How a kernel's recent launches went, in units of work-items times Launch::weight.
  struct Pace {
    double ms_per_unit = 0;
    double largest_launch = 0;
    std::set<std::array<int, 5>> shapes;  ///< The kinds of range that it has been launched with.
  };

  cl::Kernel handle;
  std::string origin;     ///< Its file and build options.
  int largest_group = 0;  ///< The most work-items that one of its work-groups can have.
  std::shared_ptr<Pace> pace = std::make_shared<Pace>();

  [[nodiscard]] std::string file() const { return origin.substr(0, origin.find(' ')); }
  [[nodiscard]] std::string options() const { return origin.substr(origin.find(' ') + 1); }
};

using Argument = std::variant<cl::Buffer, cl::Image2D, cl_int, cl_uint, cl_float>;

/// One kernel over one range.
struct Launch {
  Kernel kernel;
  std::vector<Argument> arguments;
  Extent items;                 ///< Rounded up to whole work-groups, so the kernel checks its bounds.
  std::optional<Extent> group;  ///< With none, the driver chooses.
  double weight = 1;            ///< The cost of an item, if it differs between launches of this kernel.
  Index origin;                 ///< The global ID of the first item.
  /// Buffers that it fills for a later launch of the step, and that are not outputs. Checks fill them with
  /// NaN first, so that an earlier step's data cannot hide a launch that did not run.
  std::vector<cl::Buffer> scratch;
  /// Long work goes out as boxes of whole work-groups, so that it can be cancelled and resets no GPU. That
  /// changes get_group_id, get_num_groups and get_global_size, so turn it off for a kernel that uses them.
  bool may_split = true;
};

}  // namespace clscope
