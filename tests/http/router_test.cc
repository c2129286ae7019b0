#include "server/http/router.h"

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/http/public_url.h"
#include "server/http/replies.h"
#include "tests/engine/rig.h"
#include "tests/http/open_service.h"

namespace mandel::http {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string ValueOf(const Headers& headers, std::string_view name) {
  const std::string text = "\r\n" + headers.text();
  const size_t line = text.find(absl::StrCat("\r\n", name, ": "));
  if (line == std::string::npos) return "";
  const size_t start = line + name.size() + 4;
  return text.substr(start, text.find('\r', start) - start);
}

Decision Decide(const Router& router, const Request& request) {
  Outcome outcome = router.Decide(request).outcome;
  if (auto* decision = std::get_if<Decision>(&outcome)) return std::move(*decision);
  absl::StatusOr<Decision> decision = std::get<Deferred>(outcome).decide();
  return decision.ok() ? *std::move(decision) : ErrorReply(decision.status());
}

class RouterTest : public testing::Test {
 protected:
  Reply ReplyTo(const Request& request) const { return std::get<Reply>(Decide(router_, request)); }
  Reply Get(std::string_view target) const { return ReplyTo({.target = target, .host = "a:1"}); }
  Order OrderOf(std::string_view target) const {
    return std::get<Order>(Decide(router_, {.target = target}));
  }
  std::string RecordOf(std::string_view target) const { return OrderOf(target).plan.record; }

