// The last line and exit status of .ci/run, given what `./run test` and `./run lint` report.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/tools/sandbox.h"

namespace mandel {
namespace {

using ::testing::EndsWith;
using ::testing::FieldsAre;

constexpr char kAllPass[] =
    "echo Test cases: finished with 7 passing and 0 failing out of 7 test cases";

// The arguments are the commands that stand in for the two steps.
Sandbox::Result RunCi(const std::string& test, const std::string& lint = "true") {
  const Sandbox sandbox;
  sandbox.CheckOut(".ci/run");
  Sandbox::WriteScript(sandbox.checkout() / "run",
                       "case $1 in test) " + test + " ;; lint) " + lint + " ;; esac");
  return sandbox.Run(".ci/run");
}

TEST(CiTest, PassesWhenTestsAndLintDo) {
  EXPECT_THAT(RunCi(kAllPass), FieldsAre(0, EndsWith("\n7 passed, 0 failed\n")));
}

TEST(CiTest, CountsFailingCasesAndNotSkippedOnes) {
  EXPECT_THAT(RunCi("echo Test cases: finished with 12 passing, 1 skipped and 20 failing out of 33 "
                    "test cases; exit 3"),
              FieldsAre(1, EndsWith("\n12 passed, 20 failed\n")));
}

TEST(CiTest, ABrokenBuildIsAFailureEvenIfEveryCaseThatRanPassed) {
  EXPECT_THAT(RunCi(kAllPass + std::string("; exit 1")),
              FieldsAre(1, EndsWith("\n7 passed, 1 failed\n")));
}

TEST(CiTest, ALintFindingIsAFailure) {
  EXPECT_THAT(RunCi(kAllPass, "false"), FieldsAre(1, EndsWith("\n7 passed, 1 failed\n")));
}

TEST(CiTest, RunningNoTestIsAFailure) {
  EXPECT_THAT(RunCi("true"), FieldsAre(1, "0 passed, 1 failed\n"));
}

}  // namespace
}  // namespace mandel
