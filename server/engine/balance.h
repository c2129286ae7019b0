// Keeps a device from taking a patch that the others would finish sooner. Not thread-safe.
//
// Devices pull work whenever they have room, and a GPU has room for a whole frame. Left to that, a
// card that is weak in doubles would leave sixty cores idle, and one core would hold up a frame
// that a strong card had all but finished. So a device takes a patch only if, by the time that it
// would end it, the others could not have done all the work that waits.
//
// That also leaves the CPU to encode whenever encoding is what holds a GPU up, since no work waits
// for a device then. The estimates take every sample to need as many steps as any other, and a
// GPU's round to cost nothing but its kernels.

#ifndef MANDEL_SERVER_ENGINE_BALANCE_H_
#define MANDEL_SERVER_ENGINE_BALANCE_H_

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "server/devices/device.h"

namespace mandel {

// Some samples to iterate.
struct Work {
  NumberType type = NumberType::kFp64;
  int64_t samples = 0;
};

class Balance {
 public:
  // A device that is never added, or whose rates were not measured, may take anything.
  void Add(const DeviceInfo& device);

  bool has_rivals() const { return members_.size() > 1; }

  // Whether `device` should take a patch of `job`. `waiting_samples` are those of all jobs in the
  // queue. Whatever the devices hold, it is true for at least one of them.
  bool ShouldTake(std::string_view device, const Work& job, int64_t waiting_samples) const;

  // Notes that a device has taken so many more samples or, if they are negative, given them back.
  void Hold(std::string_view device, const Work& work);

 private:
  // Times are in seconds for each step that a sample needs.
  struct Member {
    double Backlog() const;
    // When it would end a patch of `job`.
    double Finish(const Work& job) const;

    DeviceInfo device;
    std::array<int64_t, 3> held_samples = {};  // By number type.
  };

  std::map<std::string, Member, std::less<>> members_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_BALANCE_H_
