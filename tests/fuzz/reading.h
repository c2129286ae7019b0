// What holds for all that the readers in formats/location return.

#ifndef MANDEL_TESTS_FUZZ_READING_H_
#define MANDEL_TESTS_FUZZ_READING_H_

#include <string>

#include "absl/status/statusor.h"
#include "formats/location/location.h"
#include "tests/fuzz/subject.h"

namespace mandel::fuzz {

using Reading = absl::StatusOr<location::Location>;

// The whole of a location or an error, as text to compare.
std::string Describe(const Reading& reading);

// kRefused, if the error blames the file in one short line that is safe on a terminal.
absl::StatusOr<Verdict> CheckComplaint(const absl::Status& error);

// Checks an error in that way. A location must have valid numbers.
absl::StatusOr<Verdict> CheckReading(const Reading& reading);

}  // namespace mandel::fuzz

#endif  // MANDEL_TESTS_FUZZ_READING_H_
