#include "formats/location/kinds.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "formats/location/plain_text.h"
#include "formats/location/png_record.h"
#include "formats/location/text_formats.h"
#include "formats/png/chunks.h"
#include "formats/samples/exr.h"
#include "formats/webp/container.h"
#include "program/status_macros.h"

namespace mandel::location {
namespace {

absl::StatusOr<Location> ReadExr(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string record, ReadExrRecord(bytes));
  return ReadRecord(record);
}

absl::StatusOr<Location> ReadWebp(std::string_view bytes) {
  ASSIGN_OR_RETURN(const webp::Parts parts, webp::Split(bytes));
  return parts.record.empty() ? NoRecordError() : ReadRecord(parts.record);
}

constexpr Kind kKinds[] = {{".png", ReadPng, png::kSignature},
                           {".webp", ReadWebp, webp::kSignature},
                           {".exr", ReadExr, kExrSignature},
                           {".kfr", ReadKfr},
                           {".toml", ReadF3Toml}};

const Kind* FindKind(const auto& matches) {
  const Kind* kind = std::ranges::find_if(kKinds, matches);
  return kind == std::end(kKinds) ? nullptr : kind;
}

}  // namespace

const Kind* KindOfPicture(std::string_view bytes) {
  return FindKind([bytes](const Kind& kind) {
    return !kind.signature.empty() && bytes.starts_with(kind.signature);
  });
}

const Kind* KindOfName(std::string_view path) {
  return FindKind(
      [path](const Kind& kind) { return absl::EndsWithIgnoreCase(path, kind.extension); });
}

absl::Status UnknownKindError() {
  return absl::InvalidArgumentError("it is not a .kfr, a .f3.toml, an .exr or a PNG or WebP");
}

bool LooksLikeLink(std::string_view text) {
  return absl::StrContains(text, "://") ||
         (absl::StrContains(text, '#') && absl::StrContains(text, '='));
}

absl::StatusOr<Location> ReadAnyKind(std::string_view bytes) {
  if (const Kind* picture = KindOfPicture(bytes)) return picture->read(bytes);
  if (absl::StrContains(bytes, '\0')) return UnknownKindError();
  ASSIGN_OR_RETURN(std::string text, PlainText(bytes));
  absl::StripAsciiWhitespace(&text);
  if (text.starts_with('{')) return ReadRecord(text);
  if (!absl::StrContains(text, '\n') && LooksLikeLink(text)) return ReadLink(text);
  // Every .kfr has this line, which is not TOML.
  if (absl::StrContainsIgnoreCase('\n' + text, "\nRe:")) return ReadKfr(bytes);
  return absl::StrContains(text, '=') ? ReadF3Toml(bytes) : UnknownKindError();
}

}  // namespace mandel::location
