// Reads flags' values as people type them, in any locale: spaces may surround a value, the Unicode
// minus is a minus, letter case is ignored, and numbers are always decimal. An error's message says
// what is allowed, as Flag::Reader expects. The functions are pure.

#ifndef MANDEL_PROGRAM_VALUES_H_
#define MANDEL_PROGRAM_VALUES_H_

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"

namespace mandel::cli {

template <typename T>
using Parser = std::function<absl::StatusOr<T>(std::string_view)>;

// Returns `text` trimmed, in lower case, and with ASCII for its minus, times and space signs.
std::string Normalize(std::string_view text);

// A finite number: "-0.75", "+.5", "1E-30".
absl::StatusOr<double> ParseNumber(std::string_view text);

// A whole number: "1000", "0100", "1e6".
absl::StatusOr<uint32_t> ParseWhole(std::string_view text);
// The same, below 2^`bits`, which may be up to 53.
absl::StatusOr<uint64_t> ParseWholeBelow(int bits, std::string_view text);

// These make parsers of numbers within limits, which are included.
Parser<double> NumberIn(double least, double most);
Parser<int64_t> WholeIn(int64_t least, int64_t most);

struct Size {
  uint32_t width = 0;
  uint32_t height = 0;

  bool operator==(const Size&) const = default;
};

// "1920x1080", or "512" for a square.
absl::StatusOr<Size> ParseSize(std::string_view text);

// A finite duration: "250ms", "1m30s", "6 min 40 s", or a number of seconds.
absl::StatusOr<absl::Duration> ParseDuration(std::string_view text);
absl::StatusOr<absl::Duration> ParsePositiveDuration(std::string_view text);

// One of the lower-case names in `choices`.
template <typename T>
absl::StatusOr<T> ParseChoice(std::string_view text,
                              std::initializer_list<std::pair<std::string_view, T>> choices) {
  const std::string given = Normalize(text);
  std::string names;
  for (const auto& [name, value] : choices) {
    if (name == given) return value;
    absl::StrAppend(&names, names.empty() ? "" : ", ", name);
  }
  return absl::InvalidArgumentError("must be one of " + names);
}

// One or more values with `separator` between them.
template <typename Parse, typename T = std::invoke_result_t<Parse&, std::string_view>::value_type>
absl::StatusOr<std::vector<T>> ParseList(std::string_view text, char separator,
                                         const Parse& parse) {
  std::vector<T> values;
  for (const std::string_view item : absl::StrSplit(text, separator)) {
    absl::StatusOr<T> value = parse(item);
    if (!value.ok()) return value.status();
    values.push_back(*std::move(value));
  }
  return values;
}

}  // namespace mandel::cli

#endif  // MANDEL_PROGRAM_VALUES_H_
