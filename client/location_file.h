// Reads as much of a file as a server needs to find its view.

#ifndef MANDEL_CLIENT_LOCATION_FILE_H_
#define MANDEL_CLIENT_LOCATION_FILE_H_

#include <string>

#include "absl/status/statusor.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel::client_internal {

absl::StatusOr<v1::ReadLocationRequest> RequestForFile(const std::string& path);

}  // namespace mandel::client_internal

#endif  // MANDEL_CLIENT_LOCATION_FILE_H_
