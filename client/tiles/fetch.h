// Gets a pyramid's tiles from every server.

#ifndef MANDEL_CLIENT_TILES_FETCH_H_
#define MANDEL_CLIENT_TILES_FETCH_H_

#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "client/frontend/shared_flags.h"
#include "client/tiles/pyramid.h"

namespace mandel::cli {

// Calls `take` with each tile from the number `first` on, in order and on this thread. It sends a
// lost tile again, and refuses one of another pixel version.
absl::Status FetchPyramid(const ServerSettings& servers, const Pyramid& pyramid, uint32_t first,
                          absl::FunctionRef<absl::Status(std::string_view tile)> take);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_TILES_FETCH_H_