  const OpenService open_;
  const Router router_{{}, open_.service};
};

TEST_F(RouterTest, ATileThatIsAskedForAgainHasItsOwnPlanAndValidators) {
  for (int round = 0; round < 2; ++round) {
    for (int x = 0; x < 600; ++x) {
      const std::string target = absl::StrCat("/tiles/10/", x, "/0.png");
      const Order order = OrderOf(target);
      EXPECT_THAT(order.plan.record, HasSubstr(absl::StrCat(R"("x":")", x, R"(")")));
      const std::string tag = ValueOf(order.headers, "ETag");
      EXPECT_EQ(ReplyTo({.target = target, .if_none_match = tag}).status, 304);
    }
  }
}

TEST_F(RouterTest, TileUrlsMeanTheSamePlansAsTypedRequests) {
  const std::vector<std::pair<std::string, TileSpec>> cases = {
      {"/tiles/3/1/2.png", {3, "1", "2"}},
      {"http://a/tiles/3/1/2.png?_=%zz|{}&&", {3, "1", "2"}},
      {"/tiles/mandelbrot/3/1/2.png?power=2&julia=off&rotate=0", {3, "1", "2"}},
      {"/tiles/burning-ship/3/1/2.png?formula=Burning_Ship&power=3&julia=(-0.8,+0.156)",
       {3, "1", "2", 256, {.fractal = {v1::FORMULA_BURNING_SHIP, 3, "-0.8,0.156"}}}},
      {"/tiles/3/1/2@2x.png", {3, "1", "2", 512}},
      {"/tiles/3/1/2%402x.png?size=64&size=512", {3, "1", "2", 1024}},
      {"/tiles/3/1/2.u32?format=png8&palette=ember&shading=x", {3, "1", "2", 256, kCounts}},
      {"/tiles/3/1/2.png?palette=gray&period=x", {3, "1", "2", 256, {.palette = "gray"}}},
      {"/tiles/3/1/2.png?iterations=1e3&format=PNG8&palette=00000e%2C+ffffff&period=1.50e+01"
       "&offset=−.5&shading=banded&antialias=1",
       {3, "1", "2", 256, {1000, Format::kPng8, "00000e,ffffff", 15, -0.5, Shading::kBanded}}}};
  for (const auto& [url, tile] : cases) EXPECT_EQ(RecordOf(url), MustPlan(tile).record) << url;
}

TEST_F(RouterTest, FrameUrlsMeanTheSamePlansAsTypedRequests) {
  EXPECT_EQ(RecordOf("/frame.png?re=%20-0.75+&im=+.5&radius=1.50e+00&flip=false"),
            MustPlan(View("-0.75", ".5", "1.50e+00", 1920, 1080)).record);
  EXPECT_EQ(RecordOf("/frame.png?re=0&im=1&radius=2&width=8&height=9"),
            MustPlan(View("0", "1", "2", 8, 9)).record);
  const FrameSpec part = {FrameSpec::Bounds{"-2", "1", "-1", "1"}, 30, 20, true, {{1, 2, 3, 4}}};
  EXPECT_EQ(RecordOf("/frame.png?bounds=-2,1,-1,1&size=30x20&flip&region=1,2,3,4"),
            MustPlan(part).record);
}

TEST_F(RouterTest, ErrorsAreUncachedPlainTextThatNamesTheField) {
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {"/tiles/1/2/0.png", 404, "x must"},
      {"/tiles/1/0/-1.png", 404, "y must"},
      {"/tiles/1/0/0.jpg", 404, "a tile's path"},
      {"/tiles/1/0/0/0.png", 404, "a tile's path"},
      {"/%3Cscript%3E%0D%0ASet-Cookie:", 404, "the path"},
      {"/tiles/1/0.5/0.png", 400, "x must"},
      {"/tiles/-1/0/0.png", 400, "z must be from 0 to 32768"},
      {"/tiles/0/0/0@2x.png?size=1024", 400, "size must be, once @2x has doubled it"},
      {"/tiles/0/0/0.png?iterations=0&v=1", 400, "iterations must"},
      {"/tiles/0/0/0.png?iterations=-1", 400, "iterations must be from 1 to"},
      {"/tiles/0/0/0.png?period=nan", 400, "period must"},
      {"/tiles/0/0/0.png?shading=%", 400, "shading must"},
      {"/tiles/0/0/0.png?iterations=auto", 400, "iterations must be the same for all tiles"},
      {"/tiles/0/0/0.png?curve=auto", 400, "curve must be the same for all tiles"},
      {"/tiles/0/0/0.png?curve=1:0", 400, "curve must be auto, or 2 to 256 knots"},
      {"/tiles/0/0/0.png?curve=0:0,5:0,5", 400, "curve must be auto, or 2 to 256 knots"},
      {"/tiles/0/0/0.png?curve=0:0,5:nan", 400, "curve must be auto, or 2 to 256 knots"},
      {"/tiles/0/0/0.png?curve=0:0,5:1,5:2", 400, "curve must rise from knot 2 to knot 3"},
      {"/tiles/0/0/0.png?curve=0:1,5:0", 400, "curve must rise from knot 1 to knot 2"},
      {"/tiles/0/0/0.png?format=png8&shading=slope", 400, "shading must be smooth or banded"},
      {"/tiles/0/0/0.samples?channels=count,phase", 400, "channels must"},
      {"/tiles/0/0/0.samples?size=512", 400, "size must be at most 256 for samples of count,"},
      {"/frame.samples?re=0&im=0&radius=1&antialias=2", 400,
       "antialias must be 1 for format samples"},
      {"/survey.json?re=0&im=0", 400, "radius is missing"},
      {"/tiles.json?palette=%0D%0A<b>", 400, "palette must"},
      {"/frame.png?re=0&im=0", 400, "radius is missing"},
      {"/frame.png?re=-0,75&im=0&radius=1", 400, "re must"},
      {"/frame.png?re=0&bounds=0,1,0,1", 400, "re cannot go with bounds"},
      {"/frame.png?bounds=0,1,0", 400, "bounds must"},
      {"/frame.png?bounds=0,1,0,1&region=1", 400, "region must"},
      {"/frame.png?bounds=0,1,0,1&flip=maybe", 400, "flip must"},
      {"tiles", 400, "the request's target"}};
  for (const auto& [url, status, start] : cases) {
    const Reply reply = Get(url);
    EXPECT_EQ(reply.status, status) << url;
    EXPECT_THAT(*reply.body, StartsWith(start));
    EXPECT_EQ(reply.body->find_first_of("\r\n"), reply.body->size() - 1);
    EXPECT_EQ(reply.headers.text(),
              "Content-Type: text/plain; charset=utf-8\r\nCache-Control: no-store\r\n");
  }
}

TEST_F(RouterTest, OnlyTheCurrentVersionIsCachedForAYear) {
  const auto rule = [&](const std::string& query) {
    return ValueOf(OrderOf("/tiles/0/0/0.png" + query).headers, "Cache-Control");
  };
  EXPECT_EQ(rule(""), "public, max-age=3600");
  EXPECT_EQ(rule(absl::StrCat("?v=", kPixelVersion)), "public, max-age=31536000, immutable");
  EXPECT_EQ(rule(absl::StrCat("?v=", kPixelVersion + 1)), "no-store");
  EXPECT_EQ(rule("?v="), "no-store");
}

