#pragma once

#include <string>

#include "core/codecs/codec_info.h"

namespace packscope {

// What happens to a message on its way to a codec, in this order however they were typed.
struct Steps {
  bool rounds = false;       // Within the row's error bound.
  bool narrows = false;      // To the smallest type that holds a message's numbers exactly.
  bool usesEarlier = false;  // prev+
  std::string filter{};
  uint64_t dictionaryBytes = 0;
  bool isStream = false;

  // Such as "prev+shuffle4", or empty. Throws UsageError.
  static Steps parse(std::string_view text);
  std::string text() const;

  bool isEmpty() const { return *this == Steps(); }
  // Whether a message is coded with the help of others, so that a few pieces of the data tell nothing.
  bool spansMessages() const { return usesEarlier || dictionaryBytes || isStream; }
  // Whether each message needs all before it, so that they take one thread and none can travel raw.
  bool areSequential(bool hasBase) const { return isStream || (usesEarlier && !hasBase); }
  // Empty if it can.
  std::string whyNotFor(const CodecInfo& codec) const;
  bool suit(const CodecInfo& codec) const;

  bool operator==(const Steps&) const = default;
};

}  // namespace packscope
