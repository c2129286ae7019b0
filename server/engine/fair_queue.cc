// A device's time is divided by a tree of shares:
//
//   token -> address -> lane (tiles, frames) -> size class -> jobs, in line
//
// One rule holds at every level: of the parts that have work waiting, the one that has been charged
// least goes next. This is weighted fair queueing, and so no part starves.
//
// - Tokens get equal time, and so do the addresses of a token, however many requests each has open.
// - Lanes and size classes are ranked. A part that goes while one of an earlier rank waits is
//   charged sevenfold, so it gets an eighth of what the two share.
// - Nobody knows a job's cost beforehand. So each begins as short, and moves to a later class
//   whenever the time that it has had grows fourfold.
// - Jobs keep their order in line, so that they end one by one. But the connections of an address
//   take turns to add to it, and now and then the last short job has a turn. So a flood that has
//   yet to prove slow holds nobody up either.
// - A part with short work may run a little into debt. So a cheap request goes at once even if its
//   caller has had its share, and that caller's slow work pays.
// - A part that has no work saves up just as little, enough for the gap between two requests. It is
//   forgiven no debt by leaving.

#include "server/engine/fair_queue.h"

#include <algorithm>
#include <chrono>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "server/devices/work_source.h"

namespace mandel {
namespace {

// Enough for most shallow tiles.
constexpr Duration kShortWork = std::chrono::milliseconds(8);
constexpr Duration kLoan = 2 * kShortWork;
constexpr int kRateOutOfRank = 7;
// The last short job has one turn in so many.
constexpr int kTurnsForTheLast = 4;
// A frame is a stream that must not fall silent, so it goes to the back of the line whenever it has
// had this much more.
constexpr Duration kFrameStint = std::chrono::milliseconds(50);

int SizeClass(Duration time) {
  int size_class = 0;
  for (; time >= kShortWork; time /= 4) ++size_class;
  return size_class;
}

}  // namespace

struct FairQueue::Share {
  // Makes the part if need be. Now and then it forgets those that are gone and owe nothing.
  Share& Part(const std::string& name, int part_rank = 0) {
    if (const auto found = parts.find(name); found != parts.end()) return *found->second;
    if (parts.size() >= next_sweep) {
      std::erase_if(parts, [this](const auto& part) {
        const Share& share = *part.second;
        return share.holds + share.jobs == 0 && share.charged <= level;
      });
      next_sweep = 2 * parts.size() + 16;
    }
    return *(parts[name] = std::make_unique<Share>(this, part_rank, level));
  }

  void Hold(int change) {
    for (Share* share = this; share != nullptr; share = share->whole) share->holds += change;
  }

  // For a part that has not been able to use its turns.
  void ForgetCredit() { charged = std::max(charged, whole->level - kLoan); }

  // The least goes next.
  Duration Due() const { return short_jobs > 0 ? charged - kLoan : charged; }

  Share* const whole = nullptr;
  const int rank = 0;
  Duration charged = {};
  // Here or below:
  int64_t holds = 0;  // By requests, and by turns under way.
  int64_t jobs = 0;   // That wait.
  int64_t short_jobs = 0;

  std::unordered_map<std::string, std::unique_ptr<Share>> parts;
  size_t next_sweep = 0;
  std::vector<Share*> waiting;  // The parts with jobs.
  // What a part would have been charged, had it always waited and had exactly its due.
  Duration level = {};

