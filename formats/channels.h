// The option `channels`, which says what a pixel of the format `samples` holds.

#ifndef MANDEL_FORMATS_CHANNELS_H_
#define MANDEL_FORMATS_CHANNELS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "kernels/patch.h"

namespace mandel {

// Reads names in any order, with commas between. None means all. An error says only what is
// allowed.
absl::StatusOr<Channels> ParseChannels(std::string_view text);

// In the order in which a pixel holds them.
std::string FormatChannels(const Channels& channels);

}  // namespace mandel

#endif  // MANDEL_FORMATS_CHANNELS_H_
