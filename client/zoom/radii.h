// The radii of a steady zoom.

#ifndef MANDEL_CLIENT_ZOOM_RADII_H_
#define MANDEL_CLIENT_ZOOM_RADII_H_

#include <string>
#include <vector>

#include "formats/decimal.h"

namespace mandel::cli {

// `count` decimal numbers, at least two, with a constant ratio. The ends, which must be positive,
// stay as they were written. The rest are right to 24 digits at any depth, and so exact where that
// many suffice.
std::vector<std::string> SteadyRadii(const Decimal& first, const Decimal& last, int count);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_ZOOM_RADII_H_
