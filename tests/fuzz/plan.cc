// Views and options, as any protocol can give them. An input is a request's fields, written
// "name=value&name=value": a tile if it has a `z`, else a frame.

#include "server/plan/plan.h"

#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "formats/decimal.h"
#include "kernels/exact/rational.h"
#include "program/status_macros.h"
#include "server/plan/search_plan.h"
#include "tests/fuzz/refusal.h"
#include "tests/fuzz/subject.h"
#include "tests/rig/specs.h"

namespace mandel::fuzz {
namespace {

using Fields = std::map<std::string, std::string>;

constexpr PlanLimits kLimits = {.max_iterations = 1'000'000, .max_frame_pixels = 1 << 24};

constexpr std::string_view kFieldNames[] = {
    "z ",         "x ",      "y ",          "size ",        "re ",     "im ",         "radius ",
    "bounds",     "view ",   "width ",      "height ",      "region",  "iterations ", "palette ",
    "period ",    "offset ", "shading ",    "antialias ",   "format ", "power ",      "julia ",
    "transform ", "rotate ", "projection ", "the last row "};

// Numbers that cannot be read are unset, as a protocol could never carry them.
struct Request {
  Fields fields;

  bool Has(const std::string& name) const { return fields.contains(name); }
  std::string Text(const std::string& name) const { return Has(name) ? fields.at(name) : ""; }

  std::optional<int64_t> Whole(const std::string& name) const {
    uint32_t value = 0;
    return absl::SimpleAtoi(Text(name), &value) ? std::optional<int64_t>(value) : std::nullopt;
  }

  std::optional<double> Real(const std::string& name) const {
    double value = 0;
    return absl::SimpleAtod(Text(name), &value) ? std::optional(value) : std::nullopt;
  }

  template <class Enum>
  std::optional<Enum> Choice(const std::string& name,
                             std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, Text(name));
    return found == names.end() ? std::nullopt
                                : std::optional(static_cast<Enum>(found - names.begin()));
  }

  int64_t Count(const std::string& name) const { return Whole(name).value_or(0); }

