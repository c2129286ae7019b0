// HTTP/1.x as bytes: reading the heads of requests, and writing those of replies. It touches no
// socket. The classes serve one connection each, and are not thread-safe.

#ifndef MANDEL_SERVER_HTTP_WIRE_H_
#define MANDEL_SERVER_HTTP_WIRE_H_

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "server/http/message.h"

namespace mandel::http {

// The URL of the deepest tile takes about 20 KB.
inline constexpr size_t kMaxHeadBytes = 64 << 10;

// How a reply must be written to suit its request.
struct Framing {
  bool omit_body = false;
  // HTTP/1.0 has no chunks: there, the end of the connection ends a streamed body.
  bool chunks = false;
  bool keep_alive = false;
};

class RequestReader {
 public:
  struct NeedMore {};
  struct Head {
    Request request;  // Valid until the next call of Next.
    Framing framing;
  };

  RequestReader();
  ~RequestReader();

  void Append(std::string_view bytes) { input_ += bytes; }

  // Takes the next request, or returns the reply that refuses it. Nothing can follow a request
  // that has a body, nor a refusal.
  std::variant<NeedMore, Head, Reply> Next();
  // Takes the latest request's body, once that many bytes are unread.
  std::string TakeBody(size_t bytes);

  size_t unread_bytes() const { return input_.size(); }
  // Whether part of a further request has arrived.
  bool has_begun() const;
  // Whether the latest request, even a malformed one, has the method HEAD.
  bool is_head() const;

 private:
  // Keeps Beast's headers, which are slow to compile, out of this one.
  struct Parser;

  std::string input_;
  std::string opening_;  // The first few bytes of the latest request.
  const std::unique_ptr<Parser> parser_;
};

class ReplyWriter {
 public:
  // `common` goes into every head, and must outlive the writer.
  explicit ReplyWriter(const Headers& common) : common_(common) {}

  // Appends the head of `reply` to `out`. A 200 with no body announces a streamed one.
  void AppendHead(const Reply& reply, const Framing& framing, uint64_t request_id,
                  std::string& out);

 private:
  const Headers& common_;
  std::time_t date_second_ = 0;
  std::string date_;
};

// A chunk is its start, its bytes and an end. The last one's end also ends the body.
void AppendChunkStart(size_t bytes, std::string& out);
std::string_view ChunkEnd(bool last);

}  // namespace mandel::http

#endif  // MANDEL_SERVER_HTTP_WIRE_H_
