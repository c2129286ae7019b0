#include "client/zoom/video.h"

#include <isa-l/crc64.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "formats/png/encoder.h"
#include "formats/record.h"
#include "program/status_macros.h"
#include "program/writing.h"

namespace mandel::cli {
namespace {

constexpr Codec kCodecs[] = {
    {"MP4", "mp4", "libx264", "-crf 18", "-movflags +faststart ", true},
    {"WebM", "webm", "libvpx-vp9", "-crf 24 -b:v 0 -cpu-used 4 -row-mt 1", "", false}};

// Both encoders stop at this side, and the highest levels of both standards at this area.
constexpr uint32_t kMaxSide = 16'384;
constexpr uint32_t kMaxMacroblocks = 139'264;

// It goes up if parts that have the same name would no longer fit together.
constexpr std::string_view kPartsVersion = "v1-";
// A killed run loses up to so many. Each part begins with a key frame.
constexpr int kFramesInPart = 60;

constexpr char kPngInput[] = "-f image2pipe -c:v png";

// 4:2:0 colour plays everywhere. Players take HD video for BT.709, which ffmpeg would not use
// unasked. Parts are always MP4, whose clock counts whole frames.
std::string Encoding(const Codec& codec, std::string_view input, double fps) {
  return absl::StrFormat(
      "%s -framerate %.10g -i pipe:0 -vf scale=out_color_matrix=bt709:out_range=tv:"
      "flags=bicubic+accurate_rnd,format=yuv420p,"
      "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709 "
      "-c:v %s %s -f mp4 -y /dev/fd/3",
      input, fps, codec.encoder, codec.settings);
}

absl::Status CheckSize(const Codec& codec, uint32_t width, uint32_t height) {
  if (std::max(width, height) > kMaxSide ||
      (width + 15) / 16 * ((height + 15) / 16) > kMaxMacroblocks) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "--size must be at most %d pixels a side for %s, and have at most the area of 8192x4352, "
        "not %dx%d. A folder takes any size",
        kMaxSide, codec.name, width, height));
  }
  if (!codec.needs_even_size || (width % 2 == 0 && height % 2 == 0)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "--size must be even for %s, which colours pixels in pairs: try %dx%d, not %dx%d", codec.name,
      width + width % 2, height + height % 2, width, height));
}

// Has ffmpeg make a film of one small frame, in memory. It looks for its encoder and filters only
// once it has read a frame, and a real one may take minutes to render.
absl::Status Rehearse(const Codec& codec, double fps, const std::stop_token& interrupted) {
  const int scratch = memfd_create("trial", MFD_CLOEXEC);
  if (scratch < 0) return WriteError("a trial film");
  const absl::Cleanup closer = [scratch] { close(scratch); };
  const auto ffmpeg = Ffmpeg::Start(Encoding(codec, kPngInput, fps), {scratch}, interrupted);
  if (!ffmpeg.ok()) {
    return absl::FailedPreconditionError(absl::StrCat(
        codec.name, " needs ffmpeg on the PATH, and it cannot be run: ", ffmpeg.status().message(),
        ". Install it, or give -o a folder to get PNGs"));
  }
  const uint8_t black[3 * 16 * 16] = {};
  absl::Status status =
      (*ffmpeg)->Write(EncodePng({.width = 16, .height = 16, .record = "{}"}, black));
  if (status.ok()) status = (*ffmpeg)->Finish();
  if (status.ok() || interrupted.stop_requested()) return status;
  return absl::FailedPreconditionError(absl::StrCat(
      codec.name, " needs an ffmpeg built with ", codec.encoder, ", and on a trial frame ",
      status.message(), ". Install one, or give -o a folder to get PNGs"));
}

// Of all that a part depends on. A longer hold changes only the last.
uint64_t Fingerprint(const Film& film, std::string_view encoding) {
  uint64_t sum = 0;
  const auto add = [&sum](const std::string& text) {
    sum = crc64_ecma_refl(sum, reinterpret_cast<const uint8_t*>(text.data()), text.size());
  };
  add(absl::StrCat(Record(film.frame, film.pixel_version), encoding));
  for (const Shot& shot : film.shots) add(absl::StrFormat(" %s %a", shot.radius, shot.degrees));
  return sum;
}

}  // namespace

