#include "client/zoom/frame_folder.h"

#include <algorithm>
#include <optional>
#include <system_error>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "formats/decimal.h"
#include "formats/location/from_disk.h"
#include "formats/location/png_record.h"
#include "formats/record.h"
#include "program/console.h"
#include "program/status_macros.h"

namespace mandel::cli {
namespace {

namespace fs = std::filesystem;
using location::Location;

std::string FrameName(int index) { return absl::StrFormat("frame-%06d.png", index + 1); }

std::optional<int> FrameIndex(std::string_view name) {
  int number = 0;
  const bool is_frame =
      absl::SimpleAtoi(absl::ClippedSubstr(name, 6, 6), &number) && name == FrameName(number - 1);
  return is_frame ? std::optional(number - 1) : std::nullopt;
}

bool SameNumber(const std::string& a, const std::string& b) {
  if (a == b) return true;
  const absl::StatusOr<Decimal> x = ParseDecimal(a);
  const absl::StatusOr<Decimal> y = ParseDecimal(b);
  return x.ok() && y.ok() && x->value == y->value;
}

// What sets `frame` apart from the model. Empty if nothing does.
std::string Difference(const Location& frame, const Location& model) {
  // A later version only corrects pixels, so the frames of an earlier release are worth keeping.
  if (frame.pixel_version > model.pixel_version) return "pixel version";
  if (frame.bounds || frame.tile || frame.region || frame.flip != model.flip) return "view";
  if (!SameNumber(frame.centre.re, model.centre.re) ||
      !SameNumber(frame.centre.im, model.centre.im)) {
    return "centre";
  }
  if (!SameNumber(frame.centre.radius, model.centre.radius)) return "radius";
  if (frame.size != model.size) return "size";
  std::map<std::string, std::string> odd;
  std::ranges::set_symmetric_difference(frame.options, model.options,
                                        std::inserter(odd, odd.end()));
  return odd.empty() ? "" : "--" + odd.begin()->first;
}

absl::Status Foreign(std::string_view name, std::string_view reason) {
  return absl::InvalidArgumentError(absl::StrCat("the folder holds frames of another zoom: ", name,
                                                 " ", reason,
                                                 ". Choose another folder, or remove them"));
}

}  // namespace

std::optional<Location> FrameFolder::AnyFrame(const std::string& path) {
  std::error_code error;
  for (fs::directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
    if (!FrameIndex(entry->path().filename().native())) continue;
    if (absl::StatusOr<Location> frame = location::LoadLocation(entry->path()); frame.ok()) {
      return *std::move(frame);
    }
  }
  return std::nullopt;
}

absl::StatusOr<std::vector<int>> FrameFolder::Resume(const Film& film) {
  ASSIGN_OR_RETURN(folder_, WorkFolder::Open(path_));
  ASSIGN_OR_RETURN(const std::set<std::string> names, folder_->Names());
  std::vector<bool> done(film.frames);
  bool has_older = false;
  for (const std::string& name : names) {
    const std::optional<int> index = FrameIndex(name);
    if (!index) continue;
    if (*index < 0 || *index >= film.frames) return Foreign(name, "is not among this one's");
    const absl::StatusOr<Location> frame = location::LoadLocation(folder_->path() / name);
    if (absl::IsDataLoss(frame.status())) continue;
    if (!frame.ok()) return frame.status();
    ASSIGN_OR_RETURN(
        const Location model,
        location::ReadRecord(Record(film.Request(film.ShotOf(*index)), film.pixel_version)));
    const std::string difference = Difference(*frame, model);
    if (!difference.empty()) return Foreign(name, "differs in its " + difference);
    done[*index] = true;
    has_older |= frame->pixel_version < model.pixel_version;
  }
  if (has_older)
    Warn("keeping frames of an earlier pixel version; remove them to render them anew");
  folder_->Tidy();
  std::vector<int> missing;
  for (int index = 0; index < film.frames; ++index) {
    if (!done[index]) missing.push_back(index);
  }
  return missing;
}

absl::Status FrameFolder::Add(int frame, std::string_view png) {
  ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file,
                   folder_->Create(FrameName(frame), interrupted_));
  RETURN_IF_ERROR(file->Write(png));
  return file->Commit();
}

}  // namespace mandel::cli
