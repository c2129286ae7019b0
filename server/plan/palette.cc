#include "server/plan/palette.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "formats/colours.h"
#include "server/plan/field_error.h"
#include "server/plan/gradient.h"

namespace mandel {
namespace {

using Palettes = std::vector<std::shared_ptr<const Palette>>;

constexpr int kIndexedSteps = 255;

// The middle of part i of n equal parts of one turn.
double Middle(size_t i, size_t n) {
  return (static_cast<double>(i) + 0.5) / static_cast<double>(n);
}

uint32_t Packed(const Rgb& colour) { return colour[0] | colour[1] << 8 | colour[2] << 16; }

// `colour_at(place)` gives 16 bits a channel.
void FillFine(Palette::Tables& tables, auto colour_at) {
  for (int i = 0; i < ColourTable::kEntries; i += 2) {
    const Rgb colour = colour_at(static_cast<double>(i) / ColourTable::kEntries);
    tables.fine.entries[i] = colour[0] | colour[1] << 16;
    tables.fine.entries[i + 1] = colour[2];
  }
}

std::shared_ptr<const Palette> MakeGradient(std::string name, std::vector<uint32_t> stops,
                                            Gradient gradient) {
  auto fill = [stops = std::move(stops), gradient](Palette::Tables& tables) {
    for (size_t i = 0; i < ColourTable::kEntries; ++i) {
      const double place = Middle(i, ColourTable::kEntries);
      tables.colours.entries[i] = Packed(gradient(stops, place, 1));
      tables.indices.entries[i] = 1 + static_cast<uint32_t>(place * kIndexedSteps);
    }
    for (size_t i = 0; i < kIndexedSteps; ++i) {
      tables.indexed_colours[1 + i] = Packed(gradient(stops, Middle(i, kIndexedSteps), 1));
    }
    FillFine(tables, [&](double place) { return gradient(stops, place, 257); });
  };
  return std::make_shared<Palette>(std::move(name), Paint::Kind::kGradient, std::move(fill));
}

void FillCosine(Palette::Tables& tables) {
  const auto level = [](double place, double white) -> uint32_t {
    return std::lround(white * std::max(0.0, std::cos(2 * std::numbers::pi * place)));
  };
  for (size_t i = 0; i < ColourTable::kEntries; ++i) {
    tables.colours.entries[i] = level(Middle(i, ColourTable::kEntries), 255);
  }
  FillFine(tables, [&](double place) { return Rgb{level(place, 65'535)}; });
}

void FillGray(Palette::Tables& tables) {
  for (uint32_t i = 0; i < tables.indexed_colours.size(); ++i) {
    tables.indexed_colours[i] = i * 0x010101;
  }
}

const Palettes& NamedPalettes() {
  const auto named = [](const char* name, const std::vector<uint32_t>& stops) {
    return MakeGradient(name, stops, SplineGradient);
  };
  static const absl::NoDestructor<Palettes> palettes(Palettes{
      named("dusk",
            {0x4A1848, 0x160F35, 0x0F2560, 0x1F6CB0, 0x6CCBD8, 0xFBF7E4, 0xFFC145, 0xD9532C}),
      named("ember",
            {0x4A2C24, 0x190B10, 0x3C0D1E, 0x8F1A26, 0xE0502A, 0xFFAE42, 0xFFF3D0, 0xB0825A}),
      named("glacier",
            {0x35407F, 0x0B1638, 0x0A3358, 0x1A6C94, 0x58B4CE, 0xC4ECF0, 0xFBFDFF, 0x93A9D8}),
      named("moss",
            {0x55301C, 0x14170F, 0x0F3526, 0x2A6B3E, 0x7FAA46, 0xE3DF8A, 0xFFF9E3, 0xC48A3C}),
      named("orchid",
            {0x1F4C7A, 0x120F33, 0x321A66, 0x7A2C96, 0xCF4C9C, 0xFF9BA6, 0xFFEEDA, 0x66BCC6}),
      named("ink",
            {0x39485A, 0x12161E, 0x241C18, 0x5E4732, 0xB08F60, 0xEBD9B2, 0xFBF8EF, 0x97A5B0}),
      std::make_shared<Palette>("cosine", Paint::Kind::kCosine, FillCosine),
      std::make_shared<Palette>("gray", Paint::Kind::kGray, FillGray),
  });
  return *palettes;
}

}  // namespace

const Palette::Tables& Palette::tables() const {
  std::call_once(once_, [this] {
    tables_ = std::make_unique<Tables>();
    fill_(*tables_);
  });
  return *tables_;
}

const ColourTable& Palette::table(v1::Format format) const {
  if (format == v1::FORMAT_PNG16) return tables().fine;
  return format == v1::FORMAT_PNG8 ? tables().indices : tables().colours;
}

std::vector<std::string> PaletteNames() {
  std::vector<std::string> names;
  for (const auto& palette : NamedPalettes()) names.push_back(palette->name());
  return names;
}

absl::StatusOr<std::shared_ptr<const Palette>> FindPalette(std::string_view text) {
  const std::string_view name = absl::StripAsciiWhitespace(text);
  for (const auto& palette : NamedPalettes()) {
    if (name.empty() || absl::EqualsIgnoreCase(name, palette->name())) return palette;
  }
  const std::vector<uint32_t> stops = ParseColours(name);
  if (stops.size() < 2 || stops.size() > kMaxColours) {
    return FieldError(
        "palette",
        absl::StrCat("must be one of ", absl::StrJoin(PaletteNames(), ", "), ", or 2 to ",
                     kMaxColours, " hex colours such as 001f3f,ffffff,ff851b"),
        text);
  }
  return MakeGradient(FormatColours(stops), stops, LinearGradient);
}

}  // namespace mandel
