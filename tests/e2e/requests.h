// Requests for mandel::Client, from the plain structs that tests write.

#ifndef MANDEL_TESTS_E2E_REQUESTS_H_
#define MANDEL_TESTS_E2E_REQUESTS_H_

#include <string>

#include "client/client.h"
#include "tests/rig/specs.h"

namespace mandel {

// The file, or the call's error.
absl::StatusOr<std::string> Fetch(const Client& client, const TileSpec& tile);
absl::StatusOr<std::string> Fetch(const Client& client, const FrameSpec& frame);

// Frame `number`, from 1 to 10, of redGrapes' CUDA example. It samples at the corners of pixels,
// with the imaginary axis down.
FrameSpec RedGrapesFrame(int number, int side);

// Decimal text that is exactly `value`, for values that are not tiny.
std::string Exactly(double value);

}  // namespace mandel

#endif  // MANDEL_TESTS_E2E_REQUESTS_H_
