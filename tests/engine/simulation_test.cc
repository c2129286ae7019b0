// Random callers, costs, cancellations and timeouts on the real engine, in simulated time. The
// model is an ideal device, which at each moment divides itself equally among the callers that have
// work.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "tests/engine/manual_device.h"
#include "tests/engine/rig.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using absl::StatusCode;
using std::chrono::microseconds;

constexpr Duration kTimeout = std::chrono::seconds(1);
// A loan at either end of a busy spell, and a few slices.
constexpr double kMostLagMs = 50;

double Ms(Duration time) { return time / std::chrono::duration<double, std::milli>(1); }

class Simulation {
 public:
  explicit Simulation(uint32_t seed) : random_(seed), callers_(2 + random_() % 7) {
    auto device = std::make_unique<ManualDevice>();
    device_ = device.get();
    engine_ = EngineOn(std::move(device), {.cache_bytes = 0,
                                           .tile_timeout = kTimeout,
                                           .frame_timeout = kTimeout,
                                           .now = clock_.source()});
    for (Client& caller : callers_) caller.most_open = 1 << random_() % 6;
  }

  void Run(int turns) {
    for (int turn = 0; turn < turns && !testing::Test::HasFailure(); ++turn) {
      for (size_t caller = 0; caller < callers_.size(); ++caller) {
        if (callers_[caller].open < callers_[caller].most_open && random_() % 30 == 0)
          Submit(caller);
      }
      if (!open_.empty() && random_() % 200 == 0) Cancel(random_() % open_.size());
      GiveTurn();
      ExpireRequests();
    }
  }

  void End() {
    while (!open_.empty()) Cancel(0);
    EXPECT_EQ(device_->TakeTurn(), nullptr);
    // A worker may still be letting go of the last picture that it encoded.
    while (engine_->activity().reserved_bytes > 0) std::this_thread::yield();
    const Engine::Activity activity = engine_->activity();
    EXPECT_EQ(activity.open_requests, 0);
    EXPECT_EQ(activity.waiting_tiles + activity.waiting_frames, 0);
    EXPECT_GT(std::min({finished_, cancelled_, expired_}), 0) << "Some fate never came up";
  }

 private:
  struct Client {
    int most_open = 1;
    int open = 0;
    double lag_ms = 0;  // What the model gave it less what it got, since it last had no work.
  };
  struct Open {
    absl::Status Wait() { return (tile ? tile->Wait() : ReadAll(*frame)).status(); }

    size_t caller = 0;
    Duration cost_left;
    Duration deadline;
    std::unique_ptr<SubmittedTile> tile;
    std::unique_ptr<PictureStream> frame;
  };
  using Requests = std::map<uint32_t, Open>;  // By iteration limit, which a patch shows.

  void Submit(size_t caller) {
    const int mark = ++submitted_;
    // From 0.1 ms to 6 s.
    const Duration cost = microseconds(100) * (1 << random_() % 16) * (2 + random_() % 3) / 2;
    Open& open = open_[mark] = {caller, cost, now_ + kTimeout};
    const RenderOptions options = {.iterations = mark, .format = Format::kCounts};
    const Caller name = {std::to_string(caller)};
    if (random_() % 4 == 0) {
      open.frame = engine_->RenderFrame(MustPlan(View("9", "0", "1", 8, 8, options)), name).value();
    } else {
      open.tile =
          std::make_unique<SubmittedTile>(*engine_, TileSpec{4, "0", "0", 64, options}, name);
    }
    ++callers_[caller].open;
  }

  void Forget(Requests::iterator request) {
    Client& caller = callers_[request->second.caller];
    if (--caller.open == 0) caller.lag_ms = 0;
    open_.erase(request);
  }

  void Cancel(size_t index) {
    const auto request = std::next(open_.begin(), static_cast<int>(index));
    Open& open = request->second;
    open.tile ? open.tile->Cancel() : open.frame->Cancel();
    EXPECT_THAT(open.Wait(), StatusIs(StatusCode::kCancelled));
    ++cancelled_;
    Forget(request);
  }

