// Writes an MBTiles file, version 1.3.

#ifndef MANDEL_CLIENT_TILES_MBTILES_H_
#define MANDEL_CLIENT_TILES_MBTILES_H_

#include <filesystem>

#include "absl/status/status.h"
#include "client/tiles/journal.h"
#include "client/tiles/pyramid.h"

namespace mandel::cli {

absl::Status WriteMbtiles(const Pyramid& pyramid, const Journal& tiles,
                          const std::filesystem::path& path);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_TILES_MBTILES_H_
