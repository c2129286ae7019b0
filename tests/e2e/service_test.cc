// The real server and the real client, in separate processes.

#include <algorithm>
#include <cmath>
#include <complex>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <vector>

#include "absl/strings/str_split.h"
#include "client/client.h"
#include "gmock/gmock.h"
#include "tests/e2e/requests.h"
#include "tests/engine/rig.h"
#include "tests/oracle/picture.h"
#include "tests/oracle/reference_cases.h"
#include "tests/rig/process.h"
#include "tests/rig/scratch_folder.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using absl::StatusCode;
using oracle::DecodeCounts;
using oracle::DecodePng;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const Arguments kServer = {std::getenv("SERVER")};
const Arguments kCpuServer = kServer + Arguments{"--devices", "cpu"};
const Arguments kEmulatedServer = {
    "tests/e2e/emulated-server", "--devices", "cuda", "--streams", "2", "--gpu-memory-mb", "64"};
const TileSpec kTile = {3, "3", "2", 64};

Client ClientOf(const ServerProcess& server, int attempts = 1) {
  return Client::Create({.server = server.address(), .retry = {.max_attempts = attempts}}).value();
}

// Asks until the server has that many requests open.
void AwaitOpenRequests(const Client& client, uint32_t count) {
  while (client.GetServerInfo().value().activity().open_requests() != count) {
  }
}

class ServiceTest : public testing::Test {
 protected:
  ServerProcess server_{kCpuServer};
  Client client_ = ClientOf(server_);
};

TEST_F(ServiceTest, ReferenceCasesHaveTheExactCounts) {
  ASSERT_FALSE(oracle::ReferenceCases().empty());
  for (const oracle::ReferenceCase& reference : oracle::ReferenceCases()) {
    const auto fetch = [&](const auto& request) { return Fetch(client_, request).value(); };
    const std::vector<uint32_t> counts = DecodeCounts(std::visit(fetch, reference.request));
    EXPECT_LE(reference.Mismatches(counts), reference.AllowedMismatches()) << reference.name;
  }
}

// Compares each pixel of a classic program's grid, where its count is stable, with `matches`.
template <class Matches>
void ExpectClassicPixels(std::complex<double> corner, std::complex<double> step, int width,
                         int height, int limit, Matches matches) {
  const auto count = [&](double column, double row) {
    const auto c = corner + std::complex(column * step.real(), row * step.imag());
    int n = 0;
    for (std::complex<double> z; n < limit && std::norm(z) <= 4; ++n) z = z * z + c;
    return n;
  };
  int stable = 0;
  int wrong = 0;
  for (int i = 0; i < width * height; i += 7) {
    const int x = i % width, y = i / width;
    const int n = count(x, y);
    constexpr double kShift = 1.0 / 64;
    if (n != count(x - kShift, y) || n != count(x + kShift, y) || n != count(x, y - kShift) ||
        n != count(x, y + kShift)) {
      continue;
    }
    ++stable;
    wrong += !matches(i, n);
  }
  EXPECT_GT(stable, width * height / 10);
  EXPECT_LE(wrong, stable / 2000);
}

TEST_F(ServiceTest, ReproducesRedGrapes) {
  constexpr int kSide = 160;
  for (int number = 1; number <= 10; ++number) {
    const auto picture = DecodePng(Fetch(client_, RedGrapesFrame(number, kSide)).value());
    const double radius = std::pow(0.75, number), step = 2 * radius / kSide;
    ExpectClassicPixels(
        {0.41820187155955555 - radius, 0.32743154895555555 - radius}, {step, step}, kSide, kSide,
        1000, [&](int i, int n) {
          const double angles[] = {n / 7.0, 2 + n / 11.0, 4 + n / 13.0};
          return std::ranges::equal(picture.pixels[i], angles, [n](int value, double angle) {
            return n == 1000 ? value == 0
                             : std::abs(value - 255 * std::max(0.0, std::cos(angle))) <= 1;
          });
        });
  }
}

