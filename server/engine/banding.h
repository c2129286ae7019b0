#ifndef MANDEL_SERVER_ENGINE_BANDING_H_
#define MANDEL_SERVER_ENGINE_BANDING_H_

#include <algorithm>
#include <bit>
#include <cstdint>

#include "server/devices/worker_pool.h"
#include "server/engine/picture_encoder.h"
#include "server/plan/plan.h"
#include "server/plan/zones.h"

namespace mandel {

// How a picture is cut into bands: runs of whole rows that are encoded and sent as one.
struct Banding {
  // The window holds as many bands as fit `window_bytes`, and at least one.
  Banding(const Plan& plan, int64_t window_bytes)
      : height(plan.rect().height),
        rows(RowsOf(plan)),
        rows_above(plan.zones ? plan.rect().y % rows : 0),
        count((rows_above + height + rows - 1) / rows),
        bytes(static_cast<int64_t>(plan.row_bytes()) * std::min(rows, height)),
        window(static_cast<int>(std::clamp<int64_t>(window_bytes / bytes, 1, count))),
        // A band is either being computed or being encoded, so the two can use the same memory.
        memory_bytes(plan.bytes() + PictureEncoder::MemoryFor(plan) + bytes * window +
                     std::max(bytes * window, WorkerPool::kProgressBytes)) {}

  // About a millisecond of encoding.
  static constexpr int kPixels = 128 * 1024;
  // The height of a block of GPU threads.
  static constexpr int kRowMultiple = 16;

  // Few enough that a patch of the band's full height is not a narrow strip of samples.
  static int MaxRows(const Patch& patch) {
    const Sampling& sampling = patch.sampling;
    const int sample_rows = (sampling.apron > 0 ? 128 : 256) / patch.weight();
    return sample_rows / sampling.antialias / kRowMultiple * kRowMultiple;
  }

  // An exponential map's bands are counted from the top of the whole frame, and divide its zones.
  static int RowsOf(const Plan& plan) {
    const int rows = std::clamp(kPixels / plan.rect().width / kRowMultiple * kRowMultiple,
                                kRowMultiple, MaxRows(plan.whole));
    if (!plan.zones) return rows;
    return std::min(static_cast<int>(std::bit_floor<unsigned>(rows)), plan.zones->rows());
  }

  // The picture's row at which a band begins, or its height if there is no such band.
  int Top(int band) const { return std::clamp(band * rows - rows_above, 0, height); }

  int height;
  int rows;        // In every band but the first and the last.
  int rows_above;  // That the first lacks.
  int count;
  int64_t bytes;  // Of one band's pixels.
  int window;     // How many bands may be started and not yet sent.
  // Enough for the plan, and for the window's bands as pixels, as encoded bytes, and with one patch
  // under way on the CPU.
  int64_t memory_bytes;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_BANDING_H_
