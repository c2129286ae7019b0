#include "client/cli/output_kind.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "formats/schema.h"
#include "program/console.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::cli {
namespace {

struct OutputKind {
  std::string_view extension;
  v1::Format format;
  Container container = Container::kNone;
};

constexpr OutputKind kOutputKinds[] = {{".png", v1::FORMAT_PNG},
                                       {".u32", v1::FORMAT_COUNTS},
                                       {".samples", v1::FORMAT_SAMPLES},
                                       {".npy", v1::FORMAT_SAMPLES, Container::kNpy},
                                       {".exr", v1::FORMAT_SAMPLES, Container::kExr}};

constexpr std::string_view kOtherExtensions[] = {".jpg", ".jpeg", ".tif",     ".tiff",   ".webp",
                                                 ".gif", ".bmp",  ".mp4",     ".kfr",    ".kfp",
                                                 ".map", ".toml", ".pmtiles", ".mbtiles"};

// Null if its name says nothing.
const OutputKind* KindOf(std::string_view path) {
  const auto* kind = std::ranges::find_if(kOutputKinds, [&](const OutputKind& any) {
    return absl::EndsWithIgnoreCase(path, any.extension);
  });
  return kind != std::end(kOutputKinds) ? kind : nullptr;
}

// Every PNG is of one kind.
v1::Format FamilyOf(v1::Format format) { return schema::IsRaw(format) ? format : v1::FORMAT_PNG; }

absl::StatusOr<std::string> ParseOutput(std::string_view path) {
  for (const std::string_view other : kOtherExtensions) {
    if (!absl::EndsWithIgnoreCase(path, other)) continue;
    return absl::InvalidArgumentError(
        "must be a name for a PNG (.png), for counts (.u32) or for samples (.npy, .exr)");
  }
  return std::string(path);
}

absl::Status CheckDistinct(const std::string& input, const std::string& path) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::equivalent(input, path, ignored)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("--output would replace ", text::Quote(input),
                   " with a file of another kind. Choose another name"));
}

}  // namespace

Flag OutputFlag(std::string& path) {
  return {.names = "-o,--output",
          .value = "FILE",
          .help = "A .png, .u32, .npy or .exr file, or - for standard output. Required",
          .read = ReadInto(ParseOutput, path),
          .required = true};
}

Container ContainerOf(std::string_view path) {
  const OutputKind* kind = KindOf(path);
  return kind != nullptr ? kind->container : Container::kNone;
}

absl::StatusOr<v1::Options> OptionsForOutput(const std::string& path, OptionArguments arguments,
                                             const location::Location& view) {
  const OutputKind* kind = KindOf(path);
  const auto stored = view.options.find("format");
  const bool has_stored_png = stored == view.options.end() || stored->second.starts_with("png");
  if (kind != nullptr && !arguments.given.contains("--format") &&
      !(kind->format == v1::FORMAT_PNG && has_stored_png)) {
    arguments.options.set_format(kind->format);
    arguments.given.insert("--format");
  }
  ASSIGN_OR_RETURN(v1::Options options, ResolveOptions(arguments, view.options));
  const v1::Format family = FamilyOf(options.format());
  if (kind != nullptr && kind->format != family) {
    const std::string clash =
        absl::StrCat("--format does not give a ", kind->extension, " file, as --output names it");
    // The first release wrote either of its formats under any name, and scripts may count on that.
    if (std::max(kind->format, family) == v1::FORMAT_SAMPLES)
      return absl::InvalidArgumentError(clash);
    Warn(clash);
  }
  const bool is_png = family == v1::FORMAT_PNG;
  RETURN_IF_ERROR(CheckSpares(view, path,
                              is_png                                 ? ".png"
                              : ContainerOf(path) == Container::kExr ? ".exr"
                                                                     : ""));
  RETURN_IF_ERROR(CheckDistinct(arguments.palette_file, path));
  return options;
}

absl::Status CheckSpares(const location::Location& view, const std::string& path,
                         std::string_view extension) {
  return view.file.extension == extension ? absl::OkStatus() : CheckDistinct(view.file.path, path);
}

}  // namespace mandel::cli