  // Only for a field that a plan has taken.
  mpq_class Exact(const std::string& name) const { return ParseDecimal(Text(name))->value; }
};

absl::StatusOr<Plan> PlanOf(const Request& request) {
  const RenderOptions options = {
      .iterations = request.Whole("iterations"),
      .format = request.Choice<Format>("format", kFormatNames).value_or(Format::kPng),
      .palette = request.Text("palette"),
      .period = request.Real("period"),
      .offset = request.Real("offset"),
      .shading = request.Choice<Shading>("shading", kShadingNames),
      .antialias = request.Whole("antialias"),
      .fractal = {.power = request.Whole("power"), .julia = request.Text("julia")},
      .transform = request.Text("transform"),
      .rotate = request.Real("rotate"),
      .exponential = request.Text("projection") == "exponential"};
  if (request.Has("z")) {
    return PlanTile(
        {request.Count("z"), request.Text("x"), request.Text("y"), request.Whole("size"), options},
        kLimits);
  }
  FrameSpec frame = {.width = request.Count("width"),
                     .height = request.Count("height"),
                     .flip = request.Text("flip") == "true",
                     .options = options};
  if (request.Has("re")) {
    frame.view = FrameSpec::Centre{request.Text("re"), request.Text("im"), request.Text("radius")};
  } else if (request.Has("left")) {
    frame.view = FrameSpec::Bounds{request.Text("left"), request.Text("right"),
                                   request.Text("bottom"), request.Text("top")};
  }
  if (request.Has("region.x")) {
    frame.region = {request.Count("region.x"), request.Count("region.y"),
                    request.Count("region.width"), request.Count("region.height")};
  }
  return PlanFrame(frame, kLimits);
}

void AddFields(const nlohmann::json& object, const std::string& prefix, Fields& fields) {
  for (const auto& [name, value] : object.items()) {
    if (value.is_object()) {
      AddFields(value, name == "region" ? "region." : "", fields);
    } else {
      fields[prefix + name] = value.is_string() ? value.get<std::string>() : value.dump();
    }
  }
}

// The pixels of one axis run from one edge to the other.
struct Span {
  mpq_class from;
  mpq_class to;
  int64_t pixels;
};

// The real and imaginary axes, by the definitions in docs/api.md.
std::pair<Span, Span> SpansOf(const Request& request, bool is_mandelbrot) {
  if (request.Has("z")) {
    const mpq_class side = ScaleByPowerOfTwo(4, -request.Count("z"));
    const mpq_class left = side * *ParseInteger(request.Text("x")) - (is_mandelbrot ? 2.75 : 2);
    const mpq_class top = 2 - side * *ParseInteger(request.Text("y"));
    const int64_t size = request.Whole("size").value_or(256);
    return {{left, left + side, size}, {top, top - side, size}};
  }
  Span re = {.pixels = request.Count("width")};
  Span im = {.pixels = request.Count("height")};
  if (request.Has("re")) {
    const mpq_class radius = request.Exact("radius");
    re.from = request.Exact("re") - radius * re.pixels / im.pixels;
    re.to = 2 * request.Exact("re") - re.from;
    im.from = request.Exact("im") + radius;
    im.to = im.from - 2 * radius;
  } else {
    re.from = request.Exact("left"), re.to = request.Exact("right");
    im.from = request.Exact("top"), im.to = request.Exact("bottom");
  }
  if (request.Text("flip") == "true") std::swap(im.from, im.to);
  return {re, im};
}

// The outermost samples lie where they should, to within 1/64 of their spacing.
absl::Status CheckAxis(const Span& span, const Axis& axis, const std::string& reference,
                       const Sampling& sampling) {
  REQUIRE(std::isfinite(axis.origin) && std::isnormal(axis.step));
  const mpq_class spacing = (span.to - span.from) / (span.pixels * sampling.antialias);
  const double reach = (sampling.antialias - 1) * axis.half_spacing;
  const double last_centre = std::fma(static_cast<double>(span.pixels - 1), axis.step, axis.origin);
  const std::pair<double, mpq_class> ends[] = {{axis.origin - reach, span.from + spacing / 2},
                                               {last_centre + reach, span.to - spacing / 2}};
  for (const auto& [offset, exact] : ends) {
    const mpq_class error =
        abs(mpq_class(reference, 16) + ScaleByPowerOfTwo(offset, sampling.exponent) - exact);
    // Far outside the set, where a double is coarser, every point escapes at once.
    REQUIRE(error <= abs(spacing) / 64 || (abs(exact) > 4 && error < abs(exact) * 1e-15));
  }
  return absl::OkStatus();
}

// Its first and last samples are at a finite distance, which is not lost in a double's range.
absl::Status CheckRings(const Plan& plan) {
  const Rect& rect = plan.rect();
  REQUIRE(rect.height <= kMaxFrameSide && rect.area() <= kLimits.max_frame_pixels);
  for (const int row : {rect.y, rect.y + rect.height - 1}) {
    const Sampling sampling = plan.SamplingOf({rect.x, row, 1, 1});
    REQUIRE(plan.reference || sampling.number_type != NumberType::kPerturbation);
    const double log_length = std::fma(row, sampling.im.step, sampling.im.origin);
    REQUIRE(log_length > -40 && log_length < 40);
  }
  return absl::OkStatus();
}

absl::Status CheckGeometry(const Request& request, const Plan& plan) {
  if (plan.zones) return CheckRings(plan);
  const auto [re, im] = SpansOf(request, plan.whole.sampling.is_mandelbrot());
  const Sampling& sampling = plan.whole.sampling;
  const Rect& rect = plan.rect();
  REQUIRE(re.pixels <= kMaxFrameSide && im.pixels <= kMaxFrameSide);
  REQUIRE(rect.x >= 0 && rect.width > 0 && rect.x + rect.width <= re.pixels);
  REQUIRE(rect.y >= 0 && rect.height > 0 && rect.y + rect.height <= im.pixels);
  REQUIRE(rect.area() <= kLimits.max_frame_pixels);

  REQUIRE(plan.reference.has_value() == (sampling.number_type == NumberType::kPerturbation));
  REQUIRE(!plan.reference || plan.reference->bits <= kMaxDepthBits + 256);
  const ReferenceSpec zero = plan.reference.value_or(ReferenceSpec{"0", "0"});
  if (plan.options.has_rotate() || !plan.options.transform().empty()) {
    const auto [a, b, c, d, centre_re, centre_im] = sampling.placement;
    REQUIRE(std::isfinite(centre_re + centre_im) && std::isnormal(sampling.re.step));
    REQUIRE(std::hypot(a, c) > 0.99 && std::hypot(b, d) > 0.99 && std::abs(a + b + c + d) < 3e9);
    return absl::OkStatus();
  }
  const bool from_z0 = !zero.z_re.empty();
  RETURN_IF_ERROR(CheckAxis(re, sampling.re, from_z0 ? zero.z_re : zero.re, sampling));
  return CheckAxis(im, sampling.im, from_z0 ? zero.z_im : zero.im, sampling);
}

absl::Status CheckOptions(const Request& request, const Plan& plan) {
  const v1::Options& options = plan.options;
  const int64_t limit = plan.whole.sampling.limit;
  REQUIRE(limit >= 1 && limit <= kLimits.max_iterations && options.iterations() == limit);
  REQUIRE(request.Whole("iterations").value_or(limit) == limit);
  REQUIRE(options.antialias() == request.Whole("antialias").value_or(1));
  REQUIRE(std::cmp_equal(options.antialias(), plan.whole.sampling.antialias));
  REQUIRE(
      options.antialias() >= 1 &&
      options.antialias() <=
          (options.format() == v1::FORMAT_PNG || options.format() == v1::FORMAT_WEBP ? 4U : 1U));
  REQUIRE((plan.palette == nullptr) == (options.format() == v1::FORMAT_COUNTS));
  if (options.format() == v1::FORMAT_PNG8) {
    REQUIRE(options.shading() != v1::SHADING_RELIEF && options.palette() != "cosine");
  }
  REQUIRE(!options.has_period() || (options.period() >= 0.001 && options.period() <= 1e9));
  REQUIRE(std::isfinite(options.offset()));
  return absl::OkStatus();
}

// The record alone is enough to ask for the same picture again.
absl::Status CheckRecord(const Plan& plan) {
  REQUIRE(IsPrintableAscii(plan.record));
  Request recorded;
  AddFields(nlohmann::json::parse(plan.record), "", recorded.fields);
  const absl::StatusOr<Plan> again = PlanOf(recorded);
  REQUIRE(again.ok() && again->record == plan.record);
  REQUIRE(again->reference == plan.reference);
  const auto bytes_of = [](const ColourTable& table) {
    return std::bit_cast<std::array<std::byte, sizeof table>>(table);
  };
  REQUIRE(!plan.palette || bytes_of(*again->Colours()) == bytes_of(*plan.Colours()));
  const Wave& wave = plan.whole.paint.waves[0];
  const Wave& same = again->whole.paint.waves[0];
  REQUIRE(same.start == wave.start && same.coarse_rate == wave.coarse_rate);
  return CheckGeometry(recorded, plan);
}

absl::StatusOr<Verdict> Check(std::string_view input) {
  Request request;
  for (const std::string_view field : absl::StrSplit(input, '&')) {
    const std::pair<std::string, std::string> pair = absl::StrSplit(field, absl::MaxSplits('=', 1));
    request.fields[pair.first] = pair.second;
  }
  const absl::StatusOr<SearchPlan> search = SearchPlan::Create(
      SearchAround({request.Text("re"), request.Text("im"), request.Text("radius")}), kLimits);
  if (!search.ok()) RETURN_IF_ERROR(CheckRefusal(search.status(), kFieldNames).status());

  const absl::StatusOr<Plan> plan = PlanOf(request);
  if (!plan.ok()) return CheckRefusal(plan.status(), kFieldNames);
  RETURN_IF_ERROR(CheckGeometry(request, *plan));
  RETURN_IF_ERROR(CheckOptions(request, *plan));
  RETURN_IF_ERROR(CheckRecord(*plan));
  return Verdict::kAccepted;
}

}  // namespace