const Codec* Codec::For(std::string_view path) {
  const auto* codec = std::ranges::find_if(kCodecs, [path](const Codec& any) {
    return absl::EndsWithIgnoreCase(path, absl::StrCat(".", any.container));
  });
  return codec != std::end(kCodecs) ? codec : nullptr;
}

absl::Status Video::Check(const Film& film) const {
  RETURN_IF_ERROR(CheckSize(*options_.codec, film.frame.width(), film.frame.height()));
  RETURN_IF_ERROR(OutputFile::Open(options_.path, options_.interrupted).status());
  return Rehearse(*options_.codec, film.fps, options_.interrupted);
}

// It names the part's first and last frames, from 1.
std::string Video::PartName(int frame) const {
  const int first = frame - frame % kFramesInPart;
  return absl::StrFormat("%s-%06d-%06d.mp4", prefix_, first + 1,
                         std::min(first + kFramesInPart, frames_));
}

absl::StatusOr<std::vector<int>> Video::Resume(const Film& film) {
  frames_ = film.frames;
  fps_ = film.fps;
  takes_rgb_ = film.method == Method::kMap;
  const std::string rgb_input = absl::StrFormat("-f rawvideo -pixel_format rgb24 -video_size %dx%d",
                                                film.frame.width(), film.frame.height());
  encoding_ = Encoding(*options_.codec, takes_rgb_ ? rgb_input : kPngInput, fps_);
  prefix_ = absl::StrFormat("%s%016x", kPartsVersion, Fingerprint(film, encoding_));
  ASSIGN_OR_RETURN(folder_, WorkFolder::Open(options_.path + ".parts"));
  remove_on_interrupt_.emplace(options_.interrupted, [this] { RemoveIfEmpty(); });
  folder_->Tidy();
  ASSIGN_OR_RETURN(const std::set<std::string> names, folder_->Names());
  std::vector<int> missing;
  for (int frame = 0; frame < frames_; ++frame) {
    if (!names.contains(PartName(frame))) missing.push_back(frame);
  }
  return missing;
}

absl::Status Video::Add(int frame, std::string_view bytes) {
  if (frame % kFramesInPart == 0) {
    ASSIGN_OR_RETURN(part_, folder_->Create(PartName(frame), options_.interrupted));
    ASSIGN_OR_RETURN(ffmpeg_,
                     Ffmpeg::Start(encoding_, {part_->descriptor()}, options_.interrupted));
  }
  RETURN_IF_ERROR(ffmpeg_->Write(bytes, absl::Now() + options_.timeout));
  if ((frame + 1) % kFramesInPart != 0 && frame + 1 < frames_) return absl::OkStatus();
  RETURN_IF_ERROR(ffmpeg_->Finish());
  return part_->Commit();
}

absl::Status Video::Finish() {
  // The parts' own lengths are rounded, and would add up to a drift.
  const auto microseconds = [this](int frame) { return std::llround(frame * 1e6 / fps_); };
  std::string list;
  for (int frame = 0; frame < frames_; frame += kFramesInPart) {
    const int end = std::min(frame + kFramesInPart, frames_);
    absl::StrAppend(&list, "file file:/dev/fd/4/", PartName(frame), "\nduration ",
                    microseconds(end) - microseconds(frame), "us\n");
  }
  ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file,
                   OutputFile::Open(options_.path, options_.interrupted));
  const std::string joining = absl::StrFormat(
      "-f concat -safe 0 -protocol_whitelist file,pipe -i pipe:0 -c copy %s-f %s -y /dev/fd/3",
      options_.codec->container_settings, options_.codec->container);
  ASSIGN_OR_RETURN(ffmpeg_, Ffmpeg::Start(joining, {file->descriptor(), folder_->descriptor()},
                                          options_.interrupted));
  RETURN_IF_ERROR(ffmpeg_->Write(list));
  RETURN_IF_ERROR(ffmpeg_->Finish());
  RETURN_IF_ERROR(file->Commit());
  // Any other film that was begun under this name has been replaced too.
  ASSIGN_OR_RETURN(const std::set<std::string> names, folder_->Names());
  for (const std::string& name : names) {
    if (name.starts_with(kPartsVersion)) unlinkat(folder_->descriptor(), name.c_str(), 0);
  }
  return absl::OkStatus();
}

void Video::RemoveIfEmpty() const {
  if (!folder_) return;
  folder_->Tidy();
  rmdir(folder_->path().c_str());
}

}  // namespace mandel::cli
