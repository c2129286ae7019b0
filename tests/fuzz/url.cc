// What the server reads from an HTTP request. An input is up to five lines: the target, then Host,
// X-Forwarded-Proto, X-Forwarded-Host and X-Forwarded-Prefix.

#include <vector>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "formats/schema.h"
#include "program/status_macros.h"
#include "server/http/public_url.h"
#include "server/http/specs.h"
#include "server/http/target.h"
#include "tests/fuzz/refusal.h"
#include "tests/fuzz/subject.h"

namespace mandel::fuzz {
namespace {

using http::Target;

constexpr std::string_view kFrameKeys[] = {"re",   "im",     "radius", "bounds",
                                           "flip", "region", "width",  "height"};
constexpr std::string_view kOpenings[] = {"the request's target ", "a tile's path ", "z ", "Host ",
                                          "X-Forwarded-",          "must be "};

std::vector<std::string_view> Keys() {
  std::vector<std::string_view> keys = {"size"};
  for (const schema::Field* option : schema::OptionFields()) keys.push_back(option->name());
  keys.insert(keys.end(), std::begin(kFrameKeys), std::end(kFrameKeys));
  return keys;
}

absl::StatusOr<Verdict> CheckNamesItsField(const absl::Status& error) {
  std::vector<std::string_view> openings = Keys();
  openings.insert(openings.end(), std::begin(kOpenings), std::end(kOpenings));
  return CheckRefusal(error, openings);
}

// Whether no header, markup or URL template would act on the text.
bool IsInert(std::string_view text) {
  return IsPrintableAscii(text) && text.find_first_of(" \"'<>&{}\\?#`") == std::string::npos;
}

// Any bytes can be sent as a value, and leave the other values alone.
absl::Status CheckEscaping(std::string_view value) {
  const std::string escaped = http::EscapeValue(value);
  REQUIRE(IsInert(escaped));
  const absl::StatusOr<Target> target = Target::Parse("/p?a=1&b=" + escaped + "&c=3");
  REQUIRE(target.ok() && target->path() == "/p" && target->Find("b") == value);
  REQUIRE(target->Find("a") == "1" && target->Find("c") == "3");
  return absl::OkStatus();
}

absl::StatusOr<std::string> Read(std::string_view path, const Target& target) {
  if (absl::ConsumePrefix(&path, "/tiles/")) {
    ASSIGN_OR_RETURN(const v1::RenderTileRequest tile, http::ReadTile(path, target));
    return tile.ShortDebugString();
  }
  ASSIGN_OR_RETURN(const v1::RenderFrameRequest frame, http::ReadFrame(target));
  REQUIRE(frame.has_bounds() == !!target.Find("bounds"));
  REQUIRE(frame.has_region() == !!target.Find("region"));
  const v1::Centre& centre = frame.centre();
  REQUIRE(frame.has_bounds() ||
          (centre.re() == target.Find("re") && centre.im() == target.Find("im") &&
           centre.radius() == target.Find("radius")));
  return frame.ShortDebugString();
}

absl::StatusOr<Verdict> CheckTarget(std::string_view text) {
  const absl::StatusOr<Target> target = Target::Parse(text);
  if (!target.ok()) return CheckNamesItsField(target.status());
  REQUIRE(target->path().starts_with('/'));
  const absl::StatusOr<std::string> read = Read(target->path(), *target);
  if (!read.ok()) return CheckNamesItsField(read.status());

  // Its path and values alone, written out afresh as TileJSON does, ask for the same.
  std::string clean = "/" + http::EscapeValue(target->path().substr(1)) + "?cache-buster=1";
  for (const std::string_view key : Keys()) {
    const std::optional<std::string_view> value = target->Find(key);
    if (value) absl::StrAppend(&clean, "&", key, "=", http::EscapeValue(*value));
  }
  REQUIRE(Read(target->path(), *Target::Parse(clean)) == read);
  return Verdict::kAccepted;
}

absl::StatusOr<Verdict> CheckPublicUrl(const absl::StatusOr<std::string>& url) {
  if (!url.ok()) return CheckNamesItsField(url.status());
  REQUIRE(url->starts_with("http://") || url->starts_with("https://"));
  REQUIRE(IsInert(*url) && !url->ends_with('/'));
  REQUIRE(http::ParsePublicUrl(*url) == url);
  return Verdict::kAccepted;
}

absl::StatusOr<Verdict> Check(std::string_view input) {
  std::vector<std::string_view> lines = absl::StrSplit(input, absl::MaxSplits('\n', 4));
  lines.resize(5);
  RETURN_IF_ERROR(CheckEscaping(input));
  RETURN_IF_ERROR(CheckPublicUrl(http::PublicUrlOf({.host = lines[1],
                                                    .forwarded_proto = lines[2],
                                                    .forwarded_host = lines[3],
                                                    .forwarded_prefix = lines[4]}))
                      .status());
  // The same parts as an operator would give them, in flags.
  const std::string flag = absl::StrCat(lines[2], "://", lines[3], lines[4]);
  RETURN_IF_ERROR(CheckPublicUrl(http::ParsePublicUrl(flag)).status());
  const absl::StatusOr<std::string> origin = http::ParseCorsOrigin(flag);
  RETURN_IF_ERROR(CheckPublicUrl(origin).status());
  REQUIRE(!origin.ok() || origin->find('/', sizeof("https://")) == std::string::npos);
  return CheckTarget(lines[0]);
}

}  // namespace

Subject MakeSubject() {
  return {
      .check = Check,
      .seeds = {"/tiles/3/5/2@2x.png?palette=001f3f,%23ff851b&period=1.50e+01&v=1\nlocalhost:8080",
                "/tiles/0/0/0.u32?size=64&iterations=1e3\n[::1]:80\nhttps\nexample.com\n/maps/a",
                "http://example.com/tiles/1/0/1.png?shading=Banded&format=png8&offset=\u22121\na",
                ("/frame.png?re=-0.75&im=+.1&radius=1E-30&size=640x480&flip&antialias=2"
                 "\na\nhttp, https\nb:1, c\n/"),
                "/frame.png?re=0&im=0&radius=1&width=8&height=9\na",
                "/frame.png?bounds=-2,0.47,-1.12,1.12&size=512&region=0,0,8,8\na\nHTTP\nB.c"},
      .words = {"%",    "%2",     "%2F",    "%00",      "%0A",      "+",   "e+1",    "&",
                "=",    "?",      "#",      "/",        "//",       "@",   "@2x",    ".png",
                ".u32", "&size=", "&flip=", "&bounds=", "&region=", "x",   "\u00D7", "[",
                "]",    ":",      "https",  "\"",       "<",        "{z}", "..",     " "}};
}

}  // namespace mandel::fuzz
