#include "core/tables/codec_table.h"

#include <fmt/ranges.h>

#include "core/base/units.h"

namespace packscope {

Table documentationTable(const Catalog& catalog) {
  Table table{{"Codec", "Library", "Family", "Levels (default)", "Parameters", "What it is"}};
  for (const CodecPtr& codec : catalog.codecs()) {
    if (!codec->available()) continue;
    std::vector<std::string> parameters;
    for (const Parameter& parameter : codec->parameters)
      parameters.push_back(fmt::format("{} ({})", parameter.name, parameter.rangeText()));
    const std::string limit = codec->maxInput ? fmt::format(". At most {} at once",
                                                            formatBytes(static_cast<double>(codec->maxInput)))
                                              : "";
    table.rows.push_back(
        {codec->name, codec->library, codec->family,
         codec->hasLevels() ? fmt::format("{} ({})", codec->levelsText(), codec->defaultLevel) : "",
         fmt::format("{}", fmt::join(parameters, "; ")), codec->description + limit});
  }
  return table;
}

}  // namespace packscope
