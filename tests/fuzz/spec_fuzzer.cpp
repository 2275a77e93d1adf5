// A spec that is accepted lies within its codec's ranges, and both its spellings mean the same.
#include <span>

#include "core/codecs/spec.h"
#include "tests/fuzz/fuzzing.h"

using namespace packscope;

namespace {

Catalog madeUpCatalog() {
  Catalog catalog;
  CodecInfo codec;
  codec.name = "plain";
  catalog.add(codec);
  codec.name = "zstd";
  codec.minLevel = -5;
  codec.maxLevel = 22;
  codec.defaultLevel = 3;
  codec.parameters = {{"window", "", 0, 31, 0, {}},
                      {"mode", "", 1, 3, 1, {"a", "off", "7"}},
                      {"wide", "", INT64_MIN, INT64_MAX, 0, {}}};
  catalog.add(codec);
  return catalog;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Catalog catalog = madeUpCatalog();
  const std::string_view text = textOf(data, size);
  const std::vector<Spec> specs =
      unlessRefused([&] { return parseSpecs(text, catalog); }).value_or(std::vector<Spec>());
  require(specs.size() <= mostSpecs);
  for (const Spec& spec : std::span(specs).last(std::min<size_t>(specs.size(), 4))) {
    require(spec.level >= spec.codec->minLevel && spec.level <= spec.codec->maxLevel);
    for (size_t i = 0; i < spec.values.size(); ++i)
      require(spec.values[i] >= spec.codec->parameters.at(i).min &&
              spec.values[i] <= spec.codec->parameters[i].max);
    const std::vector<Spec> again = parseSpecs(spec.text, catalog);
    require(again.size() == 1 && again[0].canonicalText() == spec.canonicalText());
  }

  const CodecInfo& codec = *catalog.find("zstd");
  if (const auto levels = unlessRefused([&] { return parseLevels(text, codec); }); levels && !levels->empty())
    require(parseLevels(formatLevels(*levels, codec), codec) == *levels);
  return 0;
}
