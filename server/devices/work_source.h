// Where a device gets its work. Devices pull: each asks for a turn whenever it has room, runs one
// slice of that turn's task, and hands it back. So any task can be set aside after any slice.

#ifndef MANDEL_SERVER_DEVICES_WORK_SOURCE_H_
#define MANDEL_SERVER_DEVICES_WORK_SOURCE_H_

#include <chrono>
#include <cstdint>
#include <limits>
#include <memory>

#include "absl/functional/any_invocable.h"
#include "absl/status/status.h"
#include "kernels/cpu/samples.h"
#include "kernels/patch.h"
#include "server/clock.h"

namespace mandel {

// About how long a turn should last.
inline constexpr Duration kSlice = std::chrono::milliseconds(1);

// A patch leased to a device, which has all its turns. One thread uses it at a time. If its request
// ends first, any thread may destroy it between turns.
class Assignment {
 public:
  // What the device keeps from one turn to the next.
  struct Progress {
    virtual ~Progress() = default;
  };

  virtual ~Assignment() = default;

  virtual const Patch& patch() const = 0;
  // Valid for as long as this object is.
  virtual PixelRows destination() const = 0;
  // If it keeps samples, a device for which they were costly offers them before it finishes.
  virtual bool keeps_samples() const { return false; }
  virtual void Keep(Samples samples) {}
  // Call once the pixels are at the destination.
  virtual void Finish(int undecided_samples, Duration compute_time) = 0;
  // Or call this, to end the whole request, if the patch is more than the device can ever hold.
  virtual void Refuse(const absl::Status& reason) = 0;

  std::unique_ptr<Progress> progress;
};

// Work for the CPU other than a patch. Each call does a little, and the last returns true.
using Chore = absl::AnyInvocable<bool()>;

// One or the other. Only the CPU's workers are given chores.
struct Task {
  explicit operator bool() const { return patch || chore; }

  std::unique_ptr<Assignment> patch;
  Chore chore;
};

// Destroying it ends the turn, and sets the task aside if there still is one. The device must then
// ask for another turn.
struct Turn {
  virtual ~Turn() = default;

  Task task;               // The device empties it when it is done.
  Duration time = kSlice;  // The device sets it to what the slice took.
};

// What a device will take.
struct Demand {
  int64_t max_samples = 0;  // In a patch, times its weight. At least 128 * 128.
  // The host's memory for a patch that has been started.
  int64_t progress_bytes = 0;
  // A job that has so many turns under way on the device gets no more.
  int max_turns_per_job = std::numeric_limits<int>::max();
  // Take a turn only if it is one of short work.
  bool short_only = false;
};

// Thread-safe. No call blocks.
class WorkSource {
 public:
  virtual ~WorkSource() = default;

  // Null if nothing suitable waits. This may wake any device, and so may the end of a turn.
  virtual std::unique_ptr<Turn> Take(const Demand& demand) = 0;

  // False if Take would give nothing, whatever the demand.
  virtual bool has_work() const = 0;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_DEVICES_WORK_SOURCE_H_
