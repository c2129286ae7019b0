#include <cmath>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/cli/commands.h"
#include "client/cli/option_flags.h"
#include "client/cli/output_kind.h"
#include "client/cli/render_progress.h"
#include "client/cli/save_picture.h"
#include "client/cli/tuning.h"
#include "client/cli/view_flags.h"
#include "client/spread/replicas.h"
#include "client/zoom/radii.h"
#include "client/zoom/zoom.h"
#include "client/zoom/zoom_survey.h"
#include "formats/auto_options.h"
#include "formats/schema.h"
#include "program/console.h"
#include "program/status_macros.h"
#include "program/text.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

constexpr absl::Duration kDefaultDuration = absl::Seconds(10);

struct Output {
  std::string path;
  bool is_film = false;
};

struct ZoomArguments {
  ViewArguments view;
  OptionArguments options;
  std::string start_radius = "1.5";
  std::optional<uint32_t> frames;
  std::optional<absl::Duration> duration;
  double fps = 30;
  Output output;
};

absl::StatusOr<Output> ParseZoomOutput(std::string_view text) {
  const std::filesystem::path path = text;
  std::error_code ignored;
  if (absl::EndsWithIgnoreCase(text, ".mp4")) return Output{path, true};
  // "film.mkv" is no wish for a folder of that name.
  if (!text.empty() && text != "-" && (!path.has_extension() || is_directory(path, ignored))) {
    return Output{path, false};
  }
  return absl::InvalidArgumentError(
      "must be a file that ends in .mp4, or a folder such as frames/");
}

absl::StatusOr<int> CountFrames(const ZoomArguments& arguments) {
  if (arguments.frames && arguments.duration) {
    return absl::InvalidArgumentError("--frames cannot go with --duration");
  }
  if (arguments.frames) return static_cast<int>(*arguments.frames);
  const double seconds = absl::ToDoubleSeconds(arguments.duration.value_or(kDefaultDuration));
  const double frames = std::round(seconds * arguments.fps);
  if (frames >= 2 && frames <= kMaxFrames) return static_cast<int>(frames);
  return absl::InvalidArgumentError(
      absl::StrCat("--duration and --fps must give 2 to ", kMaxFrames, " frames, not ", frames));
}

absl::StatusOr<Decimal> ReadRadius(std::string_view flag, std::string_view text) {
  absl::StatusOr<Decimal> radius = ParseDecimal(text);
  if (radius.ok() && radius->value > 0) return radius;
  return absl::InvalidArgumentError(
      absl::StrCat(flag, " ", radius.ok() ? "must be greater than 0" : radius.status().message(),
                   ", not ", text::Quote(text)));
}

absl::StatusOr<Zoom::Options> Plan(const ZoomArguments& arguments) {
  ASSIGN_OR_RETURN(location::Location view, ResolveView(arguments.view));
  RETURN_IF_ERROR(CheckSpares(view, arguments.output.path, ".mp4"));
  if (view.file.extension == ".exr") view.options.erase("format");
  ASSIGN_OR_RETURN(const v1::Options options, ResolveOptions(arguments.options, view.options));
  if (schema::IsRaw(options.format())) {
    return absl::InvalidArgumentError(
        "--format must be png, png8 or png16 for a zoom, not counts or samples");
  }
  ASSIGN_OR_RETURN(const int frames, CountFrames(arguments));
  ASSIGN_OR_RETURN(const Decimal first, ReadRadius("--start-radius", arguments.start_radius));
  ASSIGN_OR_RETURN(const Decimal last, ReadRadius("--radius", view.centre.radius));

  if (view.region) Warn("the picture's region is ignored: a zoom shows the whole frame");
  view.region.reset();
  view.bounds.reset();
  view.centre.radius = first.value < last.value ? first.text : last.text;
  return Zoom::Options{.frame = FrameRequest(view, options),
                       .radii = SteadyRadii(first, last, frames)};
}

// A folder that has been begun goes on as it was, even if that was before there was any `auto`.
absl::StatusOr<v1::Options> DefaultsFor(const v1::RenderFrameRequest& frame, const Output& output) {
  v1::Options deep = WithDeepDefaults(frame);
  const std::optional<location::Location> begun =
      output.is_film || !NeedsSurvey(deep) ? std::nullopt : FrameFolder::AnyFrame(output.path);
  if (!begun) return deep;
  ASSIGN_OR_RETURN(const v1::Options stored, ResolveOptions({}, begun->options));
  v1::Options options = frame.options();
  if (deep.iterations_auto() && !options.iterations_auto()) {
    schema::SetIterations(options, schema::IterationsOf(stored));
  }
  if (HasAutoCurve(deep) && !HasAutoCurve(options)) options.set_curve(stored.curve());
  return options;
}

