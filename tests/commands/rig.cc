#include "tests/commands/rig.h"

#include <cstdlib>
#include <filesystem>

#include "absl/strings/str_format.h"

namespace mandel {

std::unique_ptr<ServerProcess> StartServer(const Arguments& flags) {
  return std::make_unique<ServerProcess>(Arguments{std::getenv("SERVER"), "--devices", "cpu"} +
                                         flags);
}

std::unique_ptr<Process> RestartServer(const std::string& address, const Arguments& flags) {
  auto server = std::make_unique<Process>(Arguments{std::getenv("SERVER"), "--devices", "cpu",
                                                    "--grpc-listen", address, "--http-listen",
                                                    "127.0.0.1:0"} +
                                          flags);
  EXPECT_THAT(server->ReadLine(), testing::StartsWith("ready"));
  return server;
}

std::string FramePath(const std::string& folder, int number) {
  return absl::StrFormat("%s/frame-%06d.png", folder, number);
}

Ending CommandTest::Run(const std::string& script, const std::string& server) const {
  return Shell(script, folder_, server).Wait();
}

const std::string& CommandTest::address() {
  if (!server_) server_ = StartServer();
  return server_->address();
}

void CommandTest::ExpectSameFile(const std::string& first, const std::string& second) {
  ASSERT_THAT(Run("mandel " + first + " -o a.png && mandel " + second + " -o b.png"), Exits(0, ""));
  EXPECT_EQ(Decode("a.png").record, Decode("b.png").record);
  EXPECT_TRUE(folder_.Read("a.png") == folder_.Read("b.png")) << second;
}

std::string CommandTest::WithFfmpeg(const std::string& script) const {
  std::filesystem::create_directory(folder_.Path("bin"));
  folder_.Write("bin/ffmpeg", R"(#!/bin/sh
for last; do :; done
case $* in *concat*) sed -n 's/^file file://p' | xargs cat >"$last"; exit; esac
)" + script + "\n");
  return "chmod +x bin/ffmpeg; PATH=\"$PWD/bin:$PATH\"; ";
}

oracle::Picture CommandTest::Decode(const std::string& name) const {
  return oracle::DecodePng(folder_.Read(name));
}

std::map<std::string, std::string> CommandTest::Files(const std::string& folder) const {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder_.Path(folder))) {
    const std::filesystem::path name = entry.path().filename();
    files[name] = folder_.Read(folder / name);
  }
  return files;
}

}  // namespace mandel
