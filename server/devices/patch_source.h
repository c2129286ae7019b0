// Where devices get their work. Devices pull: each takes a patch when it has room for one, so any
// number of them share even a single picture.

#ifndef MANDEL_SERVER_DEVICES_PATCH_SOURCE_H_
#define MANDEL_SERVER_DEVICES_PATCH_SOURCE_H_

#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "kernels/patch.h"
#include "server/clock.h"

namespace mandel {

// Tiles go first, but frames keep a share.
enum class Lane : uint8_t { kTile, kFrame };

// A patch leased to a device, which finishes it or, once it is abandoned, just destroys it. It
// stays on that device. One thread uses it at a time.
class Assignment {
 public:
  virtual ~Assignment() = default;

  virtual const Patch& patch() const = 0;
  // Valid for as long as this object is.
  virtual PixelRows destination() const = 0;
  // Whether its request has ended. Devices ask between slices.
  virtual bool abandoned() const = 0;
  // Call once the pixels are at the destination.
  virtual void Finish(int undecided_samples, Duration compute_time) = 0;
  // Or call this, to end the whole request, if the patch is more than the device can ever hold.
  virtual void Refuse(const absl::Status& reason) = 0;
};

// What a device will take.
struct Demand {
  std::string_view device;
  // At least 128 * 128.
  int64_t max_samples = 0;
  // The most patches that it will hold of any one request.
  int max_per_request = std::numeric_limits<int>::max();
  // How many more patches of this lane it could hold, this one included.
  int room = std::numeric_limits<int>::max();
};

// Thread-safe.
class PatchSource {
 public:
  virtual ~PatchSource() = default;

  // Null if nothing suitable waits. It never blocks, and never calls back into a device. Ask again
  // after destroying an assignment, since that may let its caller have another.
  virtual std::unique_ptr<Assignment> Take(Lane lane, const Demand& demand) = 0;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_DEVICES_PATCH_SOURCE_H_
