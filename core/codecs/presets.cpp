#include "core/codecs/presets.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {

std::vector<Preset> presets(const Catalog& /*catalog*/) {
  return {
      {"Quick", "A level or two of each common codec", "lz4,snappy,zstd:1,zstd:3,zlib:6,brotli:1,xz:1"},
      {"Standard", "The common codecs, at the levels that people use",
       "lz4,lz4hc:3,lz4hc:9,snappy,zstd:-5,zstd:-1,zstd:1,zstd:3,zstd:6,zstd:9,zstd:15,zstd:19,zlib:1,zlib:6,"
       "brotli:1,brotli:3,brotli:5,xz:1,xz:6"},
      {"Thorough", "Every level of the common codecs",
       "lz4,lz4hc:1..12,snappy,zstd:-5..22,zlib:1..9,brotli:0..11,xz:0..9"},
  };
}

std::vector<Spec> wireSpecs(const Catalog& catalog) {
  return parseSpecs(catalog.codecs().empty() ? "" : "lz4,snappy,zstd:1,zstd:3,zlib:1", catalog);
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
