#include "client/cli/file_sink.h"

#include <functional>
#include <memory>
#include <utility>

#include "formats/channels.h"
#include "formats/record.h"
#include "formats/samples/exr.h"
#include "formats/samples/npy.h"
#include "formats/schema.h"
#include "program/status_macros.h"

namespace mandel::cli {
namespace {

// As the server would write it in a PNG.
std::string RecordFor(PictureRequest request, const v1::FrameHeader& header) {
  if (auto* tile = std::get_if<v1::RenderTileRequest>(&request)) tile->set_size(header.width());
  return std::visit(
      [&header](auto& any) {
        v1::Options& options = *any.mutable_options() = header.options();
        options.clear_curve();  // It was only echoed.
        return Record(any, header.pixel_version());
      },
      request);
}

}  // namespace

void WriteTo(OutputFile& file, Container container, PictureRequest request, FrameSink& sink) {
  const auto exr = std::make_shared<std::unique_ptr<ExrWriter>>();
  sink.on_data = [&file, exr](std::string_view bytes) {
    return *exr ? (*exr)->Add(bytes) : file.Write(bytes);
  };
  if (container == Container::kNone) return;
  sink.on_header = [&file, exr, container,
                    request = std::move(request)](const v1::FrameHeader& header) -> absl::Status {
    ASSIGN_OR_RETURN(const Channels channels, ParseChannels(header.options().channels()));
    if (container == Container::kNpy) {
      return file.Write(NpyHead(header.width(), header.height(), channels));
    }
    const ExrImage image = {static_cast<int>(header.width()), static_cast<int>(header.height()),
                            channels, schema::IterationsOf(header.options()),
                            RecordFor(request, header)};
    ASSIGN_OR_RETURN(*exr, ExrWriter::Start(image, std::bind_front(&OutputFile::WriteAt, &file)));
    return absl::OkStatus();
  };
}

}  // namespace mandel::cli
