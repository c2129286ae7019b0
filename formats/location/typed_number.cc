#include "formats/location/typed_number.h"

#include <mpfr.h>

#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "formats/decimal.h"
#include "formats/location/pattern.h"
#include "program/plain_signs.h"
#include "program/status_macros.h"

namespace mandel::location {
namespace {

// A fraction of so many digits may have been broken anywhere, by a page that wraps long words.
constexpr size_t kLongFraction = 16;
constexpr size_t kLongestGroup = 10;

constexpr std::pair<std::string_view, int> kMultipliers[] = {
    {"k", 3}, {"thousand", 3}, {"million", 6}, {"billion", 9}, {"trillion", 12}};

absl::Status Unclear(std::string_view rule) { return absl::InvalidArgumentError(rule); }

// The digits before the point, less any marks between their thousands.
absl::StatusOr<std::string> TakeWholePart(std::string_view& text, Quantity quantity) {
  std::string digits;
  std::string_view rest = text;
  if (quantity < Quantity::kScale ||
      !RE2::Consume(&rest, R"(([1-9]\d{0,2}(?:[ ,'_]\d{3})+))"_re, &digits) ||
      Begins(rest, R"(\d)"_re)) {
    RE2::Consume(&text, R"((\d*))"_re, &digits);
    return digits;
  }
  text = rest;
  if (quantity == Quantity::kScale && RE2::FullMatch(digits, R"(\d+,\d+)"_re) &&
      !digits.ends_with("000")) {
    return Unclear("must have no comma, which could be a decimal point or mark thousands");
  }
  std::erase_if(digits, [](char sign) { return !absl::ascii_isdigit(sign); });
  return digits;
}

// Whether some digits after a fraction, in a row of numbers, may as well be the row's next.
bool MayStandAlone(std::string_view piece, std::string_view rest, bool is_first, bool is_group) {
  if (piece.size() >= 8) return false;
  if (Begins(rest, R"(e[-+]?\d)"_re)) return is_first || piece.size() == 1;
  if (is_group) return is_first && piece.size() < 3;
  return piece.size() == 1 || !Begins(rest, R"( *(?:[ij]\b|[-+] *\d?\.))"_re);
}

// The digits after the point, which may come in groups and on several lines.
std::string TakeFraction(std::string_view& text, Quantity quantity) {
  std::string digits;
  RE2::Consume(&text, R"((\d*))"_re, &digits);
  const size_t group = digits.size();
  std::string_view gap;
  std::string_view piece;
  for (std::string_view rest = text;
       RE2::Consume(&rest, R"(( *\\?\n[ >]*| +|[,'_])(\d+))"_re, &gap, &piece) &&
       !Begins(rest, R"([.:/]\d)"_re);
       text = rest) {
    const bool is_first = digits.size() == group;
    const bool is_group = group >= 3 && group <= kLongestGroup && piece.size() <= group;
    const bool is_long = digits.size() >= kLongFraction && gap != ",";
    // A line that goes on with a number is no date, and no sentence.
    const bool fits =
        absl::StrContains(gap, '\n')
            ? (is_long || is_group || quantity != Quantity::kListed) &&
                  Begins(rest,
                         R"( \d|(?:e[+-]?\d+)? *[ij]? *(?:$|[\n\\,;.")]|[+-] *\d?\.|\S+ *[:=]))"_re)
            : is_group || is_long;
    if (!fits ||
        (quantity == Quantity::kListed && MayStandAlone(piece, rest, is_first, is_group))) {
      break;
    }
    digits += piece;
  }
  return digits;
}

absl::StatusOr<std::string> TimesPower(const std::string& factor, const std::string& base,
                                       const std::string& exponent) {
  MPFR_DECL_INIT(value, 256);
  MPFR_DECL_INIT(operand, 256);
  mpfr_set_str(value, base.c_str(), 10, MPFR_RNDN);
  mpfr_set_str(operand, exponent.c_str(), 10, MPFR_RNDN);
  mpfr_pow(value, value, operand, MPFR_RNDN);
  mpfr_set_str(operand, factor.c_str(), 10, MPFR_RNDN);
  mpfr_mul(value, value, operand, MPFR_RNDN);
  if (!mpfr_regular_p(value) || std::abs(mpfr_get_exp(value)) > 4 * kMaxDecimalExponent) {
    return Unclear("must be from 1e-400000 to 1e400000");
  }
  mpq_class exact;
  mpfr_get_q(exact.get_mpq_t(), value);
  return FormatDecimal(exact, 40);
}

// `digits`, with whatever exponent, power or word multiplies it.
absl::StatusOr<std::string> TakeScale(std::string_view& text, std::string digits) {
  std::string base;
  std::string exponent;
  if (RE2::Consume(&text, R"((e[+-]?\d+))"_re, &exponent)) return digits + exponent;
  if (RE2::Consume(&text, R"((?: *[x*] *(\d{1,9}))? *\^ *\(?([+-]?\d{1,9}(?:\.\d{1,20})?)\)?)"_re,
                   &base, &exponent)) {
    return base.empty() ? TimesPower("1", digits, exponent) : TimesPower(digits, base, exponent);
  }
  std::string_view rest = text;
  std::string_view word;
  RE2::Consume(&rest, " ?([a-z]+)"_re, &word);
  for (const auto& [name, zeros] : kMultipliers) {
    if (word != name) continue;
    text = rest;
    absl::StrAppend(&digits, "e", zeros);
  }
  return digits;
}

