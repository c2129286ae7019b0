// Writes a reply's bytes to a file, in a container if its name asks for one.

#ifndef MANDEL_CLIENT_CLI_FILE_SINK_H_
#define MANDEL_CLIENT_CLI_FILE_SINK_H_

#include <variant>

#include "client/cli/output_kind.h"
#include "client/frame_sink.h"
#include "client/output_file.h"

namespace mandel::cli {

using PictureRequest = std::variant<v1::RenderTileRequest, v1::RenderFrameRequest>;

// Sets the sink's on_header and on_data. `file` must outlive it.
void WriteTo(OutputFile& file, Container container, PictureRequest request, FrameSink& sink);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_FILE_SINK_H_
