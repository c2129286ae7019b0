#include "client/frontend/time_left.h"

#include "gtest/gtest.h"

namespace mandel::cli {
namespace {

absl::Time At(double seconds) { return absl::UnixEpoch() + absl::Seconds(seconds); }

TEST(TimeLeftTest, WaitsForAPaceAndIgnoresWhatWasDoneBefore) {
  TimeLeft left;
  EXPECT_EQ(left.Update(0.5, At(100)), std::nullopt);
  EXPECT_EQ(left.Update(0.5, At(101)), std::nullopt);
  EXPECT_EQ(left.Update(0.625, At(102)), absl::Seconds(6));
}

TEST(TimeLeftTest, FollowsAChangeOfPace) {
  TimeLeft left;
  for (int second = 0; second < 10; ++second) left.Update(second * 0.05, At(second));
  std::optional<absl::Duration> estimate;
  for (int second = 0; second <= 100; ++second) {
    estimate = left.Update(0.5 + second * 0.001, At(10 + second));
  }
  EXPECT_EQ(RoughDuration(estimate.value()), "6 min 40 s");
}

TEST(TimeLeftTest, StartsAgainWithARetry) {
  TimeLeft left;
  left.Update(0.5, At(0));
  EXPECT_EQ(left.Update(0, At(10)), std::nullopt);
  EXPECT_EQ(left.Update(0.25, At(12)), absl::Seconds(6));
}

TEST(TimeLeftTest, DurationsKeepTheirTwoLargestUnits) {
  EXPECT_EQ(RoughDuration(absl::Seconds(6.6)), "7 s");
  EXPECT_EQ(RoughDuration(absl::Seconds(59.9)), "1 min 0 s");
  EXPECT_EQ(RoughDuration(absl::Seconds(7510)), "2 h 5 min");
}

}  // namespace
}  // namespace mandel::cli
