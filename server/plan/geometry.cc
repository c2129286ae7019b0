#include "server/plan/geometry.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "formats/decimal.h"
#include "formats/formula.h"
#include "formats/projection.h"
#include "kernels/exact/rational.h"
#include "program/status_macros.h"
#include "server/plan/field_error.h"
#include "server/plan/options.h"

namespace mandel {
namespace {

// A block of tiles that share a reference orbit is this many a side, which is about two screens.
constexpr int kBlockTiles = 16;

// The outer edges of a frame.
struct Edges {
  mpq_class left;
  mpq_class right;
  mpq_class bottom;
  mpq_class top;
};

absl::StatusOr<mpq_class> ReadDecimal(std::string_view field, std::string& text) {
  absl::StatusOr<Decimal> decimal = ParseDecimal(text);
  if (!decimal.ok()) return FieldError(field, decimal.status().message(), text);
  text = std::move(decimal->text);
  return std::move(decimal->value);
}

// Each sum of fractions takes a greatest common divisor, which for long decimals would take
// seconds. It is quick if they are binary. So those are rounded down, far below the last digit of
// any.
void MakeLongOnesBinary(std::initializer_list<mpq_class*> numbers) {
  constexpr size_t kLongBits = 4096;
  const auto length = [](const mpq_class* x) { return mpz_sizeinbase(x->get_den_mpz_t(), 2); };
  const size_t bits = length(std::ranges::max(numbers, {}, length)) + 128;
  for (mpq_class* x : numbers) {
    if (length(x) <= kLongBits) continue;
    mpz_class units = x->get_num() << bits;
    mpz_fdiv_q(units.get_mpz_t(), units.get_mpz_t(), x->get_den_mpz_t());
    *x = mpq_class(units) >> bits;
  }
}

absl::StatusOr<mpz_class> ReadTileIndex(std::string_view field, std::string& text, int64_t z) {
  absl::StatusOr<mpz_class> index = ParseInteger(text);
  if (!index.ok()) return FieldError(field, index.status().message(), text);
  if (*index < 0 || (*index >> z) != 0) {
    const std::string last = z < 63 ? absl::StrCat((int64_t{1} << z) - 1) : "2^z - 1";
    return FieldError(field, absl::StrCat("must be from 0 to ", last, " at z = ", z), text,
                      absl::StatusCode::kOutOfRange);
  }
  text = index->get_str();
  return index;
}

Edges EdgesOf(const Disc& disc, int64_t width, int64_t height) {
  const auto& [re, im, radius] = disc;
  const mpq_class half_width = radius * width / height;
  return {re - half_width, re + half_width, im - radius, im + radius};
}

absl::StatusOr<Edges> ReadEdges(v1::Bounds& bounds) {
  Edges edges;
  ASSIGN_OR_RETURN(edges.left, ReadDecimal("bounds.left", *bounds.mutable_left()));
  ASSIGN_OR_RETURN(edges.right, ReadDecimal("bounds.right", *bounds.mutable_right()));
  ASSIGN_OR_RETURN(edges.bottom, ReadDecimal("bounds.bottom", *bounds.mutable_bottom()));
  ASSIGN_OR_RETURN(edges.top, ReadDecimal("bounds.top", *bounds.mutable_top()));
  MakeLongOnesBinary({&edges.left, &edges.right, &edges.bottom, &edges.top});
  if (edges.left >= edges.right) {
    return FieldError("bounds.left", "must be less than bounds.right", bounds.left());
  }
  if (edges.bottom >= edges.top) {
    return FieldError("bounds.bottom", "must be less than bounds.top (flip turns a frame over)",
                      bounds.bottom());
  }
  return edges;
}

absl::StatusOr<Edges> ReadEdges(v1::RenderFrameRequest& frame) {
  if (frame.has_bounds()) return ReadEdges(*frame.mutable_bounds());
  if (!frame.has_centre()) {
    return absl::InvalidArgumentError("view must be given: a centre (re, im, radius) or bounds");
  }
  ASSIGN_OR_RETURN(const Disc disc, ReadDisc(*frame.mutable_centre()));
  return EdgesOf(disc, frame.width(), frame.height());
}

absl::StatusOr<Rect> ReadRegion(const v1::RenderFrameRequest& frame) {
  const int width = static_cast<int>(frame.width());
  const int height = static_cast<int>(frame.height());
  if (!frame.has_region()) return Rect{0, 0, width, height};
  const v1::Region& region = frame.region();
  RETURN_IF_ERROR(CheckRange("region.x", region.x(), 0, width - 1));
  RETURN_IF_ERROR(CheckRange("region.y", region.y(), 0, height - 1));
  RETURN_IF_ERROR(CheckRange("region.width", region.width(), 1, width - region.x()));
  RETURN_IF_ERROR(CheckRange("region.height", region.height(), 1, height - region.y()));
  return Rect{static_cast<int>(region.x()), static_cast<int>(region.y()),
              static_cast<int>(region.width()), static_cast<int>(region.height())};
}

// The z of the smallest tile that is at least so high, on average.
int64_t ZoomOf(const mpq_class& height, const std::optional<Transform>& transform) {
  return FloorLog2(kGridSide / (transform ? height * transform->scales().mean : height));
}

Geometry FlatGeometry(const Edges& edges, int width, int height, bool flip,
                      std::optional<Transform> transform) {
  const mpq_class span = edges.top - edges.bottom;
  const mpq_class row_step = span / height;
  return {.re = {edges.left, (edges.right - edges.left) / width},
          .im = flip ? ExactAxis{edges.bottom, row_step} : ExactAxis{edges.top, -row_step},
          .rect = {0, 0, width, height},
          .zoom = ZoomOf(span, transform),
          .neighbourhood = {(edges.left + edges.right) / 2, (edges.bottom + edges.top) / 2,
                            (edges.right - edges.left + span) / 2},
          .transform = std::move(transform)};
}

// All but its rings and its rect depends only on the ratio of its height to its width. So maps of
// one path share a reference orbit, however fine they are.
absl::StatusOr<Geometry> RingGeometry(v1::RenderFrameRequest& frame) {
  RETURN_IF_ERROR(CheckRange("height", frame.height(), 1, kMaxMapRows));
  ASSIGN_OR_RETURN(const Rect rect, ReadRegion(frame));
  if (rect.height > kMaxFrameSide) {
    return FieldError(
        frame.has_region() ? "region.height" : "height",
        absl::StrCat("must be at most ", kMaxFrameSide, ". Ask for a taller map in regions"),
        absl::StrCat(rect.height));
  }
  if (!frame.has_centre()) {
    return absl::InvalidArgumentError(
        "view must be a centre (re, im, radius) for projection exponential, and not bounds");
  }
  ASSIGN_OR_RETURN(Disc disc, ReadDisc(*frame.mutable_centre()));
  ASSIGN_OR_RETURN(std::optional<Transform> transform, ReadTransform(frame.options()));
  const auto halvings = static_cast<int64_t>(HalvingsOfMap(frame.width(), frame.height()));
  const int64_t top = FloorLog2(transform ? disc.radius * transform->scales().least : disc.radius);
  RETURN_IF_ERROR(CheckDepth("the last row", halvings - top));
  return Geometry{
      .rect = rect,
      .zoom = ZoomOf(2 * disc.radius, transform) + halvings,
      .neighbourhood = std::move(disc),
      .transform = std::move(transform),
      .rings =
          RingGrid{static_cast<int>(frame.width()), static_cast<int>(frame.height()), frame.flip()},
      // The corners of a view along it lie further out.
      .span = DepthSpan{static_cast<int32_t>(top - halvings), static_cast<int32_t>(top + 3)}};
}

}  // namespace

absl::Status CheckDepth(std::string_view field, int64_t pixel_bits) {
  if (pixel_bits <= kMaxDepthBits) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(field, " gives too deep a view: pixels must be at least 2^-", kMaxDepthBits,
                   " apart, and these are about 2^-", pixel_bits, " apart"));
}

