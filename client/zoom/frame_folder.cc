#include "client/zoom/frame_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <set>
#include <system_error>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "formats/decimal.h"
#include "formats/location/from_disk.h"
#include "program/console.h"
#include "program/text.h"

namespace mandel::cli {
namespace {

namespace fs = std::filesystem;
using location::Location;

// Only the holder of a folder's lock makes hidden files with this tag.
constexpr char kHiddenTag[] = ".mandel-zoom-";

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

// What sets `frame` apart from the model at that radius. Empty if nothing does.
std::string Difference(const Location& frame, const Location& model, const std::string& radius) {
  // A later version only corrects pixels, so the frames of an earlier release are worth keeping.
  if (frame.pixel_version > model.pixel_version) return "pixel version";
  if (frame.bounds || frame.tile || frame.region || frame.flip != model.flip) return "view";
  if (!SameNumber(frame.centre.re, model.centre.re) ||
      !SameNumber(frame.centre.im, model.centre.im)) {
    return "centre";
  }
  if (!SameNumber(frame.centre.radius, radius)) return "radius";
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

absl::StatusOr<std::unique_ptr<FrameFolder>> FrameFolder::Open(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) {
    errno = error.value();
    return WriteError(text::Quote(path));
  }
  const int fd = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0) return WriteError(text::Quote(path));
  std::unique_ptr<FrameFolder> folder(new FrameFolder(path, fd));
  // A file system without locks gives another error.
  if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return absl::FailedPreconditionError("another zoom is writing to " + text::Quote(path));
  }
  return folder;
}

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

FrameFolder::~FrameFolder() { close(fd_); }

absl::StatusOr<std::vector<int>> FrameFolder::Resume(const Location& model,
                                                     std::span<const std::string> radii) const {
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(path_, error), end; entry != end; entry.increment(error)) {
    names.insert(entry->path().filename());
  }
  if (error) return absl::UnknownError("cannot list the folder: " + error.message());

  std::vector<bool> done(radii.size());
  bool has_older = false;
  for (const std::string& name : names) {
    const std::optional<int> index = FrameIndex(name);
    if (!index) continue;
    if (*index < 0 || *index >= std::ssize(radii)) return Foreign(name, "is not among this one's");
    const absl::StatusOr<Location> frame = location::LoadLocation(path_ / name);
    if (absl::IsDataLoss(frame.status())) continue;
    if (!frame.ok()) return frame.status();
    const std::string difference = Difference(*frame, model, radii[*index]);
    if (!difference.empty()) return Foreign(name, "differs in its " + difference);
    done[*index] = true;
    has_older |= frame->pixel_version < model.pixel_version;
  }
  if (has_older)
    Warn("keeping frames of an earlier pixel version; remove them to render them anew");
  for (const std::string& name : names) {
    if (name.starts_with(kHiddenTag)) fs::remove(path_ / name, error);
  }
  std::vector<int> missing;
  for (int index = 0; index < std::ssize(done); ++index) {
    if (!done[index]) missing.push_back(index);
  }
  return missing;
}

absl::StatusOr<std::unique_ptr<OutputFile>> FrameFolder::Create(
    int index, const std::stop_token& interrupted) const {
  return OutputFile::Open(path_ / FrameName(index), interrupted, absl::InfiniteFuture(),
                          kHiddenTag);
}

}  // namespace mandel::cli
