// The JSON that a PNG's "mandel" chunk holds, as docs/api.md describes it. A record that a released
// reader would misread needs a new version. location/png_record.h reads them.

#ifndef MANDEL_FORMATS_RECORD_H_
#define MANDEL_FORMATS_RECORD_H_

#include <cstdint>
#include <string>

#include "formats/schema.h"

namespace mandel {

// The newest. A record has version 1 unless it has an option or a choice that came with a later
// one.
inline constexpr uint32_t kRecordVersion = 2;

// The request has its defaults filled in.
std::string Record(const v1::RenderTileRequest& tile, uint32_t pixel_version);
std::string Record(const v1::RenderFrameRequest& frame, uint32_t pixel_version);

}  // namespace mandel

#endif  // MANDEL_FORMATS_RECORD_H_
