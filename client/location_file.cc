#include "client/location_file.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <tuple>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "program/text.h"

namespace mandel::client_internal {

absl::StatusOr<v1::ReadLocationRequest> RequestForFile(const std::string& path) {
  constexpr size_t kMostBytes = 1 << 20;  // As in renderer.proto.
  constexpr int kTailBytes = kMostBytes / 8;
  v1::ReadLocationRequest request;
  std::string& data = *request.mutable_data();
  data.resize(kMostBytes + 1);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (file) data.resize(std::fread(data.data(), 1, data.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) {
    const std::string reason = std::generic_category().message(errno);
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read ", text::Quote(path), ": ", reason));
  }
  // A text that is too long stays so, and is refused: cut short, it could pass for another view. A
  // picture has zero bytes, and holds its view at one of its ends.
  if (data.size() > kMostBytes && absl::StrContains(data, '\0')) {
    data.resize(kMostBytes);
    if (std::fseek(file.get(), -kTailBytes, SEEK_END) == 0) {
      std::ignore = std::fread(&data[kMostBytes - kTailBytes], 1, kTailBytes, file.get());
    }
  }
  request.set_name(text::Printable(path.substr(path.rfind('/') + 1)));
  return request;
}

}  // namespace mandel::client_internal