  void GiveTurn() {
    auto turn = device_->TakeTurn({WorkerPool::kPatchSamples, WorkerPool::kProgressBytes});
    ASSERT_EQ(turn == nullptr, open_.empty()) << "The device is idle only if there is no work";
    if (!turn) return;
    const auto request = open_.find(turn->task.patch->patch().sampling.limit);
    ASSERT_NE(request, open_.end()) << "A request that has ended had a turn";
    Open& open = request->second;
    const Duration time = turn->time =
        std::min<Duration>(open.cost_left, microseconds(500 + random_() % 1500));
    CompareWithModel(open.caller, time);
    open.cost_left -= time;
    if (open.cost_left == Duration::zero()) {
      ManualDevice::Compute(*std::exchange(turn->task, {}).patch);
      EXPECT_THAT(open.Wait(), IsOk());
      ++finished_;
      Forget(request);
    }
    turn.reset();
    now_ += time;
    clock_.Advance(time, *engine_);
  }

  void CompareWithModel(size_t served, Duration time) {
    const auto busy = std::ranges::count_if(callers_, [](const Client& c) { return c.open > 0; });
    callers_[served].lag_ms -= Ms(time);
    for (Client& caller : callers_) {
      if (caller.open > 0) caller.lag_ms += Ms(time) / static_cast<double>(busy);
    }
    for (const Client& caller : callers_) {
      EXPECT_LE(std::abs(caller.lag_ms), kMostLagMs + kDrift * Ms(now_));
    }
  }

  void ExpireRequests() {
    while (!open_.empty() && open_.begin()->second.deadline <= now_) {
      EXPECT_THAT(open_.begin()->second.Wait(), StatusIs(StatusCode::kDeadlineExceeded));
      ++expired_;
      Forget(open_.begin());
    }
  }

  // Callers that come and go are forgiven small debts, which those that stay must bear.
  static constexpr double kDrift = 0.005;

  std::mt19937 random_;
  ManualClock clock_;
  Duration now_ = {};
  ManualDevice* device_ = nullptr;
  std::unique_ptr<Engine> engine_;
  std::vector<Client> callers_;
  Requests open_;
  int submitted_ = 0;
  int finished_ = 0;
  int cancelled_ = 0;
  int expired_ = 0;
};

TEST(SimulationTest, CallersGetEqualSharesAndEveryByteComesBack) {
  for (uint32_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    Simulation simulation(seed);
    simulation.Run(8000);
    simulation.End();
  }
}

// The worst rivals are short ones, each from an address never seen before or from the victim's own.
TEST(SimulationTest, EndlessStreamOfShortWorkStarvesNobody) {
  for (const bool from_its_own_address : {false, true}) {
    for (const Lane lane : {Lane::kTile, Lane::kFrame}) {
      std::mt19937 random(5);
      FairQueue queue;
      FairQueue::Item victim;
      queue.Join(victim, {{"victim"}, lane});
      queue.SetWaiting(victim, true);
      struct Rival : FairQueue::Item {
        Account account;
      };
      std::list<Rival> rivals;
      Duration victims_time = {};
      Duration all_time = {};
      for (int turn = 0, arrivals = 0; turn < 20'000; ++turn) {
        while (rivals.size() < 7) {
          Rival& rival = rivals.emplace_back();
          rival.account.caller.address =
              from_its_own_address ? "victim" : std::to_string(++arrivals);
          queue.Join(rival, rival.account);
          queue.SetWaiting(rival, true);
        }
        FairQueue::Item* picked = nullptr;
        const auto bill =
            queue.Pick([&](FairQueue::Item& item) { return (picked = &item) != nullptr; });
        const Duration time = microseconds(100 + random() % 2000);
        queue.Settle(bill.value(), time);
        all_time += time;
        if (picked == &victim) victims_time += time;
        rivals.remove_if([&](Rival& rival) {
          if (&rival == picked) queue.Leave(rival, rival.account);
          return &rival == picked;
        });
      }
      EXPECT_NEAR(Ms(victims_time) / Ms(all_time), 1.0 / 8, 0.02) << from_its_own_address;
    }
  }
}

}  // namespace
}  // namespace mandel
