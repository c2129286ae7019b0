#include "client/cli/option_flags.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "client/frontend/shared_flags.h"
#include "formats/formula.h"
#include "formats/location/from_disk.h"
#include "formats/schema.h"
#include "formats/transform.h"
#include "program/console.h"
#include "program/text.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

// Where the format cannot hold an option, whichever of the two was only read gives way to a flag.
void YieldToFlags(const std::set<std::string>& given, v1::Options& options) {
  const auto settle = [&](bool conflict, const std::string& flag, void (v1::Options::*clear)()) {
    if (!conflict || given.contains("--format") == given.contains(flag)) return;
    const bool keeps_format = given.contains("--format");
    Warn(absl::StrCat("the ", keeps_format ? flag.substr(2) : "format",
                      " in --from is ignored, as it cannot go with this ",
                      keeps_format ? "--format" : flag));
    (options.*(keeps_format ? clear : &v1::Options::clear_format))();
  };
  const auto indexed = [&options] { return options.format() == v1::FORMAT_PNG8; };
  settle(options.antialias() > 1 && (indexed() || schema::IsRaw(options.format())), "--antialias",
         &v1::Options::clear_antialias);
  settle(indexed() && options.shading() > v1::SHADING_BANDED, "--shading",
         &v1::Options::clear_shading);
  settle(indexed() && Normalize(options.palette()) == "cosine", "--palette",
         &v1::Options::clear_palette);
}

// Without these, a request suits a server that does not know them, and may be for a tile.
void DropWhatChangesNothing(v1::Options& options) {
  if (options.formula() == v1::FORMULA_MANDELBROT) options.clear_formula();
  if (options.power() == 2) options.clear_power();
  if (!HasJulia(options)) options.clear_julia();
  if (options.projection() == v1::PROJECTION_FLAT) options.clear_projection();
  if (Transform::Rotation(options.rotate()) == Transform()) options.clear_rotate();
  const absl::StatusOr<Transform> transform = ParseTransform(options.transform());
  if (transform.ok() && *transform == Transform()) options.clear_transform();
}

}  // namespace

Flags OptionFlags(OptionArguments& arguments) {
  Flags flags = RenderFlags(arguments.options);
  for (Flag& flag : flags) {
    const bool is_palette = flag.names == "--palette";
    if (is_palette) flag.help += ", or a .map, .gpl, .kfp or .kfr file";
    flag.read = [&arguments, is_palette, name = flag.names,
                 read = std::move(flag.read)](std::string_view text) {
      arguments.given.insert(name);
      const bool is_file = is_palette && text.find_first_of("./") != std::string_view::npos;
      if (is_palette) arguments.palette_file = is_file ? text : "";
      return is_file ? absl::OkStatus() : read(text);
    };
  }
  return flags;
}

Flag AutoFlag(OptionArguments& arguments) {
  return {"--auto", "", "Choose the limit and the curve. The default below a radius of 1e-10",
          ReadSwitch(arguments.is_auto)};
}

absl::StatusOr<v1::Options> ResolveOptions(const OptionArguments& arguments,
                                           const std::map<std::string, std::string>& stored) {
  v1::Options options = arguments.options;
  // These readers open no files, so a stored palette cannot name one.
  for (const Flag& flag : RenderFlags(options)) {
    const auto option = stored.find(flag.names.substr(2));
    if (option == stored.end() || arguments.given.contains(flag.names)) continue;
    const auto& [name, value] = *option;
    if (const absl::Status status = flag.read(value); !status.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, " in --from ", status.message(), ", not ", text::Quote(value)));
    }
  }
  const auto is_given = [&](const char* flag) { return arguments.given.contains(flag); };
  if (is_given("--period") && !is_given("--curve")) options.clear_curve();
  if (is_given("--format") && !is_given("--quality")) options.clear_quality();
  if (is_given("--transform") && !is_given("--rotate")) options.clear_rotate();
  DropWhatChangesNothing(options);
  if (arguments.is_auto && !is_given("--iterations")) options.set_iterations_auto(true);
  if (arguments.is_auto && !is_given("--period") && !is_given("--curve")) options.set_curve("auto");
  if (!arguments.palette_file.empty()) {
    const absl::StatusOr<location::Location> colours =
        location::LoadPalette(arguments.palette_file);
    if (!colours.ok()) return absl::InvalidArgumentError(colours.status().message());
    for (const std::string& warning : colours->warnings) Warn(warning);
    options.set_palette(colours->palette);
  }
  YieldToFlags(arguments.given, options);
  return options;
}

}  // namespace mandel::cli
