#include <memory>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/file_sink.h"
#include "client/cli/option_flags.h"
#include "client/cli/patience.h"
#include "client/cli/render_progress.h"
#include "client/cli/save_picture.h"
#include "client/cli/tuning.h"
#include "client/cli/view_flags.h"
#include "client/split_frame.h"
#include "formats/formula.h"
#include "formats/location/messages.h"
#include "formats/png/dpi_stamp.h"
#include "formats/projection.h"
#include "formats/schema.h"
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
  absl::Duration wait = kDefaultWait;
};

// The tile that --from read, if with these options it is still the same square of the plane.
std::optional<v1::RenderTileRequest> AsTile(const Location& view, const v1::Options& options) {
  if (!view.tile || GridLeft(view.tile->options()) != GridLeft(options) || options.has_rotate() ||
      !options.transform().empty() || IsExponential(options)) {
    return std::nullopt;
  }
  v1::RenderTileRequest tile = *view.tile;
  *tile.mutable_options() = options;
  return tile;
}

absl::StatusOr<v1::RenderInfo> Write(const Session& session, Servers& servers,
                                     const FrameArguments& arguments, const Location& view,
                                     const v1::RenderFrameRequest& frame, OutputFile& file) {
  // A deep frame over a tile has another reference orbit, and so need not have the same pixels.
  const std::optional<v1::RenderTileRequest> tile = AsTile(view, frame.options());
  RenderProgress progress;
  FrameSink sink = progress.Sink();
  WriteTo(file, ContainerOf(arguments.output), tile ? PictureRequest(*tile) : frame, sink);
  if (arguments.dpi) {
    sink.on_data = [write = sink.on_data, stamp = png::DpiStamp(*arguments.dpi)](
                       std::string_view bytes) mutable { return stamp.Pass(bytes, write); };
  }
  if (tile) return FetchTile(session, servers.client(), *tile, sink);
  return RenderInStrips(servers, frame, sink);
}

absl::Status RunFrame(const Session& session, const FrameArguments& arguments) {
  ASSIGN_OR_RETURN(const Location view, ResolveView(arguments.view));
  ASSIGN_OR_RETURN(const v1::Options options,
                   OptionsForOutput(arguments.output, arguments.options, view));
  if (arguments.dpi && (schema::IsRaw(options.format()) || options.format() == v1::FORMAT_WEBP)) {
    return absl::InvalidArgumentError("--dpi cannot go with --format counts or samples, or webp");
  }
  const auto render = [&](const Client& client,
                          OutputFile& file) -> absl::StatusOr<v1::RenderInfo> {
    v1::RenderFrameRequest frame = FrameRequest(view, options);
    Servers servers = PatientServers(session, client, arguments.wait);
    RETURN_IF_ERROR(Tune(servers, frame, WithDeepDefaults(frame), frame));
    ASSIGN_OR_RETURN(v1::RenderInfo info, Write(session, servers, arguments, view, frame, file));
    if (view.pixel_version && view.pixel_version != info.pixel_version()) {
      Warn(absl::StrCat("some pixels may differ: --from has pixel version ", *view.pixel_version,
                        ", and the server ", info.pixel_version()));
    }
    SuggestAuto(frame.options(), info);
    return info;
  };
  return SavePicture(session, arguments.output, render);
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
          "  mandel frame --bounds -2,0.47,-1.12,1.12 --size 512x256 -o samples.npy\n"
          "  mandel frame --re 0 --im 0 --radius 1 --julia -0.8,0.156 --rotate 20 -o julia.png\n"
          "  mandel frame --from place.kfr --size 9933x7016 --dpi 300 -o poster.png",
      .flags = Join({{OutputFlag(arguments->output)},
                     PlaceFlags(arguments->view, "Half the view's height"),
                     CanvasFlags(arguments->view),
                     EdgeFlags(arguments->view),
                     {{"--dpi", "N", "Pixels to the inch in print, to record in the PNG",
                       ReadInto(NumberIn(1, 100'000), arguments->dpi)},
                      AutoFlag(arguments->options),
                      WaitFlag(arguments->wait)},
                     OptionFlags(arguments->options)}),
      .run = [&session, arguments] { return RunFrame(session, *arguments); },
  };
}

}  // namespace mandel::cli