TEST_F(RouterTest, OnlyPlansThatAreSureToBeQuickAreMadeOnTheNetworksThread) {
  const auto is_deferred = [&](const std::string& target) {
    return std::holds_alternative<Deferred>(router_.Decide({.target = target}).outcome);
  };
  EXPECT_FALSE(is_deferred("/tiles/3/1/2.png"));
  EXPECT_FALSE(is_deferred("/tiles/300/1/2.png?iterations=1000000"));
  EXPECT_TRUE(is_deferred("/tiles/36/1/2.png?iterations=1000000"));
  EXPECT_TRUE(is_deferred("/tiles/32768/1/2.png"));
  EXPECT_TRUE(is_deferred("/tiles/3/1/" + std::string(9000, '7') + ".png"));
  EXPECT_TRUE(is_deferred("/frame.png?re=0&im=1&radius=1e-9000"));
  EXPECT_TRUE(is_deferred("/minibrot.json?re=0&im=1&radius=1e-9000"));
}

TEST_F(RouterTest, HeldTileIsNotOrderedAgain) {
  const std::string tag = ValueOf(OrderOf("/tiles/0/0/0.png").headers, "ETag");
  for (const std::string& held : {tag, tag.substr(2), "\"x\", " + tag, std::string("*")}) {
    const Reply reply = ReplyTo({.target = "/tiles/0/0/0.png", .if_none_match = held});
    EXPECT_EQ(reply.status, 304);
    EXPECT_EQ(ValueOf(reply.headers, "ETag"), tag);
  }
  EXPECT_TRUE(std::holds_alternative<Order>(
      Decide(router_, {.target = "/tiles/0/0/0.png?offset=0.1", .if_none_match = tag})));
}

TEST_F(RouterTest, ViewerIsConfinedAndRevalidated) {
  const Reply page = Get("/");
  EXPECT_THAT(*page.body, HasSubstr("<script"));
  EXPECT_THAT(ValueOf(page.headers, "Content-Security-Policy"), StartsWith("default-src 'none'"));
  EXPECT_EQ(ValueOf(page.headers, "Cache-Control"), "no-cache");
  EXPECT_EQ(ReplyTo({.target = "/", .if_none_match = ValueOf(page.headers, "ETag")}).status, 304);
}

TEST_F(RouterTest, TileJsonCarriesOnlyTheOptionsAndEscapesThem) {
  const std::string json = *Get("/tiles.json?size=512&period=1e+2&junk=1&v=0").body;
  EXPECT_THAT(json,
              HasSubstr(absl::StrCat("\"http://a:1/tiles/{z}/{x}/{y}.png?size=512&period=1e%2B2&v=",
                                     kPixelVersion, "\"")));
  EXPECT_THAT(json, HasSubstr("\"tileSize\": 512"));
  // A palette does not apply to counts, so nothing checks it.
  EXPECT_THAT(*Get("/tiles.json?format=counts&palette=<b>{x}%ff").body,
              HasSubstr(".u32?format=counts&palette=%3Cb%3E%7Bx%7D%FF&"));
}

TEST_F(RouterTest, WebpHasItsOwnEndingAndType) {
  for (const char* url : {"/tiles/3/1/2.webp", "/tiles/celtic/3/1/2@2x.webp?format=png8",
                          "/tiles/3/1/2.png?format=webp", "/frame.webp?re=0&im=0&radius=1"}) {
    EXPECT_EQ(OrderOf(url).plan.options.format(), v1::FORMAT_WEBP) << url;
    EXPECT_EQ(ValueOf(OrderOf(url).headers, "Content-Type"), "image/webp") << url;
  }
  EXPECT_THAT(*Get("/tiles.json?format=webp&quality=80").body,
              HasSubstr("{y}.webp?format=webp&quality=80&"));
  EXPECT_THAT(*Get("/tiles/0/0/0.webp?quality=0").body,
              StartsWith("quality must be from 1 to 100"));
  EXPECT_EQ(RecordOf("/tiles/0/0/0.png?quality=high"), RecordOf("/tiles/0/0/0.png"));
}

TEST_F(RouterTest, TileJsonOfAnotherFractalUsesTheRouteThatOldReplicasRefuse) {
  EXPECT_THAT(*Get("/tiles.json?formula=celtic").body,
              HasSubstr("/tiles/celtic/{z}/{x}/{y}.png?v="));
  EXPECT_THAT(*Get("/tiles.json?julia=0,1").body,
              HasSubstr("/tiles/mandelbrot/{z}/{x}/{y}.png?julia="));
  EXPECT_THAT(*Get("/tiles.json?formula=mandelbrot").body, HasSubstr("/tiles/{z}/"));
}

