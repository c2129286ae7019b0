#include "formats/location/from_disk.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string_view>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "formats/location/plain_text.h"
#include "formats/location/png_record.h"
#include "formats/location/text_formats.h"
#include "formats/png/chunks.h"
#include "formats/samples/exr.h"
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

absl::StatusOr<Location> ReadExr(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string record, ReadExrRecord(bytes));
  return ReadRecord(record);
}

absl::StatusOr<Location> ReadWebp(std::string_view bytes) {
  ASSIGN_OR_RETURN(const webp::Parts parts, webp::Split(bytes));
  return parts.record.empty() ? NoRecordError() : ReadRecord(parts.record);
}

bool IsCutShort(const Excerpt& file) {
  if (!file.size) return false;
  if (const auto parts = webp::Split(file.head); parts.ok()) return *file.size < parts->file_bytes;
  return file.head.starts_with(png::kSignature) &&
         !absl::StrContains(file.tail, png::MakeChunk("IEND", ""));
}

struct LocationKind {
  std::string_view extension;
  absl::StatusOr<Location> (*read)(std::string_view bytes);
  std::string_view signature;  // If it has one, that counts for more than a file's name.
};
constexpr LocationKind kLocationKinds[] = {{".png", ReadPng, png::kSignature},
                                           {".webp", ReadWebp, webp::kSignature},
                                           {".exr", ReadExr, kExrSignature},
                                           {".kfr", ReadKfr},
                                           {".toml", ReadF3Toml}};

absl::StatusOr<Location> ReadFile(const std::string& path) {
  ASSIGN_OR_RETURN(const Excerpt file, ReadExcerpt(path));
  if (IsCutShort(file)) return absl::DataLossError("it is cut short");
  const auto* kind = std::ranges::find_if(kLocationKinds, [&](const LocationKind& any) {
    return !any.signature.empty() && file.head.starts_with(any.signature);
  });
  if (kind == std::end(kLocationKinds)) {
    kind = std::ranges::find_if(kLocationKinds, [&](const LocationKind& any) {
      return absl::EndsWithIgnoreCase(path, any.extension);
    });
  }
  if (kind == std::end(kLocationKinds)) {
    return absl::InvalidArgumentError("it is not a .kfr, a .f3.toml, an .exr or a PNG or WebP");
  }
  ASSIGN_OR_RETURN(Location location, kind->read(file.head));
  location.file = {path, kind->extension};
  return location;
}

absl::Status CannotRead(std::string_view name, const absl::Status& cause) {
  return {cause.code(), absl::StrCat("cannot read ", name, ": ", cause.message())};
}

bool IsLink(const std::string& source) {
  return (absl::StrContains(source, "://") ||
          (absl::StrContains(source, '#') && absl::StrContains(source, '='))) &&
         access(source.c_str(), F_OK) != 0;
}

}  // namespace

absl::StatusOr<Location> LoadLocation(const std::string& source) {
  const bool is_link = IsLink(source);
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
