#include "client/frontend/shared_flags.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "formats/schema.h"
#include "program/credential_files.h"
#include "program/pem.h"
#include "program/status_macros.h"
#include "program/values.h"

namespace mandel::cli {
namespace {

struct Help {
  std::string_view option;
  std::string value;
  std::string text;
};

Help HelpFor(const schema::Field& option) {
  const Help written[] = {
      {"iterations", "N", "Iteration limit, or auto. The default grows with depth"},
      {"format", "NAME",
       "png (default), png8, png16, webp, counts (little-endian uint32) or samples"},
      {"quality", "N", "Make a WebP lossy: from 1, the smallest, to 100"},
      {"palette", "PALETTE", "A name from `mandel info`, or colours: 001f3f,ffffff,ff851b"},
      {"period", "X", "Iterations in one turn of the gradient. Default 512"},
      {"offset", "X", "Turns by which to shift the gradient. Default 0"},
      {"shading", "NAME", "smooth (default), banded, relief, distance or slope"},
      {"antialias", "N", "Samples per pixel side. Default 1"},
      {"curve", "KNOTS", "In place of --period: auto, or counts and turns such as 100:0,900:1.5"},
      {"channels", "NAMES", "Of samples: any of count,smooth,distance. Default all"},
      {"formula", "NAME", "mandelbrot (default), burning-ship, buffalo, celtic or tricorn"},
      {"power", "N", "The formula's power, from 2 (default) to 8"},
      {"julia", "RE,IM", "Show the Julia set of this c, such as -0.8,0.156. Default off"},
      {"transform", "A,B,C,D", "Move a frame's offset (u, v) to (Au + Bv, Cu + Dv)"},
      {"rotate", "DEGREES", "Turn a frame's picture clockwise, before any --transform"},
      {"projection", "NAME",
       "flat (default), or exponential: the angle across, and the depth down"}};
  const auto* found = std::ranges::find(written, option.name(), &Help::option);
  return found != std::end(written) ? *found
                                    : Help{"", "VALUE", "See the manual's list of options"};
}

absl::Status ReadOption(v1::Options& options, const schema::Field& option, std::string_view text) {
  const std::string plain = Normalize(text);
  // The server would take an empty one for the default.
  if (option.name() == "palette" && plain.empty()) {
    return absl::InvalidArgumentError("must be a name or a list of hex colours");
  }
  if (option.type() == schema::Field::TYPE_STRING && plain.empty()) {
    return absl::InvalidArgumentError("must not be empty");
  }
  return schema::SetField(options, option, plain);
}

template <class T>
absl::StatusOr<T> Load(std::string_view path, absl::StatusOr<T> (*parse)(std::string_view)) {
  ASSIGN_OR_RETURN(const std::string text, ReadCredentialFile(path));
  return parse(text);
}

absl::StatusOr<std::string> LoadToken(std::string_view path) {
  ASSIGN_OR_RETURN(const std::vector<std::string> tokens, Load(path, ParseTokens));
  return tokens.front();
}

// Checks the files that are known so far. Those before the newest have passed.
absl::Status CheckFiles(const TlsOptions& tls) {
  const auto authorities = Load(tls.ca_file, ParseCertificates);
  const auto chain = Load(tls.cert_file, ParseCertificates);
  const auto key = Load(tls.key_file, ParsePrivateKey);
  if (!tls.ca_file.empty() && !authorities.ok()) return authorities.status();
  if (!tls.cert_file.empty() && !chain.ok()) return chain.status();
  if (!tls.key_file.empty() && !key.ok()) return key.status();
  if (!chain.ok() || !key.ok() || IsPair(*chain, *key)) return absl::OkStatus();
  return absl::InvalidArgumentError("must make a pair: --tls-key is not the key of --tls-cert");
}

// `path` is a field of `tls`.
Flag::Reader ReadTlsFile(const TlsOptions& tls, std::string& path) {
  return [&tls, &path](std::string_view text) {
    path = text;
    if (path.empty()) return absl::InvalidArgumentError("must name a file");
    std::error_code ignored;
    if (std::filesystem::is_fifo(path, ignored)) {
      return absl::InvalidArgumentError("must be a file and not a pipe, as it is read many times");
    }
    return CheckFiles(tls);
  };
}

}  // namespace

Flags ServerFlags(ServerSettings& settings) {
  TlsOptions& tls = settings.client.tls;
  return {
      {.names = "--server",
       .value = "ADDRESS",
       .help = "HOST:PORT, or a list of IP:PORT. Default " + settings.client.server,
       .read = ReadText(settings.client.server),
       .environment = "MANDEL_SERVER"},
      {"--timeout", "TIME", "Time allowed for a request, such as 30s. Default none",
       ReadInto(ParsePositiveDuration, settings.timeout)},
      {"--tls", "", "Connect with TLS. Each of the next four implies it", ReadSwitch(tls.enabled)},
      {"--tls-ca", "FILE", "The authorities to trust, as PEM. Default the system's",
       ReadTlsFile(tls, tls.ca_file)},
      {"--tls-cert", "FILE", "A PEM certificate to show to the server",
       ReadTlsFile(tls, tls.cert_file)},
      {"--tls-key", "FILE", "That certificate's PEM key", ReadTlsFile(tls, tls.key_file)},
      {"--tls-server-name", "NAME", "The name in the servers' certificates. Default the first host",
       ReadText(tls.server_name)},
      {"--token-file", "FILE", "Send the first token in this file",
       ReadInto(LoadToken, settings.client.token)},
  };
}

Flags RenderFlags(v1::Options& options) {
  Flags flags;
  for (const schema::Field* option : schema::OptionFields()) {
    const Help help = HelpFor(*option);
    flags.push_back({absl::StrCat("--", option->name()), help.value, help.text,
                     [&options, option](auto text) { return ReadOption(options, *option, text); }});
  }
  return flags;
}

}  // namespace mandel::cli
