// The proto's fields as text and as JSON. Queries, flags, links and records all go through here, so
// none of them lists the options. The functions are thread-safe.

#ifndef MANDEL_FORMATS_SCHEMA_H_
#define MANDEL_FORMATS_SCHEMA_H_

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "formats/proto_fields.h"  // IWYU pragma: export
#include "mandel/v1/renderer.pb.h"

namespace mandel::schema {

using Field = google::protobuf::FieldDescriptor;
using Message = google::protobuf::Message;

// A uint32 field X may have a wide twin, X64, as renderer.proto says, and a twin X_auto for the
// text "auto". Here they are all one field, X.
uint64_t GetWhole(const Message& message, const Field& field);
// The value must fit the field or its twin.
void SetWhole(Message& message, const Field& field, uint64_t value);

// Those of v1::Options, in order.
const std::vector<const Field*>& OptionFields();

// What users call a value of an enum: FORMAT_PNG8 is "png8". Empty if there is no such value.
std::string ChoiceName(const Field& field, int number);
// All but the unspecified one. Empty unless the field is an enum.
std::vector<std::string> Choices(const Field& field);

// Reads a value as people type it. An error says only what is allowed, as in "must be a number".
absl::Status SetField(Message& message, const Field& field, std::string_view text);

// Each takes its message's four fields in order, with commas between.
absl::Status ReadBounds(std::string_view text, v1::Bounds& bounds);
absl::Status ReadRegion(std::string_view text, v1::Region& region);

// With the fields' own names, every integer as a number, and enums by ChoiceName. It leaves out
// optional fields that are not set, empty strings and unspecified enums.
nlohmann::ordered_json ToJson(const Message& message);
// The same, as indented lines.
std::string JsonText(const Message& message);

}  // namespace mandel::schema

#endif  // MANDEL_FORMATS_SCHEMA_H_
