// What tools/progress.sh makes of Bazel's output.

#include <gtest/gtest.h>

#include "tests/tools/sandbox.h"

namespace mandel {
namespace {

TEST(ProgressTest, SaysWhatIsCompiledAndHowLongIsLeftAndPassesErrorsOn) {
  const Sandbox sandbox;
  sandbox.CheckOut("tools/progress.sh");
  // Each line moves the clock on by 20 seconds.
  const Sandbox::Result result = sandbox.Run(R"(
source tools/progress.sh
unset SECONDS
read() { SECONDS=$((SECONDS + 20)) && builtin read "$@"; }
show_progress <<'END'
[3 / 9] Writing file server/plan/plan_unit.cc
[20 / 1,020] Compiling kernels/cpu/patch_run.cc; 1s linux-sandbox
[220 / 1,020] Compiling server/plan/plan_unit.cc; 3s linux-sandbox
[620 / 1,020] Compiling server/rpc/rpc_unit.cc; 3s linux-sandbox
server/rpc/call.cc:1:1: error: oops
END)");
  EXPECT_EQ(result.output,
            "Compiling kernels/cpu: step 20 of 1020\n"
            "Compiling server/plan: step 220 of 1020, about 80 seconds left\n"
            "Compiling server/rpc: step 620 of 1020, about 30 seconds left\n"
            "server/rpc/call.cc:1:1: error: oops\n");
}

}  // namespace
}  // namespace mandel
