#pragma once

#include "core/codecs/catalog.h"
#include "core/codecs/steps.h"

namespace packscope {

// One configuration of one codec.
struct Spec {
  std::string text;  // As typed, such as "zstd:19:window=27".
  CodecPtr codec;
  int level = 0;
  std::vector<int64_t> values;  // One for each of the codec's parameters.

  Steps steps{};

  Spec after(const Steps& first) const;  // It must have none yet.
  std::string textWithoutSteps() const;
  Spec withoutRounding() const;
  Spec with(CodecPtr otherBuild) const;
  // Of its twin with the system's library.
  std::string textWithoutBuild() const;
  std::string label() const;  // "zstd 19 window=27"
  // The same however it was typed: with its level, and the parameters that are not at their default.
  std::string canonicalText() const;
  int threads() const;
  // Whether it can have lossy rows. Behind a filter, narrow+ or prev+, a codec no longer sees the numbers.
  bool takesBound() const;
  // Nobody could apply it, or read what it writes, without Packscope's own code.
  bool needsOurCode() const { return codec->plainName() == ownCodec || steps.usesEarlier || steps.narrows; }
  // A codec that once had no levels names none for its default, unless that was typed.
  bool showsLevel() const;
  // memcpy, which shows how fast this machine can move the bytes at all.
  bool isPlainCopy() const { return codec->name == copyCodec && steps.isEmpty(); }
  bool operator==(const Spec&) const = default;
};

constexpr size_t mostSpecs = 10'000;

// Parses "[step+]...codec[@build][:level | :low..high][:name=value | :name=low..high]...", several with
// commas between, and drops repeats. Throws UsageError.
std::vector<Spec> parseSpecs(std::string_view text, const Catalog& catalog);

// Levels as people type them, "1 3 9..12", in order and without repeats. Throws UsageError.
std::vector<int> parseLevels(std::string_view text, const CodecInfo& codec);
std::string formatLevels(const std::vector<int>& levels, const CodecInfo& codec);

// Adds memcpy unless it is there.
std::vector<Spec> withPlainCopy(std::vector<Spec> specs, const Catalog& catalog);

}  // namespace packscope
