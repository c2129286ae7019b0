#include "tests/tools/sandbox.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "tests/rig/process.h"

namespace mandel {
namespace {

namespace fs = std::filesystem;

// Not under TEST_TMPDIR: the scripts refuse a home whose path has a space, and that one may.
fs::path CreateScratchFolder() {
  std::string path = "/tmp/mandel-scripts-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) throw std::system_error(errno, std::system_category());
  return path;
}

}  // namespace

Sandbox::Sandbox()
    : top_(CreateScratchFolder()), checkout_(top_ / "my checkout"), programs_(top_ / "bin") {
  for (const fs::path& folder : {checkout_, programs_, top_ / "home"}) fs::create_directory(folder);
  for (const char* folder : {"/usr/bin", "/bin"}) {
    for (const fs::path& program : fs::directory_iterator(folder)) {
      const fs::path name = program.filename();
      if (name == "micromamba" || name == "mamba" || name == "conda") continue;
      std::error_code already_linked;
      fs::create_symlink(program, programs_ / name, already_linked);
    }
  }
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(top_, ignored);
}

void Sandbox::CheckOut(const fs::path& file) const {
  fs::create_directories(checkout_ / file.parent_path());
  fs::copy_file(file, checkout_ / file);
}

void Sandbox::WriteScript(const fs::path& file, const std::string& body) {
  fs::remove(file);  // Never write through a link to a system program.
  std::ofstream(file) << "#!/usr/bin/env bash\n" << body << "\n";
  fs::permissions(file, fs::perms::owner_all);
}

Sandbox::Result Sandbox::Run(const std::string& commands) const {
  WriteScript(top_ / "commands", commands);
  const Ending ending =
      Execute({"env", "-i", "-C", checkout_, "HOME=" + (top_ / "home").string(),
               "PATH=" + programs_.string(), "bash", "-c", R"(exec "$0" 2>&1)", top_ / "commands"});
  return {ending.status, ending.out};
}

}  // namespace mandel
