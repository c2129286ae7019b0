// Runs a program from a table of its flags and subcommands: reads the arguments, prints help, the
// version or an error, and picks the exit status. Call it once, from main.

#ifndef MANDEL_PROGRAM_COMMAND_LINE_H_
#define MANDEL_PROGRAM_COMMAND_LINE_H_

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"

namespace mandel::cli {

struct Flag {
  // Takes the flag's text. An error's message says what is allowed, as in "must be a number"; the
  // flag's name and text are added to it.
  using Reader = std::function<absl::Status(std::string_view text)>;

  // "--size", "-o,--output", or a name with no dash for a positional argument.
  std::string names;
  // What help calls the value. Empty for a switch or a positional argument.
  std::string value;
  std::string help;
  // Called if the flag is given, with the last text if it is given twice.
  Reader read;
  bool required = false;
  // An environment variable that stands in for the flag.
  std::string environment;
};

using Flags = std::vector<Flag>;

struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  // A program's own flags may also follow its subcommand.
  Flags flags;
  // Runs once the flags are read. Unset if there are subcommands.
  std::function<absl::Status()> run;
  std::vector<Command> subcommands;
};

// Returns the exit status: 0 for success, 2 for bad usage or a refused request, otherwise 1.
int RunProgram(const Command& program, int argc, char** argv);

// Whether `status` blames the request, so that sending it again cannot help.
bool IsRefusal(const absl::Status& status);

// Joins groups of flags, in order.
Flags Join(const std::vector<Flags>& groups);

// A reader that gives `use` what `parse` makes of the text. `parse` returns an absl::StatusOr.
template <typename Parse, typename Use>
Flag::Reader Read(Parse parse, Use use) {
  return [parse = std::move(parse), use = std::move(use)](std::string_view text) {
    auto value = parse(text);
    if (!value.ok()) return value.status();
    use(*std::move(value));
    return absl::OkStatus();
  };
}

// Readers that assign to `target`, which must outlive them.
template <typename Parse, typename T>
Flag::Reader ReadInto(Parse parse, T& target) {
  return Read(std::move(parse), [&target](auto value) { target = std::move(value); });
}
Flag::Reader ReadText(std::string& target);
Flag::Reader ReadSwitch(bool& target);

}  // namespace mandel::cli

#endif  // MANDEL_PROGRAM_COMMAND_LINE_H_
