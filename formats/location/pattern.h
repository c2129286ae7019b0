// "..."_re is a regular expression, compiled at its first use. It matches bytes, so text in any
// encoding, in linear time.

#ifndef MANDEL_FORMATS_LOCATION_PATTERN_H_
#define MANDEL_FORMATS_LOCATION_PATTERN_H_

#include <re2/re2.h>  // IWYU pragma: export

#include <algorithm>
#include <cstddef>

namespace mandel::location {

template <size_t kSize>
struct PatternText {
  // NOLINTNEXTLINE(google-explicit-constructor): a literal converts to it.
  constexpr PatternText(const char (&literal)[kSize]) { std::ranges::copy(literal, text); }

  char text[kSize] = {};
};

template <PatternText kPattern>
const RE2& operator""_re() {
  static const LazyRE2 compiled = {kPattern.text, RE2::Latin1};
  return *compiled;
}

// Whether `text` begins with a match.
inline bool Begins(std::string_view text, const RE2& pattern) {
  return RE2::Consume(&text, pattern);
}

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_PATTERN_H_
