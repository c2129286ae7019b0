// The JSON that a PNG's "mandel" chunk holds, as docs/api.md describes it. A record that a released
// reader would misread needs a new version. location/png_record.h reads them.

#ifndef MANDEL_FORMATS_RECORD_H_
#define MANDEL_FORMATS_RECORD_H_

#include <cstdint>
#include <string>

#include "formats/schema.h"

namespace mandel {

inline constexpr uint32_t kRecordVersion = 1;

// `kind` is "tile" or "frame", and `request` has its defaults filled in.
std::string Record(const char* kind, const schema::Message& request, int pixel_version);

}  // namespace mandel

#endif  // MANDEL_FORMATS_RECORD_H_
