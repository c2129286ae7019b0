#include "client/output_file.h"

#include <stop_token>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/rig/scratch_folder.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using testing::ElementsAre;

TEST(OutputFileTest, ReplacesTheEarlierFileOnlyAtCommit) {
  const ScratchFolder folder;
  folder.Write("out", "earlier");
  const auto file = OutputFile::Open(folder.Path("out")).value();
  EXPECT_THAT(file->Write("la"), IsOk());
  EXPECT_THAT(file->Sink().on_data("ter"), IsOk());
  EXPECT_EQ(folder.Read("out"), "earlier");
  EXPECT_THAT(file->Commit(), IsOk());
  EXPECT_EQ(folder.Read("out"), "later");
  EXPECT_THAT(folder.Names(), ElementsAre("out"));
}

TEST(OutputFileTest, LeavesNothingIfDroppedOrStopped) {
  const ScratchFolder folder;
  EXPECT_THAT(OutputFile::Open(folder.Path("dropped")).value()->Write("part"), IsOk());
  std::stop_source stop;
  const auto file = OutputFile::Open(folder.Path("stopped"), stop.get_token()).value();
  stop.request_stop();
  EXPECT_THAT(folder.Names(), testing::IsEmpty());
  EXPECT_THAT(file->Commit(), StatusIs(absl::StatusCode::kCancelled));
}

TEST(OutputFileTest, FailsAtOnceWhereItCannotWrite) {
  const ScratchFolder folder;
  EXPECT_THAT(OutputFile::Open(folder.Path("absent/out")).status().message(),
              testing::HasSubstr("No such file"));
}

}  // namespace
}  // namespace mandel
