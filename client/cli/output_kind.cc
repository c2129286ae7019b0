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
                                       {".webp", v1::FORMAT_WEBP},
                                       {".u32", v1::FORMAT_COUNTS},
                                       {".samples", v1::FORMAT_SAMPLES},
                                       {".npy", v1::FORMAT_SAMPLES, Container::kNpy},
                                       {".exr", v1::FORMAT_SAMPLES, Container::kExr}};

constexpr std::string_view kOtherExtensions[] = {
    ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".bmp", ".mp4",  ".webm",    ".gpl",
    ".xpf", ".par",  ".ini", ".kfr",  ".kfp", ".map", ".toml", ".pmtiles", ".mbtiles"};

// Null if its name says nothing.
const OutputKind* KindOf(std::string_view path) {
  const auto* kind = std::ranges::find_if(kOutputKinds, [&](const OutputKind& any) {
    return absl::EndsWithIgnoreCase(path, any.extension);
  });
  return kind != std::end(kOutputKinds) ? kind : nullptr;
}

// Every PNG is of one kind.
v1::Format FamilyOf(v1::Format format) {
  return schema::IsRaw(format) || format == v1::FORMAT_WEBP ? format : v1::FORMAT_PNG;
}

absl::StatusOr<std::string> ParseOutput(std::string_view path) {
  for (const std::string_view other : kOtherExtensions) {
    if (!absl::EndsWithIgnoreCase(path, other)) continue;
    return absl::InvalidArgumentError(
        "must be a name for a PNG (.png), a WebP (.webp), for counts (.u32) or for samples (.npy, "
        ".exr)");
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
          .help = "A .png, .webp, .u32, .npy or .exr file, or - for standard output. Required",
          .read = ReadInto(ParseOutput, path),
          .required = true};
}

Container ContainerOf(std::string_view path) {
  const OutputKind* kind = KindOf(path);
  return kind != nullptr ? kind->container : Container::kNone;
}

bool NamesFolder(std::string_view path) {
  std::error_code ignored;
  return !path.empty() && path != "-" &&
         (!std::filesystem::path(path).has_extension() ||
          std::filesystem::is_directory(path, ignored));
}

absl::StatusOr<v1::Options> OptionsForOutput(const std::string& path, OptionArguments arguments,
                                             const location::Location& view) {
  const OutputKind* kind = KindOf(path);
  const auto stored = view.options.find("format");
  const std::string read = "." + (stored == view.options.end() ? "png" : stored->second);
  // A format that was read stays, with its details, if it suits the name.
  if (kind != nullptr && !arguments.given.contains("--format") &&
      (schema::IsRaw(kind->format) || !read.starts_with(kind->extension))) {
    arguments.options.set_format(kind->format);
    arguments.given.insert("--format");
  }
  ASSIGN_OR_RETURN(v1::Options options, ResolveOptions(arguments, view.options));
  const v1::Format family = FamilyOf(options.format());
  if (kind != nullptr && kind->format != family) {
    const std::string clash =
        absl::StrCat("--format does not give a ", kind->extension, " file, as --output names it");
    // The first release wrote either of its formats under any name, and scripts may count on that.
    if (std::max(kind->format, family) > v1::FORMAT_COUNTS)
      return absl::InvalidArgumentError(clash);
    Warn(clash);
  }
  RETURN_IF_ERROR(CheckSpares(view, path,
                              family == v1::FORMAT_PNG               ? ".png"
                              : family == v1::FORMAT_WEBP            ? ".webp"
                              : ContainerOf(path) == Container::kExr ? ".exr"
                                                                     : ""));
  RETURN_IF_ERROR(CheckDistinct(arguments.palette_file, path));
  return options;
}

absl::Status CheckSpares(const location::Location& view, const std::string& path,
                         std::string_view extension) {
  const bool is_same_kind = !extension.empty() && view.file.extension == extension;
  return is_same_kind ? absl::OkStatus() : CheckDistinct(view.file.path, path);
}

}  // namespace mandel::cli
