#include "formats/location/from_disk.h"

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string_view>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "formats/location/kinds.h"
#include "formats/location/plain_text.h"
#include "formats/location/png_record.h"
#include "formats/location/text_formats.h"
#include "formats/png/chunks.h"
#include "formats/webp/container.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::location {
namespace {

// Some programs leave a few bytes behind a PNG's end.
constexpr int kPngTailBytes = 1024;

struct Excerpt {
  // All of a file within its limit. Of a longer one, enough to show that it is longer.
  std::string head;
  // Its end, or empty if that is out of reach, as in a pipe.
  std::string tail;
  // Of the whole file, unless that is out of reach too.
  std::optional<uint64_t> size;
};

std::string Read(std::FILE* file, size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(std::fread(bytes.data(), 1, most, file));
  return bytes;
}

absl::StatusOr<Excerpt> ReadExcerpt(const std::string& path) {
  const auto failure = [] {
    return absl::InvalidArgumentError(std::generic_category().message(errno));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) return failure();
  Excerpt excerpt = {.head = Read(file.get(), kPngHeadBytes)};
  static_assert(kPngHeadBytes > kMaxTextBytes, "It must also show that a text is too long");
  if (excerpt.head.size() < kPngHeadBytes) {
    excerpt.tail = excerpt.head;
    excerpt.size = excerpt.head.size();
  } else if (std::fseek(file.get(), -kPngTailBytes, SEEK_END) == 0) {
    excerpt.tail = Read(file.get(), kPngTailBytes);
    excerpt.size = std::ftell(file.get());
  }
  if (std::ferror(file.get()) != 0) return failure();
  return excerpt;
}

bool IsCutShort(const Excerpt& file) {
  if (!file.size) return false;
  if (const auto parts = webp::Split(file.head); parts.ok()) return *file.size < parts->file_bytes;
  return file.head.starts_with(png::kSignature) &&
         !absl::StrContains(file.tail, png::MakeChunk("IEND", ""));
}

absl::StatusOr<Location> ReadFile(const std::string& path) {
  ASSIGN_OR_RETURN(const Excerpt file, ReadExcerpt(path));
  if (IsCutShort(file)) return absl::DataLossError("it is cut short");
  const Kind* kind = KindOfPicture(file.head);
  if (kind == nullptr) kind = KindOfName(path);
  if (kind == nullptr) return UnknownKindError();
  ASSIGN_OR_RETURN(Location location, kind->read(file.head));
  location.file = {path, kind->extension};
  return location;
}

absl::Status CannotRead(std::string_view name, const absl::Status& cause) {
  return {cause.code(), absl::StrCat("cannot read ", name, ": ", cause.message())};
}

}  // namespace

absl::StatusOr<Location> LoadLocation(const std::string& source) {
  const bool is_link = LooksLikeLink(source) && access(source.c_str(), F_OK) != 0;
  const std::string name = is_link ? "the link" : text::Quote(source);
  absl::StatusOr<Location> location = is_link ? ReadLink(source) : ReadFile(source);
  if (!location.ok()) return CannotRead(name, location.status());
  for (std::string& warning : location->warnings) warning.insert(0, name + ": ");
  return location;
}

absl::StatusOr<std::string> LoadPaletteMap(const std::string& path) {
  const absl::StatusOr<Excerpt> file = ReadExcerpt(path);
  absl::StatusOr<std::string> palette = file.ok() ? ReadPaletteMap(file->head) : file.status();
  if (!palette.ok()) return CannotRead(text::Quote(path), palette.status());
  return palette;
}

}  // namespace mandel::location
