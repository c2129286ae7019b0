// Requests and replies as plain values, apart from their form on the wire.

#ifndef MANDEL_SERVER_HTTP_MESSAGE_H_
#define MANDEL_SERVER_HTTP_MESSAGE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace mandel::http {

// The parts of a request that affect its reply. A header that was not sent is empty.
struct Request {
  std::string_view method = "GET";
  std::string_view target;
  std::string_view host;
  std::string_view authorization;
  std::string_view forwarded_proto;
  std::string_view forwarded_host;
  std::string_view forwarded_prefix;
  std::string_view watch;
  // Each has all of its lines, as one list.
  std::string forwarded_for;
  std::string if_none_match;
  std::string if_match;
  bool over_tls = false;
  std::optional<uint64_t> body_bytes = 0;  // Unset for a body in chunks.
};

// Header lines, ready to send. Nothing is escaped, so a value must never be a client's text.
class Headers {
 public:
  template <class... Parts>
  Headers& Add(std::string_view name, const Parts&... value) {
    absl::StrAppend(&text_, name, ": ", value..., "\r\n");
    return *this;
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

struct Reply {
  int status = 200;
  Headers headers;
  // Null if the status allows no body, or if the body is streamed. Shared with the tile cache.
  std::shared_ptr<const std::string> body;
};

}  // namespace mandel::http

#endif  // MANDEL_SERVER_HTTP_MESSAGE_H_
