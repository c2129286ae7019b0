#include "program/command_line.h"

#include <openssl/crypto.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "program/console.h"
#include "program/open_files.h"
#include "program/status_macros.h"
#include "program/text.h"
#include "program/version.h"

namespace mandel::cli {
namespace {

// CLI11 splits the arguments and writes the help. Values are converted and errors worded here,
// since its numbers may be octal or hex and its messages repeat the user's text in full.
// For gRPC's poller, a name lookup, a connection, an output and a child's pipe.
constexpr int kLeastFreeFiles = 12;

class CommandParser {
 public:
  explicit CommandParser(const Command& program)
      : program_(program), app_(program.summary, program.name) {
    app_.set_version_flag("--version", absl::StrCat(program.name, " ", kVersion));
    app_.require_subcommand(0, 1)->allow_extras()->footer(program.examples);
    app_.get_formatter()->enable_footer_formatting(false);
    for (const Flag& flag : program.flags) Add(app_, flag)->envname(flag.environment);
    for (const Command& command : program.subcommands) {
      CLI::App& app = *app_.add_subcommand(command.name, command.summary);
      app.footer(command.examples)->set_version_flag("--version", app_.version());
      for (const Flag& flag : command.flags) Add(app, flag);
      for (const Flag& flag : program.flags) Add(app, flag);
    }
  }

  absl::Status Run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
      return Print(app_.help());
    } catch (const CLI::CallForVersion&) {
      return Print(app_.version() + "\n");
    } catch (const CLI::ParseError& error) {
      return Misuse(absl::StrReplaceAll(error.what(), {{"was given a disallowed flag override",
                                                        "is a switch, and takes no value"}}));
    }
    RETURN_IF_ERROR(ReadFlags());
    RETURN_IF_ERROR(NeedOpenFiles(kLeastFreeFiles));
    if (program_.subcommands.empty()) return program_.run();
    for (const Command& command : program_.subcommands) {
      if (app_.got_subcommand(command.name)) return command.run();
    }
    const auto name = [](std::string* out, const Command& command) { *out += command.name; };
    return Misuse(
        absl::StrCat("a command is required: ", absl::StrJoin(program_.subcommands, ", ", name)));
  }

 private:
  struct Binding {
    const Flag* flag;
    const CLI::App* app;
    const CLI::Option* option;
  };

  CLI::Option* Add(CLI::App& app, const Flag& flag) {
    const bool is_switch = flag.names.starts_with('-') && flag.value.empty();
    CLI::Option* option = is_switch ? app.add_flag(flag.names)->disable_flag_override()
                                    : app.add_option(flag.names)->type_name(flag.value);
    option->description(flag.help);
    if (option->nonpositional()) option->take_last();
    bindings_.push_back({&flag, &app, option});
    return option;
  }

  // The variable if the option's text came from there, and otherwise the flag.
  static std::string Source(const Flag& flag, const CLI::Option& option) {
    const char* text = std::getenv(flag.environment.c_str());
    return text != nullptr && text == option.results().back() ? flag.environment
                                                              : option.get_name();
  }

  absl::Status ReadFlags() const {
    // In `--re --im 0`, CLI11 takes "--im" for the value.
    for (const auto& [flag, app, option] : bindings_) {
      if (option->count() == 0 || !option->results().back().starts_with("--")) continue;
      if (app->get_option_no_throw(option->results().back()) != nullptr) {
        return Misuse(absl::StrCat(option->get_name(), " needs a value"));
      }
    }
    for (const std::string& extra : app_.remaining(/*recurse=*/true)) {
      if (extra == "--") continue;
      return Misuse(absl::StrCat(extra.starts_with("--") ? "unknown flag " : "unexpected argument ",
                                 text::Quote(extra)));
    }
    for (const auto& [flag, app, option] : bindings_) {
      if (option->count() == 0) {
        if (!flag->required || !app->parsed()) continue;
        return Misuse(absl::StrCat(option->get_name(), " is required"));
      }
      const std::string& text = option->results().back();
      if (const absl::Status status = flag->read(text); !status.ok()) {
        return absl::InvalidArgumentError(absl::StrCat(
            Source(*flag, *option), " ", status.message(), ", not ", text::Quote(text)));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Misuse(std::string_view problem) const {
    std::string command = program_.name;
    for (const CLI::App* app : app_.get_subcommands()) command += " " + app->get_name();
    return absl::InvalidArgumentError(absl::StrCat(problem, ". See `", command, " --help`."));
  }

  const Command& program_;
  CLI::App app_;
  std::vector<Binding> bindings_;
};

}  // namespace

int RunProgram(const Command& program, int argc, char** argv) {
  // A closed pipe or a file size limit is then an error from write(), to clean up after and report.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // gRPC's threads outlive main, and OpenSSL's clean-up at exit would free what they still hold.
  // This works only before any other use of OpenSSL.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);

  absl::Status status;
  try {
    status = CommandParser(program).Run(argc, argv);
  } catch (const std::system_error& error) {  // As when a thread cannot be started.
    status = absl::UnknownError(
        absl::StrCat("the system refused: ", error.what(), ". Check the limits in `ulimit -a`"));
  }
  if (status.ok()) return 0;
  absl::FPrintF(stderr, "%s: %s\n", program.name, Explain(status));
  return IsRefusal(status) ? 2 : 1;
}

bool IsRefusal(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsOutOfRange(status) ||
         absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status);
}

Flags Join(const std::vector<Flags>& groups) {
  Flags flags;
  for (const Flags& group : groups) flags.insert(flags.end(), group.begin(), group.end());
  return flags;
}

Flag::Reader ReadText(std::string& target) {
  return [&target](std::string_view text) {
    target = text;
    return absl::OkStatus();
  };
}

Flag::Reader ReadSwitch(bool& target) {
  return [&target](std::string_view) {
    target = true;
    return absl::OkStatus();
  };
}

}  // namespace mandel::cli
