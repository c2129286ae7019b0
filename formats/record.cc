#include "formats/record.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"

namespace mandel {

std::string Record(const char* kind, const schema::Message& request, int pixel_version) {
  nlohmann::ordered_json view = schema::ToJson(request);
  const std::string options = view["options"].dump();
  view.erase("options");
  return absl::StrCat(R"({"version":)", kRecordVersion, R"(,"pixel_version":)", pixel_version,
                      ",\"", kind, "\":", view.dump(), R"(,"options":)", options, "}");
}

}  // namespace mandel
