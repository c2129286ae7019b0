// Tokens and TLS, on both ports of the real server and in the real clients.

#include <openssl/crypto.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "tests/operations/authority.h"
#include "tests/operations/stock_channel.h"
#include "tests/operations/watched_server.h"
#include "tests/rig/scratch_folder.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using absl::StatusCode;
using http::GetRequest;
using http::Peer;
using http::Response;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// As in the programs, since this process makes TLS calls too.
const int kNoCleanUpAtExit = OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);

const std::string kToken = "+s3cr+t/A=";
const std::string kTile = "/tiles/0/0/0.png";
const Arguments kLoad = {"client/mandel-load", "--requests", "4", "--size", "64", "--zoom", "0-3",
                         "--max-errors",       "0"};

class TokenTest : public testing::Test {
 protected:
  std::string Saved(const std::string& name, const std::string& text) const {
    folder_.Write(name, text);
    return folder_.Path(name);
  }
  Response Get(const std::string& target, const std::string& headers = "") const {
    return Peer(server_.http_port()).Send(GetRequest(target, headers)).Read();
  }

  const ScratchFolder folder_;
  WatchedServer server_{{"--token-file", Saved("tokens", "other\r\n" + kToken + "\r\n")}};
};

TEST_F(TokenTest, NoRouteOrRpcWorksWithoutTheToken) {
  for (const std::string route :
       {"/tiles/0/0/0.png?", "/tiles/0/0/0@2x.png?", "/tiles/0/0/0.u32?", "/%74iles/0/0/0.png?",
        "http://a/tiles/0/0/0.png?", "/tiles/9/9/999.png?", "/frame.png?re=0&im=0&radius=1&",
        "/minibrot.json?re=0&im=1&radius=1e-9&", "/progress.json?", "/tiles.json?",
        "/info.json?"}) {
    for (const char* query : {"", "token=", "token=othe", "token=other%00", "token=other%0A"}) {
      Response refusal = Get(route + query, "Authorization: Basic other\r\nIf-None-Match: *\r\n");
      EXPECT_EQ(refusal.status, 401) << route << query;
      EXPECT_EQ(refusal.headers["WWW-Authenticate"], "Bearer");
      EXPECT_EQ(refusal.headers["Cache-Control"], "no-store");
    }
    EXPECT_EQ(
        Peer(server_.http_port()).Send("HEAD " + route + " HTTP/1.0\r\n\r\n").ReadHead().status,
        401);
  }
  const StockChannel channel(server_.address());
  for (const char* method : {"RenderTile", "RenderFrame", "FindMinibrot", "GetServerInfo"}) {
    EXPECT_THAT(channel.Call(method, "").status,
                StatusIs(StatusCode::kUnauthenticated, HasSubstr("needs a token")));
    EXPECT_THAT(channel.Call(method, std::nullopt, {{"authorization", "Bearer othe"}}).status,
                StatusIs(StatusCode::kUnauthenticated, HasSubstr("wrong")));
  }
  EXPECT_EQ(server_.NewClient({.token = kToken}).GetServerInfo().value().activity().requests(), 0U);
}

TEST_F(TokenTest, ViewerPreflightsAndHealthNeedNone) {
  EXPECT_EQ(Get("/").status, 200);
  EXPECT_EQ(Get("/?token=wrong").headers["Referrer-Policy"], "no-referrer");
  Response preflight =
      Peer(server_.http_port()).Send("OPTIONS " + kTile + " HTTP/1.0\r\n\r\n").Read();
  EXPECT_THAT(preflight.headers["Access-Control-Allow-Headers"], HasSubstr("Authorization"));
  EXPECT_EQ(Peer(server_.admin_port()).Get("/readyz").status, 200);
  EXPECT_TRUE(StockChannel(server_.address()).IsServing());
}

TEST_F(TokenTest, TokenWorksAsAHeaderOrAQueryAndRepliesArePrivate) {
  const std::vector<Response> tiles = {
      Get(kTile, "authorization: bearer " + kToken + "\r\n"), Get(kTile + "?token=" + kToken),
      Get(kTile + "?token=%2Bs3cr%2Bt%2FA%3D"),
      Get(kTile + "?token=other", "Authorization: Bearer proxy's\r\n")};
  for (Response tile : tiles) {
    EXPECT_EQ(tile.status, 200);
    EXPECT_THAT(tile.headers["Cache-Control"], StartsWith("private"));
  }
}

