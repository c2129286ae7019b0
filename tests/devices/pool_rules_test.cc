// The rules by which a stream pool shares time and slots, each alone and on a made-up clock.

#include <chrono>

#include "gtest/gtest.h"
#include "server/devices/cuda/priority_brake.h"
#include "server/devices/cuda/slice_sizer.h"
#include "server/devices/cuda/slot_pool.h"
#include "server/devices/cuda/time_splitter.h"
#include "tests/cuda_emulator/emulator.h"

namespace mandel {
namespace {

using emulator::Machine;
using std::chrono::milliseconds;

constexpr Clock::time_point kStart(std::chrono::hours(1));
constexpr Duration kPause = milliseconds(4);
constexpr Duration kOverdue = cuda::PriorityBrake::kPatience + milliseconds(1);

TEST(PriorityBrakeTest, PausesOnlyForAnOverdueRoundAndThenWaitsAsLongAgain) {
  cuda::PriorityBrake brake(kPause);
  for (Clock::time_point since = kStart; since < kStart + 3 * kOverdue;) {
    const Clock::time_point in_time = since + cuda::PriorityBrake::kPatience;
    EXPECT_EQ(brake.NextStart(in_time, kStart, false), in_time);
    const Clock::time_point late = since + kOverdue;
    since = late + kPause;
    EXPECT_EQ(brake.NextStart(late, kStart, false), since);
    EXPECT_EQ(brake.NextStart(late + kPause / 2, late, false), since);
  }
}

TEST(PriorityBrakeTest, PauseCountsFromTheEndOfTheLastRoundOfHighPriority) {
  cuda::PriorityBrake brake(kPause);
  Clock::time_point now = kStart + kOverdue;
  for (const bool high_round_is_open : {true, true, true, false}) {
    EXPECT_EQ(brake.NextStart(now, kStart, high_round_is_open), now + kPause);
    now += kPause;
  }
  EXPECT_EQ(brake.NextStart(now, kStart, false), now);
}

TEST(SlotPoolTest, NewPatchTakesAFreeSlotThenAStaleOneThenThatWithLeastWork) {
  const Machine machine;
  const auto pool = cuda::SlotPool::Create(4).value();
  const char tenants[7] = {};
  const Clock::time_point now = kStart + std::chrono::seconds(5);
  pool->Rest(pool->Use(&tenants[0], now).slot, milliseconds(9), 2, kStart);
  pool->Rest(pool->Use(&tenants[1], now).slot, milliseconds(2), 0, now);
  pool->Rest(pool->Use(&tenants[2], now).slot, milliseconds(900), 0, kStart);
  EXPECT_EQ(pool->Use(&tenants[3], now).slot, 3);
  EXPECT_FALSE(pool->IsCrowded(now));
  EXPECT_EQ(pool->Use(&tenants[4], now).slot, 2);
  EXPECT_TRUE(pool->IsCrowded(now));
  EXPECT_EQ(pool->Use(&tenants[5], now).slot, 1);
  EXPECT_FALSE(pool->Use(&tenants[0], now).is_new);
  pool->Leave(&tenants[4]);
  EXPECT_TRUE(pool->Use(&tenants[1], now).is_new);
}

TEST(SliceSizerTest, ALaunchTakesAboutAMillisecondOnFastAndSlowCards) {
  constexpr int kWarps = 3000;
  for (const double rate : {4e10, 4e12}) {
    const cuda::SliceSizer sizer = {{rate, rate, rate / 4}, 40};
    EXPECT_NEAR(kWarps * 32.0 * sizer.Stretches(NumberType::kFp64, kWarps) * 128 / rate, 1e-3,
                1e-4);
    EXPECT_EQ(sizer.Stretches(NumberType::kPerturbation, kWarps),
              sizer.Stretches(NumberType::kFp64, kWarps));
    EXPECT_EQ(sizer.Stretches(NumberType::kFp64, 1), sizer.Stretches(NumberType::kFp64, 160));
  }
}

TEST(TimeSplitterTest, RoundsShareWhatTheyOverlapAndHighPriorityGoesFirst) {
  cuda::TimeSplitter splitter;
  const auto at = [](int time) { return kStart + milliseconds(time); };
  EXPECT_NEAR(splitter.End(splitter.Begin(false, at(0)), at(0)), 1, 1e-9);
  const auto first = splitter.Begin(false, at(0));
  const auto second = splitter.Begin(false, at(2));
  const auto urgent = splitter.Begin(true, at(4));
  EXPECT_NEAR(splitter.End(urgent, at(6)), 1, 1e-9);
  EXPECT_NEAR(splitter.End(second, at(8)), 2.0 / 6, 1e-9);
  EXPECT_NEAR(splitter.End(first, at(10)), 6.0 / 10, 1e-9);
}

}  // namespace
}  // namespace mandel
