#include "formats/channels.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "program/values.h"

namespace mandel {
namespace {

using ChannelName = std::pair<std::string_view, bool Channels::*>;
constexpr ChannelName kChannelNames[] = {
    {"count", &Channels::count}, {"smooth", &Channels::smooth}, {"distance", &Channels::distance}};

}  // namespace

absl::StatusOr<Channels> ParseChannels(std::string_view text) {
  if (text.empty()) return Channels{true, true, true};
  Channels channels;
  for (const std::string_view name : absl::StrSplit(text, ',')) {
    const auto* known = std::ranges::find(kChannelNames, cli::Normalize(name), &ChannelName::first);
    if (known == std::end(kChannelNames)) {
      return absl::InvalidArgumentError(
          "must be one or more of count, smooth and distance, with commas between");
    }
    channels.*known->second = true;
  }
  return channels;
}

std::string FormatChannels(const Channels& channels) {
  std::string text;
  for (const auto& [name, is_on] : kChannelNames) {
    if (channels.*is_on) absl::StrAppend(&text, text.empty() ? "" : ",", name);
  }
  return text;
}

}  // namespace mandel
