#include "client/tiles/root.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "formats/decimal.h"
#include "formats/formula.h"
#include "formats/location/png_record.h"
#include "formats/transform.h"
#include "kernels/exact/rational.h"
#include "kernels/tile_grid.h"
#include "program/status_macros.h"
#include "program/text.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

// How many levels above a place's own its root may lie.
constexpr int kSpareLevels = 3;

v1::RenderTileRequest TileAt(int64_t z, const mpz_class& x, const mpz_class& y) {
  v1::RenderTileRequest tile;
  tile.set_z(z);
  tile.set_x(x.get_str());
  tile.set_y(y.get_str());
  return tile;
}

absl::StatusOr<mpq_class> ReadCoordinate(std::string_view flag, std::string_view text) {
  const absl::StatusOr<Decimal> number = ParseDecimal(text);
  if (number.ok()) return number->value;
  return absl::InvalidArgumentError(
      absl::StrCat(flag, " ", number.status().message(), ", not ", text::Quote(text)));
}

}  // namespace

absl::StatusOr<v1::RenderTileRequest> ParseRoot(std::string_view text) {
  const auto zxy = ParseList(text, '/', ParseInteger);
  if (!zxy.ok() || zxy->size() != 3) {
    return absl::InvalidArgumentError("must be a tile's Z/X/Y, such as 3/3/2");
  }
  if (zxy->front() < 0 || zxy->front() > kMaxTileZoom) {
    return absl::InvalidArgumentError(absl::StrCat("must have a Z from 0 to ", kMaxTileZoom));
  }
  const int64_t z = zxy->front().get_si();
  const mpz_class& x = (*zxy)[1];
  const mpz_class& y = (*zxy)[2];
  if (x >> z != 0 || y >> z != 0) {
    return absl::InvalidArgumentError("must have an X and a Y from 0 to 2^Z - 1");
  }
  return TileAt(z, x, y);
}

absl::StatusOr<ChosenRoot> RootAround(const location::Centre& place, const v1::Options& options) {
  ASSIGN_OR_RETURN(const mpq_class re, ReadCoordinate("--re", place.re));
  ASSIGN_OR_RETURN(const mpq_class im, ReadCoordinate("--im", place.im));
  ASSIGN_OR_RETURN(const mpq_class radius, ReadCoordinate("--radius", place.radius));
  if (radius <= 0) return absl::InvalidArgumentError("--radius must be greater than 0");
  // In sides of tile 0/0/0, from its top left.
  const mpq_class x = (re - GridLeft(options)) / kGridSide;
  const mpq_class y = (kGridTop - im) / kGridSide;
  const mpq_class reach =
      radius * TransformOf(options).value_or(Transform()).scales().mean / kGridSide;
  if (x < 0 || x >= 1 || y < 0 || y >= 1) {
    return absl::InvalidArgumentError("the place lies outside tile 0/0/0, so no tile holds it");
  }
  const int64_t own_level = std::max<int64_t>(FloorLog2(1 / (2 * reach)), 0);
  if (own_level > kMaxTileZoom) {
    return absl::InvalidArgumentError(absl::StrCat("the place lies at level ", own_level,
                                                   ", and tiles stop at level ", kMaxTileZoom));
  }
  const auto index = [](const mpq_class& at, int64_t z) {
    return mpz_class(ScaleByPowerOfTwo(at, z));
  };
  const auto holds = [&](const mpq_class& at, int64_t z) {
    const mpq_class within = ScaleByPowerOfTwo(at, z) - index(at, z);
    const mpq_class margin = ScaleByPowerOfTwo(reach, z);
    return z == 0 || (within >= margin && within + margin <= 1);
  };
  for (int64_t z = own_level; z >= own_level - kSpareLevels; --z) {
    if (holds(x, z) && holds(y, z)) return ChosenRoot{TileAt(z, index(x, z), index(y, z)), true};
  }
  return ChosenRoot{TileAt(own_level, index(x, own_level), index(y, own_level))};
}

v1::RenderTileRequest TileBelow(const v1::RenderTileRequest& root, const TileAddress& address) {
  v1::RenderTileRequest tile = root;
  tile.MergeFrom(TileAt(root.z() + address.z, (mpz_class(root.x()) << address.z) + address.x,
                        (mpz_class(root.y()) << address.z) + address.y));
  return tile;
}

v1::RenderFrameRequest FrameOver(const v1::RenderTileRequest& tile) {
  const location::Centre centre = location::CentreOf(tile);
  v1::RenderFrameRequest frame;
  frame.mutable_centre()->set_re(centre.re);
  frame.mutable_centre()->set_im(centre.im);
  frame.mutable_centre()->set_radius(centre.radius);
  frame.set_width(tile.size());
  frame.set_height(tile.size());
  *frame.mutable_options() = tile.options();
  return frame;
}

}  // namespace mandel::cli
