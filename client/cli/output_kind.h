// An output is what its name says.

#ifndef MANDEL_CLIENT_CLI_OUTPUT_KIND_H_
#define MANDEL_CLIENT_CLI_OUTPUT_KIND_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/cli/option_flags.h"
#include "formats/location/location.h"
#include "program/command_line.h"

namespace mandel::cli {

// What is put around the bytes of a reply.
enum class Container : uint8_t { kNone, kNpy, kExr };

// The required flag -o of a picture. It refuses the names of formats that a picture cannot have.
Flag OutputFlag(std::string& path);

Container ContainerOf(std::string_view path);

// Whether the path is, or may become, a folder. "map.zip" is no wish for one of that name.
bool NamesFolder(std::string_view path);

// ResolveOptions, for a picture whose name may choose its format. It also refuses to replace an
// input of another kind.
absl::StatusOr<v1::Options> OptionsForOutput(const std::string& path, OptionArguments arguments,
                                             const location::Location& view = {});

// Refuses an output that is the file from which `view` was read, unless `extension` is of its kind.
absl::Status CheckSpares(const location::Location& view, const std::string& path,
                         std::string_view extension);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_OUTPUT_KIND_H_
