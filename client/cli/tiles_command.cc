#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "client/cli/commands.h"
#include "client/cli/option_flags.h"
#include "client/cli/output_kind.h"
#include "client/cli/render_progress.h"
#include "client/cli/save_picture.h"
#include "client/cli/tuning.h"
#include "client/cli/view_flags.h"
#include "client/tiles/fetch.h"
#include "client/tiles/journal.h"
#include "client/tiles/mbtiles.h"
#include "client/tiles/pmtiles.h"
#include "client/tiles/root.h"
#include "client/tiles/sqlite.h"
#include "client/tiles/tile_folder.h"
#include "client/tiles/tile_parts.h"
#include "client/tiles/workspace.h"
#include "formats/auto_options.h"
#include "formats/formula.h"
#include "formats/schema.h"
#include "kernels/tile_grid.h"
#include "program/console.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::cli {
namespace {

struct Store {
  enum class Kind : uint8_t { kFolder, kMbtiles, kPmtiles };

  bool is_folder() const { return kind == Kind::kFolder; }

  std::filesystem::path path;
  Kind kind = Kind::kFolder;
};

struct TilesArguments {
  Store store;
  Levels levels;
  std::optional<v1::RenderTileRequest> root;
  v1::RenderTileRequest shape;  // Only its size.
  std::optional<std::string> url;
  ViewArguments view;
  OptionArguments options;
};

absl::StatusOr<Store> ParseStore(std::string_view text) {
  const std::filesystem::path path = text;
  if (absl::EndsWithIgnoreCase(text, ".mbtiles")) return Store{path, Store::Kind::kMbtiles};
  if (absl::EndsWithIgnoreCase(text, ".pmtiles")) return Store{path, Store::Kind::kPmtiles};
  if (NamesFolder(text)) return Store{path};
  return absl::InvalidArgumentError(
      "must be a file that ends in .pmtiles or .mbtiles, or a folder such as map/");
}

absl::StatusOr<v1::RenderTileRequest> RootFor(const location::Location& view,
                                              const v1::Options& options) {
  if (view.tile && GridLeft(view.tile->options()) == GridLeft(options)) return *view.tile;
  ASSIGN_OR_RETURN(const ChosenRoot chosen, RootAround(view.centre, options));
  if (!chosen.holds_all) {
    Warn("the place lies across the edge of far larger tiles, so the root holds only a part of it");
  }
  return chosen.tile;
}

// The server refuses one that a flag gives.
void DropStoredTransform(const OptionArguments& flags, v1::Options& options) {
  for (const std::string name : {"rotate", "transform", "projection"}) {
    const schema::Field* field = v1::Options::descriptor()->FindFieldByName(name);
    const auto& reflection = *v1::Options::GetReflection();
    if (flags.given.contains("--" + name) || !reflection.HasField(options, field)) continue;
    Warn(absl::StrCat("the option ", name, " in --from is ignored, as tiles are flat and upright"));
    reflection.ClearField(&options, field);
  }
}

// With the size and options of all the tiles.
absl::StatusOr<v1::RenderTileRequest> ResolveRoot(const TilesArguments& arguments) {
  const ViewArguments& flags = arguments.view;
  const bool centred = flags.re || flags.im || flags.radius;
  if (centred && arguments.root) {
    return absl::InvalidArgumentError("--root cannot go with --re, --im or --radius");
  }
  location::Location view;
  if (centred || flags.from) {
    ASSIGN_OR_RETURN(view, ResolveView(flags));
    RETURN_IF_ERROR(CheckSpares(view, arguments.store.path, ""));
  }
  if (view.file.extension == ".exr") view.options.erase("format");
  ASSIGN_OR_RETURN(v1::Options options, ResolveOptions(arguments.options, view.options));
  if (schema::IsRaw(options.format())) {
    return absl::InvalidArgumentError(
        "--format must be png, png8, png16 or webp for a pyramid, not counts or samples");
  }
  v1::RenderTileRequest root = arguments.root.value_or(*ParseRoot("0/0/0"));
  if (!arguments.root && (centred || flags.from)) {
    ASSIGN_OR_RETURN(root, RootFor(view, options));
  }
  DropStoredTransform(arguments.options, options);
  if (root.z() + arguments.levels.max > kMaxTileZoom) {
    return absl::InvalidArgumentError(absl::StrCat("--zoom must end by level ",
                                                   kMaxTileZoom - root.z(),
                                                   " of this root: tiles stop at ", kMaxTileZoom));
  }
  root.set_size(arguments.shape.has_size() ? arguments.shape.size() : kDefaultTileSize);
  *root.mutable_options() = options;
  return root;
}

// Settles one limit and one curve. Unless it is given, the limit is no less than the default of the
// deepest level.
absl::StatusOr<Pyramid> PlanPyramid(const Session& session, const TilesArguments& arguments,
                                    v1::RenderTileRequest root) {
  const absl::Duration timeout = session.server.timeout;
  ASSIGN_OR_RETURN(const Client client, Client::Create(session.server.client));
  v1::RenderTileRequest deepest = TileBelow(root, {.z = arguments.levels.max});
  v1::Options& plain = *deepest.mutable_options();
  if (plain.iterations_auto()) {
    plain.clear_iterations();
    plain.clear_iterations64();
  }
  DropAuto(plain);
  ASSIGN_OR_RETURN(const v1::RenderTileResponse trial, client.RenderTile(deepest, timeout));

  v1::RenderFrameRequest frame = FrameOver(root);
  Servers servers(client, {.timeout = timeout});
  RETURN_IF_ERROR(Tune(servers, frame, WithDeepDefaults(frame), frame));
  v1::Options& options = *root.mutable_options() = frame.options();
  schema::SetIterations(
      options, std::max(schema::IterationsOf(options), schema::IterationsOf(trial.info())));

  ASSIGN_OR_RETURN(const v1::RenderTileResponse top, client.RenderTile(root, timeout));
  ASSIGN_OR_RETURN(const TileParts parts, SplitTile(top.data()));
  const std::filesystem::path& path = arguments.store.path;
  const std::string name = arguments.store.is_folder() ? "Mandel" : path.stem().native();
  return Pyramid{arguments.levels, std::move(root), std::string(parts.record),
                 top.info().pixel_version(), text::Printable(name)};
}

absl::Status FillJournal(const Session& session, const Pyramid& pyramid, Journal& journal) {
  const uint32_t count = pyramid.levels.count();
  const v1::RenderTileRequest& root = pyramid.root;
  const std::string address = absl::StrCat(root.z(), "/", root.x(), "/", root.y());
  EraseProgressLine();
  absl::FPrintF(stderr, "%s %s below the root %s, with %d iterations%s\n", GroupedDigits(count),
                count == 1 ? "tile" : "tiles", text::Quote(address),
                schema::IterationsOf(root.options()),
                journal.size() > 0 ? "; " + GroupedDigits(journal.size()) + " done earlier" : "");
  RenderProgress progress;
  return FetchPyramid(session.server, pyramid, journal.size(), [&](std::string_view tile) {
    progress.Show(static_cast<double>(journal.size()) / count,
                  absl::StrCat(journal.size(), "/", count));
    return journal.Append(tile);
  });
}

absl::Status WriteDraft(const TilesArguments& arguments, const Pyramid& pyramid,
                        const Journal& journal, const std::filesystem::path& draft) {
  const Store& store = arguments.store;
  if (store.kind == Store::Kind::kMbtiles) return WriteMbtiles(pyramid, journal, draft);
  if (store.kind == Store::Kind::kPmtiles) return WritePmtiles(pyramid, journal, draft);
  return WriteTileFolder(pyramid, journal, arguments.url.value_or(FileUrlOf(store.path)), draft);
}

absl::Status MakePyramid(const Session& session, const TilesArguments& arguments,
                         const Pyramid& pyramid, const Workspace& workspace) {
  ProgressBar bar;
  const char* task = "reading earlier tiles";
  ASSIGN_OR_RETURN(
      const std::unique_ptr<Journal> journal,
      Journal::Open(workspace.journal(), pyramid, [&](double share) { bar.Show(share, task); }));
  absl::Status status = ExplainRenderError(FillJournal(session, pyramid, *journal));
  task = "writing";
  if (status.ok()) status = WriteDraft(arguments, pyramid, *journal, workspace.draft());
  if (status.ok()) status = workspace.Publish();
  if (status.ok() || journal->size() == 0) return status;
  return {status.code(), absl::StrCat(status.message(), ". The same command will go on, with ",
                                      GroupedDigits(journal->size()), " of the tiles done")};
}

absl::Status RunTiles(const Session& session, const TilesArguments& arguments) {
  const absl::Time start = absl::Now();
  const Store& store = arguments.store;
  if (arguments.url && !store.is_folder()) {
    return absl::InvalidArgumentError("--url is only for a folder");
  }
  if (store.kind == Store::Kind::kMbtiles) RETURN_IF_ERROR(Database::CheckLibrary());
  ASSIGN_OR_RETURN(v1::RenderTileRequest root, ResolveRoot(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<Workspace> workspace,
                   Workspace::Open(store.path, store.is_folder()));
  const absl::StatusOr<Pyramid> pyramid = PlanPyramid(session, arguments, std::move(root));
  if (!pyramid.ok()) return ExplainRenderError(pyramid.status());
  if (store.is_folder()) RETURN_IF_ERROR(CheckTileFolder(*pyramid, store.path));
  RETURN_IF_ERROR(MakePyramid(session, arguments, *pyramid, *workspace));
  if (isatty(STDERR_FILENO) == 1) {
    absl::FPrintF(stderr, "Wrote %s in %.2f s\n", text::Quote(store.path.native()),
                  absl::ToDoubleSeconds(absl::Now() - start));
  }
  return absl::OkStatus();
}

}  // namespace

Command TilesCommand(const Session& session) {
  const auto arguments = std::make_shared<TilesArguments>();
  const Flags own = {
      {.names = "-o,--output",
       .value = "PATH",
       .help = "A .pmtiles or .mbtiles file, or a folder. Each resumes. Required",
       .read = ReadInto(ParseStore, arguments->store),
       .required = true},
      {.names = "--zoom",
       .value = "MIN-MAX",
       .help = "The levels, counted from the root, up to 12. Required",
       .read = ReadInto(ParseLevels, arguments->levels),
       .required = true},
      {"--root", "Z/X/Y", "The tile that becomes 0/0/0. Default the one that holds the place",
       ReadInto(ParseRoot, arguments->root)},
      TileSizeFlag(arguments->shape),
      {"--url", "URL", "Where a folder will be served, for its tiles.json",
       ReadInto(ParseFolderUrl, arguments->url)},
  };
  return {
      .name = "tiles",
      .summary = "Render every tile of some levels, for a map that needs no server",
      .examples =
          "Examples:\n"
          "  mandel tiles --zoom 0-6 -o map/\n"
          "  mandel tiles --zoom 0-5 --from place.kfr --format webp -o place.pmtiles",
      .flags = Join({own,
                     PlaceFlags(arguments->view, "Half the height of a place for the root to hold"),
                     {AutoFlag(arguments->options)},
                     OptionFlags(arguments->options)}),
      .run = [&session, arguments] { return RunTiles(session, *arguments); },
  };
}

}  // namespace mandel::cli
