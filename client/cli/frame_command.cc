#include <memory>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/option_flags.h"
#include "client/cli/render_progress.h"
#include "client/cli/save_picture.h"
#include "client/cli/view_flags.h"
#include "client/spread/split_frame.h"
#include "formats/png/dpi_stamp.h"
#include "program/console.h"
#include "program/status_macros.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

using location::Location;

struct FrameArguments {
  ViewArguments view;
  OptionArguments options;
  std::optional<double> dpi;
  std::string output;
};

absl::StatusOr<v1::RenderInfo> Render(const Session& session, const Client& client,
                                      const Location& view, const v1::Options& options,
                                      const FrameSink& sink) {
  // A deep frame over a tile has another reference orbit, and so need not have the same pixels.
  if (view.tile) {
    v1::RenderTileRequest request = *view.tile;
    *request.mutable_options() = options;
    return FetchTile(session, client, request, sink);
  }
  return RenderOnReplicas(client, session.server.client.server, FrameRequest(view, options), sink,
                          session.server.timeout);
}

absl::StatusOr<v1::RenderInfo> Write(const Session& session, const Client& client,
                                     const Location& view, const v1::Options& options,
                                     std::optional<double> dpi, OutputFile& file) {
  RenderProgress progress;
  FrameSink sink = progress.Sink();
  const auto write = [&file](std::string_view bytes) { return file.Write(bytes); };
  sink.on_data = write;
  if (dpi) {
    sink.on_data = [write, stamp = png::DpiStamp(*dpi)](std::string_view bytes) mutable {
      return stamp.Pass(bytes, write);
    };
  }
  return Render(session, client, view, options, sink);
}

absl::Status RunFrame(const Session& session, const FrameArguments& arguments) {
  ASSIGN_OR_RETURN(const Location view, ResolveView(arguments.view));
  ASSIGN_OR_RETURN(const v1::Options options, ResolveOptions(arguments.options, view.options));
  if (arguments.dpi && options.format() == v1::FORMAT_COUNTS) {
    return absl::InvalidArgumentError("--dpi cannot go with --format counts, which has no header");
  }
  return SavePicture(session, arguments.output, [&](const Client& client, OutputFile& file) {
    absl::StatusOr<v1::RenderInfo> info =
        Write(session, client, view, options, arguments.dpi, file);
    if (info.ok() && view.pixel_version && view.pixel_version != info->pixel_version()) {
      Warn(absl::StrCat("some pixels may differ: --from has pixel version ", *view.pixel_version,
                        ", and the server ", info->pixel_version()));
    }
    return info;
  });
}

}  // namespace

Command FrameCommand(const Session& session) {
  const auto arguments = std::make_shared<FrameArguments>();
  return {
      .name = "frame",
      .summary = "Render a picture of any view and size",
      .examples =
          "Examples:\n"
          "  mandel frame --re -0.75 --im 0 --radius 1.5 --size 1920x1080 -o frame.png\n"
          "  mandel frame --bounds -2,0.47,-1.12,1.12 --size 512x256 --format counts -o -\n"
          "  mandel frame --from place.kfr --size 9933x7016 --dpi 300 -o poster.png",
      .flags = Join({{OutputFlag(arguments->output)},
                     PlaceFlags(arguments->view, "Half the view's height"),
                     CanvasFlags(arguments->view),
                     EdgeFlags(arguments->view),
                     {{"--dpi", "N", "Pixels to the inch in print, to record in the PNG",
                       ReadInto(NumberIn(1, 100'000), arguments->dpi)}},
                     OptionFlags(arguments->options)}),
      .run = [&session, arguments] { return RunFrame(session, *arguments); },
  };
}

}  // namespace mandel::cli