TEST_F(ServiceTest, ReproducesStarPuFromItsTasks) {
  constexpr int kSide = 600, kTask = 200;
  const double step = 1 / (0.25296875 * kSide);
  const int limit =
      1 + static_cast<int>(kSide / 2.0 * 0.049715909 * std::log10(0.25296875 * kSide));
  FrameSpec frame =
      View(Exactly(-0.5 - step / 2), Exactly(-step / 2), Exactly(step * kSide / 2), kSide, kSide,
           {.iterations = limit, .palette = "gray", .shading = Shading::kBanded});
  frame.flip = true;
  for (int task = 0; task < 9; ++task) {
    const int x = task % 3 * kTask, y = task / 3 * kTask;
    frame.region = {x, y, kTask, kTask};
    const auto picture = DecodePng(Fetch(client_, frame).value());
    ExpectClassicPixels({-0.5 + (x - kSide / 2.0) * step, (y - kSide / 2.0) * step}, {step, step},
                        kTask, kTask, limit, [&](int i, int n) {
                          const uint8_t gray = n == limit ? 0 : 255 * (n - 1) / (limit - 1);
                          return picture.pixels[i] == oracle::Rgb{gray, gray, gray};
                        });
  }
}

TEST_F(ServiceTest, ReproducesCubeCl) {
  const double dx = 2.47 / 512, dy = 2.24 / 256;
  const FrameSpec frame = {
      .view = FrameSpec::Bounds{Exactly(-2 - dx / 2), Exactly(0.47 - dx / 2),
                                Exactly(-1.12 - dy / 2), Exactly(1.12 - dy / 2)},
      .width = 512,
      .height = 256,
      .flip = true,
      .options = {.iterations = 1000, .format = Format::kCounts}};
  const std::vector<uint32_t> counts = DecodeCounts(Fetch(client_, frame).value());
  ExpectClassicPixels({-2, -1.12}, {dx, dy}, 512, 256, 1000,
                      [&](int i, int n) { return std::cmp_equal(counts[i], n); });
}

