#pragma once

#include "features/builtins/real.hpp"

// The functions of OpenCL C that the C library lacks, or does not get right everywhere, with the special
// values of the specification's section 7.5. Arguments are at most as precise as a double.
namespace clscope::features::builtins::reference {

/// MinGW's own lose their accuracy at large arguments.
Real sin(Real x);
Real cos(Real x);
Real tan(Real x);
/// MinGW's own multiplies a whole power out, which loses too many digits.
Real pow(Real x, Real y);

Real sinpi(Real x);
Real cospi(Real x);
Real tanpi(Real x);
Real atan2pi(Real y, Real x);
Real powr(Real x, Real y);
Real rootn(Real x, Real n);

/// The low seven bits of the quotient that goes with remainder(x, y), with its sign.
int remquo_quotient(Real x, Real y);

}  // namespace clscope::features::builtins::reference
