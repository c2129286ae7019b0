// Writes a pyramid as Z/X/Y files, with tiles.json and a page that shows them. Tiles with the same
// picture are hard links to one file, where the file system has those.

#ifndef MANDEL_CLIENT_TILES_TILE_FOLDER_H_
#define MANDEL_CLIENT_TILES_TILE_FOLDER_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/tiles/journal.h"
#include "client/tiles/pyramid.h"

namespace mandel::cli {

// The absolute URL of a folder. The result ends in a slash.
absl::StatusOr<std::string> ParseFolderUrl(std::string_view text);
std::string FileUrlOf(const std::filesystem::path& folder);

// Refuses a folder in which the pyramid would replace anything but its own earlier files.
absl::Status CheckTileFolder(const Pyramid& pyramid, const std::filesystem::path& path);

// Makes the folder, which is to be served at `url`.
absl::Status WriteTileFolder(const Pyramid& pyramid, const Journal& tiles, std::string_view url,
                             const std::filesystem::path& path);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_TILES_TILE_FOLDER_H_