absl::StatusOr<std::optional<Transform>> ReadTransform(const v1::Options& options) {
  if (options.transform().empty() && !options.has_rotate()) return std::nullopt;
  if (!std::isfinite(options.rotate())) {
    return FieldError("rotate", "must be a finite number", absl::StrCat(options.rotate()));
  }
  absl::StatusOr<Transform> transform = TransformOf(options);
  if (!transform.ok()) {
    return FieldError("transform", transform.status().message(), options.transform());
  }
  if (*transform == Transform()) return std::nullopt;
  return *std::move(transform);
}

absl::StatusOr<Disc> ReadDisc(v1::Centre& centre) {
  Disc disc;
  ASSIGN_OR_RETURN(disc.re, ReadDecimal("re", *centre.mutable_re()));
  ASSIGN_OR_RETURN(disc.im, ReadDecimal("im", *centre.mutable_im()));
  ASSIGN_OR_RETURN(disc.radius, ReadDecimal("radius", *centre.mutable_radius()));
  if (disc.radius <= 0) return FieldError("radius", "must be greater than 0", centre.radius());
  MakeLongOnesBinary({&disc.re, &disc.im, &disc.radius});
  return disc;
}

absl::StatusOr<Geometry> TileGeometry(v1::RenderTileRequest& tile) {
  RETURN_IF_ERROR(CheckWhole("z", tile.z()));
  if (!tile.has_size()) tile.set_size(kDefaultTileSize);
  const uint32_t size = tile.size();
  RETURN_IF_ERROR(CheckWhole("size", size));
  ASSIGN_OR_RETURN(const mpz_class x, ReadTileIndex("x", *tile.mutable_x(), tile.z()));
  ASSIGN_OR_RETURN(const mpz_class y, ReadTileIndex("y", *tile.mutable_y(), tile.z()));
  ASSIGN_OR_RETURN(const std::optional<Transform> transform, ReadTransform(tile.options()));
  if (transform) {
    return absl::InvalidArgumentError(
        absl::StrCat(tile.options().transform().empty() ? "rotate" : "transform",
                     " is only for frames: tiles are always upright"));
  }
  if (IsExponential(tile.options())) {
    return absl::InvalidArgumentError("projection is only for frames: tiles are always flat");
  }
  const double left = GridLeft(tile.options());
  const mpq_class side = mpq_class(kGridSide) >> tile.z();
  const mpq_class step = side / size;
  const auto re_at = [&](const mpz_class& column) { return mpq_class(left + side * column); };
  const auto im_at = [&](const mpz_class& row) { return mpq_class(kGridTop - side * row); };
  const auto block_middle = [](const mpz_class& i) {
    return mpz_class(i - i % kBlockTiles + kBlockTiles / 2);
  };
  return Geometry{.re = {re_at(x), step},
                  .im = {im_at(y), -step},
                  .rect = {0, 0, static_cast<int>(size), static_cast<int>(size)},
                  .zoom = tile.z(),
                  .neighbourhood = {re_at(block_middle(x)), im_at(block_middle(y)),
                                    side * (kBlockTiles * 3 / 4)}};
}

absl::StatusOr<Geometry> FrameGeometry(v1::RenderFrameRequest& frame) {
  RETURN_IF_ERROR(CheckWhole("width", frame.width()));
  if (IsExponential(frame.options())) return RingGeometry(frame);
  RETURN_IF_ERROR(CheckWhole("height", frame.height()));
  ASSIGN_OR_RETURN(const Rect rect, ReadRegion(frame));
  ASSIGN_OR_RETURN(const Edges edges, ReadEdges(frame));
  ASSIGN_OR_RETURN(std::optional<Transform> transform, ReadTransform(frame.options()));
  Geometry view =
      FlatGeometry(edges, static_cast<int>(frame.width()), static_cast<int>(frame.height()),
                   frame.flip(), std::move(transform));
  view.rect = rect;
  return view;
}

Geometry ViewAlong(const Geometry& map, int64_t halvings) {
  const auto& [re, im, radius] = map.neighbourhood;
  Geometry view =
      FlatGeometry(EdgesOf({re, im, radius >> halvings}, 16, 9), 16, 9, false, map.transform);
  view.span = map.span;
  return view;
}

}  // namespace mandel
