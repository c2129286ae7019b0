// Turns a location into the proto's messages.

#ifndef MANDEL_FORMATS_LOCATION_MESSAGES_H_
#define MANDEL_FORMATS_LOCATION_MESSAGES_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "formats/location/location.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel::location {

// It is 1920x1080 unless `view` has a size.
v1::RenderFrameRequest FrameRequest(const Location& view, const v1::Options& options);

// The reply of ReadLocation. Every error is INVALID_ARGUMENT, and a whole sentence.
absl::StatusOr<v1::ReadLocationResponse> ReadAsMessage(std::string_view data,
                                                       std::string_view name);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_MESSAGES_H_
