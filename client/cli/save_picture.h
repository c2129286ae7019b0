// The one way in which subcommands save a picture, and report on it.

#ifndef MANDEL_CLIENT_CLI_SAVE_PICTURE_H_
#define MANDEL_CLIENT_CLI_SAVE_PICTURE_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/cli/commands.h"
#include "client/client.h"
#include "client/output_file.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel::cli {

// On a terminal, says how `path` was made.
void Summarize(const std::string& path, const v1::RenderInfo& info, absl::Duration elapsed);

// Lets `render` write the file `path`, keeps that only on success, and summarizes it.
absl::Status SavePicture(
    const Session& session, const std::string& path,
    absl::FunctionRef<absl::StatusOr<v1::RenderInfo>(const Client&, OutputFile&)> render);

// Renders a tile into `sink`, which gets it in one piece.
absl::StatusOr<v1::RenderInfo> FetchTile(const Session& session, const Client& client,
                                         const v1::RenderTileRequest& request,
                                         const FrameSink& sink);

// Says what failed where `status` may be a bare "Socket closed" from gRPC.
absl::Status ExplainRenderError(const absl::Status& status);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_SAVE_PICTURE_H_
