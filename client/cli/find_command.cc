#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "client/cli/commands.h"
#include "client/cli/option_flags.h"
#include "client/cli/output_kind.h"
#include "client/cli/render_progress.h"
#include "client/cli/steering.h"
#include "client/cli/view_flags.h"
#include "client/client.h"
#include "client/output_file.h"
#include "formats/formula.h"
#include "formats/location/messages.h"
#include "formats/location/text_formats.h"
#include "formats/schema.h"
#include "program/console.h"
#include "program/status_macros.h"
#include "program/text.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

struct FindArguments {
  ViewArguments view;
  OptionArguments options;
  std::optional<std::pair<double, double>> at;
  std::optional<double> partway;
  bool copies_only = false;
  bool json = false;
  std::string output;  // Empty for none.
};

absl::StatusOr<std::string> ParseKfrPath(std::string_view text) {
  if (text == "-" || absl::EndsWithIgnoreCase(text, ".kfr")) return std::string(text);
  return absl::InvalidArgumentError("must be a file name that ends in .kfr, or -");
}

absl::StatusOr<std::pair<double, double>> ParsePixel(std::string_view text) {
  const absl::StatusOr<std::vector<double>> parts = ParseList(text, ',', ParseNumber);
  if (parts.ok() && parts->size() == 2) return std::pair(parts->front(), parts->back());
  return absl::InvalidArgumentError("must be a column and a row, such as 1200,340");
}

Flags ShownFlags(OptionArguments& arguments) {
  Flags flags = OptionFlags(arguments);
  std::erase_if(flags, [](const Flag& flag) { return !SaysWhatIsShown(flag.names.substr(2)); });
  std::ranges::find(flags, "--julia", &Flag::names)->help =
      "Only off, as a Julia set has no copies of the set";
  return flags;
}

// The options that show the copy, less any that are the defaults. Every view on the way down to it
// is skewed as it is, so they also suit --partway.
v1::Options OptionsShowing(const v1::FindMinibrotResponse& found) {
  v1::Options options;
  if (found.formula() != v1::FORMULA_MANDELBROT) options.set_formula(found.formula());
  if (found.power() > 2) options.set_power(found.power());
  options.set_transform(found.transform());
  return options;
}

absl::StatusOr<v1::FindMinibrotResponse> Find(const Session& session,
                                              const FindArguments& arguments,
                                              const location::Location& view) {
  std::map<std::string, std::string> stored = view.options;
  std::erase_if(stored, [](const auto& option) { return !SaysWhatIsShown(option.first); });
  ASSIGN_OR_RETURN(const v1::Options options, ResolveOptions(arguments.options, stored));
  location::Centre around = view.centre;
  if (arguments.at) {
    // The pixels of a picture of a region count from that region's corner.
    const v1::Region region = view.region.value_or(v1::Region());
    ASSIGN_OR_RETURN(around,
                     AreaAround(FrameRequest(view, options), region.x() + arguments.at->first,
                                region.y() + arguments.at->second));
  }
  ASSIGN_OR_RETURN(const Client client, Client::Create(session.server.client));
  v1::FindMinibrotRequest request;
  request.set_re(around.re);
  request.set_im(around.im);
  request.set_radius(around.radius);
  request.set_copies_only(arguments.copies_only);
  if (options.ByteSizeLong() > 0) *request.mutable_options() = options;
  RenderProgress progress;
  const auto show = [&progress](const v1::SearchProgress& news) {
    progress.Show(
        news.refined(),
        absl::StrCat(news.refined() > 0 ? "refining period " : "trying period ", news.period()));
  };
  absl::StatusOr<v1::FindMinibrotResponse> found =
      client.FollowSearch(request, show, session.server.timeout);
  if (found.ok() && arguments.partway) {
    ASSIGN_OR_RETURN(*found->mutable_radius(), RadiusPartway(view.centre.radius, options,
                                                             found->radius(), *arguments.partway));
  }
  return found;
}

absl::Status Save(const v1::FindMinibrotResponse& found, OutputFile& file) {
  ASSIGN_OR_RETURN(const std::string kfr,
                   location::WriteKfr({found.re(), found.im(), found.radius()},
                                      schema::IterationsOf(found), OptionsShowing(found)));
  RETURN_IF_ERROR(file.Write(kfr));
  return file.Commit();
}

absl::Status Describe(const v1::FindMinibrotResponse& found) {
  std::string flags =
      absl::StrCat("--re ", found.re(), " --im ", found.im(), " --radius ", found.radius());
  const v1::Options options = OptionsShowing(found);
  if (options.formula() != v1::FORMULA_UNSPECIFIED) {
    absl::StrAppend(&flags, " --formula ", FormulaName(options.formula()));
  }
  if (options.has_power()) absl::StrAppend(&flags, " --power ", options.power());
  if (!options.transform().empty()) absl::StrAppend(&flags, " --transform ", options.transform());
  return Print(absl::StrFormat(
      "A %s of period %d and size %s. To see it:\nmandel frame %s --auto -o minibrot.png\n",
      found.bulb() ? "bulb" : "minibrot", found.period(), text::Printable(found.size()),
      text::Printable(flags)));
}

absl::Status RunFind(const Session& session, const FindArguments& arguments) {
  if (arguments.json && arguments.output == "-") {
    return absl::InvalidArgumentError("--json and --output - cannot both have standard output");
  }
  ASSIGN_OR_RETURN(const location::Location view, ResolveView(arguments.view));
  RETURN_IF_ERROR(CheckSpares(view, arguments.output, ".kfr"));
  absl::StatusOr<std::unique_ptr<OutputFile>> file = nullptr;
  if (!arguments.output.empty())
    file = OutputFile::Open(arguments.output, session.interrupted,
                            absl::Now() + session.server.timeout);
  if (!file.ok()) return file.status();

  ASSIGN_OR_RETURN(const v1::FindMinibrotResponse found, Find(session, arguments, view));
  absl::Status status = *file ? Save(found, **file) : absl::OkStatus();
  // A search may have been long, so its result is printed even if it could not be saved.
  if (arguments.output != "-")
    status.Update(arguments.json ? Print(schema::JsonText(found)) : Describe(found));
  return status;
}

}  // namespace

Command FindCommand(const Session& session) {
  const auto arguments = std::make_shared<FindArguments>();
  return {
      .name = "find",
      .summary = "Find the lowest-period copy of the set near a point",
      .examples =
          "Examples:\n  mandel find --re 0 --im 1 --radius 1e-100 -o place.kfr\n"
          "  mandel find --formula burning-ship --re -1.76 --im -0.03 --radius 0.01\n"
          "  mandel find --from view.png --at 1200,340 --partway 0.5 -o next.kfr",
      .flags = Join(
          {PlaceFlags(arguments->view, "How far to look; the copy's centre may lie twice as far"),
           CanvasFlags(arguments->view),
           ShownFlags(arguments->options),
           {{"--at", "X,Y", "Look around this pixel of the view, within a sixteenth of its radius",
             ReadInto(ParsePixel, arguments->at)},
            {"--partway", "F", "Give the view this share of the way down to the copy, from 0 to 1",
             ReadInto(NumberIn(0, 1), arguments->partway)},
            {"--copies-only", "", "Pass over bulbs", ReadSwitch(arguments->copies_only)},
            {"--json", "", "Print JSON", ReadSwitch(arguments->json)},
            {"-o,--output", "FILE", "A .kfr file in which to save the view",
             ReadInto(ParseKfrPath, arguments->output)}}}),
      .run = [&session, arguments] { return RunFind(session, *arguments); },
  };
}

}  // namespace mandel::cli
