#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/cli/commands.h"
#include "client/cli/option_flags.h"
#include "client/cli/output_kind.h"
#include "client/cli/pace_flags.h"
#include "client/cli/patience.h"
#include "client/cli/render_progress.h"
#include "client/cli/save_picture.h"
#include "client/cli/tuning.h"
#include "client/cli/view_flags.h"
#include "client/zoom/frame_folder.h"
#include "client/zoom/map_layout.h"
#include "client/zoom/video.h"
#include "client/zoom/zoom.h"
#include "formats/auto_options.h"
#include "formats/location/messages.h"
#include "formats/projection.h"
#include "formats/schema.h"
#include "program/console.h"
#include "program/status_macros.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

struct Output {
  std::string path;
  const Codec* codec = nullptr;  // Null for a folder.
};

struct ZoomArguments {
  ViewArguments view;
  OptionArguments options;
  PaceArguments pace;
  std::optional<Method> method;
  absl::Duration wait = kDefaultWait;
  Output output;
};

absl::StatusOr<Output> ParseZoomOutput(std::string_view text) {
  const Codec* codec = Codec::For(text);
  if (codec != nullptr || NamesFolder(text)) return Output{std::string(text), codec};
  return absl::InvalidArgumentError(
      "must be a file that ends in .mp4 or .webm, or a folder such as frames/");
}

absl::StatusOr<Method> ParseMethod(std::string_view text) {
  return ParseChoice<Method>(text, {{"map", Method::kMap}, {"frames", Method::kFrames}});
}

absl::Status CheckOptions(const ZoomArguments& arguments, const v1::Options& options) {
  if (schema::IsRaw(options.format()) || options.format() == v1::FORMAT_WEBP) {
    return absl::InvalidArgumentError(
        "--format must be png, png8 or png16 for a zoom, not counts or samples, or webp");
  }
  if (arguments.method == Method::kMap && !arguments.output.codec &&
      options.format() > v1::FORMAT_PNG) {
    return absl::InvalidArgumentError("--format must be png for a folder by --method map");
  }
  if (!IsExponential(options)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "--projection must be flat for a zoom. To make one from a map, give --method map");
}

absl::StatusOr<Film> PlanFilm(const ZoomArguments& arguments) {
  ASSIGN_OR_RETURN(location::Location view, ResolveView(arguments.view));
  RETURN_IF_ERROR(CheckSpares(view, arguments.output.path, ""));
  if (view.file.extension == ".exr" || view.file.extension == ".webp") view.options.erase("format");
  ASSIGN_OR_RETURN(const v1::Options options, ResolveOptions(arguments.options, view.options));
  RETURN_IF_ERROR(CheckOptions(arguments, options));
  ASSIGN_OR_RETURN(Film film, DirectFilm(arguments.pace, view.centre.radius));
  if (view.region) Warn("the picture's region is ignored: a zoom shows the whole frame");
  view.region.reset();
  view.bounds.reset();
  view.centre.radius = film.deepest().radius;
  film.frame = FrameRequest(view, options);
  return film;
}

absl::StatusOr<std::unique_ptr<Reel>> StartReel(const Session& session, const Output& output,
                                                const Film& film) {
  if (!output.codec) return std::make_unique<FrameFolder>(output.path, session.interrupted);
  auto video = std::make_unique<Video>(
      Video::Options{output.path, output.codec, session.server.timeout, session.interrupted});
  RETURN_IF_ERROR(video->Check(film));
  return video;
}

// A folder that has been begun goes on as it was, even if that was before there was any `auto`.
absl::StatusOr<v1::Options> DefaultsFor(const v1::RenderFrameRequest& frame, const Output& output) {
  v1::Options deep = WithDeepDefaults(frame);
  const std::optional<location::Location> begun =
      output.codec || !NeedsSurvey(deep) ? std::nullopt : FrameFolder::AnyFrame(output.path);
  if (!begun) return deep;
  ASSIGN_OR_RETURN(const v1::Options stored, ResolveOptions({}, begun->options));
  v1::Options options = frame.options();
  if (deep.iterations_auto() && !options.iterations_auto()) {
    schema::SetIterations(options, schema::IterationsOf(stored));
  }
  if (HasAutoCurve(deep) && !HasAutoCurve(options)) options.set_curve(stored.curve());
  return options;
}

absl::StatusOr<v1::RenderInfo> RenderZoom(const Session& session, const ZoomArguments& arguments,
                                          Film& film, Reel& reel) {
  ASSIGN_OR_RETURN(const Client client, Client::Create(session.server.client));
  Servers servers = PatientServers(session, client, arguments.wait);
  ASSIGN_OR_RETURN(v1::Options options, DefaultsFor(film.frame, arguments.output));
  RETURN_IF_ERROR(Tune(servers, film.frame, options, MapLayout(film).path()));
  options = film.frame.options();
  const bool keeps_frames = !arguments.method && !arguments.output.codec;
  RETURN_IF_ERROR(ChooseMethod(servers, keeps_frames ? Method::kFrames : arguments.method, film));

  RenderProgress bar;
  FrameSink progress = bar.Sink();
  progress.on_progress = [&](double share) {
    bar.Show(share, absl::StrCat(std::lround(share * film.frames), "/", film.frames));
  };
  ASSIGN_OR_RETURN(const v1::RenderInfo model, Settle(servers, progress, film));
  ASSIGN_OR_RETURN(v1::RenderInfo info, RenderFilm(servers, film, model, progress, reel));
  SuggestAuto(options, info);
  return info;
}

absl::Status RunZoom(const Session& session, const ZoomArguments& arguments) {
  const absl::Time start = absl::Now();
  ASSIGN_OR_RETURN(Film film, PlanFilm(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<Reel> reel, StartReel(session, arguments.output, film));
  AnnounceFilm(film);
  const absl::StatusOr<v1::RenderInfo> info = RenderZoom(session, arguments, film, *reel);
  if (!info.ok()) return ExplainRenderError(info.status());
  Summarize(arguments.output.path, *info, absl::Now() - start);
  return absl::OkStatus();
}

}  // namespace

Command ZoomCommand(const Session& session) {
  const auto arguments = std::make_shared<ZoomArguments>();
  return {
      .name = "zoom",
      .summary = "Film a zoom, as MP4, WebM or numbered PNGs",
      .examples =
          "Examples:\n"
          "  mandel zoom --from place.kfr --speed 2 --ease 2s --hold 3s --fps 60 -o film.mp4\n"
          "  mandel zoom --re 0 --im 1 --radius 1e-30 --frames 600 -o frames/",
      .flags =
          Join({{{.names = "-o,--output",
                  .value = "PATH",
                  .help = "An .mp4 or .webm file, or a folder. A zoom resumes in any. Required",
                  .read = ReadInto(ParseZoomOutput, arguments->output),
                  .required = true}},
                PlaceFlags(arguments->view, "Half the last frame's height"),
                PaceFlags(arguments->pace),
                CanvasFlags(arguments->view),
                {{"--method", "NAME",
                  "map or frames. Default the cheaper for a video, and frames for a folder",
                  ReadInto(ParseMethod, arguments->method)},
                 AutoFlag(arguments->options),
                 WaitFlag(arguments->wait)},
                OptionFlags(arguments->options)}),
      .run = [&session, arguments] { return RunZoom(session, *arguments); },
  };
}

}  // namespace mandel::cli
