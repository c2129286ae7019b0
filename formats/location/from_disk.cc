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
#include "formats/location/pattern.h"
#include "formats/location/plain_text.h"
#include "formats/location/png_record.h"
#include "formats/png/chunks.h"
#include "formats/webp/container.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::location {
namespace {

// An editor may move a PNG's texts to its end, and some leave a few bytes behind that.
constexpr int kTailBytes = 1 << 20;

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
  } else if (std::fseek(file.get(), -kTailBytes, SEEK_END) == 0) {
    excerpt.tail = Read(file.get(), kTailBytes);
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

// It is read as a file of that `name`.
absl::StatusOr<Location> ReadFile(const std::string& path, std::string_view name) {
  ASSIGN_OR_RETURN(const Excerpt file, ReadExcerpt(path));
  if (IsCutShort(file)) return absl::DataLossError("it is cut short");
  const bool is_whole = file.size == file.head.size();
  ASSIGN_OR_RETURN(Location location,
                   ReadAnyKind(is_whole ? file.head : file.head + file.tail, name));
  const std::string_view picture = ExtensionOfPicture(file.head);
  location.file = {path, location.pixel_version ? picture
                         : picture.empty()      ? ExtensionOfName(name)
                                                : ""};
  return location;
}

absl::StatusOr<Location> Naming(const std::string& name, absl::StatusOr<Location> location) {
  if (!location.ok()) {
    return absl::Status(location.status().code(),
                        absl::StrCat("cannot read ", name, ": ", location.status().message()));
  }
  for (std::string& warning : location->warnings) warning.insert(0, name + ": ");
  return location;
}

}  // namespace

absl::StatusOr<Location> LoadLocation(const std::string& source) {
  const bool is_link = RE2::PartialMatch(source, "://|#.*="_re);
  // The name of a missing file must not pass for coordinates.
  const bool is_typed = RE2::PartialMatch(source, R"([=:]|^[^/]*\d(?:[ij]\b|[ ,;]+\S))"_re) &&
                        !RE2::PartialMatch(source, R"(\.[[:alpha:]]\w*$)"_re);
  const bool is_text = (is_link || is_typed) && access(source.c_str(), F_OK) != 0;
  absl::StatusOr<Location> location = is_text ? ReadAnyKind(source) : ReadFile(source, source);
  if (location.ok() && location->centre.re.empty()) {
    location = absl::InvalidArgumentError("it holds only colours. Give it to --palette");
  }
  return Naming(is_text ? (is_link ? "the link" : "the text") : text::Quote(source), location);
}

absl::StatusOr<Location> LoadPalette(const std::string& path) {
  // Its colours serve even if its formula does not.
  absl::StatusOr<Location> colours =
      ReadFile(path, ExtensionOfName(path) == ".kfr" ? ".kfp" : path);
  if (colours.ok() && colours->palette.empty()) colours->palette = colours->options["palette"];
  if (colours.ok() && colours->palette.empty()) {
    colours = absl::InvalidArgumentError("it holds no colours that Mandel reads");
  }
  return Naming(text::Quote(path), colours);
}

}  // namespace mandel::location
