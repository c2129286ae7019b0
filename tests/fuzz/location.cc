// What users paste or drop. Each input is read with no name, and as a file of every kind of text.

#include "absl/strings/str_replace.h"
#include "formats/decimal.h"
#include "formats/formula.h"
#include "formats/location/kinds.h"
#include "formats/location/text_formats.h"
#include "formats/schema.h"
#include "formats/transform.h"
#include "kernels/exact/rational.h"
#include "program/status_macros.h"
#include "program/text.h"
#include "server/plan/plan.h"
#include "tests/fuzz/reading.h"
#include "tests/fuzz/subject.h"
#include "tests/rig/specs.h"

namespace mandel::fuzz {
namespace {

// The text as an editor on Windows saves it.
std::string Resaved(std::string_view text) {
  return absl::StrCat(text.starts_with("\uFEFF") ? "" : "\uFEFF",
                      absl::StrReplaceAll(text, {{"\r\n", "\r\n"}, {"\n", "\r\n"}}));
}

// A place can be passed on as a .kfr file or a link, and is then the same place.
absl::Status CheckPassingOn(const location::Centre& centre) {
  const Reading linked = location::ReadLink(
      absl::StrCat("#re=", centre.re, "&im=", centre.im, "&radius=", centre.radius));
  REQUIRE(Describe(linked) == Describe(location::Location{centre}));

  const mpq_class radius = ParseDecimal(centre.radius)->value;
  if (FloorLog2(radius) < -kMaxDepthBits) return absl::OkStatus();
  const Reading filed = location::ReadKfr(location::WriteKfr(centre, 7).value_or(""));
  REQUIRE(filed.ok() && !filed->flip && filed->warnings.empty());
  REQUIRE(filed->centre.re == centre.re && filed->centre.im == centre.im);
  REQUIRE(abs(ParseDecimal(filed->centre.radius)->value / radius - 1) < 1e-20);
  return absl::OkStatus();
}

// The server takes the formula and the transform that a file's reader gives, and they can be saved.
absl::Status CheckShown(const location::Location& place) {
  v1::Options options;
  for (const auto& [name, value] : place.options) {
    if (!SaysWhatIsShown(name)) continue;
    REQUIRE(
        schema::SetField(options, *v1::Options::descriptor()->FindFieldByName(name), value).ok());
  }
  REQUIRE(FormulaOf(options).power >= 2 && FormulaOf(options).power <= kMaxPower);
  REQUIRE(TransformOf(options).ok());
  options.clear_julia();
  const Reading filed =
      location::ReadKfr(location::WriteKfr({"0", "0", "1"}, 7, options).value_or(""));
  REQUIRE(filed.ok() && filed->flip == TransformOf(options)->factors().mirrors);
  return absl::OkStatus();
}

// The server takes the colours as they are.
absl::Status CheckPalette(const std::string& palette) {
  const absl::StatusOr<Plan> plan = PlanTile({0, "0", "0", 256, {.palette = palette}}, {});
  REQUIRE(plan.ok() && plan->options.palette() == palette);
  return absl::OkStatus();
}

absl::StatusOr<Verdict> CheckAs(std::string_view name, std::string_view input) {
  const Reading reading = location::ReadAnyKind(input, name);
  ASSIGN_OR_RETURN(const Verdict verdict, CheckReading(reading));
  if (text::IsUtf8(input)) {
    REQUIRE(Describe(location::ReadAnyKind(Resaved(input), name)) == Describe(reading));
  }
  if (!reading.ok()) return verdict;
  if (!reading->palette.empty()) RETURN_IF_ERROR(CheckPalette(reading->palette));
  if (reading->centre.radius.empty()) return verdict;
  RETURN_IF_ERROR(CheckPassingOn(reading->centre));
  // Links and typed text hand their options on unchecked.
  if (!name.empty()) RETURN_IF_ERROR(CheckShown(*reading));
  return verdict;
}

absl::StatusOr<Verdict> Check(std::string_view input) {
  Verdict verdict = Verdict::kRefused;
  if (!location::ExtensionOfPicture(input).empty()) return verdict;
  for (const char* name : {"", ".kfr", ".kfp", ".toml", ".ini", ".xpf", ".par", ".map", ".gpl"}) {
    ASSIGN_OR_RETURN(const Verdict own, CheckAs(name, input));
    if (own == Verdict::kAccepted) verdict = own;
  }
  return verdict;
}

}  // namespace

Subject MakeSubject() {
  return {.check = Check,
          .seeds =
              {"Re: -0.75\r\nIm: 0.1\r\nZoom: 2.5E30\r\nIterations: 5000\r\nPower: 2\r\n",
               "re:0\n\nIM: 1\nzoom: 1\niterations: 9\nImagPointsUp: 1\nRotateAngle: 30\nNew: x\n",
               ("program = \"fraktaler-3\"\nlocation.real = \"\"\"\\\n-1.7\\\n5\\\n\"\"\"\n"
                "location.imag = 1.5e-3\nlocation.zoom = \"1e40\"\nbailout.iterations = 4_096\n"),
               ("location = { real = -0.5, zoom = 2 }\n[transform]\nreflect = true\nrotate = 9.0\n"
                "[[formula]]\npower = 2\nabs_x = false\n"),
               "Re:0\nIm:0\nZoom:1\nIterations:9\nFractalType: 3\nRotate: 0.65\nRatio: 480\n",
               "Re:0\nIm:0\nZoom:1\nIterations:9\nStretchAngle: 24.5\nStretchAmount: 14.9\n",
               ("location.zoom = 2\ntransform = { stretch_angle = -18.25, stretch_amount = 65 }\n"
                "[[formula]]\nopcodes = 'store sqr mul absx absy add'\n"),
               "http://a/?b=c#re=-0.75&im=%2B.1&radius=1.5e+00&palette=001f3f,ff851b&antialias=2",
               "real = '-1.6e-1'\nimag = '1.03'\nzoom = '1.6E17'\nrotate = -25\n",
               "[location]\nreal = -0.77 # a\nzoom = 2.5E8\n[image]\ndepth = 1\n",
               "(formula 'mandel3)\n(angle 32.5)(julia #t)\n(view 0.2 -0.01 4.6E-07 4.6E-07)",
               "a { ; b\n type=mandel center-mag=-0.1/+0.9\\\n 2/5e+005/1.25/-27.5/12 maxiter=18 }",
               "a { corners=-0.5/0.5/0.6/0.7/0/0.1 }\nfrm:b { z=0 }",
               "https://mandelbrot.site/?re=-0.8&amp;im=0.18&z=22&i=1600&e=2).",
               ("Re(c) = -0.743 643 887\n037, Im: 0.1i; Zoom: 2.5 \u00D7 10\u00B9\u2070, 50,000 "
                "iterations."),
               "at -0,75 + 0,1i, size 2^-40 --rotate 3",
               "GIMP Palette\nName: a\n1 2 3 b\n4 5 6\n",
               "Colors: 1,2,3,4,5,6,\n",
               "#f00, #00ff00",
               "0 0 0 the inside\n 255 128   7\n\n; a comment\n9\t9\t9\n"},
          .words = {"\n",
                    "\r",
                    "\uFEFF",
                    "\x1a",
                    "\u00E9",
                    "\u0416",
                    "\u2212",
                    "#",
                    "&",
                    "%",
                    "=",
                    ":",
                    ".",
                    ",",
                    "\"",
                    "'''",
                    "\\",
                    "\\u",
                    "[",
                    "]",
                    "{",
                    "}",
                    "true",
                    "255",
                    "256",
                    "1979-05-27T07:32:00Z",
                    "\nFractalType: 1\n",
                    "\nRe: 1\n",
                    "\n[[formula]]\n",
                    "\nopcodes = \"sqr add\"\n",
                    " sqr",
                    " mul",
                    " negy",
                    "e300",
                    "^",
                    "/",
                    "(",
                    ")",
                    " i",
                    " x 10^",
                    " zoom ",
                    " million",
                    "\n1 2 3\n"}};
}

}  // namespace mandel::fuzz
