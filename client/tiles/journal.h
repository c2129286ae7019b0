// The file in which a pyramid's tiles gather, in order, until all are there. It only ever grows, so
// a run that is killed leaves a journal from which the next goes on. Not thread-safe.
//
// It begins with three lines: "mandel-tiles VERSION", the levels as MIN-MAX, and the root's record.
// Each tile then has three little-endian uint32 and its bytes. They are a CRC-32 of all that
// follows it in the entry, the number of the first tile with the same picture, and the length. A
// tile that repeats an earlier one has no bytes.

#ifndef MANDEL_CLIENT_TILES_JOURNAL_H_
#define MANDEL_CLIENT_TILES_JOURNAL_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/tiles/pyramid.h"

namespace mandel::cli {

class Journal {
 public:
  // Hears what share of the journal has been read, whenever all of it is.
  using Progress = std::function<void(double)>;

  // Keeps the tiles that are whole. If they are another pyramid's, it fails and changes nothing.
  static absl::StatusOr<std::unique_ptr<Journal>> Open(const std::filesystem::path& path,
                                                       const Pyramid& pyramid, Progress progress);
  ~Journal();

  uint32_t size() const { return entries_.size(); }

  // Adds the next tile, as the server made it.
  absl::Status Append(std::string_view tile);

  // The first tile with the same picture.
  uint32_t OriginalOf(uint32_t number) const { return entries_[number].original; }
  // The length of its file, as ForEach gives it.
  uint32_t BytesOf(uint32_t number) const;

  // Visits every tile in order. A picture that occurs once keeps its record. One that is repeated
  // loses it, and only its original comes with a file.
  absl::Status ForEach(
      absl::FunctionRef<absl::Status(uint32_t number, std::string_view file)> visit) const;

 private:
  struct Entry {
    uint64_t offset = 0;  // Of its bytes.
    uint32_t bytes = 0;
    uint32_t picture_bytes = 0;
    uint32_t original = 0;
    bool is_repeated = false;
  };

  Journal(const std::filesystem::path& path, int fd, Progress progress);

  absl::Status Resume(const Pyramid& pyramid);
  absl::Status ReadEntries(uint32_t most, uint64_t file_bytes);
  // Notes the entry that lies at `end_`. A repeat has no `tile`.
  void Note(uint32_t original, std::string_view tile, std::string_view picture);
  // It gives fewer bytes at the end of the file.
  absl::StatusOr<std::string> ReadAt(uint64_t offset, size_t bytes) const;
  absl::StatusOr<std::string> ReadPicture(const Entry& entry) const;

  const std::string name_;  // For messages.
  const int fd_;
  const Progress progress_;
  uint64_t end_ = 0;
  std::vector<Entry> entries_;
  absl::flat_hash_map<size_t, uint32_t> originals_;  // By the hash of their picture.
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_TILES_JOURNAL_H_
