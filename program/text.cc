#include "program/text.h"

#include <algorithm>
#include <bit>
#include <cstddef>

#include "absl/strings/str_cat.h"

namespace mandel::text {
namespace {

constexpr int kMaxQuotedCharacters = 64;

struct Character {
  std::string_view bytes;
  bool valid = false;
  char32_t code = 0;
};

// Removes the first character from `text`, or one byte if it starts with no UTF-8 character.
Character TakeCharacter(std::string_view& text) {
  constexpr char32_t kLeastCodeOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  const int ones = std::countl_one(lead);
  const size_t length = std::max(ones, 1);

  bool valid = ones != 1 && length <= 4 && length <= text.size();
  char32_t code = lead & (0x7f >> ones);
  for (size_t i = 1; valid && i < length; ++i) {
    valid = (text[i] & 0xc0) == 0x80;
    code = (code << 6) | (text[i] & 0x3f);
  }
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  valid = valid && code >= kLeastCodeOfLength[length] && code <= 0x10ffff && !surrogate;

  const Character character = {text.substr(0, valid ? length : 1), valid, code};
  text.remove_prefix(character.bytes.size());
  return character;
}

void AppendPrintable(const Character& character, std::string& out) {
  const bool control = character.code < 0x20 || (character.code >= 0x7f && character.code < 0xa0);
  if (character.valid && !control) {
    out += character.bytes;
    return;
  }
  for (const char byte : character.bytes) {
    absl::StrAppend(&out, "\\x", absl::Hex(static_cast<unsigned char>(byte), absl::kZeroPad2));
  }
}

}  // namespace

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    if (!TakeCharacter(text).valid) return false;
  }
  return true;
}

std::string Printable(std::string_view text) {
  std::string out;
  while (!text.empty()) AppendPrintable(TakeCharacter(text), out);
  return out;
}

std::string Quote(std::string_view text) {
  std::string out;
  for (int i = 0; i < kMaxQuotedCharacters && !text.empty(); ++i) {
    AppendPrintable(TakeCharacter(text), out);
  }
  return absl::StrCat("\"", out, text.empty() ? "\"" : "\"...");
}

}  // namespace mandel::text
