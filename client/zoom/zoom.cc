#include "client/zoom/zoom.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/spread/batch.h"
#include "client/spread/in_order.h"
#include "formats/location/png_record.h"
#include "formats/schema.h"
#include "program/status_macros.h"

namespace mandel::cli {
namespace {

// In the frames that wait for ffmpeg, at no more than about three bytes each.
constexpr int64_t kWindowPixels = 64 << 20;

}  // namespace

absl::StatusOr<Zoom> Zoom::Prepare(Client client, Options options) {
  v1::RenderFrameRequest pixel = options.frame;
  pixel.mutable_region()->set_width(1);
  pixel.mutable_region()->set_height(1);
  Batch batch(client, 1, {.on_reference = options.progress.on_reference});
  ASSIGN_OR_RETURN(const std::string png, batch.Fetch(pixel, absl::Now() + options.timeout, {}));
  absl::StatusOr<location::Location> model = location::ReadPng(png);
  if (!model.ok()) {
    return absl::UnknownError(
        absl::StrCat("cannot read the server's picture: ", model.status().message()));
  }
  schema::SetIterations(*options.frame.mutable_options(), schema::IterationsOf(batch.info()));
  return Zoom(std::move(client), std::move(options), batch.info(), *std::move(model));
}

Zoom::Zoom(Client client, Options options, v1::RenderInfo info, location::Location model)
    : client_(std::move(client)),
      options_(std::move(options)),
      info_(std::move(info)),
      model_(std::move(model)) {}

absl::StatusOr<v1::RenderInfo> Zoom::Fill(const FrameFolder& folder,
                                          const std::stop_token& interrupted) const {
  ASSIGN_OR_RETURN(const std::vector<int> missing, folder.Resume(model_, options_.radii));
  if (missing.empty()) return info_;
  const auto count = static_cast<int>(missing.size());
  const double missing_share = static_cast<double>(count) / options_.radii.size();
  const auto on_progress = [&](double share) {
    if (options_.progress.on_progress)
      options_.progress.on_progress(1 - (1 - share) * missing_share);
  };
  Batch batch(client_, count * frame_pixels(), {.on_progress = on_progress}, info_);

  const auto save = [&](int i, const std::stop_token& stop) -> absl::StatusOr<std::string> {
    const int index = missing[i];
    absl::StatusOr<std::unique_ptr<OutputFile>> file;
    const FrameSink output = {
        .on_header =
            [&](const v1::FrameHeader&) {
              file = folder.Create(index, interrupted);
              return file.status();
            },
        .on_data = [&file](std::string_view bytes) { return (*file)->Write(bytes); },
    };
    absl::Status status =
        batch.Render(Request(index), output, absl::Now() + options_.timeout, stop);
    if (status.ok()) status = (*file)->Commit();
    if (!status.ok()) return status;
    return "";
  };
  // Each frame streams to its own file, so none need wait for another.
  const Pipeline pipeline = {.workers = Pipeline::For(options_.replicas).workers, .window = count};
  absl::Status status =
      RunInOrder(count, pipeline, save, [](const std::string&) { return absl::OkStatus(); });
  if (!status.ok()) return status;
  return batch.info();
}

absl::StatusOr<v1::RenderInfo> Zoom::Fill(Film& film) const {
  const auto count = static_cast<int>(options_.radii.size());
  Batch batch(client_, count * frame_pixels(), {.on_progress = options_.progress.on_progress},
              info_);
  Pipeline pipeline = Pipeline::For(options_.replicas);
  pipeline.window = std::clamp<int64_t>(kWindowPixels / frame_pixels(), 2, pipeline.window);
  absl::Status status = RunInOrder(
      count, pipeline,
      [&](int index, const std::stop_token& stop) {
        return batch.Fetch(Request(index), absl::Now() + options_.timeout, stop);
      },
      [&](const std::string& png) { return film.Add(png, absl::Now() + options_.timeout); });
  if (status.ok()) status = film.Finish();
  if (!status.ok()) return status;
  return batch.info();
}

v1::RenderFrameRequest Zoom::Request(int index) const {
  v1::RenderFrameRequest request = options_.frame;
  request.mutable_centre()->set_radius(options_.radii[index]);
  return request;
}

int64_t Zoom::frame_pixels() const {
  return int64_t{options_.frame.width()} * options_.frame.height();
}

}  // namespace mandel::cli
