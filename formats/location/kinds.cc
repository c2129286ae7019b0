#include "formats/location/kinds.h"

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "formats/location/pattern.h"
#include "formats/location/plain_text.h"
#include "formats/location/png_record.h"
#include "formats/location/text_formats.h"
#include "formats/png/chunks.h"
#include "formats/png/texts.h"
#include "formats/samples/exr.h"
#include "formats/webp/container.h"
#include "program/status_macros.h"

namespace mandel::location {
namespace {

using Reader = absl::StatusOr<Location> (*)(std::string_view bytes);

struct TextKind {
  std::string_view extension;
  Reader read;
  const RE2& mark;  // What tells it among texts with no name. The first kind that matches wins.
};

const std::vector<TextKind>& TextKinds() {
  static const auto& kinds = *new std::vector<TextKind>{
      {"", ReadRecord, R"(^\s*\{\s*"version")"_re},
      {".gpl", ReadGimpPalette, R"((?i)^\s*GIMP Palette)"_re},
      {".kfr", ReadKfr,
       R"((?ims)^\s*Re\s*:.*^\s*(?:Zoom\s*:.*^\s*Iterations|Iterations\s*:.*^\s*Zoom|IterDiv|FractalType)\s*:)"_re},
      {".kfp", ReadKfp, R"((?i)^\s*Colors\s*:\s*\d+,\s*\d)"_re},
      {".toml", ReadToml,
       R"((?m)^\s*(?:program\s*=\s*.fraktaler-3|location\s*=\s*\{|(?:location\.zoom\s*=|zoom\s*=\s*["'])[^,\n]*$))"_re},
      {".ini", ReadDeepDrill, R"((?im)^\s*\[\s*location\s*\])"_re},
      {".xpf", ReadXaos, R"((?i)\(initstate\)|\(view(?:\s+[^\s()]+){4}\s*\))"_re},
      {".par", ReadFractint, R"((?i)\b(?:center-mag|corners)=|\breset=\d+\s+type=)"_re},
      {"", ReadLink, R"((?i)[#?&;]re *=[^\s&]*&|[#&]re=|^\s*re=\S*&|^\s*\S*://\S*\s*$)"_re},
      {".map", ReadPaletteMap,
       R"(^(?:\s*[;#].*\n)*(?:\s*\d+[ \t,]+\d+[ \t,]+\d+(?:[^.\d\n].*)?(?:\n|$)){2})"_re},
      {"", ReadHexColours,
       R"((?i)^[\s"'\[]*(?:#[\da-f]{3,8}["']?[\s,;-]*(?:$|["']?#)|(?:0x)?[\da-f]{6}["']?[\s,;-]+["']?(?:#|0x)?[\da-f]{6}\b))"_re}};
  return kinds;
}

const TextKind* KindOfText(std::string_view text) {
  for (const TextKind& kind : TextKinds()) {
    if (RE2::PartialMatch(text, kind.mark)) return &kind;
  }
  return nullptr;
}

// Kalles Fraktaler and Fraktaler 3 keep a whole location file in the comment.
absl::StatusOr<Location> ReadPngOrItsComment(std::string_view bytes) {
  absl::StatusOr<Location> own = ReadPng(bytes);
  if (own.status() != NoRecordError()) return own;
  for (const std::string& stored : png::FindTexts(bytes, "Comment")) {
    const std::string comment = PlainText(stored).value_or("");
    const TextKind* kind = KindOfText(comment);
    if (kind != nullptr && (kind->read == ReadKfr || kind->read == ReadToml)) {
      return kind->read(comment + "\n");
    }
  }
  return own;
}

absl::StatusOr<Location> ReadExr(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string record, ReadExrRecord(bytes));
  return ReadRecord(record);
}

absl::StatusOr<Location> ReadWebp(std::string_view bytes) {
  ASSIGN_OR_RETURN(const webp::Parts parts, webp::Split(bytes));
  return parts.record.empty() ? NoRecordError() : ReadRecord(parts.record);
}

struct PictureKind {
  std::string_view extension;
  Reader read;
  std::string_view signature;
};

constexpr PictureKind kPictureKinds[] = {{".png", ReadPngOrItsComment, png::kSignature},
                                         {".webp", ReadWebp, webp::kSignature},
                                         {".exr", ReadExr, kExrSignature}};

// The extension and the reader of the kind that `name` ends in. The reader may be null.
std::pair<std::string_view, Reader> KindOfName(std::string_view name) {
  const auto fits = [name](const auto& kind) {
    return !kind.extension.empty() && absl::EndsWithIgnoreCase(name, kind.extension);
  };
  for (const PictureKind& kind : kPictureKinds) {
    if (fits(kind)) return {kind.extension, kind.read};
  }
  for (const TextKind& kind : TextKinds()) {
    if (fits(kind)) return {kind.extension, kind.read};
  }
  return {};
}

}  // namespace

std::string_view ExtensionOfName(std::string_view name) { return KindOfName(name).first; }

std::string_view ExtensionOfPicture(std::string_view bytes) {
  for (const PictureKind& kind : kPictureKinds) {
    if (bytes.starts_with(kind.signature)) return kind.extension;
  }
  return "";
}

absl::StatusOr<Location> ReadAnyKind(std::string_view bytes, std::string_view name) {
  const std::string_view picture = ExtensionOfPicture(bytes);
  if (const Reader read = KindOfName(picture.empty() ? name : picture).second) return read(bytes);
  ASSIGN_OR_RETURN(std::string text, PlainText(bytes));
  // The marks with which a forum or a mail quotes.
  RE2::GlobalReplace(&text, R"((?im)^(?: ?>)+ ?|^```\w*$|\[/?(?:code|quote)\])"_re, "");
  // What is pasted often lacks its last line end, and is whole all the same.
  if (text.size() < kMaxTextBytes) text += '\n';
  const TextKind* kind = KindOfText(text);
  if (kind == nullptr) return ReadTyped(text);
  absl::StatusOr<Location> location = kind->read(text);
  // Some keys of a TOML file, among words that are not TOML.
  const bool is_quoted = kind->read == ReadToml && !absl::StrContains(text, "fraktaler-3");
  return !location.ok() && is_quoted ? ReadTyped(text) : location;
}

}  // namespace mandel::location
