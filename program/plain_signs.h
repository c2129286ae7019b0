// Undoes what copying a number from a page or a document does to it.

#ifndef MANDEL_PROGRAM_PLAIN_SIGNS_H_
#define MANDEL_PROGRAM_PLAIN_SIGNS_H_

#include <string>
#include <string_view>

#include "absl/strings/str_replace.h"

namespace mandel {

// Gives ASCII for the minus and times signs, and for the no-break, thin and narrow spaces.
inline std::string PlainSigns(std::string_view text) {
  return absl::StrReplaceAll(
      text, {{"\u2212", "-"}, {"\u00D7", "x"}, {"\u00A0", " "}, {"\u2009", " "}, {"\u202F", " "}});
}

}  // namespace mandel

#endif  // MANDEL_PROGRAM_PLAIN_SIGNS_H_