TEST_F(RouterTest, FormulasThatCannotBeServedAreRefusedWithTheCause) {
  const std::tuple<const char*, int, const char*> cases[] = {
      {"/tiles/newton/0/0/0.png", 404, "a tile's path"},
      {"/tiles/celtic/0/0/0.png?formula=tricorn", 400, "formula must be the one in the path"},
      {"/tiles/0/0/0.png?rotate=30", 400, "rotate is only for frames"},
      {"/minibrot.json?re=0&im=1&radius=1&julia=0,1", 400, "julia must be off to search"},
      {"/minibrot.json?re=0&im=1&radius=1&power=9", 400, "power must be from 2 to 8"}};
  for (const auto& [url, status, message] : cases) {
    EXPECT_EQ(Get(url).status, status) << url;
    EXPECT_THAT(*Get(url).body, StartsWith(message));
  }
}

TEST_F(RouterTest, TileJsonFollowsTheProxyUnlessTheUrlIsFixed) {
  const Request request = {.target = "/tiles.json",
                           .host = "inner",
                           .forwarded_proto = "https, http",
                           .forwarded_host = "[::1]:8443, inner",
                           .forwarded_prefix = "/fractal/"};
  EXPECT_THAT(*ReplyTo(request).body, HasSubstr("\"https://[::1]:8443/fractal/tiles/{z}"));
  const Router fixed({.public_url = *ParsePublicUrl("https://example.com/m/")}, open_.service);
  EXPECT_THAT(*std::get<Reply>(Decide(fixed, request)).body,
              HasSubstr("\"https://example.com/m/tiles/{z}"));
}

TEST_F(RouterTest, HostOfAWholeUrlOverridesTheHeader) {
  EXPECT_THAT(*Get("http://b:2/tiles.json").body, HasSubstr("\"http://b:2/tiles/{z}"));
}

TEST(PublicUrlTest, OriginIsWrittenAsABrowserWritesIt) {
  EXPECT_EQ(*ParseCorsOrigin("HTTPS://A:443/"), "https://a");
  EXPECT_EQ(*ParseCorsOrigin("http://a:80"), "http://a");
  EXPECT_EQ(*ParseCorsOrigin("http://a:443"), "http://a:443");
}

TEST(PublicUrlTest, TextThatIsNotAPlainAddressIsRefused) {
  const std::vector<std::pair<Request, std::string>> cases = {
      {{}, "Host"},
      {{.host = "user@a"}, "Host"},
      {{.host = "a", .forwarded_proto = "javascript"}, "X-Forwarded-Proto"},
      {{.host = "a", .forwarded_host = "a'b"}, "X-Forwarded-Host"},
      {{.host = "a", .forwarded_prefix = "/<b>"}, "X-Forwarded-Prefix"},
      {{.host = "a", .forwarded_prefix = ".example.com"}, "X-Forwarded-Prefix"}};
  for (const auto& [request, header] : cases) {
    EXPECT_THAT(PublicUrlOf(request).status().message(), StartsWith(header));
  }
  EXPECT_FALSE(ParsePublicUrl("https://example.com/?a").ok());
  EXPECT_FALSE(ParseCorsOrigin("https://example.com/path").ok());
  EXPECT_FALSE(ParseCorsOrigin("https://a\r\nB: c").ok());
}

TEST_F(RouterTest, PreflightsPassAndOtherMethodsAreRefused) {
  const Reply preflight = ReplyTo({.method = "OPTIONS", .target = "/tiles/0/0/0.png"});
  EXPECT_EQ(preflight.status, 204);
  EXPECT_THAT(ValueOf(preflight.headers, "Access-Control-Allow-Headers"), StartsWith("*"));
  const Reply post = ReplyTo({.method = "POST", .target = "/"});
  EXPECT_EQ(post.status, 405);
  EXPECT_EQ(ValueOf(post.headers, "Allow"), "GET, HEAD, OPTIONS");
}

TEST(RepliesTest, OnlyABusyServerSaysWhenToRetry) {
  const Reply busy = ErrorReply(absl::ResourceExhaustedError("busy"));
  const Reply failed = ErrorReply(absl::UnavailableError("failed"));
  EXPECT_EQ(busy.status, 503);
  EXPECT_EQ(failed.status, 503);
  EXPECT_EQ(ValueOf(busy.headers, "Retry-After"), "1");
  EXPECT_THAT(failed.headers.text(), Not(HasSubstr("Retry-After")));
}

}  // namespace
}  // namespace mandel::http
