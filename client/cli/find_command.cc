#include <memory>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "client/cli/commands.h"
#include "client/cli/view_flags.h"
#include "client/client.h"
#include "client/frontend/output_file.h"
#include "formats/location/text_formats.h"
#include "formats/schema.h"
#include "program/console.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::cli {
namespace {

struct FindArguments {
  ViewArguments view;
  bool json = false;
  std::string output;  // Empty for none.
};

absl::StatusOr<std::string> ParseKfrPath(std::string_view text) {
  if (text == "-" || absl::EndsWithIgnoreCase(text, ".kfr")) return std::string(text);
  return absl::InvalidArgumentError("must be a file name that ends in .kfr, or -");
}

absl::StatusOr<v1::FindMinibrotResponse> Find(const Session& session,
                                              const location::Centre& around) {
  ASSIGN_OR_RETURN(const Client client, Client::Create(session.server.client));
  v1::FindMinibrotRequest request;
  request.set_re(around.re);
  request.set_im(around.im);
  request.set_radius(around.radius);
  return client.FindMinibrot(request, session.server.timeout);
}

absl::Status Save(const v1::FindMinibrotResponse& found, OutputFile& file) {
  ASSIGN_OR_RETURN(
      const std::string kfr,
      location::WriteKfr({found.re(), found.im(), found.radius()}, found.iterations()));
  RETURN_IF_ERROR(file.Write(kfr));
  return file.Commit();
}

absl::Status Describe(const v1::FindMinibrotResponse& found) {
  return Print(absl::StrFormat(
      "A %s of period %d and size %s. To see it:\n"
      "mandel frame --re %s --im %s --radius %s --iterations %d -o minibrot.png\n",
      found.bulb() ? "bulb" : "minibrot", found.period(), text::Printable(found.size()),
      text::Printable(found.re()), text::Printable(found.im()), text::Printable(found.radius()),
      found.iterations()));
}

absl::Status RunFind(const Session& session, const FindArguments& arguments) {
  if (arguments.json && arguments.output == "-") {
    return absl::InvalidArgumentError("--json and --output - cannot both have standard output");
  }
  ASSIGN_OR_RETURN(const location::Location view, ResolveView(arguments.view));
  absl::StatusOr<std::unique_ptr<OutputFile>> file = nullptr;
  if (!arguments.output.empty())
    file = OutputFile::Open(arguments.output, session.interrupted,
                            absl::Now() + session.server.timeout);
  if (!file.ok()) return file.status();

  ASSIGN_OR_RETURN(const v1::FindMinibrotResponse found, Find(session, view.centre));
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
      .examples = "Example:\n  mandel find --re 0 --im 1 --radius 1e-100 -o place.kfr",
      .flags = Join(
          {PlaceFlags(arguments->view, "How far to look; the copy's centre may lie twice as far"),
           {{"--json", "", "Print JSON", ReadSwitch(arguments->json)},
            {"-o,--output", "FILE", "A .kfr file in which to save the view",
             ReadInto(ParseKfrPath, arguments->output)}}}),
      .run = [&session, arguments] { return RunFind(session, *arguments); },
  };
}

}  // namespace mandel::cli
