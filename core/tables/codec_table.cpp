#include "core/tables/codec_table.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/units.h"

namespace packscope {
namespace {

std::string parameterNames(const CodecPtr& codec) {
  std::vector<std::string> names;
  for (const Parameter& parameter : codec->parameters) names.push_back(parameter.name);
  return fmt::format("{}", fmt::join(names, " "));
}

std::string parameterRanges(const CodecPtr& codec) {
  std::vector<std::string> ranges;
  for (const Parameter& parameter : codec->parameters)
    ranges.push_back(fmt::format("{} ({})", parameter.name, parameter.rangeText()));
  return fmt::format("{}", fmt::join(ranges, "; "));
}

std::string stepsOf(const CodecPtr& codec) {
  if (!codec->available()) return {};
  return fmt::format("{}{}prev", codec->maxDictionary ? "dict " : "", codec->takesStreams ? "stream " : "");
}

std::string descriptionOf(const CodecPtr& codec) {
  return codec->available() ? codec->description : "Not available: " + codec->whyUnavailable;
}

}  // namespace

Table codecTable(const Catalog& catalog) {
  const auto level = [](int CodecInfo::*which) {
    return [which](const CodecPtr& codec) { return codec->hasLevels() ? Cell(*codec.*which) : Cell(); };
  };
  return tabulate<CodecPtr>(catalog.codecs(), {{"codec", &CodecInfo::name},
                                               {"library", &CodecInfo::library},
                                               {"library_version", &CodecInfo::versionText},
                                               {"available", &CodecInfo::available},
                                               {"family", &CodecInfo::family},
                                               {"min_level", level(&CodecInfo::minLevel)},
                                               {"max_level", level(&CodecInfo::maxLevel)},
                                               {"default_level", level(&CodecInfo::defaultLevel)},
                                               {"parameters", parameterNames},
                                               {"description", descriptionOf},
                                               {"steps", stepsOf}});
}

Table readableTable(const Catalog& catalog) {
  return tabulate<CodecPtr>(catalog.codecs(), {{"codec", &CodecInfo::name},
                                               {"library", &CodecInfo::library},
                                               {"version", &CodecInfo::versionText},
                                               {"levels", &CodecInfo::levelsText},
                                               {"steps", stepsOf},
                                               {"parameters", parameterNames},
                                               {"description", descriptionOf}});
}

Table documentationTable(const Catalog& catalog) {
  std::vector<CodecPtr> available;
  std::ranges::copy_if(catalog.codecs(), std::back_inserter(available), &CodecInfo::available);
  const auto levels = [](const CodecPtr& codec) {
    return codec->hasLevels() ? fmt::format("{} ({})", codec->levelsText(), codec->defaultLevel) : "";
  };
  const auto withLimit = [](const CodecPtr& codec) {
    return codec->description +
           (codec->maxInput
                ? fmt::format(". At most {} at once", formatBytes(static_cast<double>(codec->maxInput)))
                : "");
  };
  return tabulate<CodecPtr>(available, {{"Codec", &CodecInfo::name},
                                        {"Library", &CodecInfo::library},
                                        {"Family", &CodecInfo::family},
                                        {"Levels (default)", levels},
                                        {"Parameters", parameterRanges},
                                        {"What it is", withLimit}});
}

}  // namespace packscope
