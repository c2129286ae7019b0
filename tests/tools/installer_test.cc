// How tools/environment.sh finds or fetches a conda installer.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "tests/tools/file_server.h"
#include "tests/tools/sandbox.h"

namespace mandel {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// Says that it ran, and installs a program `tool` that prints the last package asked for.
constexpr char kFakeInstaller[] = R"(
echo "ran ${0##*/}"
package=${*: -1}
while [[ $1 != --prefix ]]; do shift; done
mkdir -p "$2/bin"
echo "echo $package" >"$2/bin/tool"
chmod +x "$2/bin/tool")";

constexpr char kUpgrade[] = "sed -i s/tool=1/tool=2/ tools/environments/build.yml";

class InstallerTest : public ::testing::Test {
 protected:
  InstallerTest() {
    sandbox_.CheckOut("tools/environment.sh");
    std::filesystem::create_directory(sandbox_.checkout() / "tools/environments");
    std::ofstream(sandbox_.checkout() / "tools/environments/build.yml")
        << "dependencies:\n  - tool=1  # why\n";
  }

  void Install(const std::string& installer, const std::string& body = kFakeInstaller) {
    Sandbox::WriteScript(sandbox_.programs() / installer, body);
  }

  // Unless `settings` say otherwise, a download would go to a server with no files.
  Sandbox::Result RunTool(const std::string& settings = "") {
    return sandbox_.Run("set -euo pipefail; MANDEL_MICROMAMBA_URL=" + empty_server_.Url("/none") +
                        "\n" + settings +
                        "\nroot=$PWD; source tools/environment.sh; use_environment "
                        "build; tool");
  }

  Sandbox sandbox_;
  FileServer empty_server_{{}};
};

TEST_F(InstallerTest, PrefersMicromambaThenMambaThenConda) {
  for (const std::string installer : {"conda", "mamba", "micromamba"}) {
    Install(installer);
    const Sandbox::Result result = RunTool("rm -rf ~/.cache");
    EXPECT_THAT(result.output, HasSubstr("ran " + installer));
    EXPECT_THAT(result.output, HasSubstr("tool=1"));
  }
  EXPECT_EQ(empty_server_.requests(), 0);
}

TEST_F(InstallerTest, InstallsAgainOnlyWhenTheFileChanges) {
  Install("micromamba");
  ASSERT_EQ(RunTool().status, 0);
  EXPECT_EQ(RunTool().output, "tool=1\n");
  EXPECT_THAT(RunTool(kUpgrade).output, HasSubstr("tool=2"));
}

TEST_F(InstallerTest, AnInstallThatFailedHalfwayIsRedone) {
  Install("micromamba", kFakeInstaller + std::string("; exit 1"));
  EXPECT_NE(RunTool().status, 0);
  Install("micromamba");
  EXPECT_THAT(RunTool().output, HasSubstr("ran micromamba"));
}

TEST_F(InstallerTest, ADriverThatIsTooOldDoesNotStopTheInstall) {
  Install("micromamba",
          std::string("[[ $CONDA_OVERRIDE_CUDA == 13.* ]] || exit 1") + kFakeInstaller);
  EXPECT_THAT(RunTool("export CONDA_OVERRIDE_CUDA=12.4").output, HasSubstr("tool=1"));
}

TEST_F(InstallerTest, ACachePathWithASpaceIsRefusedWithTheCure) {
  const Sandbox::Result result = RunTool("XDG_CACHE_HOME=\"$HOME/a b\"");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, HasSubstr("Set XDG_CACHE_HOME"));
}

// The parameter is the only download program that the computer has.
class DownloadTest : public InstallerTest, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    std::filesystem::remove(sandbox_.programs() / (GetParam() == "curl" ? "wget" : "curl"));
    if (!exists(sandbox_.programs() / GetParam())) GTEST_SKIP() << "needs " << GetParam();
    std::ofstream(sandbox_.checkout() / "release") << release_;
    checksum_ = sandbox_.Run("sha256sum release").output.substr(0, 64);
  }

  Sandbox::Result RunToolFrom(const FileServer& server, const std::string& settings = "") {
    return RunTool(settings + "\nMANDEL_MICROMAMBA_URL=" + server.Url("/micromamba"));
  }

  std::string release_ = std::string("#!/usr/bin/env bash") + kFakeInstaller;
  std::string checksum_;
};

TEST_P(DownloadTest, MicromambaIsFetchedOnceWhereThereIsNoInstaller) {
  const FileServer server({{"/micromamba", release_}, {"/micromamba.sha256", checksum_}});
  EXPECT_THAT(RunToolFrom(server).output, HasSubstr("tool=1"));
  EXPECT_THAT(RunToolFrom(server, kUpgrade).output, HasSubstr("tool=2"));
  EXPECT_EQ(server.requests(), 2);
}

TEST_P(DownloadTest, ADamagedDownloadIsNeitherRunNorKept) {
  const FileServer server({{"/micromamba", release_ + "\n"}, {"/micromamba.sha256", checksum_}});
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Sandbox::Result result = RunToolFrom(server);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.output, HasSubstr("does not match its checksum"));
    EXPECT_THAT(result.output, Not(HasSubstr("ran micromamba")));
  }
}

TEST_P(DownloadTest, AMissingChecksumIsAnErrorThatGivesTheCure) {
  const FileServer server({{"/micromamba", release_}});
  const Sandbox::Result result = RunToolFrom(server);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, HasSubstr("micromamba.sha256. Install micromamba, mamba or conda"));
}

INSTANTIATE_TEST_SUITE_P(With, DownloadTest, ::testing::Values("curl", "wget"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace mandel
