#include "client/tiles/tile_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "program/status_macros.h"
#include "program/text.h"
#include "program/writing.h"

// The bytes of page.html.
extern "C" const char map_page_start[], map_page_end[];

namespace mandel::cli {
namespace {

// Of all the names it comes last, and so is published first: it marks the others as ours.
constexpr char kTileJsonName[] = "tiles.json";
constexpr char kPageName[] = "index.html";

absl::Status WriteNewFile(const std::string& path, std::string_view bytes) {
  const int fd = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
  const bool written = fd >= 0 && WriteAll(fd, bytes);
  const bool closed = fd >= 0 && close(fd) == 0;
  return written && closed ? absl::OkStatus() : WriteError(text::Quote(path));
}

absl::Status MakeFolder(const std::string& path) {
  return mkdir(path.c_str(), ACCESSPERMS) == 0 ? absl::OkStatus() : WriteError(text::Quote(path));
}

absl::Status MakeColumns(const Levels& levels, const std::string& folder) {
  RETURN_IF_ERROR(MakeFolder(folder));
  for (int z = levels.min; z <= levels.max; ++z) {
    RETURN_IF_ERROR(MakeFolder(absl::StrCat(folder, "/", z)));
    for (int x = 0; x < 1 << z; ++x)
      RETURN_IF_ERROR(MakeFolder(absl::StrCat(folder, "/", z, "/", x)));
  }
  return absl::OkStatus();
}

std::string TileJsonOf(const Pyramid& pyramid, std::string_view url) {
  nlohmann::ordered_json json;
  json["tilejson"] = "3.0.0";
  json["name"] = pyramid.name;
  json["scheme"] = "xyz";
  json["tiles"].push_back(absl::StrCat(url, "{z}/{x}/{y}.", pyramid.extension()));
  json["vector_layers"] = nlohmann::json::array();  // Required, though these tiles are rasters.
  json["minzoom"] = pyramid.levels.min;
  json["maxzoom"] = pyramid.levels.max;
  json["tileSize"] = pyramid.root.size();
  json["mandel"] = pyramid.record;
  return json.dump(2) + "\n";
}

// None of the user's text goes into it.
std::string PageOf(const Pyramid& pyramid) {
  return absl::StrReplaceAll(std::string_view(map_page_start, map_page_end),
                             {{"@min@", absl::StrCat(pyramid.levels.min)},
                              {"@max@", absl::StrCat(pyramid.levels.max)},
                              {"@size@", absl::StrCat(pyramid.root.size())},
                              {"@extension@", pyramid.extension()}});
}

}  // namespace

absl::StatusOr<std::string> ParseFolderUrl(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  const auto url = boost::urls::parse_absolute_uri(text);
  if (!url || !url->has_authority() || url->has_query()) {
    return absl::InvalidArgumentError(
        "must be a folder's whole URL, escaped and with no query, such as "
        "https://example.org/map/");
  }
  return absl::StrCat(absl::StripSuffix(text, "/"), "/");
}

std::string FileUrlOf(const std::filesystem::path& folder) {
  std::error_code ignored;
  const std::filesystem::path whole = std::filesystem::weakly_canonical(folder, ignored) / "";
  return "file://" + boost::urls::encode(whole.native(), boost::urls::pchars + '/');
}

absl::Status CheckTileFolder(const Pyramid& pyramid, const std::filesystem::path& path) {
  nlohmann::json earlier;
  if (std::error_code ignored; std::filesystem::is_regular_file(path / kTileJsonName, ignored)) {
    earlier = nlohmann::json::parse(std::ifstream(path / kTileJsonName), nullptr,
                                    /*allow_exceptions=*/false);
  }
  const bool is_ours = earlier.contains("mandel") && earlier["mandel"].is_string();
  const std::string difference =
      is_ours ? RecordDifference(earlier["mandel"].get<std::string>(), pyramid.record) : "";
  if (!difference.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the folder holds another pyramid, which differs in its ",
                     text::Printable(difference), ". Choose another folder, or remove it"));
  }
  std::vector<std::string> names;
  if (!is_ours) names = {kTileJsonName, kPageName};
  for (int z = pyramid.levels.min; z <= pyramid.levels.max; ++z) {
    if (!is_ours || z < earlier["minzoom"] || z > earlier["maxzoom"])
      names.push_back(absl::StrCat(z));
  }
  for (const std::string& name : names) {
    if (struct stat taken = {}; lstat((path / name).c_str(), &taken) != 0) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "--output would replace ", text::Quote((path / name).native()), ". Choose another folder"));
  }
  return absl::OkStatus();
}

absl::Status WriteTileFolder(const Pyramid& pyramid, const Journal& tiles, std::string_view url,
                             const std::filesystem::path& path) {
  const auto path_of = [&](uint32_t number) {
    const auto [z, x, y] = pyramid.levels.AddressOf(number);
    return absl::StrCat(path.native(), "/", z, "/", x, "/", y, ".", pyramid.extension());
  };
  RETURN_IF_ERROR(MakeColumns(pyramid.levels, path));
  // A file can have only so many links, or none. A copy then stands in for the original.
  absl::flat_hash_map<uint32_t, uint32_t> copies;
  RETURN_IF_ERROR(tiles.ForEach([&](uint32_t number, std::string_view file) {
    const std::string name = path_of(number);
    if (!file.empty()) return WriteNewFile(name, file);
    const uint32_t original = tiles.OriginalOf(number);
    uint32_t& source = copies.emplace(original, original).first->second;
    if (link(path_of(source).c_str(), name.c_str()) == 0) return absl::OkStatus();
    std::error_code error;
    std::filesystem::copy_file(path_of(std::exchange(source, number)), name, error);
    return WriteErrorIf(error, text::Quote(name));
  }));
  RETURN_IF_ERROR(WriteNewFile(path / kPageName, PageOf(pyramid)));
  return WriteNewFile(path / kTileJsonName, TileJsonOf(pyramid, url));
}

}  // namespace mandel::cli
