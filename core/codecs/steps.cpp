#include "core/codecs/steps.h"

#include <utility>

#include <fmt/ranges.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/codecs/filter.h"

namespace packscope {
namespace {

constexpr uint64_t usualDictionaryBytes = 64 * KiB;

uint64_t parseDictionarySize(std::string_view text) {
  if (text.empty()) return usualDictionaryBytes;
  const uint64_t bytes = parseSize(text);
  if (bytes < KiB || bytes > 16 * MiB)
    throw UsageError("a dictionary can have from 1 KiB to 16 MiB, not {}", text);
  return bytes;
}

[[noreturn]] void refuseStep(std::string_view name) {
  std::vector<std::string> names{"dict", "stream", "prev", "round", "narrow"};
  for (const Filter& filter : allFilters()) names.emplace_back(filter.name);
  throw UsageError(
      "unknown filter or step '{}'; did you mean '{}'? There are dict, stream, prev, round and narrow, and "
      "the filters shuffle, bitshuffle and delta, each with a width or without, and bytedelta with one from "
      "2 "
      "to {}",
      name, nearestWord(name, names), widestRecord);
}

}  // namespace

Steps Steps::parse(std::string_view text) {
  Steps steps;
  if (text.empty()) return steps;
  for (const std::string& typed : split(text, '+')) {
    const std::string name = lowercase(typed);
    bool isRepeated = false;
    if (name == "round") {
      isRepeated = std::exchange(steps.rounds, true);
    } else if (name == "narrow") {
      isRepeated = std::exchange(steps.narrows, true);
    } else if (name == "prev") {
      isRepeated = std::exchange(steps.usesEarlier, true);
    } else if (name == "stream") {
      isRepeated = std::exchange(steps.isStream, true);
    } else if (name.substr(0, name.find_first_of("0123456789")) == "dict") {
      isRepeated = std::exchange(steps.dictionaryBytes, parseDictionarySize(typed.substr(4)));
    } else if (!findFilter(name)) {
      refuseStep(name);
    } else if (!std::exchange(steps.filter, name).empty()) {
      throw UsageError("'{}' has two filters; a spec takes one", text);
    }
    if (isRepeated) throw UsageError("'{}' has a step twice", text);
  }
  if (steps.dictionaryBytes && (steps.isStream || steps.usesEarlier))
    throw UsageError("'{}': stream+ and prev+ learn from the messages before, so they take no dictionary",
                     text);
  if (steps.narrows && (steps.usesEarlier || steps.dictionaryBytes))
    throw UsageError("'{}': narrow+ chooses a type for each message, so it goes with neither prev+ nor dict+",
                     text);
  return steps;
}

std::string Steps::text() const {
  std::vector<std::string> names;
  if (rounds) names.emplace_back("round");
  if (narrows) names.emplace_back("narrow");
  if (usesEarlier) names.emplace_back("prev");
  if (!filter.empty()) names.push_back(filter);
  if (dictionaryBytes) {
    names.push_back("dict" +
                    (dictionaryBytes == usualDictionaryBytes ? "" : formatExactSize(dictionaryBytes)));
    std::erase(names.back(), ' ');
  }
  if (isStream) names.emplace_back("stream");
  return fmt::format("{}", fmt::join(names, "+"));
}

std::string Steps::whyNotFor(const CodecInfo& codec) const {
  if (dictionaryBytes && !codec.maxDictionary)
    return fmt::format("{} {} takes no dictionary; 'codecs' lists the steps of each", codec.name,
                       codec.version);
  if (isStream && !codec.takesStreams)
    return fmt::format("{} cannot flush a stream; 'codecs' lists the steps of each", codec.name);
  return {};
}

bool Steps::suit(const CodecInfo& codec) const {
  return codec.name != copyCodec && !codec.needsBound() && whyNotFor(codec).empty() &&
         (filter.empty() || codec.gainsFromFilters());
}

}  // namespace packscope