TEST_F(TokenTest, TileJsonPassesOnATokenFromTheQueryOnly) {
  EXPECT_THAT(Get("/tiles.json?token=" + kToken).body, HasSubstr("&token=%2Bs3cr%2Bt%2FA%3D\""));
  const Response json = Get("/tiles.json", "Authorization: Bearer other\r\n");
  EXPECT_EQ(json.status, 200);
  EXPECT_THAT(json.body, Not(HasSubstr("other")));
}

TEST_F(TokenTest, BothProgramsSendTheirTokenFile) {
  const Arguments server = {"--server", server_.address()};
  const Arguments token = {"--token-file", Saved("mine", "\xef\xbb\xbf" + kToken + "\r\n")};
  for (const Arguments& program : {Arguments{"client/mandel", "info"}, kLoad}) {
    EXPECT_EQ(Execute(program + server + token).status, 0);
    const Ending without = Execute(program + server);
    EXPECT_EQ(without.status, 2);
    EXPECT_THAT(without.err, HasSubstr("needs a token"));
  }
}

TEST_F(TokenTest, ReplacedTokenTakesOverButAnEmptyFileOpensNothing) {
  Saved("tokens", "");
  server_.AwaitMetric("mandel_credentials_stale", 1);
  EXPECT_EQ(Get(kTile).status, 401);
  EXPECT_EQ(Get(kTile + "?token=other").status, 200);
  Saved("tokens", "new\n");
  server_.AwaitMetric("mandel_credentials_stale", 0);
  EXPECT_EQ(Get(kTile + "?token=other").status, 401);
  EXPECT_EQ(Get(kTile + "?token=new").status, 200);
}

