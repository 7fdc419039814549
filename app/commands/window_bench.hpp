#pragma once

#include "commands/options.hpp"
#include "ui/variant_table.hpp"

namespace clscope {

/// What the panel's table measures with: `bench --variant all` in a worker, on the window's device.
VariantTable::Bench bench_for_window(const Options& options, const Rig& rig);

}  // namespace clscope
