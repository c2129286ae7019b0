#include "client/tiles/journal.h"

#include <fcntl.h>
#include <isa-l/crc.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "client/tiles/tile_parts.h"
#include "formats/location/png_record.h"
#include "program/status_macros.h"
#include "program/text.h"
#include "program/writing.h"

namespace mandel::cli {
namespace {

constexpr std::string_view kVersionLine = "mandel-tiles 1";

struct EntryHead {
  uint32_t checksum = 0;
  uint32_t original = 0;
  uint32_t bytes = 0;
};

std::string EntryBytes(uint32_t original, std::string_view tile) {
  const EntryHead head = {.original = original, .bytes = static_cast<uint32_t>(tile.size())};
  std::string entry =
      absl::StrCat(std::string_view(reinterpret_cast<const char*>(&head), sizeof head), tile);
  constexpr size_t kSkipped = sizeof head.checksum;
  const uint32_t checksum = crc32_gzip_refl(
      0, reinterpret_cast<const uint8_t*>(entry.data()) + kSkipped, entry.size() - kSkipped);
  std::memcpy(entry.data(), &checksum, sizeof checksum);
  return entry;
}

// What sets a journal with these first lines apart from the pyramid's. Empty if nothing does.
std::string HeadDifference(const std::vector<std::string_view>& lines, const Pyramid& pyramid) {
  if (lines[0] != kVersionLine) return "version";
  if (lines[1] != pyramid.levels.text()) return "--zoom";
  return RecordDifference(lines[2], pyramid.record);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Journal>> Journal::Open(const std::filesystem::path& path,
                                                       const Pyramid& pyramid, Progress progress) {
  const int fd = open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, DEFFILEMODE);
  if (fd < 0) return WriteError(text::Quote(path.native()));
  std::unique_ptr<Journal> journal(new Journal(path, fd, std::move(progress)));
  RETURN_IF_ERROR(journal->Resume(pyramid));
  return journal;
}

Journal::Journal(const std::filesystem::path& path, int fd, Progress progress)
    : name_(text::Quote(path.native())), fd_(fd), progress_(std::move(progress)) {}

Journal::~Journal() { close(fd_); }

absl::Status Journal::Resume(const Pyramid& pyramid) {
  ASSIGN_OR_RETURN(const std::string start, ReadAt(0, location::kPngHeadBytes));
  const std::vector<std::string_view> lines = absl::StrSplit(start, absl::MaxSplits('\n', 3));
  if (lines.size() == 4 && !lines[3].empty()) {
    if (const std::string difference = HeadDifference(lines, pyramid); !difference.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("an unfinished pyramid is in the way, which differs in its ",
                       text::Printable(difference), ". Repeat its command, or remove ", name_));
    }
    end_ = start.size() - lines[3].size();
    RETURN_IF_ERROR(ReadEntries(pyramid.levels.count(), lseek(fd_, 0, SEEK_END)));
  }
  if (ftruncate(fd_, static_cast<off_t>(end_)) != 0) return WriteError(name_);
  if (end_ > 0) return absl::OkStatus();
  const std::string head =
      absl::StrCat(kVersionLine, "\n", pyramid.levels.text(), "\n", pyramid.record, "\n");
  end_ = head.size();
  return WriteAll(fd_, head) ? absl::OkStatus() : WriteError(name_);
}

absl::Status Journal::ReadEntries(uint32_t most, uint64_t file_bytes) {
  while (size() < most) {
    EntryHead head;
    ASSIGN_OR_RETURN(const std::string head_bytes, ReadAt(end_, sizeof head));
    std::memcpy(&head, head_bytes.data(), head_bytes.size());
    if (end_ + sizeof head + head.bytes > file_bytes) break;
    ASSIGN_OR_RETURN(const std::string tile, ReadAt(end_ + sizeof head, head.bytes));
    if (!EntryBytes(head.original, tile).starts_with(head_bytes)) break;
    if (head.original < size()) {
      Note(OriginalOf(head.original), "", "");
    } else {
      ASSIGN_OR_RETURN(const TileParts parts, SplitTile(tile));
      Note(size(), tile, parts.picture);
    }
    progress_(static_cast<double>(end_) / static_cast<double>(file_bytes));
  }
  return absl::OkStatus();
}

absl::Status Journal::Append(std::string_view tile) {
  ASSIGN_OR_RETURN(const TileParts parts, SplitTile(tile));
  uint32_t original = size();
  if (const auto alike = originals_.find(absl::HashOf(parts.picture)); alike != originals_.end()) {
    ASSIGN_OR_RETURN(const std::string earlier, ReadPicture(entries_[alike->second]));
    if (earlier == parts.picture) original = alike->second;
  }
  if (original < size()) tile = "";
  if (!WriteAll(fd_, EntryBytes(original, tile))) return WriteError(name_);
  Note(original, tile, parts.picture);
  return absl::OkStatus();
}

void Journal::Note(uint32_t original, std::string_view tile, std::string_view picture) {
  if (original < size()) {
    entries_[original].is_repeated = true;
  } else {
    originals_.emplace(absl::HashOf(picture), original);
  }
  end_ += sizeof(EntryHead);
  entries_.push_back(
      {end_, static_cast<uint32_t>(tile.size()), static_cast<uint32_t>(picture.size()), original});
  end_ += tile.size();
}

uint32_t Journal::BytesOf(uint32_t number) const {
  const Entry& entry = entries_[OriginalOf(number)];
  return entry.is_repeated ? entry.picture_bytes : entry.bytes;
}

absl::Status Journal::ForEach(
    absl::FunctionRef<absl::Status(uint32_t number, std::string_view file)> visit) const {
  for (uint32_t number = 0; number < size(); ++number) {
    const Entry& entry = entries_[number];
    ASSIGN_OR_RETURN(const std::string file,
                     entry.is_repeated ? ReadPicture(entry) : ReadAt(entry.offset, entry.bytes));
    RETURN_IF_ERROR(visit(number, file));
    progress_(static_cast<double>(entry.offset) / static_cast<double>(end_));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Journal::ReadAt(uint64_t offset, size_t bytes) const {
  std::string read(bytes, '\0');
  const ssize_t count = pread(fd_, read.data(), bytes, static_cast<off_t>(offset));
  if (count < 0) {
    return absl::UnknownError(
        absl::StrCat("cannot read ", name_, ": ", std::generic_category().message(errno)));
  }
  read.resize(count);
  return read;
}

absl::StatusOr<std::string> Journal::ReadPicture(const Entry& entry) const {
  ASSIGN_OR_RETURN(const std::string tile, ReadAt(entry.offset, entry.bytes));
  ASSIGN_OR_RETURN(TileParts parts, SplitTile(tile));
  return std::move(parts.picture);
}

}  // namespace mandel::cli
