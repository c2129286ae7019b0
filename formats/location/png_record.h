// The record that a server puts in each PNG, as docs/api.md describes it.

#ifndef MANDEL_FORMATS_LOCATION_PNG_RECORD_H_
#define MANDEL_FORMATS_LOCATION_PNG_RECORD_H_

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"
#include "formats/location/location.h"

namespace mandel::location {

// The longest record ends well within this much of its file.
inline constexpr size_t kPngHeadBytes = 2 << 20;

// Takes a file, or as much of its ends as holds the record.
absl::StatusOr<Location> ReadPng(std::string_view bytes);

// For a picture that lacks one.
absl::Status NoRecordError();

// Takes the JSON alone.
absl::StatusOr<Location> ReadRecord(std::string_view json);

// The view of a tile whose address has been checked.
Centre CentreOf(const v1::RenderTileRequest& tile);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_PNG_RECORD_H_
