#include "server/plan/geometry.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "formats/decimal.h"
#include "kernels/exact/rational.h"
#include "server/plan/field_error.h"
#include "server/plan/plan.h"
#include "program/status_macros.h"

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

absl::StatusOr<Edges> ReadEdges(FrameSpec::Centre& centre, int64_t width, int64_t height) {
  ASSIGN_OR_RETURN(const Disc disc, ReadDisc(centre));
  const auto& [re, im, radius] = disc;
  const mpq_class half_width = radius * width / height;
  return Edges{re - half_width, re + half_width, im - radius, im + radius};
}

absl::StatusOr<Edges> ReadEdges(FrameSpec::Bounds& bounds) {
  Edges edges;
  ASSIGN_OR_RETURN(edges.left, ReadDecimal("bounds.left", bounds.left));
  ASSIGN_OR_RETURN(edges.right, ReadDecimal("bounds.right", bounds.right));
  ASSIGN_OR_RETURN(edges.bottom, ReadDecimal("bounds.bottom", bounds.bottom));
  ASSIGN_OR_RETURN(edges.top, ReadDecimal("bounds.top", bounds.top));
  if (edges.left >= edges.right) {
    return FieldError("bounds.left", "must be less than bounds.right", bounds.left);
  }
  if (edges.bottom >= edges.top) {
    return FieldError("bounds.bottom", "must be less than bounds.top (flip turns a frame over)",
                      bounds.bottom);
  }
  return edges;
}

absl::StatusOr<Edges> ReadEdges(FrameSpec& frame) {
  if (auto* centre = std::get_if<FrameSpec::Centre>(&frame.view)) {
    return ReadEdges(*centre, frame.width, frame.height);
  }
  if (auto* bounds = std::get_if<FrameSpec::Bounds>(&frame.view)) return ReadEdges(*bounds);
  return absl::InvalidArgumentError("view must be given: a centre (re, im, radius) or bounds");
}

absl::StatusOr<Rect> ReadRegion(const FrameSpec& frame) {
  const auto [x, y, width, height] =
      frame.region.value_or(FrameSpec::Region{0, 0, frame.width, frame.height});
  RETURN_IF_ERROR(CheckRange("region.x", x, 0, frame.width - 1));
  RETURN_IF_ERROR(CheckRange("region.y", y, 0, frame.height - 1));
  RETURN_IF_ERROR(CheckRange("region.width", width, 1, frame.width - x));
  RETURN_IF_ERROR(CheckRange("region.height", height, 1, frame.height - y));
  return Rect{static_cast<int>(x), static_cast<int>(y), static_cast<int>(width),
              static_cast<int>(height)};
}

}  // namespace

absl::StatusOr<Disc> ReadDisc(FrameSpec::Centre& centre) {
  Disc disc;
  ASSIGN_OR_RETURN(disc.re, ReadDecimal("re", centre.re));
  ASSIGN_OR_RETURN(disc.im, ReadDecimal("im", centre.im));
  ASSIGN_OR_RETURN(disc.radius, ReadDecimal("radius", centre.radius));
  if (disc.radius <= 0) return FieldError("radius", "must be greater than 0", centre.radius);
  return disc;
}

absl::StatusOr<Geometry> TileGeometry(TileSpec& tile) {
  RETURN_IF_ERROR(CheckRange("z", tile.z, 0, kMaxTileZoom));
  const int64_t size = tile.size.value_or(kDefaultTileSize);
  if (std::ranges::count(kTileSizes, size) == 0) {
    return FieldError("size", absl::StrCat("must be one of ", absl::StrJoin(kTileSizes, ", ")),
                      absl::StrCat(size));
  }
  tile.size = size;
  ASSIGN_OR_RETURN(const mpz_class x, ReadTileIndex("x", tile.x, tile.z));
  ASSIGN_OR_RETURN(const mpz_class y, ReadTileIndex("y", tile.y, tile.z));
  const mpq_class side = mpq_class(kGridSide) >> tile.z;
  const auto re_at = [&](const mpz_class& column) { return mpq_class(kGridLeft + side * column); };
  const auto im_at = [&](const mpz_class& row) { return mpq_class(kGridTop - side * row); };
  const auto block_middle = [](const mpz_class& i) {
    return mpz_class(i - i % kBlockTiles + kBlockTiles / 2);
  };
  return Geometry{.re = {re_at(x), side / size},
                  .im = {im_at(y), -side / size},
                  .rect = {0, 0, static_cast<int>(size), static_cast<int>(size)},
                  .zoom = tile.z,
                  .neighbourhood = {re_at(block_middle(x)), im_at(block_middle(y)),
                                    side * kBlockTiles * 3 / 4}};
}

absl::StatusOr<Geometry> FrameGeometry(FrameSpec& frame) {
  RETURN_IF_ERROR(CheckRange("width", frame.width, 1, kMaxFrameSide));
  RETURN_IF_ERROR(CheckRange("height", frame.height, 1, kMaxFrameSide));
  ASSIGN_OR_RETURN(const Rect rect, ReadRegion(frame));
  ASSIGN_OR_RETURN(const Edges edges, ReadEdges(frame));
  const mpq_class span = edges.top - edges.bottom;
  const mpq_class row_step = span / frame.height;
  return Geometry{
      .re = {edges.left, (edges.right - edges.left) / frame.width},
      .im = frame.flip ? ExactAxis{edges.bottom, row_step} : ExactAxis{edges.top, -row_step},
      .rect = rect,
      .zoom = FloorLog2(kGridSide / span),
      .neighbourhood = {(edges.left + edges.right) / 2, (edges.bottom + edges.top) / 2,
                        (edges.right - edges.left + span) / 2}};
}

}  // namespace mandel
