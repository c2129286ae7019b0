// Runs `mandel` from a shell in a scratch folder, against real servers.

#ifndef MANDEL_TESTS_COMMANDS_RIG_H_
#define MANDEL_TESTS_COMMANDS_RIG_H_

#include <map>
#include <memory>
#include <string>

#include "gtest/gtest.h"
#include "tests/oracle/picture.h"
#include "tests/rig/process.h"
#include "tests/rig/scratch_folder.h"
#include "tests/rig/shell.h"

namespace mandel {

// The program $SERVER, on the CPU.
std::unique_ptr<ServerProcess> StartServer(const Arguments& flags = {});

// The same, on the address of one that has ended.
std::unique_ptr<Process> RestartServer(const std::string& address, const Arguments& flags = {});

// Where a zoom puts frame `number`, from 1.
std::string FramePath(const std::string& folder, int number);

class CommandTest : public testing::Test {
 protected:
  // The script calls a server that starts on first use, unless it is given another.
  Ending Run(const std::string& script) { return Run(script, address()); }
  Ending Run(const std::string& script, const std::string& server) const;
  const std::string& address();

  // Runs two subcommands into a.png and b.png, and compares those, record and all.
  void ExpectSameFile(const std::string& first, const std::string& second);

  // Makes `script` the ffmpeg of whatever follows the result. Its output file is $last. Whatever
  // the script, it joins a film's parts by putting one after another.
  std::string WithFfmpeg(const std::string& script = R"(cat >"$last")") const;

  oracle::Picture Decode(const std::string& name) const;
  // The contents of each file in a folder, hidden ones included.
  std::map<std::string, std::string> Files(const std::string& folder) const;

  const ScratchFolder folder_;

 private:
  std::unique_ptr<ServerProcess> server_;
};

}  // namespace mandel

#endif  // MANDEL_TESTS_COMMANDS_RIG_H_
