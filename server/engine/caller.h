#ifndef MANDEL_SERVER_ENGINE_CALLER_H_
#define MANDEL_SERVER_ENGINE_CALLER_H_

#include <compare>
#include <cstdint>
#include <string>

namespace mandel {

// Who made a request.
struct Caller {
  std::string address;  // The client's, without its port.
  uint64_t token = 0;   // Tells tokens apart. It is 0 where none is needed.
  int connection = 0;   // Tells an address's connections apart. They are one caller all the same.

  auto operator<=>(const Caller&) const = default;
};

// Someone is watching a tile load. Frames and searches can wait.
enum class Lane : uint8_t { kTile, kFrame };

// What time and memory are charged to.
struct Account {
  Caller caller;
  Lane lane = Lane::kTile;

  auto operator<=>(const Account&) const = default;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_CALLER_H_
