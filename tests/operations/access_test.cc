// Token files, TLS files and clients' addresses, without a server.

#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "program/credential_files.h"
#include "server/access/client_address.h"
#include "server/access/credentials.h"
#include "tests/operations/authority.h"
#include "tests/rig/scratch_folder.h"
#include "tests/rig/status_matchers.h"

namespace mandel {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

auto Refused(const std::string& words) {
  return StatusIs(absl::StatusCode::kInvalidArgument, HasSubstr(words));
}

TEST(TokenFileTest, EveryWayOfSavingGivesTheSameTokens) {
  for (const char* text :
       {"a+b=\nc", "a+b=\nc\n", "a+b=\r\nc\r\n", "\357\273\277a+b=\r\nc", "\n  a+b= \t\n\nc\n\n"}) {
    EXPECT_THAT(cli::ParseTokens(text).value(), ElementsAre("a+b=", "c")) << text;
  }
}

TEST(TokenFileTest, FaultIsNamedWithoutTheToken) {
  EXPECT_THAT(cli::ParseTokens(" \r\n"), Refused("it is empty"));
  EXPECT_THAT(cli::ParseTokens("\xff\xfes"), Refused("UTF-16"));
  EXPECT_THAT(cli::ParseTokens("a\nBearer secret").status().message(),
              AllOf(HasSubstr("line 2"), Not(HasSubstr("secret"))));
  EXPECT_THAT(cli::ParseTokens(std::string(4096, 'a')), IsOk());
  EXPECT_THAT(cli::ParseTokens(std::string(4097, 'a')), Refused("4096"));
  EXPECT_THAT(cli::ReadCredentialFile("/dev/zero"), Refused("1 MiB"));
  EXPECT_THAT(cli::ReadCredentialFile("/"), Refused("Is a directory"));
}

TEST(TokensTest, OnlyAWholeTokenIsAccepted) {
  const Tokens tokens({"first", "second"});
  EXPECT_TRUE(tokens.Identify("first") && tokens.Identify(BearerToken("bearer  second ")));
  EXPECT_NE(tokens.Identify("first"), tokens.Identify("second"));
  for (const char* wrong : {"", "firs", "first1", "First", "first\nsecond"}) {
    EXPECT_FALSE(tokens.Identify(wrong)) << wrong;
  }
  EXPECT_EQ(BearerToken("Basic first"), "");
}

TEST(TlsFilesTest, FaultNamesItsFlagAndCause) {
  const ScratchFolder folder;
  const Authority root("root");
  const KeyPair pair = Authority("intermediate", root).Issue();
  const auto load = [&](const std::string& cert, const std::string& key, const std::string& ca) {
    folder.Write("cert", cert);
    folder.Write("key", key);
    folder.Write("ca", ca);
    return Credentials::Load({folder.Path("cert"), folder.Path("key"), folder.Path("ca")}).status();
  };
  const std::string ca = root.certificate();
  const auto windows = [](const std::string& pem) {
    return "\xef\xbb\xbf" + absl::StrReplaceAll(pem, {{"\n", "\r\n"}});
  };
  EXPECT_THAT(load(windows(pair.certificate), windows(pair.key), windows(ca)), IsOk());
  EXPECT_THAT(load(pair.key + pair.certificate, pair.certificate + pair.key, ca), IsOk());

  const std::string cut_chain = pair.certificate.substr(0, pair.certificate.size() - 99);
  const std::string encrypted =
      absl::StrReplaceAll(pair.key, {{"BEGIN PRIVATE KEY-----",
                                      "BEGIN PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: "
                                      "DES-EDE3-CBC,0123456789ABCDEF\n"}});
  for (const auto& [status, flag, cause] :
       std::vector<std::tuple<absl::Status, std::string, std::string>>{
           {load(pair.key, pair.certificate, ca), "--tls-cert", "must hold a certificate"},
           {load(cut_chain, pair.key, ca), "--tls-cert", "cut short"},
           {load(pair.certificate, root.Issue().key, ca), "--tls-key", "must be the key of"},
           {load(pair.certificate, "", ca), "--tls-key", "private key"},
           {load(pair.certificate, encrypted, ca), "--tls-key", "passphrase"},
           {load(pair.certificate, pair.key, ""), "--tls-client-ca", "must hold a certificate"},
           {Credentials::Load({.tls_cert = "a"}).status(), "--tls-cert", "together"},
           {Credentials::Load({.tls_client_ca = "a"}).status(), "--tls-client-ca", "needs"},
           {Credentials::Load({.token_file = folder.Path("none")}).status(), "--token-file",
            "No such file"}}) {
    EXPECT_THAT(status, AllOf(Refused(cause), StatusIs(status.code(), testing::StartsWith(flag))));
  }
}

TEST(WatchedFilesTest, ChangeIsAdoptedOnceItIsSteadyAndSound) {
  const ScratchFolder folder;
  folder.Write("file", "one");
  std::vector<std::string> adopted;
  WatchedFiles watched = WatchedFiles::Open("file", {{"--flag", folder.Path("file")}},
                                            [&](const WatchedFiles::Files& files) {
                                              if (files[0].text == "bad") {
                                                return files[0].Blame("must be good");
                                              }
                                              adopted.push_back(files[0].text);
                                              return absl::OkStatus();
                                            })
                             .value();
  const auto show = [&](const std::string& text, int polls) {
    folder.Write("file", text);
    for (int i = 0; i < polls; ++i) watched.Poll();
  };
  show("tw", 1);
  show("two", 3);
  EXPECT_FALSE(watched.stale());
  show("bad", 2);
  EXPECT_TRUE(watched.stale());
  show("three", 2);
  EXPECT_FALSE(watched.stale());
  EXPECT_THAT(adopted, ElementsAre("one", "two", "three"));
}

TEST(ClientAddressTest, OnlyTheProxiesOwnEntriesAreBelieved) {
  EXPECT_EQ(ClientAddress("peer", "192.0.2.1", {.hops = 0}), "peer");
  EXPECT_EQ(ClientAddress("peer", "192.0.2.1, 192.0.2.2:80", {.hops = 1}), "192.0.2.2");
  EXPECT_EQ(ClientAddress("peer", "claim,[2001:DB8:0::1]:80, 192.0.2.2", {.hops = 2}),
            "2001:db8::1");
  EXPECT_EQ(ClientAddress("peer", "::ffff:192.0.2.1", {.hops = 1}), "192.0.2.1");
  EXPECT_EQ(ClientAddress("peer", "192.0.2.1", {.hops = 2}), "peer");
  EXPECT_EQ(ClientAddress("peer", "no address\n", {.hops = 1}), "peer");
}

TEST(ClientAddressTest, OnlyTrustedProxiesAreBelieved) {
  const Proxies proxies = {.trusted = ParseNetworks("10.1.0.0/17, 192.0.2.7,[fd00::]/8").value()};
  EXPECT_EQ(ClientAddress("10.1.127.9", "claim, 192.0.2.1", proxies), "192.0.2.1");
  EXPECT_EQ(ClientAddress("10.1.128.9", "192.0.2.1", proxies), "10.1.128.9");
  EXPECT_EQ(ClientAddress("fd12::1", "10.1.0.1, 192.0.2.1:80, 192.0.2.7", proxies), "192.0.2.1");
  EXPECT_EQ(ClientAddress("192.0.2.7", "192.0.2.1, unknown", proxies), "192.0.2.7");
  EXPECT_EQ(ClientAddress("192.0.2.7", "", proxies), "192.0.2.7");
  EXPECT_EQ(ClientAddress("::1", "192.0.2.1", {.trusted = ParseNetworks("0.0.0.0/0").value()}),
            "::1");
  for (const char* list : {"nginx", "10.0.0.0/33", "10.0.0.0/", "::/-1", "10.0.0.1:80", "10.0.0"}) {
    EXPECT_FALSE(ParseNetworks(list).ok()) << list;
  }
}

TEST(ClientAddressTest, LoopbackIsToldFromTheRest) {
  for (const char* host : {"127.0.0.1", "127.9.9.9", "[::1]", "LocalHost"}) {
    EXPECT_TRUE(IsLoopback(host)) << host;
  }
  for (const char* host : {"0.0.0.0", "[::]", "192.0.2.1", "127.example"}) {
    EXPECT_FALSE(IsLoopback(host)) << host;
  }
}

}  // namespace
}  // namespace mandel
