#pragma once

#include <algorithm>
#include <optional>

#include "report/report.hpp"

namespace clscope {

/// The most that a device was seen to move and to compute.
struct Roofline {
  double gb_per_s = 0;
  double gop_per_s = 0;

  /// The operations for each byte above which a kernel is bound by arithmetic.
  [[nodiscard]] double ridge() const { return gop_per_s / gb_per_s; }
  [[nodiscard]] double ceiling_at(double operations_per_byte) const {
    return std::min(gop_per_s, gb_per_s * operations_per_byte);
  }
};

/// From a bench report of a copy-like scene and an arithmetic one. Nothing unless every result passed.
inline std::optional<Roofline> roofline_of(const Report& report) {
  if (report.results.empty() || report.count(Status::kPass) < std::ssize(report.results)) return std::nullopt;
  Roofline roofline;
  for (const Result& result : report.results) {
    roofline.gop_per_s = std::max(roofline.gop_per_s, result.rate("gop_per_s"));
    if (const double of_copy = result.rate("share_of_copy"); of_copy > 0)
      roofline.gb_per_s = std::max(roofline.gb_per_s, result.rate("gb_per_s") / std::min(of_copy, 1.0));
  }
  return roofline.gb_per_s > 0 && roofline.gop_per_s > 0 ? std::optional(roofline) : std::nullopt;
}

}  // namespace clscope
