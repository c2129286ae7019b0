// A scratch computer for testing shell scripts: an empty home, a checkout whose path has a space,
// and the system's programs except conda installers. Use a Sandbox from one thread.

#ifndef MANDEL_TESTS_TOOLS_SANDBOX_H_
#define MANDEL_TESTS_TOOLS_SANDBOX_H_

#include <filesystem>
#include <string>

namespace mandel {

class Sandbox {
 public:
  struct Result {
    int status;
    std::string output;  // Standard output and standard error.
  };

  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  const std::filesystem::path& checkout() const { return checkout_; }
  // The only folder on PATH.
  const std::filesystem::path& programs() const { return programs_; }

  // Copies one of the test's data files to the same place in the checkout.
  void CheckOut(const std::filesystem::path& file) const;

  static void WriteScript(const std::filesystem::path& file, const std::string& body);

  // Runs Bash commands in the checkout, with only HOME and PATH in their environment.
  Result Run(const std::string& commands) const;

 private:
  std::filesystem::path top_;
  std::filesystem::path checkout_;
  std::filesystem::path programs_;
};

}  // namespace mandel

#endif  // MANDEL_TESTS_TOOLS_SANDBOX_H_
