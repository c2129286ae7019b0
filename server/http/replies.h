// The statuses and headers of replies. The functions are pure.

#ifndef MANDEL_SERVER_HTTP_REPLIES_H_
#define MANDEL_SERVER_HTTP_REPLIES_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "server/engine/piece.h"
#include "server/http/message.h"

namespace mandel::http {

// None of these may be cached. Text, errors included, goes as one line of text/plain.
Reply TextReply(int status, std::string_view line);
Reply ErrorReply(const absl::Status& error);
Reply JsonReply(std::string json);
// For the browser to save. The name is ours, and needs no quotes.
Reply FileReply(std::string_view name, std::string text);
Reply MetricsReply(std::string text);

// Adds to `headers` how the tile was made.
Reply TileReply(Headers headers, const Tile& tile);

// The headers of every reply: who may read it, and that its type is never to be guessed.
Headers CommonHeaders(std::string_view cors_origin);
Reply PreflightReply();

// The Cache-Control of a picture whose URL has this `v`, or none. No shared cache may keep one
// that is `restricted` to some clients.
std::string_view CacheControlFor(std::optional<std::string_view> version, bool restricted);

// A tag that every replica derives alike from `identity`. It is weak, since equal pixels may be
// different PNG bytes on different CPUs.
std::string EntityTag(std::string_view identity);
bool MatchesTag(std::string_view if_none_match, std::string_view tag);

}  // namespace mandel::http

#endif  // MANDEL_SERVER_HTTP_REPLIES_H_
