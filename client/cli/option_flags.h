// The render options of `mandel`: the shared flags, palette files, and what --from reads.

#ifndef MANDEL_CLIENT_CLI_OPTION_FLAGS_H_
#define MANDEL_CLIENT_CLI_OPTION_FLAGS_H_

#include <map>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "mandel/v1/renderer.pb.h"
#include "program/command_line.h"

namespace mandel::cli {

struct OptionArguments {
  v1::Options options;
  std::set<std::string> given;  // Such as "--period".
  std::string palette_file;
  bool is_auto = false;
};

// `arguments` must outlive the flags.
Flags OptionFlags(OptionArguments& arguments);
Flag AutoFlag(OptionArguments& arguments);

// Takes each option that no flag gave, --auto included, from `stored`, which is as in a Location.
absl::StatusOr<v1::Options> ResolveOptions(const OptionArguments& arguments,
                                           const std::map<std::string, std::string>& stored = {});

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_OPTION_FLAGS_H_
