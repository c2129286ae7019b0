// Makes text from users and servers safe to print. The functions are pure.

#ifndef MANDEL_PROGRAM_TEXT_H_
#define MANDEL_PROGRAM_TEXT_H_

#include <string>
#include <string_view>

namespace mandel::text {

bool IsUtf8(std::string_view text);

// Returns `text` with control characters, and bytes that are not UTF-8, written as \xNN.
std::string Printable(std::string_view text);

// Returns the first 64 characters of `text`, printable and in quotes. "..." follows if it was cut.
std::string Quote(std::string_view text);

}  // namespace mandel::text

#endif  // MANDEL_PROGRAM_TEXT_H_
