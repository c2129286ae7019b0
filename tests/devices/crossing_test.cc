// Every feature with every other. A request that is drawn at random is refused with its cause, or
// keeps the four guarantees of docs/api.md and reopens from its record.

#include <random>
#include <string>
#include <vector>

#include "formats/location/messages.h"
#include "formats/schema.h"
#include "gmock/gmock.h"
#include "server/devices/open_devices.h"
#include "tests/engine/exact_views.h"
#include "tests/oracle/picture.h"

namespace mandel {
namespace {

constexpr int kDraws = 400;

class Dice {
 public:
  explicit Dice(int seed) : random_(seed) {}

  int Below(int64_t end) { return static_cast<int>(random_() % end); }
  template <typename T>
  T Among(std::initializer_list<T> choices) {
    return choices.begin()[Below(std::ssize(choices))];
  }

  // A view of the boundary of some fractal, in floats, in doubles or deep.
  FrameSpec Place() {
    const Fractal fractal = {static_cast<v1::Formula>(1 + Below(5)), Among({2, 2, 2, 3, 5, 8}),
                             Among({"", "", "", "-0.8,0.156", "0,1", "0.3,-0.6"})};
    FrameSpec frame = ViewAt("0", "0", 3, 600, fractal);
    for (int level = 0, depth = Among({2, 12, 30, 44, 70}); level < depth; ++level) {
      frame = HalveAtRandom(frame, level < 3, random_).value_or(frame);
    }
    return frame;
  }

  FrameSpec Frame() {
    FrameSpec frame = Place();
    frame.width = 8 + Below(40);
    frame.height = 8 + Below(30);
    if (Below(5) == 0) frame = MapDownTo(frame, 8 + Below(8));
    frame.flip = Below(2) == 0;
    RenderOptions& options = frame.options;
    options.transform = Among({"", "", "1,0.5,0,-1", "3,0,0.2,0.3", "1,2,2,4"});
    if (Below(3) == 0) options.rotate = Among({90.0, -17.5});
    options.format = static_cast<Format>(Below(std::size(kFormatNames)));
    options.shading = static_cast<Shading>(Below(std::size(kShadingNames)));
    options.antialias = Among({1, 1, 1, 2, 3});
    options.palette = Among({"", "cosine", "gray", "#f00 #00f"});
    options.curve = Among({"", "", "5:0,90:1,600:3"});
    return frame;
  }

  FrameSpec::Region Region(const FrameSpec& frame) {
    const int x = Below(frame.width);
    const int y = Below(frame.height);
    return {x, y, 1 + Below(frame.width - x), 1 + Below(frame.height - y)};
  }

 private:
  std::mt19937 random_;
};

template <typename T>
std::string BytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// Row by row, with no compression.
std::string Unpacked(const std::string& file, Format format) {
  if (format == Format::kCounts || format == Format::kSamples) return file;
  const oracle::Picture picture =
      format == Format::kWebp ? oracle::DecodeWebp(file) : oracle::DecodePng(file);
  return BytesOf(picture.pixels) + BytesOf(picture.words);
}

std::string Crop(const std::string& pixels, const FrameSpec& frame, const FrameSpec::Region& part) {
  const size_t size = pixels.size() / (frame.width * frame.height);
  std::string crop;
  for (int64_t row = part.y; row < part.y + part.height; ++row) {
    crop += pixels.substr((row * frame.width + part.x) * size, part.width * size);
  }
  return crop;
}

TEST(CrossingTest, ARequestIsRefusedWithItsCauseOrKeepsEveryGuarantee) {
  std::vector<std::unique_ptr<Engine>> engines;
  for (const char* devices : {"cpu", "cuda", "cpu,cuda"}) {
    engines.push_back(std::make_unique<Engine>(
        Engine::Options{.threads = 2},
        OpenDevices(devices, {.streams = 2, .memory_bytes = 1 << 28}).value().devices));
  }
  int refused = 0;
  int deep = 0;
  Comparison all;
  for (int seed = 0; seed < kDraws; ++seed) {
    Dice dice(seed);
    const FrameSpec frame = dice.Frame();
    SCOPED_TRACE(ToMessage(frame).ShortDebugString());
    const absl::StatusOr<Plan> plan = PlanFrame(frame, {});
    if (!plan.ok()) {
      ++refused;
      EXPECT_THAT(
          plan.status().ToString(),
          testing::ContainsRegex("^INVALID_ARGUMENT: (antialias|palette|shading|transform) must"));
      continue;
    }
    deep += plan->reference.has_value();
    Engine& engine = *engines[dice.Below(std::ssize(engines))];
    const Format format = frame.options.format;

    // Right.
    FrameSpec counted = frame;
    counted.options.format = Format::kCounts;
    counted.options.antialias = 1;
    const Comparison comparison =
        Compare(counted, oracle::DecodeCounts(RenderOn(engine, counted).value().bytes), 30);
    all.stable.insert(comparison.stable.begin(), comparison.stable.end());
    all.wrong += comparison.wrong;
    EXPECT_LE(comparison.wrong, 1);

    // Repeatable.
    const std::string whole = RenderOn(engine, frame).value().bytes;
    EXPECT_TRUE(whole == RenderOnCpu(frame).bytes);

    // Seamless.
    FrameSpec part = frame;
    part.region = dice.Region(frame);
    const std::string piece = RenderOn(engine, part).value().bytes;
    EXPECT_TRUE(Unpacked(piece, format) == Crop(Unpacked(whole, format), frame, *part.region));

    // Bounded.
    EXPECT_EQ(engine.activity().open_requests, 0);

    const std::string record = MustPlan(part).record;
    const bool has_record = !schema::IsRaw(plan->options.format());
    const absl::StatusOr<v1::ReadLocationResponse> read =
        location::ReadAsMessage(has_record ? piece : record, "");
    ASSERT_TRUE(read.ok()) << read.status();
    EXPECT_EQ(PlanFrame(read->frame(), {}).value().record, record);
  }
  EXPECT_GT(refused, kDraws / 10);
  EXPECT_LT(refused, kDraws / 2);
  EXPECT_GT(deep, kDraws / 10);
  EXPECT_LE(200U * all.wrong, all.stable.size());
  EXPECT_GT(Distinct(all.stable), 100U);
}

}  // namespace
}  // namespace mandel