absl::Status TuneZoom(const Session& session, const Client& client, const Output& output,
                      Zoom::Options& plan) {
  ASSIGN_OR_RETURN(const v1::Options options, DefaultsFor(plan.frame, output));
  return Tune(plan.frame, options, [&] {
    RenderProgress progress;
    v1::SurveyRequest request = SurveyRequestFor(plan.frame);
    return SurveyZoom(plan.radii, [&](const std::string& radius, double done) {
      request.mutable_centre()->set_radius(radius);
      return client.Survey(request, session.server.timeout, {},
                           [&](const v1::SurveyProgress& news) {
                             done > 0 ? progress.Show(done, "survey") : progress.Show(news);
                           });
    });
  });
}

// Into `film`, or without one into the folder.
absl::StatusOr<v1::RenderInfo> RenderZoom(const Session& session, Zoom::Options plan, Film* film,
                                          const Output& output) {
  ASSIGN_OR_RETURN(const Client client, Client::Create(session.server.client));
  RETURN_IF_ERROR(TuneZoom(session, client, output, plan));
  const v1::Options options = plan.frame.options();
  RenderProgress progress;
  plan.replicas = CountReplicas(session.server.client.server);
  plan.timeout = session.server.timeout;
  plan.progress = progress.Sink();
  plan.progress.on_progress = [&progress, frames = plan.radii.size()](double share) {
    progress.Show(share, absl::StrCat(std::lround(share * frames), "/", frames));
  };
  ASSIGN_OR_RETURN(const Zoom zoom, Zoom::Prepare(client, std::move(plan)));
  absl::StatusOr<std::unique_ptr<FrameFolder>> folder = nullptr;
  if (film == nullptr) folder = FrameFolder::Open(output.path);
  RETURN_IF_ERROR(folder.status());
  ASSIGN_OR_RETURN(v1::RenderInfo info,
                   film != nullptr ? zoom.Fill(*film) : zoom.Fill(**folder, session.interrupted));
  SuggestAuto(options, info);
  return info;
}

absl::Status RunZoom(const Session& session, const ZoomArguments& arguments) {
  const absl::Time start = absl::Now();
  ASSIGN_OR_RETURN(Zoom::Options plan, Plan(arguments));
  const auto& [path, is_film] = arguments.output;
  absl::StatusOr<std::unique_ptr<Film>> film = nullptr;
  if (is_film) {
    const Size size = {plan.frame.width(), plan.frame.height()};
    film = Film::Start(path, size, arguments.fps, session.interrupted);
    if (!film.ok()) return film.status();
  }
  const absl::StatusOr<v1::RenderInfo> info =
      RenderZoom(session, std::move(plan), film->get(), arguments.output);
  if (!info.ok()) return ExplainRenderError(info.status());
  Summarize(path, *info, absl::Now() - start);
  return absl::OkStatus();
}

}  // namespace

Command ZoomCommand(const Session& session) {
  const auto arguments = std::make_shared<ZoomArguments>();
  const Flags pace = {
      {"--start-radius", "X", "Half the first frame's height. Default 1.5",
       ReadText(arguments->start_radius)},
      {"--frames", "N", "How many frames, in place of --duration",
       ReadInto(WholeIn(2, kMaxFrames), arguments->frames)},
      {"--duration", "TIME", "How long the film is. Default 10s",
       ReadInto(ParsePositiveDuration, arguments->duration)},
      {"--fps", "N", "Frames a second. Default 30", ReadInto(NumberIn(0.1, 1000), arguments->fps)},
  };
  return {
      .name = "zoom",
      .summary = "Render a steady zoom to numbered PNGs or to MP4",
      .examples =
          "Examples:\n"
          "  mandel zoom --re 0 --im 1 --radius 1e-30 --frames 600 -o frames/\n"
          "  mandel zoom --from place.kfr --duration 20s --fps 60 -o film.mp4",
      .flags = Join({{{.names = "-o,--output",
                       .value = "PATH",
                       .help = "An .mp4 file, or a folder, in which a zoom resumes. Required",
                       .read = ReadInto(ParseZoomOutput, arguments->output),
                       .required = true}},
                     PlaceFlags(arguments->view, "Half the last frame's height"),
                     pace,
                     CanvasFlags(arguments->view),
                     {AutoFlag(arguments->options)},
                     OptionFlags(arguments->options)}),
      .run = [&session, arguments] { return RunZoom(session, *arguments); },
  };
}

}  // namespace mandel::cli
