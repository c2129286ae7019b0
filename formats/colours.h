// Lists of colours, as the option `palette` has them. Each colour is 0xRRGGBB.

#ifndef MANDEL_FORMATS_COLOURS_H_
#define MANDEL_FORMATS_COLOURS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mandel {

inline constexpr size_t kMaxColours = 1024;

// Reads "001f3f,ffffff", "#f00 #00f" or "[0xff851b, 0x001f3f]". Empty unless it is all colours.
std::vector<uint32_t> ParseColours(std::string_view text);

// The one spelling: "001f3f,ffffff".
std::string FormatColours(const std::vector<uint32_t>& colours);

}  // namespace mandel

#endif  // MANDEL_FORMATS_COLOURS_H_
