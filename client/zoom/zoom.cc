#include "client/zoom/zoom.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/batch.h"
#include "client/frontend/every_core.h"
#include "client/in_order.h"
#include "client/zoom/map_layout.h"
#include "client/zoom/map_window.h"
#include "formats/location/png_record.h"
#include "formats/png/encoder.h"
#include "formats/record.h"
#include "formats/schema.h"
#include "program/console.h"
#include "program/status_macros.h"

namespace mandel::cli {
namespace {

// In the frames or bands that wait for their turn.
constexpr int64_t kWindowBytes = 192 << 20;
// In the frames that are drawn together.
constexpr size_t kDrawnBytes = 48 << 20;

v1::RenderFrameRequest FirstPixelOf(v1::RenderFrameRequest frame) {
  frame.mutable_region()->set_width(1);
  frame.mutable_region()->set_height(1);
  return frame;
}

Pipeline PipelineFor(const Servers& servers, int64_t items_that_fit) {
  Pipeline pipeline = Pipeline::For(servers.CountReplicas());
  pipeline.window = static_cast<int>(std::clamp<int64_t>(items_that_fit, 2, pipeline.window));
  return pipeline;
}

// What is left to do of a film.
struct Remainder {
  // Gives the reel every frame that shows the next shot.
  absl::Status Add(std::string_view bytes) {
    for (; !frames.empty() && film.ShotOf(frames.front()) == shots[done];
         frames = frames.subspan(1)) {
      RETURN_IF_ERROR(reel.Add(frames.front(), bytes));
    }
    ++done;
    return absl::OkStatus();
  }