Subject MakeSubject() {
  return {
      .check = Check,
      .seeds = {"z=3&x=5&y=2&size=512&format=png8&palette=ember&period=40&offset=-0.25",
                "z=70&x=811656739243220271104&y=295147905179352825856&format=counts",
                "z=32768&x=0&y=1&size=1024&iterations=1000000&palette=gray&shading=banded",
                ("re=-0.75&im=0&radius=1.5&width=1920&height=1080&shading=relief&antialias=4&"
                 "palette=#001F3F, ff851b"),
                "re=0&im=1&radius=1e-300&width=65536&height=3&flip=true&palette=cosine",
                ("left=-2&right=0.47&bottom=-1.12&top=1.12&width=512&height=256"
                 "&region.x=500&region.y=0&region.width=12&region.height=256"),
                "left=0&right=3e-20&bottom=1e-21&top=2e-21&width=7&height=900&antialias=3",
                ("re=0&im=1&radius=2&width=900&height=99000&projection=exponential"
                 "&region.x=0&region.y=4000&region.width=900&region.height=300"),
                "z=9&x=255&y=256&power=8&julia=-0.8,0.156",
                "re=0&im=1&radius=1e-9&width=9&height=7&julia=0,1&rotate=30&transform=2,1,0,1e-3"},
      .words = {"&antialias=2",    "&antialias=4", "&shading=relief",
                "&shading=banded", "&format=png8", "&format=counts",
                "&palette=cosine", "&flip=true",   "&power=3",
                "&julia=-2,0",     "&rotate=",     "&period=",
                "&offset=",        "&iterations=", "&size=64",
                ",ffffff",         "32768",        "1000001",
                "0.001",           "1e9",          " "}};
}

}  // namespace mandel::fuzz
