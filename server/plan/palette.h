// Palettes, as tables that devices look colours up in. All functions are thread-safe.

#ifndef MANDEL_SERVER_PLAN_PALETTE_H_
#define MANDEL_SERVER_PLAN_PALETTE_H_

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/patch.h"
#include "mandel/v1/renderer.pb.h"

namespace mandel {

class Palette {
 public:
  struct Tables {
    ColourTable colours = {};
    // For png8: the index of each entry of `colours`, and the colour of each index. 0 is black.
    ColourTable indices = {};
    std::array<uint32_t, 256> indexed_colours = {};
    ColourTable fine = {};  // For png16.
  };

  Palette(std::string name, Paint::Kind kind, std::function<void(Tables&)> fill)
      : name_(std::move(name)), kind_(kind), fill_(std::move(fill)) {}

  // One spelling for each palette: a name, or hex colours in lower case.
  const std::string& name() const { return name_; }
  Paint::Kind kind() const { return kind_; }

  // The first call makes them.
  const Tables& tables() const;
  const ColourTable& table(v1::Format format) const;

 private:
  const std::string name_;
  const Paint::Kind kind_;
  const std::function<void(Tables&)> fill_;
  mutable std::once_flag once_;
  mutable std::unique_ptr<Tables> tables_;
};

// The default comes first.
std::vector<std::string> PaletteNames();

// Takes a name, 2 to kMaxColours hex colours, or nothing for the default.
absl::StatusOr<std::shared_ptr<const Palette>> FindPalette(std::string_view text);

}  // namespace mandel

#endif  // MANDEL_SERVER_PLAN_PALETTE_H_
