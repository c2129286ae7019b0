#include "client/cli/print_json.h"

#include <string>

#include "program/console.h"
#include "google/protobuf/util/json_util.h"

namespace mandel::cli {

absl::Status PrintJson(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = true;
  options.always_print_fields_with_no_presence = true;
  options.preserve_proto_field_names = true;
  options.unquote_int64_if_possible = true;
  std::string text;
  const absl::Status status = google::protobuf::util::MessageToJsonString(message, &text, options);
  return status.ok() ? Print(text) : status;
}

}  // namespace mandel::cli