// Whether `rest` could belong to the number before it.
bool MayGoOn(std::string_view rest, Quantity quantity) {
  return Begins(rest, R"(\w|\.\d|\.\.+ *\d| *[%^])"_re) ||
         Begins(rest, R"( *\(? *(?:x|[*/\x80-\xff]+) *[-+(]?\.?\d)"_re) ||
         Begins(rest, R"( +(?:\w+illi\w+|m|mio|mil|mn|b|bn|g|hundred|lakh|crore|to the)\b)"_re) ||
         (quantity != Quantity::kListed &&
          Begins(rest, R"( +\d|\.? *\n\s*\d[\d ]*(?:e[+-]?\d+)? *(?:\n|$))"_re));
}

absl::StatusOr<TypedNumber> TakeSoundNumber(std::string_view& text, Quantity quantity) {
  std::string sign;
  RE2::Consume(&text, R"(([+-]?)\s*)"_re, &sign);
  TypedNumber number = {.imaginary = RE2::Consume(&text, R"([ij] *\*? *)"_re)};
  ASSIGN_OR_RETURN(std::string digits, TakeWholePart(text, quantity));
  if (Begins(text, R"(\.(?:\d|e[+-]?\d))"_re)) {
    text.remove_prefix(1);
    digits += "." + TakeFraction(text, quantity);
  }
  if (digits.size() > kMaxDecimalLength) {
    return Unclear(absl::StrCat("must have at most ", kMaxDecimalLength, " characters"));
  }
  if (!Begins(text, R"(\.+ *\d)"_re)) RE2::Consume(&text, R"(\.\.\.+)"_re);
  ASSIGN_OR_RETURN(digits, TakeScale(text, digits));
  if (quantity == Quantity::kCount && RE2::FullMatch(digits, R"(\d{1,3}\.\d{3})"_re)) {
    return Unclear("must have no point, which could be a decimal point or mark thousands");
  }
  number.text = sign == "-" ? sign + digits : digits;
  // An "i" with a word after it is the pronoun.
  if (!Begins(text, " +i(?: +[a-z]+ +[a-z]|'[a-z])"_re) ||
      Begins(text, " +i +(?:at|with|and|zoom)\\b"_re)) {
    number.imaginary |= RE2::Consume(&text, R"( *\*? *[ij]\b)"_re);
  }
  if (quantity == Quantity::kScale) RE2::Consume(&text, R"(x\b)"_re);

  // "-0,75" is not the pair -0 and 75.
  const bool may_be_list =
      absl::StrContains(digits, '.') || Begins(text, R"(,(?:[012]\b|\d+\.\d))"_re);
  if (Begins(text, R"(,\d)"_re) && !(quantity == Quantity::kListed && may_be_list)) {
    return Unclear("must be written with a point and no comma");
  }
  if (MayGoOn(text, quantity)) {
    return Unclear("must be one number such as -0.75, 2.5e10 or 2^40");
  }
  return number;
}

}  // namespace

std::string TidyNumbers(std::string_view text) {
  std::string tidy = absl::StrReplaceAll(
      absl::AsciiStrToLower(PlainSigns(text)),
      {{"‐", "-"},       {"‑", "-"},         {"‒", "-"},     {"–", "-"},      {"—", "-"},
       {"－", "-"},      {"·", "*"},         {"⋅", "*"},     {"∙", "*"},      {"\\cdot", "*"},
       {"\\times", "*"}, {" times 1", "*1"}, {"≈", "="},     {"…", "..."},    {"“", "\""},
       {"”", "\""},      {"’", "'"},         {"\t", " "},    {"\u2002", " "}, {"\u2003", " "},
       {"\u2007", " "},  {"\u200A", " "},    {"\u00AD", ""}, {"\u200B", ""},  {"\u2060", ""},
       {"<sup>", "^"},   {"</sup>", ""},     {"⁻", "\1-"},   {"⁺", "\1+"},    {"⁰", "\0010"},
       {"¹", "\0011"},   {"²", "\0012"},     {"³", "\0013"}, {"⁴", "\0014"},  {"⁵", "\0015"},
       {"⁶", "\0016"},   {"⁷", "\0017"},     {"⁸", "\0018"}, {"⁹", "\0019"}});
  // A run of raised signs is one exponent.
  RE2::GlobalReplace(&tidy, R"((?:\x01[-+\d])+)"_re, R"(^\0)");
  std::erase(tidy, '\1');
  RE2::GlobalReplace(&tidy, R"((\d)\*\*([-+(]*\d))"_re, R"(\1^\2)");
  RE2::GlobalReplace(&tidy, R"(\^ *[({] *([-+]?[\d.]+) *[)}])"_re, R"(^\1)");
  RE2::GlobalReplace(&tidy, R"((\d\.?) *[x*] *10 *\^ *([-+]?\d+)($|[^.\d]|\.(?:$|\D)))"_re,
                     R"(\1e\2\3)");
  RE2::GlobalReplace(&tidy, R"((\d\.?)\s*e\s*([-+]?)\s*(\d))"_re, R"(\1e\2\3)");
  return tidy;
}

bool BeginsWithNumber(std::string_view text) {
  return Begins(text, R"((?:[+-]\s*(?:[ij] *\*? *)?|[ij](?: *\* *)?)?\.?\d)"_re);
}

absl::StatusOr<TypedNumber> TakeNumber(std::string_view& text, Quantity quantity) {
  absl::StatusOr<TypedNumber> number = TakeSoundNumber(text, quantity);
  if (!number.ok()) RE2::Consume(&text, R"(\S*(?: +\S{0,3} *\d\S*)?)"_re);
  return number;
}

}  // namespace mandel::location
