// The verdicts of gpu-check/check, with small scripts in the place of the programs that it runs.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "tests/tools/sandbox.h"

namespace mandel {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

// Gives its devices as its address, so that the client below knows who "rendered".
constexpr char kServer[] = R"(
[[ $1 == --devices ]] || exit 0
mkfifo ~/idle$$
trap 'exit 0' TERM
echo "ready grpc=$2 devices=$2"
read -r -t 30 <>~/idle$$)";

constexpr char kClient[] = R"([[ $3 == info ]] || echo pixels >"${*: -1}")";

class GpuCheckTest : public ::testing::Test {
 protected:
  GpuCheckTest() {
    for (const auto& script : std::filesystem::directory_iterator("deploy/gpu-check")) {
      sandbox_.CheckOut(script);
    }
    create_directory(bin_);
    Sandbox::WriteScript(bin_ / "mandel-server", kServer);
    Sandbox::WriteScript(bin_ / "mandel", kClient);
    Sandbox::WriteScript(bin_ / "device_test", "echo '[       OK ] Suite.Test'");
    Sandbox::WriteScript(bin_ / "bench", "echo '| a row of timings'");
    Sandbox::WriteScript(sandbox_.programs() / "nvidia-smi", "true");
    Sandbox::WriteScript(sandbox_.programs() / "compute-sanitizer", R"(exec "${@:5}")");
  }

  Sandbox::Result Check() const { return sandbox_.Run("OUT=logs deploy/gpu-check/check"); }
  std::string Summary() const { return sandbox_.Run("cat logs/summary.txt").output; }
  std::string Archived() const { return sandbox_.Run("tar tzf logs/logs.tar.gz").output; }

  Sandbox sandbox_;
  std::filesystem::path bin_ = sandbox_.checkout() / "deploy/gpu-check/bin";
};

TEST_F(GpuCheckTest, PassesWhenEveryStepDoes) {
  const Sandbox::Result result = Check();
  EXPECT_EQ(result.status, 0) << result.output;
  EXPECT_THAT(Summary(), ContainsRegex("a row of timings.*\ngpu-check passed in [0-9]+ s\n$"));
  EXPECT_EQ(sandbox_.Run("ls logs").output, "logs.tar.gz\nsummary.txt\n");
  EXPECT_THAT(Archived(), testing::MatchesRegex("([a-z./-]+\n)+"));
}

TEST_F(GpuCheckTest, KilledAmongTheTimingsItLeavesTheRowsAndLogsSoFar) {
  Sandbox::WriteScript(bin_ / "bench", R"sh(
echo a row of timings
grep -q -m1 'a row' < <(tail -f -n +1 --pid $$ logs/summary.txt)
kill -KILL "$(<~/check.pid)")sh");
  sandbox_.Run("OUT=logs TMPDIR=~ deploy/gpu-check/check & echo $! >~/check.pid; wait");
  EXPECT_THAT(Summary(), ContainsRegex("cut short.*PASS +gpu-tests.*a row of timings\n$"));
  EXPECT_THAT(Archived(), HasSubstr("logs/gpu-tests.log"));
}

TEST_F(GpuCheckTest, ASanitizerThatCannotAttachIsUnavailableAndNoFailure) {
  Sandbox::WriteScript(sandbox_.programs() / "compute-sanitizer",
                       "echo '========= Error: Device not supported. See the manual'; exit 1");
  EXPECT_EQ(Check().status, 0);
  EXPECT_THAT(Summary(), ContainsRegex("UNAVAILABLE +memcheck .*Device not supported"));
}

TEST_F(GpuCheckTest, OneDifferentPictureFailsItsStepAndLaterStepsStillRun) {
  Sandbox::WriteScript(bin_ / "mandel", kClient + std::string(R"(
if [[ ${*: -1} == */cuda/fp64-region.png ]]; then echo more >>"${*: -1}"; fi)"));
  const Sandbox::Result result = Check();
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, HasSubstr("DIFFERENT: fp64-region.png"));
  EXPECT_THAT(result.output, ContainsRegex("PASS +timings"));
  EXPECT_THAT(Archived(), HasSubstr("actual/fp64-region.png"));
  EXPECT_THAT(result.output, HasSubstr("FAILED: 1 of"));
}

TEST_F(GpuCheckTest, SkippedGpuTestsAreNoPass) {
  Sandbox::WriteScript(bin_ / "device_test", "echo '[  SKIPPED ] Suite.Test'");
  EXPECT_THAT(Check().output, ContainsRegex("FAIL +gpu-tests"));
}

TEST_F(GpuCheckTest, ASanitizerFindingFailsThoughTheTestsPass) {
  Sandbox::WriteScript(sandbox_.programs() / "compute-sanitizer",
                       R"("${@:5}"; [[ $2 != racecheck ]])");
  EXPECT_THAT(Check().output, ContainsRegex("FAIL +racecheck.*PASS +synccheck"));
}

TEST_F(GpuCheckTest, WithNoGpuTheCpuHalfRunsAndThenItFails) {
  if (sandbox_.Run("compgen -G '/dev/nvidia[0-9]*' || [[ -e /dev/dxg ]]").status == 0) {
    GTEST_SKIP() << "this machine has a GPU";
  }
  Sandbox::WriteScript(
      bin_ / "mandel-server",
      std::string("[[ $2 != cuda ]] || { echo no driver >&2; exit 1; }") + kServer);
  const Sandbox::Result result = Check();
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, ContainsRegex("PASS +render-cpu.*no driver.*has no NVIDIA GPU"));
}

}  // namespace
}  // namespace mandel
