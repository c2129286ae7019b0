// What the engine delivers.

#ifndef MANDEL_SERVER_ENGINE_PIECE_H_
#define MANDEL_SERVER_ENGINE_PIECE_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "kernels/patch.h"
#include "server/clock.h"

namespace mandel {

// The least time between two reports of progress.
inline constexpr Duration kProgressInterval = std::chrono::milliseconds(100);

// How a picture was made. RenderInfo in renderer.proto describes the fields.
struct RenderReport {
  std::vector<std::string> devices;
  NumberType number_type = NumberType::kFp32;
  uint64_t iterations = 0;
  bool cached = false;
  double undecided = 0;
  Duration queue_time = {};
  Duration compute_time = {};
  Duration encode_time = {};
};

struct Tile {
  std::shared_ptr<const std::string> bytes;
  RenderReport report;
};

struct KeptSamples;

// The next part of a picture's file.
struct Piece {
  std::string bytes;                   // Empty if there is only progress to report.
  double progress = 0;                 // The share of the pixels computed so far.
  uint32_t reference_steps = 0;        // Of a reference orbit that the picture has had to wait for.
  std::optional<RenderReport> report;  // Set on the last piece.
  // So are these, if the plan keeps them. Samples may be missing even then.
  std::shared_ptr<const KeptSamples> samples;
  std::shared_ptr<const Reference> reference;
};

// Runs once, on any thread, perhaps before the call that was given it returns. It must not block.
using PieceReader = absl::AnyInvocable<void(absl::StatusOr<Piece>) &&>;

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_PIECE_H_
