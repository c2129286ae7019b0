#include "formats/location/mentions.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace mandel::location {
namespace {

// They bound the work, and a text with more is no location.
constexpr int kMaxNumbers = 200;
constexpr int kMaxWordsAndSigns = 20'000;

// May stand between a label and its number, or before a place, and says nothing.
bool IsFiller(std::string_view word) {
  return RE2::FullMatch(word,
                        "[cz]0?|cent(?:er|re)|location|position|point|coord(?:inate)?s?|part|axis|"
                        "value|factor|max|maximum|limit|count|is|of|at|to|about|and|with|the|"
                        "image|picture|view|relative|initial"_re);
}

// Takes the labels for the next number. "Re, Im, Zoom: 1, 2, 3" has them all in front.
const Label* TakeLabel(std::deque<const Label*>& waiting, bool& listed) {
  if (waiting.empty()) return nullptr;
  listed = listed || (waiting.size() > 1 && waiting[0]->name == "re" && waiting[1]->name == "im");
  if (!listed) waiting = {waiting.back()};
  const Label* label = waiting.front();
  waiting.pop_front();
  return label;
}

}  // namespace

const std::vector<Label>& Labels() {
  static const auto& labels = *new std::vector<Label>{
      {"re", "(?:c|cent(?:er|re))?(?:re|real|x)0?|cr|xc(?:ent(?:er|re))?"_re,
       Quantity::kCoordinate},
      {"im", "(?:c|cent(?:er|re))?(?:im|imag|imaginary|y)0?|img|ci|yc(?:ent(?:er|re))?"_re,
       Quantity::kCoordinate},
      {"iterations", "(?:max)?iter(?:ation)?s?|maxit"_re, Quantity::kCount},
      {"radius", "r|radius"_re},
      {"zoom", "zoom(?:ed)?"_re},
      {"magnification", "magn?|magnification"_re, Quantity::kScale, "2 / radius"},
      {"diameter", "diam|diameter"_re},
      {"height", "height"_re},
      {"size", "size"_re, Quantity::kScale, "the view's height"},
      {"width", "width|span"_re, Quantity::kScale, "the view's height"}};
  return labels;
}

absl::StatusOr<std::vector<Mention>> FindNumbers(std::string_view text) {
  std::vector<Mention> mentions;
  std::deque<const Label*> waiting;
  bool listed = false;
  const auto* lead = text.begin();
  bool after_equals = false;
  for (int step = 0; !text.empty(); ++step) {
    if (step == kMaxWordsAndSigns || mentions.size() > kMaxNumbers) {
      return absl::InvalidArgumentError(absl::StrCat("it has more than ", kMaxNumbers,
                                                     " numbers, or ", kMaxWordsAndSigns,
                                                     " words and signs"));
    }
    std::string_view word;
    if (BeginsWithNumber(text)) {
      const std::string_view start = text;
      const Label* label = TakeLabel(waiting, listed);
      Mention mention = {label, TakeNumber(text, label == nullptr || listed ? Quantity::kListed
                                                                            : label->quantity)};
      mention.typed = {start.begin(), text.begin()};
      mention.phrase = {lead, text.begin()};
      mention.in_row = mention.label == nullptr && !mentions.empty() &&
                       mentions.back().label == nullptr &&
                       mentions.back().typed.end() == mention.phrase.begin() &&
                       RE2::FullMatch({lead, start.begin()}, R"([\s,;@()\[\]"'|]*)"_re);
      if (Begins(start, R"(-\s)"_re) && !after_equals && mention.number.ok() &&
          !(mention.in_row && mention.number->imaginary)) {
        mention.number = absl::InvalidArgumentError("must have no space after a minus sign");
      }
      mentions.push_back(std::move(mention));
      listed = listed && !waiting.empty();
      after_equals = false;
      lead = text.begin();
    } else if (RE2::Consume(&text, R"(([a-z\x80-\xff](?:\.?\d|[a-z\x80-\xff])*|[.!?]\s))"_re,
                            &word)) {
      const auto label = std::ranges::find_if(
          Labels(), [word](const Label& each) { return RE2::FullMatch(word, each.words); });
      if (label != Labels().end()) {
        waiting.push_back(&*label);
      } else if (!IsFiller(word)) {
        waiting.clear();
        listed = false;
        lead = text.begin();
      }
    } else {
      after_equals = absl::StrContains(":=", text[0]) || (after_equals && text[0] == ' ');
      text.remove_prefix(1);
    }
  }
  return mentions;
}

}  // namespace mandel::location
