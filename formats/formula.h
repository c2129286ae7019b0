// The options `formula`, `power` and `julia`, which say what fractal a picture shows.

#ifndef MANDEL_FORMATS_FORMULA_H_
#define MANDEL_FORMATS_FORMULA_H_

#include <gmpxx.h>

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "kernels/formula.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel {

// The power must be in range.
Formula FormulaOf(const v1::Options& options);

// As users name it: "burning-ship".
std::string FormulaName(v1::Formula formula);

// Whether they ask for a Julia set. The value "off" does not.
bool HasJulia(const v1::Options& options);

// Whether they ask for the set of z^2 + c itself.
bool IsPlainMandelbrot(const v1::Options& options);

// Just these three, `transform`, `rotate` and `projection`: all that a survey or a search needs.
v1::Options WhatIsShown(const v1::Options& options);
// Whether the option of that name is one of those six.
bool SaysWhatIsShown(std::string_view name);

// The real part at the left edge of tile 0/0/0.
double GridLeft(const v1::Options& options);

// The c of a Julia set.
struct JuliaParameter {
  mpq_class re;
  mpq_class im;
  std::string text;  // As "RE,IM".
};

// Reads "-0.8,0.156" or "-0.8+0.156i". An error's message completes the sentence "julia ...".
absl::StatusOr<JuliaParameter> ParseJulia(std::string_view text);

}  // namespace mandel

#endif  // MANDEL_FORMATS_FORMULA_H_
