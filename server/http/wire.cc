#include "server/http/wire.h"

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/url/authority_view.hpp>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "server/http/replies.h"

namespace mandel::http {
namespace {

namespace beast = boost::beast::http;

using BeastParser = beast::request_parser<beast::empty_body>;

constexpr std::string_view kHead = "HEAD ";

Reply Malformed(std::string_view problem) {
  return TextReply(400, absl::StrCat("the request is not valid HTTP/1.1: ", problem));
}

bool IsHostAndPort(std::string_view text) {
  const auto authority = boost::urls::parse_authority(text);
  return authority && !authority->has_userinfo();
}

std::variant<RequestReader::NeedMore, RequestReader::Head, Reply> HeadOf(
    const BeastParser& parser) {
  const auto& message = parser.get();
  const bool http11 = message.version() >= 11;
  Request request = {.method = message.method_string(), .target = message.target()};
  int hosts = 0;
  for (const auto& field : message) {
    const std::string_view value = field.value();
    const auto is = [&](std::string_view name) {
      return absl::EqualsIgnoreCase(field.name_string(), name);
    };
    const auto add_to = [&](std::string& list) {
      absl::StrAppend(&list, list.empty() ? "" : ",", value);
    };
    const auto keep_first = [&](std::string_view& first) {
      if (first.empty()) first = value;
    };
    if (is("Host")) request.host = value, ++hosts;
    if (is("Authorization")) request.authorization = value;
    if (is("Mandel-Watch")) request.watch = value;
    if (is("If-None-Match")) add_to(request.if_none_match);
    if (is("If-Match")) add_to(request.if_match);
    if (is("X-Forwarded-For")) add_to(request.forwarded_for);
    if (is("X-Forwarded-Proto")) keep_first(request.forwarded_proto);
    if (is("X-Forwarded-Host")) keep_first(request.forwarded_host);
    if (is("X-Forwarded-Prefix")) keep_first(request.forwarded_prefix);
    // Beast takes any other encoding for no body at all.
    if (is("Transfer-Encoding") && !parser.chunked()) {
      return Malformed("its Transfer-Encoding must end with chunked");
    }
  }
  if (hosts > 1 || (http11 && hosts == 0)) return Malformed("it must have one Host header");
  if (!IsHostAndPort(request.host)) return Malformed("its Host must be HOST or HOST:PORT");
  request.body_bytes = parser.content_length().value_or(0);
  if (parser.chunked()) request.body_bytes.reset();
  return RequestReader::Head{std::move(request),
                             {.omit_body = message.method() == beast::verb::head,
                              .chunks = http11,
                              .keep_alive = parser.keep_alive() && parser.is_done()}};
}

}  // namespace

// A Beast parser reads one message only.
struct RequestReader::Parser {
  std::optional<BeastParser> current;
};

RequestReader::RequestReader() : parser_(std::make_unique<Parser>()) {}

RequestReader::~RequestReader() = default;

bool RequestReader::is_head() const { return opening_ == kHead; }

bool RequestReader::has_begun() const {
  return !input_.empty() || (parser_->current && !parser_->current->is_header_done());
}

std::variant<RequestReader::NeedMore, RequestReader::Head, Reply> RequestReader::Next() {
  std::optional<BeastParser>& parser = parser_->current;
  if (!parser || parser->is_header_done()) {
    // Empty lines may come before a request.
    input_.erase(0, input_.find_first_not_of("\r\n"));
    if (input_.empty()) return NeedMore{};
    parser.emplace();
    parser->header_limit(kMaxHeadBytes);
    parser->body_limit(boost::none);
  }
  // Beast takes nothing from the input until the first line is whole.
  if (parser->get().target().empty()) opening_ = input_.substr(0, kHead.size());
  boost::system::error_code error;
  input_.erase(0, parser->put(boost::asio::buffer(input_), error));
  if (!error) return HeadOf(*parser);

  const bool in_first_line = parser->get().target().empty();
  if (error == beast::error::need_more) {
    // Beast would wait for the rest of a version that is too short.
    if (in_first_line && absl::StrContains(input_, '\n')) return Malformed("bad version");
    return NeedMore{};
  }
  if (error != beast::error::header_limit) return Malformed(error.message());
  return TextReply(
      in_first_line ? 414 : 431,
      absl::StrCat("the request's URL and headers must fit in ", kMaxHeadBytes >> 10, " KiB"));
}

std::string RequestReader::TakeBody(size_t bytes) {
  std::string body = std::exchange(input_, input_.substr(bytes));
  body.resize(bytes);
  return body;
}

void ReplyWriter::AppendHead(const Reply& reply, const Framing& framing, uint64_t request_id,
                             std::string& out) {
  if (const std::time_t now = std::time(nullptr); now != date_second_) {
    date_second_ = now;
    date_ = absl::FormatTime("%a, %d %b %Y %T GMT", absl::FromTimeT(now), absl::UTCTimeZone());
  }
  const std::string_view reason = beast::obsolete_reason(static_cast<beast::status>(reply.status));
  absl::StrAppend(&out, "HTTP/1.1 ", reply.status, " ", reason, "\r\nDate: ", date_,
                  "\r\nX-Request-Id: ", absl::Hex(request_id, absl::kZeroPad16), "\r\n",
                  reply.headers.text(), common_.text());
  if (reply.body) {
    absl::StrAppend(&out, "Content-Length: ", reply.body->size(), "\r\n");
  } else if (reply.status == 200 && framing.chunks) {
    out += "Transfer-Encoding: chunked\r\n";
  }
  out += framing.keep_alive ? "Connection: keep-alive\r\n\r\n" : "Connection: close\r\n\r\n";
}

void AppendChunkStart(size_t bytes, std::string& out) {
  absl::StrAppend(&out, absl::Hex(bytes), "\r\n");
}

std::string_view ChunkEnd(bool last) { return last ? "\r\n0\r\n\r\n" : "\r\n"; }

}  // namespace mandel::http