TEST_F(TokenTest, NoTextOfARequestReachesTheLogOrTheMetrics) {
  const std::string mark = "%0D%0AFORGED" + kToken;
  const Arguments targets = {kTile + "?token=" + kToken,
                             kTile + "?token=" + mark,
                             kTile + "&token=" + kToken + "?token=other",
                             kTile + "?token=other&palette=" + mark,
                             "/" + mark,
                             mark};
  for (const char* format : {"text", "json"}) {
    WatchedServer server(
        {"--token-file", folder_.Path("tokens"), "--log-format", format, "--proxy-hops", "1"});
    for (const std::string& target : targets) {
      Peer(server.http_port())
          .Send(GetRequest(target, "X-Forwarded-For: FORGED\r\nX-Request-Id: FORGED\r\n"))
          .Read();
    }
    Peer(server.http_port()).Send("FORGED / HTTP/1.0\r\n\r\n").Read();
    v1::RenderTileRequest request;
    request.set_x("\nFORGED" + kToken);
    EXPECT_THAT(server.NewClient({.token = kToken}).RenderTile(request), Not(IsOk()));
    EXPECT_THAT(server.NewClient({.token = "FORGED"}).RenderTile(request), Not(IsOk()));
    EXPECT_THAT(StockChannel(server.address()).Call("/FORGED/a", "").status, Not(IsOk()));

    const std::string metrics = Peer(server.admin_port()).Get("/metrics").body;
    const std::string log = server.Stop().err;
    EXPECT_THAT(log + metrics, Not(testing::ContainsRegex("FORGED|s3cr")));
    const Arguments lines = absl::StrSplit(log, '\n', absl::SkipEmpty());
    EXPECT_THAT(lines, testing::Contains(HasSubstr("127.0.0.1")).Times(testing::Ge(9)));
    EXPECT_THAT(lines, testing::Each(testing::MatchesRegex(
                           format[0] == 'j' ? R"(\{"time":".*\})" : "[0-9T:.-]+Z [A-Z]+ .*")));
  }
}

// Its files are laid out as Kubernetes mounts a secret: links into a folder that is itself a link.
class TlsTest : public testing::Test {
 protected:
  TlsTest() {
    folder_.Write("ca", authority_.certificate());
    folder_.Write("other-ca", other_authority_.certificate());
    Save("client", authority_.Issue());
    Save("stranger", other_authority_.Issue());
    Mount(Authority("intermediate", authority_).Issue("IP:127.0.0.1,DNS:tiles.test"));
    std::filesystem::create_symlink("data/tls.crt", Path("tls.crt"));
    std::filesystem::create_symlink("data/tls.key", Path("tls.key"));
  }

  std::string Path(const std::string& name) const { return folder_.Path(name); }
  void Save(const std::string& name, const KeyPair& pair) const {
    folder_.Write(name + ".crt", pair.certificate);
    folder_.Write(name + ".key", pair.key);
  }
  void Mount(const KeyPair& pair) {
    const std::string version = std::to_string(++mounts_);
    std::filesystem::create_directory(Path(version));
    Save(version + "/tls", pair);
    std::filesystem::create_directory_symlink(version, Path("next"));
    std::filesystem::rename(Path("next"), Path("data"));
  }

  // Whether a client that trusts `ca` and shows `holder`'s certificate is served: "grpc http".
  std::string Served(const WatchedServer& server, const std::string& ca,
                     const std::string& holder = "") const {
    const std::string cert = holder.empty() ? "" : Path(holder + ".crt");
    const std::string key = holder.empty() ? "" : Path(holder + ".key");
    Peer peer(server.http_port(), {Path(ca), cert, key});
    const bool http =
        peer.connected() && peer.TrySend(GetRequest(kTile)) && peer.Read().status == 200;
    const bool grpc = server.NewClient({.tls = {true, Path(ca), cert, key}}).GetServerInfo().ok();
    return std::string(grpc ? "grpc" : "-") + (http ? " http" : " -");
  }

  const ScratchFolder folder_;
  const Authority authority_{"ours"};
  const Authority other_authority_{"theirs"};
  const Arguments tls_ = {"--tls-cert", Path("tls.crt"), "--tls-key", Path("tls.key")};
  int mounts_ = 0;
};

TEST_F(TlsTest, BothPortsSpeakOnlyTls) {
  const WatchedServer server(tls_);
  EXPECT_EQ(Served(server, "ca"), "grpc http");
  EXPECT_EQ(Served(server, "other-ca"), "- -");
  EXPECT_THAT(server.NewClient().GetServerInfo(),
              StatusIs(StatusCode::kUnavailable, HasSubstr("--tls")));
  EXPECT_THAT(Peer(server.http_port()).Get(kTile).body, HasSubstr("use https://"));
}

TEST_F(TlsTest, RepliesAreWholeAndKnowTheirScheme) {
  const WatchedServer server(tls_);
  Peer peer(server.http_port(), {Path("ca")});
  EXPECT_THAT(peer.Get("/tiles.json").body, HasSubstr("https://localhost/tiles/"));
  const std::string url = "/frame.png?re=9&im=0&radius=1&size=2048x1024&format=counts";
  EXPECT_EQ(peer.Get(url).body.size(), 8U << 20);
  const Response unchunked = peer.Send("GET " + url + " HTTP/1.0\r\n\r\n").Read();
  EXPECT_TRUE(unchunked.complete && unchunked.body.size() == 8U << 20);
  EXPECT_EQ(Peer(server.http_port(), {Path("ca")}).Get("/" + std::string(99'000, 'a')).status, 414);
}

TEST_F(TlsTest, OnlyATrustedClientCertificateIsAdmitted) {
  Save("expired", authority_.Issue("IP:127.0.0.1", -1));
  WatchedServer server(tls_ + Arguments{"--tls-client-ca", Path("ca")});
  for (const char* holder : {"", "stranger", "expired"}) {
    EXPECT_EQ(Served(server, "ca", holder), "- -") << holder;
  }
  EXPECT_EQ(server.Metric("mandel_cache_misses_total"), 0);
  EXPECT_EQ(Served(server, "ca", "client"), "grpc http");
  EXPECT_THAT(Peer(server.http_port(), {Path("ca"), Path("client.crt"), Path("client.key")})
                  .Get(kTile)
                  .headers["Cache-Control"],
              StartsWith("private"));
  EXPECT_THAT(server.Stop().err, HasSubstr("TLS failed: certificate verify failed"));
}

TEST_F(TlsTest, BothProgramsTakeTheirFiles) {
  const WatchedServer server(tls_ + Arguments{"--tls-client-ca", Path("ca")});
  const Arguments at = {"--server", server.address(), "--tls-cert", Path("client.crt")};
  const Arguments key = {"--tls-key", Path("client.key")};
  const Arguments ca = {"--tls-ca", Path("ca")};
  const Arguments info = Arguments{"client/mandel", "info"} + at;
  EXPECT_EQ(Execute(kLoad + at + key + ca).status, 0);
  EXPECT_EQ(Execute(info + key + ca).status, 0);
  EXPECT_EQ(Execute(Arguments{"env", "SSL_CERT_FILE=" + Path("ca")} + info + key).status, 0);
  const Arguments twice = {"--server", server.address() + "," + server.address()};
  EXPECT_EQ(Execute(info + key + ca + twice).status, 0);
  EXPECT_EQ(Execute(info + key + ca + Arguments{"--tls-server-name", "tiles.test"}).status, 0);
  EXPECT_EQ(Execute(info + key + ca + Arguments{"--tls-server-name", "other.test"}).status, 1);
  EXPECT_THAT(Execute(info + key).err, HasSubstr("--tls-ca"));

  const Ending mismatched = Execute(info + Arguments{"--tls-key", Path("stranger.key")});
  EXPECT_EQ(mismatched.status, 2);
  EXPECT_THAT(mismatched.err, HasSubstr("--tls-key is not the key of --tls-cert"));
  EXPECT_THAT(Execute(info).err, HasSubstr("must be given together"));
}

TEST_F(TlsTest, RenewalIsPickedUpAndHalfOfOneIsNot) {
  const WatchedServer server(tls_);
  Peer from_before(server.http_port(), {Path("ca")});
  const KeyPair renewal = other_authority_.Issue();
  Mount({renewal.certificate, folder_.Read("tls.key")});
  server.AwaitMetric("mandel_credentials_stale", 1);
  EXPECT_EQ(Served(server, "ca"), "grpc http");
  Mount(renewal);
  server.AwaitMetric("mandel_credentials_stale", 0);
  EXPECT_EQ(Served(server, "other-ca"), "grpc http");
  EXPECT_EQ(Served(server, "ca"), "- -");
  EXPECT_EQ(from_before.Get(kTile).status, 200);
}

TEST_F(TlsTest, ClientPicksUpItsOwnRenewal) {
  const WatchedServer server(tls_ + Arguments{"--tls-client-ca", Path("ca")});
  const Client client =
      server.NewClient({.tls = {true, Path("ca"), Path("stranger.crt"), Path("stranger.key")}});
  EXPECT_THAT(client.GetServerInfo(), StatusIs(StatusCode::kUnavailable));
  Save("stranger", authority_.Issue());
  Await([&] { return client.GetServerInfo().ok(); });
}

TEST_F(TlsTest, HandshakeThatStallsIsCutOnBothPorts) {
  const WatchedServer server(tls_ + Arguments{"--idle-timeout", "200ms"});
  for (const int port : {server.http_port(), server.grpc_port()}) {
    EXPECT_TRUE(Peer(port).Send("\x16\x03\x01\x02").Ended());
  }
}

TEST_F(TlsTest, BadFileStopsTheServerBeforeItListens) {
  const Arguments server = {std::getenv("SERVER"), "--grpc-listen", "127.0.0.1:0", "--http-listen",
                            "127.0.0.1:0"};
  const Ending mismatched =
      Execute(server + tls_ + Arguments{"--tls-key", Path("client.key"), "--log-format", "json"});
  EXPECT_EQ(mismatched.status, 2);
  EXPECT_THAT(mismatched.err, testing::MatchesRegex(R"(\{.*--tls-key .* must be the key of.*\}.)"));
  EXPECT_THAT(Execute(server + Arguments{"--token-file", ""}).err, HasSubstr("must name a file"));
}

// The first port is taken, so the server ends before it opens the second.
TEST_F(TlsTest, ListeningBeyondLoopbackWarnsUnlessAccessIsRestricted) {
  const WatchedServer first;
  const Arguments server = {std::getenv("SERVER"), "--devices",     "cpu",      "--grpc-listen",
                            first.address(),       "--http-listen", "0.0.0.0:0"};
  folder_.Write("token", "a");
  const auto warning = HasSubstr("--http-listen 0.0.0.0:0 is beyond loopback");
  EXPECT_THAT(Execute(server + tls_).err, warning);
  EXPECT_THAT(Execute(server + Arguments{"--token-file", Path("token")}).err, Not(warning));
  EXPECT_THAT(Execute(server + tls_ + Arguments{"--tls-client-ca", Path("ca")}).err, Not(warning));
}

}  // namespace
}  // namespace mandel
