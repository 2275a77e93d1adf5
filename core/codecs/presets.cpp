#include "core/codecs/presets.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {

namespace {

// The available codecs of some families, or of all, at their default levels.
std::string defaultsOf(const Catalog& catalog, std::initializer_list<std::string_view> families) {
  std::string specs;
  for (const CodecPtr& codec : catalog.codecs()) {
    const bool belongs = families.size() == 0 || std::ranges::count(families, codec->family) > 0;
    if (belongs && codec->available() && codec->name != copyCodec && !codec->isOtherBuild() &&
        !codec->needsBound())
      specs += codec->name + ',';
  }
  return specs;
}

}  // namespace

std::vector<Preset> presets(const Catalog& catalog) {
  return {
      {std::string(autoPreset), "What suits the data, and changes with it", ""},
      {"Quick", "A level or two of each common codec", "lz4,snappy,zstd:1,zstd:3,zlib:6,brotli:1,xz:1"},
      {"Standard", "The common codecs, at the levels that people use",
       "lz4,lz4hc:3,lz4hc:9,snappy,zstd:-5,zstd:-1,zstd:1,zstd:3,zstd:6,zstd:9,zstd:15,zstd:19,zlib:1,zlib:6,"
       "brotli:1,brotli:3,brotli:5,xz:1,xz:6,tensor,tensor:2"},
      {"Thorough", "Every level of the common codecs",
       "lz4,lz4hc:1..12,snappy,zstd:-5..22,zlib:1..9,brotli:0..11,xz:0..9"},
      {"All", "Every lossless codec at its default level", defaultsOf(catalog, {})},
      {"Fast", "Codecs for fast links", defaultsOf(catalog, {"Fast", "Entropy"}) + "zstd:-5,zstd:-1,zstd:1"},
      {"Strong", "Codecs for the smallest size", defaultsOf(catalog, {"Strong"}) + "zstd:19,brotli:11"},
      {"Numeric", "Codecs for arrays of numbers, beside zstd",
       defaultsOf(catalog, {"Numeric", "Entropy"}) + "tensor:2,zstd:1"},
  };
}

std::vector<Spec> boundedSpecs(const Catalog& catalog) {
  std::string specs;
  for (const CodecPtr& codec : catalog.codecs()) {
    if (codec->available() && codec->takesBoundAt(codec->maxLevel) && !codec->isOtherBuild())
      specs += (codec->takesBoundAt(codec->defaultLevel) ? codec->name
                                                         : codec->specAt(codec->lowestBoundedLevel)) +
               ',';
  }
  return parseSpecs(specs, catalog);
}

std::vector<Spec> presetSpecs(std::string_view name, const Catalog& catalog) {
  std::vector<std::string> names;
  for (const Preset& preset : presets(catalog)) {
    if (lowercase(preset.name) == lowercase(name)) return parseSpecs(preset.specs, catalog);
    names.push_back(preset.name);
  }
  throw UsageError("unknown preset '{}'; the presets are {}", name, fmt::join(names, ", "));
}

}  // namespace packscope
