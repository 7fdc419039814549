#pragma once

#include "core/check.hpp"

namespace clscope::matmul {

/// The product of two square matrices in float64, with the tolerance that docs/matmul.md derives. The factors
/// must outlive it.
Reference product_reference(const Array& a, const Array& b);

/// What the heat view needs to draw that product: a range of colours, and exact entries on a coarse grid.
Array product_guide(const Array& a, const Array& b);

/// The norm of the product's error over the norm of the exact product, on the guide's grid.
double relative_error(const Array& product, const Array& guide);

}  // namespace clscope::matmul
