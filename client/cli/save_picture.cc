#include "client/cli/save_picture.h"

#include <unistd.h>

#include <cstdio>
#include <memory>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "formats/schema.h"
#include "kernels/tile_grid.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::cli {
namespace {

// The boundary always leaves some pixels undecided, and few are not worth a word.
constexpr double kNotableUndecided = 0.05;

}  // namespace

void Summarize(const std::string& path, const v1::RenderInfo& info, absl::Duration elapsed) {
  if (isatty(STDERR_FILENO) != 1) return;
  const std::string source = info.cached()
                                 ? "from the cache"
                                 : "on " + text::Printable(absl::StrJoin(info.devices(), ", "));
  absl::FPrintF(stderr, "Wrote %s in %.2f s: %d iterations, %s\n",
                path == "-" ? "standard output" : text::Quote(path), absl::ToDoubleSeconds(elapsed),
                schema::IterationsOf(info), source);
  if (info.undecided() >= kNotableUndecided) {
    absl::FPrintF(stderr, "%.0f%% of the pixels are undecided: more --iterations may add detail\n",
                  100 * info.undecided());
  }
}

absl::Status SavePicture(
    const Session& session, const std::string& path,
    absl::FunctionRef<absl::StatusOr<v1::RenderInfo>(const Client&, OutputFile&)> render) {
  const absl::Time start = absl::Now();
  // Opened first: were standard output closed, one of gRPC's descriptors would take its number.
  ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file,
                   OutputFile::Open(path, session.interrupted, start + session.server.timeout));
  ASSIGN_OR_RETURN(const Client client, Client::Create(session.server.client));

  const absl::StatusOr<v1::RenderInfo> info = render(client, *file);
  if (!info.ok()) return ExplainRenderError(info.status());
  RETURN_IF_ERROR(file->Commit());
  Summarize(path, *info, absl::Now() - start);
  return absl::OkStatus();
}

absl::StatusOr<v1::RenderInfo> FetchTile(const Session& session, const Client& client,
                                         const v1::RenderTileRequest& request,
                                         const FrameSink& sink) {
  const TileResult tile = client.RenderTile(request, session.server.timeout);
  if (!tile.ok()) return tile.status();
  if (sink.on_header) {
    v1::FrameHeader header;
    header.set_width(request.has_size() ? request.size() : kDefaultTileSize);
    header.set_height(header.width());
    *header.mutable_options() = tile->options();
    header.set_pixel_version(tile->info().pixel_version());
    RETURN_IF_ERROR(sink.on_header(header));
  }
  RETURN_IF_ERROR(sink.on_data(tile->data()));
  return tile->info();
}

absl::Status ExplainRenderError(const absl::Status& status) {
  if (!absl::IsUnavailable(status)) return status;
  return {status.code(), absl::StrCat("the render failed: ", status.message())};
}

}  // namespace mandel::cli
