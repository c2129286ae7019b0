#include <memory>
#include <string>

#include "client/cli/commands.h"
#include "client/cli/file_sink.h"
#include "client/cli/option_flags.h"
#include "client/cli/save_picture.h"
#include "client/cli/view_flags.h"
#include "program/status_macros.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

struct TileArguments {
  v1::RenderTileRequest request;
  OptionArguments options;
  std::string output;
};

Flags TileFlags(v1::RenderTileRequest& request) {
  return {
      {.names = "z",
       .help = "Zoom level: the map has 2^z by 2^z tiles",
       .read = Read(ParseWhole, [&](uint32_t z) { request.set_z(z); }),
       .required = true},
      {.names = "x",
       .help = "Column, from 0 at the left",
       .read = ReadText(*request.mutable_x()),
       .required = true},
      {.names = "y",
       .help = "Row, from 0 at the top",
       .read = ReadText(*request.mutable_y()),
       .required = true},
      TileSizeFlag(request),
  };
}

absl::Status RunTile(const Session& session, const TileArguments& arguments) {
  ASSIGN_OR_RETURN(const v1::Options options,
                   OptionsForOutput(arguments.output, arguments.options));
  v1::RenderTileRequest request = arguments.request;
  *request.mutable_options() = options;
  return SavePicture(session, arguments.output, [&](const Client& client, OutputFile& file) {
    FrameSink sink;
    WriteTo(file, ContainerOf(arguments.output), request, sink);
    return FetchTile(session, client, request, sink);
  });
}

}  // namespace

Command TileCommand(const Session& session) {
  const auto arguments = std::make_shared<TileArguments>();
  return {
      .name = "tile",
      .summary = "Render one map tile",
      .examples =
          "Examples:\n  mandel tile 3 3 2 -o tile.png\n"
          "  mandel tile 0 0 0 --formula burning-ship -o ship.png",
      .flags = Join({{OutputFlag(arguments->output)},
                     TileFlags(arguments->request),
                     OptionFlags(arguments->options)}),
      .run = [&session, arguments] { return RunTile(session, *arguments); },
  };
}

}  // namespace mandel::cli