  // Of a size class.
  std::map<Place, Item*> line;
  int64_t turns = 0;
  // Of a lane. Each round has one tile from each connection.
  struct Connection {
    int64_t requests = 0;
    uint64_t last_round = 0;
  };
  std::unordered_map<int, Connection> connections;
  uint64_t round = 0;  // The latest in which a job has had a turn in order.
};

bool FairQueue::Item::is_short() const { return time_ < kShortWork; }

FairQueue::FairQueue() : root_(std::make_unique<Share>()) {}

FairQueue::~FairQueue() = default;

FairQueue::Share& FairQueue::ShareOf(const Account& account) {
  const auto lane = static_cast<int>(account.lane);
  return root_->Part(std::to_string(account.caller.token))
      .Part(account.caller.address)
      .Part(std::to_string(lane), lane);
}

void FairQueue::Join(Item& item, const Account& account) {
  Share& share = ShareOf(account);
  share.Hold(1);
  Share::Connection& connection = share.connections[account.caller.connection];
  ++connection.requests;
  if (item.accounts_.empty()) {
    if (account.lane == Lane::kTile) {
      connection.last_round = std::max(connection.last_round + 1, share.round);
    }
    item.place_ = {connection.last_round, ++arrivals_};
  }
  if (++item.accounts_[&share] == 1 && item.waiting_) Line(item, share, 1);
}

void FairQueue::Leave(Item& item, const Account& account) {
  Share& share = ShareOf(account);
  if (--item.accounts_.at(&share) == 0) {
    item.accounts_.erase(&share);
    if (item.waiting_) Line(item, share, -1);
  }
  const auto connection = share.connections.find(account.caller.connection);
  if (--connection->second.requests == 0) share.connections.erase(connection);
  share.Hold(-1);
}

void FairQueue::SetWaiting(Item& item, bool waiting) {
  if (std::exchange(item.waiting_, waiting) != waiting) LineAll(item, waiting ? 1 : -1);
}

void FairQueue::LineAll(Item& item, int change) {
  for (const auto& [account, requests] : item.accounts_) Line(item, *account, change);
}

// Puts the item in the account's line, or with a `change` of -1 takes it out.
void FairQueue::Line(Item& item, Share& account, int change) {
  const int rank = SizeClass(item.time_);
  Share& size_class = account.Part(std::to_string(rank), rank);
  if (change > 0) {
    size_class.line.emplace(item.place_, &item);
  } else {
    size_class.line.erase(item.place_);
  }
  for (Share* share = &size_class; share->whole != nullptr; share = share->whole) {
    if (share->jobs == 0) {
      share->ForgetCredit();
      share->whole->waiting.push_back(share);
    }
    share->jobs += change;
    if (item.is_short()) share->short_jobs += change;
    if (share->jobs == 0) std::erase(share->whole->waiting, share);
  }
}

std::optional<FairQueue::Bill> FairQueue::Pick(absl::FunctionRef<bool(Item&)> take) {
  Bill bill;
  if (!PickIn(*root_, take, bill)) return std::nullopt;
  bill.payers_.front().share->Hold(1);
  // In advance, so that turns which begin together go to different shares.
  Charge(bill, kSlice);
  return bill;
}

// NOLINTNEXTLINE(misc-no-recursion): it goes down the tree's four levels.
bool FairQueue::PickIn(Share& share, absl::FunctionRef<bool(Item&)> take, Bill& bill) {
  if (share.rank == 0 && !share.line.empty() && ++share.turns % kTurnsForTheLast == 0) {
    bill.item_ = share.line.rbegin()->second;
    if (take(*bill.item_)) return true;
  }
  for (const auto& [place, item] : share.line) {
    bill.item_ = item;
    if (!take(*item)) continue;
    share.whole->round = std::max(share.whole->round, place.first);
    return true;
  }
  std::vector<Share*>& parts = share.waiting;
  for (auto next = parts.begin(); next != parts.end(); ++next) {
    std::iter_swap(next, std::ranges::min_element(next, parts.end(), {}, &Share::Due));
    Share& part = **next;
    if (!PickIn(part, take, bill)) {
      part.ForgetCredit();
      continue;
    }
    const auto outranks = [&part](const Share* other) { return other->rank < part.rank; };
    const bool out_of_rank = part.rank > 0 && std::ranges::any_of(parts, outranks);
    const bool ranked = bill.size_ < 2;
    const auto others = static_cast<double>(parts.size() - 1);
    bill.payers_[bill.size_++] = {&part, out_of_rank ? kRateOutOfRank : 1,
                                  1 + others / (ranked ? kRateOutOfRank : 1)};
    share.level = std::max(share.level, part.Due());
    return true;
  }
  return false;
}

void FairQueue::Charge(const Bill& bill, Duration time) {
  for (const auto& [share, rate, rivals] : bill.payers_) {
    share->charged += rate * time;
    share->whole->level += std::chrono::duration_cast<Duration>(time / rivals);
  }
}

void FairQueue::Settle(const Bill& bill, Duration time) {
  Charge(bill, time - kSlice);
  Item& item = *bill.item_;
  const Duration total = item.time_ + time;
  const bool as_frame = bill.payers_[1].share->rank == static_cast<int>(Lane::kFrame);
  const bool goes_back = as_frame && total / kFrameStint > item.time_ / kFrameStint;
  const bool moves = item.waiting_ && (goes_back || SizeClass(total) > SizeClass(item.time_));
  if (moves) LineAll(item, -1);
  item.time_ = total;
  if (goes_back) item.place_.second = ++arrivals_;
  if (moves) LineAll(item, 1);
  bill.payers_.front().share->Hold(-1);
}

bool FairQueue::empty() const { return root_->waiting.empty(); }

bool FairQueue::NextIsShort() const {
  const Share* share = root_.get();
  while (!share->waiting.empty()) share = std::ranges::min(share->waiting, {}, &Share::Due);
  return share->short_jobs > 0;
}

}  // namespace mandel
