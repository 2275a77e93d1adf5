#include "core/recommend/candidates.h"

#include <fmt/format.h>
#include <set>

namespace packscope {

std::vector<Spec> plainCandidates(const Catalog& catalog) {
  std::string text;
  for (const CodecPtr& codec : catalog.codecs()) {
    if (!codec->available() || codec->name == copyCodec) continue;
    if (!codec->hasLevels()) {
      text += codec->name + ',';
      continue;
    }
    std::set<int> levels{codec->minLevel, codec->defaultLevel, codec->maxLevel};
    for (const int level : {-1, 1, 2, 3, 6, 9, 15, 19}) {
      if (level >= codec->minLevel && level <= codec->maxLevel) levels.insert(level);
    }
    for (const int level : levels) text += fmt::format("{}:{},", codec->name, level);
  }
  return parseSpecs(text, catalog);
}

}  // namespace packscope
