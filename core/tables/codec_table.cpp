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
  if (!codec->available() || codec->needsBound()) return {};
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
  return tabulate<CodecPtr>(
      catalog.codecs(),
      {{"codec", &CodecInfo::name, "The name to use in a spec"},
       {"library", &CodecInfo::library, "The library that it calls"},
       {"library_version", &CodecInfo::versionText, "That library's version"},
       {"available", &CodecInfo::available, "Whether it can be used here"},
       {"family", &CodecInfo::family, "The group that the window lists it in"},
       {"min_level", level(&CodecInfo::minLevel),
        "Its lowest level. The three levels are empty for a codec that has none."},
       {"max_level", level(&CodecInfo::maxLevel), "Its highest level"},
       {"default_level", level(&CodecInfo::defaultLevel), "The level of a spec that names none"},
       {"parameters", parameterNames, "The names of its parameters"},
       {"description", descriptionOf, "What it is, or why it is not available"},
       {"steps", stepsOf, "Which of `dict`, `stream` and `prev` it takes"}});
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