  const Film& film;
  Reel& reel;
  std::span<const int> frames;
  std::vector<int> shots;
  int done = 0;  // Of the shots.
};

absl::StatusOr<v1::RenderInfo> RenderByFrames(Servers& servers, const v1::RenderInfo& model,
                                              const FrameSink& progress, Remainder& rest) {
  const int64_t pixels = int64_t{rest.film.frame.width()} * rest.film.frame.height();
  Batch batch(servers, pixels * std::ssize(rest.shots), progress, model);
  RETURN_IF_ERROR(RunInOrder(
      static_cast<int>(rest.shots.size()), PipelineFor(servers, kWindowBytes / (3 * pixels)),
      [&](int index, const std::stop_token& stop) {
        return batch.Fetch(rest.film.Request(rest.shots[index]), servers.Deadline(), stop);
      },
      [&](const std::string& png) { return rest.Add(png); }));
  return batch.info();
}

// Draws the shots up to `end`. `rgb` is room for their pixels.
absl::Status DrawShots(const MapWindow& window, int end, Remainder& rest, std::string& rgb) {
  const Film& film = rest.film;
  const auto width = static_cast<int>(film.frame.width());
  const auto height = static_cast<int>(film.frame.height());
  const size_t bytes = size_t{3} * width * height;
  const auto most =
      static_cast<int>(std::clamp<size_t>(kDrawnBytes / bytes, 1, MapView::kMostFrames));
  rgb.resize(most * bytes);
  auto* pixels = reinterpret_cast<uint8_t*>(rgb.data());
  while (rest.done < end) {
    const int rounds = (end - rest.done + most - 1) / most;
    const std::span shots = std::span(rest.shots).subspan(rest.done, (end - rest.done) / rounds);
    window.Draw(shots, pixels);
    std::vector<std::string> pngs(rest.reel.takes_rgb() ? 0 : shots.size());
    OnEveryCore(static_cast<int>(pngs.size()), [&](int i) {
      pngs[i] = EncodePng({.width = width,
                           .height = height,
                           .record = Record(film.Request(shots[i]), film.pixel_version)},
                          {pixels + i * bytes, bytes});
    });
    for (size_t i = 0; i < shots.size(); ++i) {
      RETURN_IF_ERROR(
          rest.Add(pngs.empty() ? std::string_view(rgb).substr(i * bytes, bytes) : pngs[i]));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::RenderInfo> RenderByMap(Servers& servers, const v1::RenderInfo& model,
                                           const FrameSink& progress, Remainder& rest) {
  const MapLayout layout(rest.film);
  MapWindow window(rest.film, layout, rest.shots);
  const std::vector<MapWindow::Band>& bands = window.bands();
  int64_t pixels = 0;
  for (const MapWindow::Band& band : bands) {
    pixels += int64_t{layout.tiers()[band.tier].width} * layout.RowsIn(band.tier, band.index);
  }
  Batch batch(servers, pixels, progress, model);
  const auto fetch = [&](int index, const std::stop_token& stop) -> absl::StatusOr<std::string> {
    const MapWindow::Band& band = bands[index];
    ASSIGN_OR_RETURN(const std::string png,
                     batch.Fetch(layout.BandRequest(rest.film, band.tier, band.index),
                                 servers.Deadline(), stop));
    return window.Prepare(band, png);
  };
  auto next = bands.begin();
  std::string rgb;
  const auto use = [&](const std::string& prepared) {
    window.Store(*next, prepared);
    return DrawShots(window, next++->shots_served, rest, rgb);
  };
  // As a PNG, as its pixels, and twice as texels.
  const int64_t band_bytes = int64_t{16} * layout.tiers().front().width * MapLayout::kBandRows;
  RETURN_IF_ERROR(RunInOrder(static_cast<int>(bands.size()),
                             PipelineFor(servers, kWindowBytes / band_bytes), fetch, use));
  return batch.info();
}

}  // namespace

absl::Status ChooseMethod(Servers& servers, std::optional<Method> wanted, Film& film) {
  film.method = Method::kFrames;
  if (wanted == Method::kFrames) return absl::OkStatus();
  const MapLayout layout(film);
  const v1::Shading shading = film.frame.options().shading();
  const bool looks_alike = shading != v1::SHADING_RELIEF && shading != v1::SHADING_DISTANCE;
  const double samples = 1.0 * film.frame.width() * film.frame.height() * std::ssize(film.shots);
  if (!wanted && !(looks_alike && layout.fits() && layout.samples() < samples)) {
    return absl::OkStatus();
  }
  if (!layout.fits()) {
    return absl::InvalidArgumentError(
        "--method must be frames for so large a --size and so deep a zoom: no map would hold it");
  }
  absl::Status status =
      Batch(servers, 1, {})
          .Fetch(FirstPixelOf(layout.BandRequest(film, 0, 0)), servers.Deadline(), {})
          .status();
  // An older server knows no maps, and one may pass a limit that the frames stay within.
  if (!wanted && (absl::IsUnimplemented(status) || absl::IsInvalidArgument(status))) {
    return absl::OkStatus();
  }
  if (status.ok() && !looks_alike) {
    Warn("this --shading follows the map's pixels, so only --method frames looks like a still");
  }
  film.method = Method::kMap;
  return status;
}

absl::StatusOr<v1::RenderInfo> Settle(Servers& servers, const FrameSink& progress, Film& film) {
  v1::RenderFrameRequest pixel = FirstPixelOf(film.frame);
  // A map has no use for the deepest frame's own reference orbit.
  if (film.method == Method::kMap && pixel.options().has_iterations()) {
    pixel.mutable_centre()->set_radius(film.widest().radius);
  }
  Batch batch(servers, 1, {.on_reference = progress.on_reference});
  ASSIGN_OR_RETURN(const std::string png, batch.Fetch(pixel, servers.Deadline(), {}));
  const absl::StatusOr<location::Location> record = location::ReadPng(png);
  if (!record.ok()) {
    return absl::UnknownError(
        absl::StrCat("cannot read the server's picture: ", record.status().message()));
  }
  film.frame.mutable_centre()->set_re(record->centre.re);
  film.frame.mutable_centre()->set_im(record->centre.im);
  film.frame.clear_options();
  for (const auto& [name, value] : record->options) {
    RETURN_IF_ERROR(schema::SetField(*film.frame.mutable_options(),
                                     *v1::Options::descriptor()->FindFieldByName(name), value));
  }
  film.pixel_version = *record->pixel_version;
  return batch.info();
}

absl::StatusOr<v1::RenderInfo> RenderFilm(Servers& servers, const Film& film,
                                          const v1::RenderInfo& model, const FrameSink& progress,
                                          Reel& reel) {
  ASSIGN_OR_RETURN(const std::vector<int> missing, reel.Resume(film));
  Remainder rest = {film, reel, missing};
  for (const int frame : missing) {
    if (rest.shots.empty() || rest.shots.back() != film.ShotOf(frame)) {
      rest.shots.push_back(film.ShotOf(frame));
    }
  }
  FrameSink of_rest = progress;
  of_rest.on_progress = [&](double share) {
    const double missing_share = static_cast<double>(missing.size()) / film.frames;
    if (progress.on_progress) progress.on_progress(1 - (1 - share) * missing_share);
  };
  const auto render = film.method == Method::kMap ? RenderByMap : RenderByFrames;
  ASSIGN_OR_RETURN(v1::RenderInfo info,
                   missing.empty() ? model : render(servers, model, of_rest, rest));
  RETURN_IF_ERROR(reel.Finish());
  return info;
}

}  // namespace mandel::cli
