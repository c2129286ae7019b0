// The policy that shares a device's time. fair_queue.cc states it. It reads no clock, and knows
// nothing of what the work is. Not thread-safe.

#ifndef MANDEL_SERVER_ENGINE_FAIR_QUEUE_H_
#define MANDEL_SERVER_ENGINE_FAIR_QUEUE_H_

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "server/clock.h"
#include "server/engine/caller.h"

namespace mandel {

class FairQueue {
  struct Share;
  // In line: a round, and then an order of arrival.
  using Place = std::pair<uint64_t, uint64_t>;

 public:
  // A job, as the queue sees it. It must outlive its memberships and its turns.
  class Item {
   public:
    bool waiting() const { return waiting_; }
    bool is_short() const;

   private:
    friend class FairQueue;
    std::map<Share*, int> accounts_;  // Who wants it, and with how many requests.
    Place place_;
    Duration time_ = {};  // That it has had.
    bool waiting_ = false;
  };

  // Who pays for a turn.
  class Bill {
    friend class FairQueue;
    struct Payer {
      Share* share = nullptr;
      int rate = 1;
      double rivals = 1;  // The shares that waited, itself included, each as 1 over its rate.
    };
    std::array<Payer, 4> payers_;  // From the size class up to the token.
    size_t size_ = 0;
    Item* item_ = nullptr;
  };

  FairQueue();
  ~FairQueue();

  // An item stands in the line of each account that has joined it, and a turn is charged to the one
  // whose turn it was.
  void Join(Item& item, const Account& account);
  void Leave(Item& item, const Account& account);

  // Whether it has work that could begin now.
  void SetWaiting(Item& item, bool waiting);

  // Offers the turn to the waiting items, in the order of their right to it, until `take` returns
  // true. `take` must not change the queue.
  std::optional<Bill> Pick(absl::FunctionRef<bool(Item&)> take);
  // Call once for each bill, with the time that the turn took.
  void Settle(const Bill& bill, Duration time);

  bool empty() const;
  // Whether the first item that Pick would offer the turn to is short.
  bool NextIsShort() const;

 private:
  Share& ShareOf(const Account& account);
  static void Line(Item& item, Share& account, int change);
  static void LineAll(Item& item, int change);
  static bool PickIn(Share& share, absl::FunctionRef<bool(Item&)> take, Bill& bill);
  static void Charge(const Bill& bill, Duration time);

  const std::unique_ptr<Share> root_;
  uint64_t arrivals_ = 0;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_FAIR_QUEUE_H_
