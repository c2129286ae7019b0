#include "formats/samples/npy.h"

#include <string_view>

#include "absl/strings/str_cat.h"

namespace mandel {

std::string NpyHead(uint32_t width, uint32_t height, const Channels& channels) {
  std::string type = absl::StrCat("[", channels.count ? "('count', '<u8'), " : "",
                                  channels.smooth ? "('smooth', '<f8'), " : "",
                                  channels.distance ? "('distance', '<f4', (2,)), " : "", "]");
  const bool is_plain = channels.bytes() == 8;
  if (is_plain) type = channels.count ? "'<u8'" : channels.smooth ? "'<f8'" : "'<f4'";
  std::string text =
      absl::StrCat("{'descr': ", type, ", 'fortran_order': False, 'shape': (", height, ", ", width,
                   is_plain && channels.distance ? ", 2" : "", ")}");
  // With the magic, the length and a line break, the head is a multiple of 64 bytes.
  constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
  text.append(63 - (kMagic.size() + 2 + text.size()) % 64, ' ').push_back('\n');
  const std::string length = {static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)};
  return absl::StrCat(kMagic, length, text);
}

}  // namespace mandel
