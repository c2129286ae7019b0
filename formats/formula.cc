#include "formats/formula.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "formats/decimal.h"
#include "formats/schema.h"
#include "kernels/tile_grid.h"
#include "program/values.h"

namespace mandel {
namespace {

// The two numbers of "RE,IM" or "RE+IMi", with or without brackets. Python writes j for i.
std::vector<std::string> ComplexParts(std::string text) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  if (!text.ends_with('i') && !text.ends_with('j')) return absl::StrSplit(text, ',');
  text.pop_back();
  if (text.find(',') != std::string::npos) return absl::StrSplit(text, ',');
  absl::StrReplaceAll({{" + ", "+"}, {" - ", "-"}, {"+ ", "+"}, {"- ", "-"}}, &text);
  size_t sign = text.find_last_of("+-");
  if (sign != std::string::npos && sign > 0 && text[sign - 1] == 'e') {
    sign = text.find_last_of("+-", sign - 1);
  }
  if (sign == std::string::npos) sign = 0;
  std::string im = text.substr(sign + (text[sign] == '+' ? 1 : 0));
  if (im.empty() || im == "-") im += '1';
  return {sign == 0 ? "0" : text.substr(0, sign), std::move(im)};
}

// With no sum of fractions, which for long ones would take seconds.
bool IsWithinTwo(const mpq_class& re, const mpq_class& im) {
  const mpz_class x = re.get_num() * im.get_den();
  const mpz_class y = im.get_num() * re.get_den();
  const mpz_class one = re.get_den() * im.get_den();
  return x * x + y * y <= 4 * one * one;
}

}  // namespace

Formula FormulaOf(const v1::Options& options) {
  Formula formula;
  if (options.formula() == v1::FORMULA_BURNING_SHIP) formula = kBurningShip;
  if (options.formula() == v1::FORMULA_BUFFALO) formula = kBuffalo;
  if (options.formula() == v1::FORMULA_CELTIC) formula = kCeltic;
  if (options.formula() == v1::FORMULA_TRICORN) formula = kTricorn;
  if (options.has_power()) formula.power = static_cast<int32_t>(options.power());
  return formula;
}

std::string FormulaName(v1::Formula formula) {
  return schema::ChoiceName(*v1::Options::descriptor()->FindFieldByName("formula"), formula);
}

bool HasJulia(const v1::Options& options) {
  const std::string& text = options.julia();
  // Nothing so long is that word, and normalising it would take a network's thread too long.
  return !text.empty() && (text.size() >= 64 || cli::Normalize(text) != "off");
}

bool IsPlainMandelbrot(const v1::Options& options) {
  return FormulaOf(options).is_quadratic() && !HasJulia(options);
}

v1::Options WhatIsShown(const v1::Options& options) {
  v1::Options shown;
  shown.set_formula(options.formula());
  if (options.has_power()) shown.set_power(options.power());
  shown.set_julia(options.julia());
  shown.set_transform(options.transform());
  if (options.has_rotate()) shown.set_rotate(options.rotate());
  shown.set_projection(options.projection());
  return shown;
}

bool SaysWhatIsShown(std::string_view name) {
  return name == "formula" || name == "power" || name == "julia" || name == "transform" ||
         name == "rotate" || name == "projection";
}

double GridLeft(const v1::Options& options) {
  return IsPlainMandelbrot(options) ? kGridLeft : -kGridSide / 2;
}

absl::StatusOr<JuliaParameter> ParseJulia(std::string_view text) {
  const std::vector<std::string> parts = ComplexParts(cli::Normalize(text));
  if (parts.size() != 2) {
    return absl::InvalidArgumentError(
        absl::StrCat("must be two numbers, RE,IM, such as -0.8,0.156",
                     parts.size() > 2 ? ", each with a point and no comma" : ""));
  }
  absl::StatusOr<Decimal> re = ParseDecimal(parts[0]);
  absl::StatusOr<Decimal> im = ParseDecimal(parts[1]);
  if (!re.ok() || !im.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("must be RE,IM, and each part ", (re.ok() ? im : re).status().message()));
  }
  if (!IsWithinTwo(re->value, im->value)) {
    return absl::InvalidArgumentError("must have an absolute value of at most 2");
  }
  return JuliaParameter{std::move(re->value), std::move(im->value),
                        absl::StrCat(re->text, ",", im->text)};
}

}  // namespace mandel