TEST_F(ServiceTest, TenThousandSubmittedTilesAllArrive) {
  const auto tile = [](int i) {
    return TileSpec{
        7, std::to_string(i % 100), std::to_string(14 + i / 100), 64, {.iterations = 100}};
  };
  std::vector<PendingTile> pending;
  pending.reserve(10'000);
  for (int i = 0; i < 10'000; ++i) pending.push_back(client_.SubmitTile(ToMessage(tile(i))));
  for (const PendingTile& handle : pending) ASSERT_THAT(handle.Wait(), IsOk());
  EXPECT_EQ(client_.GetServerInfo()->activity().requests(), 10'000U);

  const ServerProcess uncached(kCpuServer);
  const Client one_by_one = ClientOf(uncached);
  for (int i = 0; i < 10'000; i += 101) {
    ASSERT_TRUE(pending[i].Wait()->data() == Fetch(one_by_one, tile(i)).value()) << i;
  }
}

TEST_F(ServiceTest, FrameStreamsAHeaderBoundedChunksAndInfo) {
  v1::FrameHeader header;
  size_t bytes = 0;
  std::vector<double> progress;
  const FrameSink sink = {
      .on_header = [&](const v1::FrameHeader& h) { return header = h, absl::OkStatus(); },
      .on_data =
          [&](std::string_view chunk) {
            EXPECT_LE(chunk.size(), 1U << 20);
            return bytes += chunk.size(), absl::OkStatus();
          },
      .on_progress = [&](double share) { progress.push_back(share); }};
  const auto info =
      client_.RenderFrame(ToMessage(View("0", "1", "1e-6", 40'000, 40, kCounts)), sink);
  ASSERT_THAT(info, IsOk());
  EXPECT_EQ(bytes, 40'000U * 40 * 4);
  EXPECT_EQ(header.width(), 40'000U);
  EXPECT_EQ(header.options().format(), v1::FORMAT_COUNTS);
  EXPECT_EQ(header.options().iterations(), 6000U);
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_EQ(progress.back(), 1);
  EXPECT_THAT(info->devices(), ElementsAre("cpu"));
  EXPECT_EQ(info->number_type(), v1::NUMBER_TYPE_FP64);
  EXPECT_EQ(info->iterations(), 6000U);
  EXPECT_EQ(info->pixel_version(), kPixelVersion);
  EXPECT_GT(info->compute_ms(), 0);
}

TEST_F(ServiceTest, LargestTilesFitAStockClient) {
  const RenderOptions noise = {
      .iterations = 300, .palette = "ff0000,00ff00,0000ff", .period = 0.001};
  EXPECT_EQ(DecodePng(Fetch(client_, TileSpec{5, "15", "7", 1024, noise}).value()).width, 1024);
  EXPECT_EQ(Fetch(client_, TileSpec{0, "0", "0", 512, kCounts})->size(), 1U << 20);
}

TEST_F(ServiceTest, BadInputGetsItsStatusAndNamesTheField) {
  const auto malformed = [](const char* field) {
    return StatusIs(StatusCode::kInvalidArgument, StartsWith(field));
  };
  EXPECT_THAT(Fetch(client_, TileSpec{3, "-1", "0"}),
              StatusIs(StatusCode::kOutOfRange, StartsWith("x")));
  EXPECT_THAT(Fetch(client_, TileSpec{3, "0", "0", 0}), malformed("size"));
  EXPECT_THAT(Fetch(client_, TileSpec{3, "0", "0", 64, {.iterations = 0}}),
              malformed("iterations"));
  EXPECT_THAT(Fetch(client_, TileSpec{3, "0", "0", 64, {.format = static_cast<Format>(9)}}),
              malformed("format"));
  EXPECT_THAT(Fetch(client_, TileSpec{3, "0", "0", 64, {.shading = static_cast<Shading>(9)}}),
              malformed("shading"));
  EXPECT_THAT(Fetch(client_, FrameSpec{.width = 1, .height = 1}), malformed("view"));
  EXPECT_THAT(Fetch(client_, View(std::string(1 << 20, '7'), "0", "1", 1, 1)), malformed("re"));
  EXPECT_EQ(client_.GetServerInfo()->activity().renders(), 0U);
}

// As a newer client would send it.
void AddField99(google::protobuf::Message& message) {
  message.GetReflection()->MutableUnknownFields(&message)->AddVarint(99, 1);
}

TEST_F(ServiceTest, AnUnknownFieldIsRefusedAtAnyDepth) {
  const auto refused = [](const std::string& type) {
    return StatusIs(StatusCode::kInvalidArgument, StartsWith("field 99 of mandel.v1." + type));
  };
  v1::RenderTileRequest tile = ToMessage(kTile);
  AddField99(*tile.mutable_options());
  EXPECT_THAT(client_.RenderTile(tile), refused("Options"));
  v1::RenderFrameRequest frame = ToMessage(View("0", "0", "1", 8, 8));
  AddField99(*frame.mutable_centre());
  EXPECT_THAT(client_.RenderFrame(frame, {}), refused("Centre"));
  v1::FindMinibrotRequest search = SearchAround({"0", "0", "1"});
  AddField99(search);
  EXPECT_THAT(client_.FindMinibrot(search), refused("FindMinibrotRequest"));
}

TEST_F(ServiceTest, ATileEchoesTheOptionsInForce) {
  const TileSpec tile = {3, "3", "2", 64, {.palette = " Gray", .period = 3}};
  const v1::Options options = client_.RenderTile(ToMessage(tile)).value().options();
  EXPECT_EQ(options.iterations(), 1750U);
  EXPECT_EQ(options.palette(), "gray");
  EXPECT_FALSE(options.has_period());
}

TEST_F(ServiceTest, CommandWritesAPictureAndARefusalLeavesItAlone) {
  const ScratchFolder folder;
  const Arguments mandel = {"client/mandel", "--server", server_.address()};
  const Arguments output = {"-o", folder.Path("tile.png")};
  ASSERT_EQ(Execute(mandel + Arguments{"tile", "3", "3", "2"} + output).status, 0);
  const std::string file = folder.Read("tile.png");
  EXPECT_EQ(DecodePng(file).record, MustPlan(TileSpec{3, "3", "2"}).record);
  for (const auto& [command, message] : std::vector<std::pair<Arguments, std::string>>{
           {{"tile", "3", "-1", "2"}, "x must be from 0 to 7"},
           {{"tile", "3", "3", "2", "--palette", "plaid"}, "palette must be"},
           {{"frame", "--re", "-0,75", "--im", "0", "--radius", "1", "--size", "9x9"},
            "re must be"}}) {
    const Ending ending = Execute(mandel + command + output);
    EXPECT_EQ(ending.status, 2);
    EXPECT_THAT(ending.err, HasSubstr(message));
  }
  EXPECT_TRUE(folder.Read("tile.png") == file);
  EXPECT_THAT(folder.Names(), ElementsAre("tile.png"));
}

TEST_F(ServiceTest, FindPrintsAViewThatRenders) {
  const Arguments mandel = {"client/mandel", "--server", server_.address()};
  const Arguments find = {"find", "--re", "0", "--im", "1", "--radius", "1e-100"};
  EXPECT_THAT(Execute(mandel + find + Arguments{"--json"}).out, HasSubstr("\"period\": 267,"));
  const std::string out = Execute(mandel + find).out;
  const Arguments command =
      absl::StrSplit(out.substr(out.find("frame --re")), absl::ByAnyChar(" \n"), absl::SkipEmpty());
  const Ending frame = Execute(mandel + command + Arguments{"--size", "33x33", "-o", "-"});
  EXPECT_EQ(DecodePng(frame.out).at(16, 16), oracle::Rgb{});
  EXPECT_NE(DecodePng(frame.out).at(0, 0), oracle::Rgb{});
  const Ending none =
      Execute(mandel + Arguments{"find", "--re", "1", "--im", "1", "--radius", "0.1"});
  EXPECT_EQ(none.status, 1);
  EXPECT_THAT(none.err, HasSubstr("no minibrot"));
}

TEST_F(ServiceTest, DeadlinesAndCancellationsStopTheWork) {
  const auto late = StatusIs(StatusCode::kDeadlineExceeded);
  EXPECT_THAT(client_.RenderTile(ToMessage(EndlessTile(1024)), absl::Milliseconds(50)), late);
  EXPECT_THAT(client_.RenderFrame(ToMessage(EndlessFrame(999, 999)), {}, absl::Milliseconds(50)),
              late);
  AwaitOpenRequests(client_, 0);
  const PendingTile tile = client_.SubmitTile(ToMessage(EndlessTile(1024)));
  AwaitOpenRequests(client_, 1);
  tile.Cancel();
  AwaitOpenRequests(client_, 0);
}

TEST_F(ServiceTest, LoadToolCountsWhatTheServerHandled) {
  const Ending load = Execute({"client/mandel-load", "--server", server_.address(), "--requests",
                               "60", "--size", "64", "--zoom", "0-6", "--verify", "--json"});
  ASSERT_EQ(load.status, 0) << load.err;
  EXPECT_THAT(load.out, testing::ContainsRegex("\"requests\": *60,"));
  EXPECT_EQ(client_.GetServerInfo()->activity().requests(), 60U);
}

TEST(ServerTest, BusyServerAsksForARetry) {
  const ServerProcess server(kCpuServer + Arguments{"--max-queued", "1"});
  const Client client = ClientOf(server, 3);
  const PendingTile blocker = client.SubmitTile(ToMessage(EndlessTile(1024)));
  AwaitOpenRequests(client, 1);
  EXPECT_THAT(Fetch(client, kTile), StatusIs(StatusCode::kResourceExhausted));
  EXPECT_EQ(client.GetServerInfo()->activity().requests(), 1U + 3) << "Only a pushback is retried";
}

TEST(ServerTest, StalledReaderLosesItsFrameAtTheTimeout) {
  const ServerProcess server(kCpuServer + Arguments{"--frame-timeout", "1s"});
  const Client watcher = ClientOf(server);
  const auto stall = [&](std::string_view) {
    AwaitOpenRequests(watcher, 0);
    return absl::OkStatus();
  };
  EXPECT_THAT(ClientOf(server).RenderFrame(ToMessage(View("9", "0", "1", 16'384, 16'384, kCounts)),
                                           {.on_data = stall}),
              testing::Not(IsOk()));
}

TEST(ServerTest, FlagsComeFromTheEnvironmentTooAndOtherVariablesAreIgnored) {
  const ServerProcess server(
      Arguments{"env", "MANDEL_MAX_ITERATIONS= 1e3", "MANDEL_THREADS=9", "MANDEL_PORT=tcp://x"} +
      kCpuServer + Arguments{"--threads", "03"});
  EXPECT_THAT(server.ready_line(),
              testing::MatchesRegex("ready grpc=127.0.0.1:[0-9]+ .*devices=cpu"));
  const v1::GetServerInfoResponse info = ClientOf(server).GetServerInfo().value();
  EXPECT_EQ(info.limits().max_iterations(), 1000U);
  EXPECT_EQ(info.devices(0).threads(), 3U);
  EXPECT_THAT(info.palettes(), testing::IsSupersetOf({"dusk", "cosine", "gray"}));
}

TEST(ServerTest, BadFlagIsNamed) {
  for (const Arguments& flag : std::vector<Arguments>{{"--threads", "0"},
                                                      {"--cache-mb", "1,5"},
                                                      {"--tile-timeout", "soon"},
                                                      {"--grpc-listen", "127.0.0.1:65536"},
                                                      {"--devices", "gpu"},
                                                      {"--colour"}}) {
    const Ending ending = Execute(kServer + flag);
    EXPECT_EQ(ending.status, 2);
    EXPECT_THAT(ending.err, HasSubstr(flag[0]));
  }
  EXPECT_THAT(Execute(Arguments{"env", "MANDEL_THREADS=x"} + kServer).err,
              HasSubstr("MANDEL_THREADS must be"));
}

TEST(ServerTest, EachStopSignalEndsItCleanly) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, the test itself would pass on an ignored hang-up.
    ServerProcess server(Arguments{"env", "--default-signal"} + kCpuServer);
    server.Signal(signal);
    EXPECT_EQ(server.Wait().status, 0) << signal;
  }
}

TEST(ServerTest, ClientOfTheHttpPortIsToldSo) {
  const ServerProcess server(kCpuServer);
  const Client client = Client::Create({.server = server.http_address()}).value();
  EXPECT_THAT(client.GetServerInfo().status().message(), HasSubstr("is an HTTP port"));
}

TEST(ServerTest, PortInUseIsAnError) {
  const ServerProcess first(kCpuServer);
  const Ending second = Execute(kCpuServer + Arguments{"--grpc-listen", first.address()});
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("the port is in use"));
}

TEST(ServerTest, NamedGpuThatIsMissingIsFatalButAutoFallsBack) {
  const Arguments no_gpu =
      Arguments{"env", "CUDA_VISIBLE_DEVICES=", "CUDA_EMULATOR_DRIVER_VERSION=0"} + kServer;
  const Ending named = Execute(no_gpu + Arguments{"--devices", "cuda"});
  EXPECT_EQ(named.status, 1);
  EXPECT_THAT(named.err,
              testing::ContainsRegex("no GPU is usable: .*NVIDIA driver.*--devices cpu"));
  ServerProcess automatic(no_gpu);
  EXPECT_THAT(automatic.ready_line(), testing::EndsWith("devices=cpu"));
  automatic.Signal(SIGINT);
  EXPECT_THAT(automatic.Wait().err, HasSubstr("no GPU is usable"));
}

TEST(ServerTest, SigtermFinishesAcceptedWorkAndExitsZero) {
  ServerProcess server(kCpuServer + Arguments{"--memory-mb", "4"});
  size_t bytes = 0;
  const auto signal_at_first_chunk = [&](std::string_view chunk) {
    if (bytes == 0) server.Signal(SIGTERM);
    bytes += chunk.size();
    return absl::OkStatus();
  };
  EXPECT_THAT(ClientOf(server).RenderFrame(ToMessage(View("9", "0", "1", 4096, 4096, kCounts)),
                                           {.on_data = signal_at_first_chunk}),
              IsOk());
  EXPECT_EQ(bytes, 4096U * 4096 * 4);
  const Ending ending = server.Wait();
  EXPECT_EQ(ending.status, 0) << ending.err;
  EXPECT_EQ(ending.out, "");
}

TEST(ServerTest, CudaErrorFailsOpenRequestsAndExitsOne) {
  ServerProcess server(Arguments{"env", "CUDA_EMULATOR_FAIL_LAUNCH=300"} + kEmulatedServer);
  EXPECT_THAT(server.ready_line(), testing::EndsWith("devices=cuda:0"));
  const Client client = ClientOf(server);
  EXPECT_THAT(client.RenderTile(ToMessage(kTile))->info().devices(), ElementsAre("cuda:0"));
  EXPECT_THAT(Fetch(client, EndlessFrame(8, 8)),
              StatusIs(StatusCode::kUnavailable, HasSubstr("cudaErrorIllegalAddress")));
  const Ending ending = server.Wait();
  EXPECT_EQ(ending.status, 1);
  EXPECT_THAT(ending.err, HasSubstr("GPU cuda:0 failed"));
}

}  // namespace
}  // namespace mandel
