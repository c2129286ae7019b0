#include <future>
#include <latch>
#include <memory>
#include <optional>

#include "gmock/gmock.h"
#include "server/engine/sliced_call.h"
#include "tests/engine/rig.h"
#include "tests/oracle/picture.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

const RenderOptions kWebp = {.iterations = 60, .format = Format::kWebp};

Request AsWebp(Request request) {
  std::visit([](auto& any) { any.options.format = Format::kWebp; }, request);
  return request;
}

TEST(WebpTest, LosslessHasThePixelsOfThePng) {
  FrameSpec part = View("-0.75", "0", "1.5", 20'000, 20'000, {.iterations = 60});
  part.region = {9000, 3000, 33, 17};
  const Request requests[] = {
      TileSpec{3, "3", "2", 64}, DeepTile(200, 0, 0), part, View("0", "1", "0.5", 1, 1),
      View("0", "1", "1e-3", 16'383, 2, {.iterations = 20}),
      View("0", "1", "0.5", 70, 50, {.shading = Shading::kRelief, .antialias = 2}),
      // More bands than the window of this engine holds.
      View("-0.75", "0", "1.5", 700, 1100, {.iterations = 30, .palette = "cosine"})};
  const auto engine = CpuEngine({.threads = 3, .memory_bytes = 32 << 20});
  for (const Request& request : requests) {
    const oracle::Picture png = oracle::DecodePng(RenderOnCpu(request).bytes);
    const oracle::Picture webp = oracle::DecodeWebp(RenderOn(*engine, AsWebp(request))->bytes);
    EXPECT_EQ(webp.width, png.width);
    EXPECT_TRUE(webp.pixels == png.pixels) << png.record;
  }
}

TEST(WebpTest, TheLastPieceHasTheWholeFile) {
  const auto engine = CpuEngine({.threads = 3});
  const auto stream = engine->RenderFrame(MustPlan(View("0", "1", "1", 600, 900, kWebp))).value();
  Piece piece;
  while (!piece.report) {
    EXPECT_EQ(piece.bytes, "");
    piece = ReadPiece(*stream).get().value();
  }
  EXPECT_EQ(oracle::DecodeWebp(piece.bytes).height, 900);
}

TEST(WebpTest, TheWholePictureIsReservedOrRefused) {
  const auto engine = CpuEngine({.memory_bytes = 64 << 20});
  EXPECT_THAT(engine->RenderFrame(MustPlan(View("0", "0", "1", 2000, 2000, kWebp))),
              StatusIs(StatusCode::kInvalidArgument, HasSubstr("--memory-mb")));
  const FrameSpec frame = View("0", "0", "1", 1000, 1000, kWebp);
  auto first = engine->RenderFrame(MustPlan(frame)).value();
  EXPECT_THAT(engine->RenderFrame(MustPlan(frame)), StatusIs(StatusCode::kResourceExhausted));
  first.reset();
  EXPECT_THAT(engine->RenderFrame(MustPlan(frame)), IsOk());
}

TEST(WebpTest, ASideOver16383IsRefusedByThePlan) {
  EXPECT_THAT(PlanFrame(View("0", "0", "1", 1, 16'384, kWebp), {}),
              StatusIs(StatusCode::kInvalidArgument, HasSubstr("size must be at most 16383")));
}

TEST(SlicedCallTest, AWorkerDoesNotWaitForACallWithNoCheckpoint) {
  const auto may_end = std::make_shared<std::latch>(1);
  SlicedCall call([may_end](auto) {
    may_end->wait();
    return "done";
  });
  EXPECT_FALSE(call.Advance());
  may_end->count_down();
  std::optional<SlicedCall::Result> result;
  while (!result) result = call.Advance();
  EXPECT_EQ(result->value(), "done");
}

TEST(SlicedCallTest, ADestroyedCallEndsAtItsNextCheckpoint) {
  std::promise<void> ended;
  const std::future<void> ending = ended.get_future();
  {
    SlicedCall call([ended = std::move(ended)](auto checkpoint) mutable {
      while (checkpoint()) {
      }
      ended.set_value();
      return "";
    });
    EXPECT_FALSE(call.Advance());
    EXPECT_FALSE(call.Advance());
  }
  ending.wait();
}

}  // namespace
}  // namespace mandel
