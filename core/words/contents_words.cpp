#include "core/words/contents_words.h"

#include "core/base/text.h"

namespace packscope {

std::string hintOn(const Contents& contents, const Reading& reading) {
  const std::string path = contents.path;
  if (const auto& [count, name, format] = contents.unopened; count > 0) {
    const std::string why = whyNoReader(*format);
    const std::string remedy = why.empty() ? "--contents measures what is inside"
                                           : "--contents would measure what is inside, but " + why;
    if (!contents.hasSeveralFiles || name.empty())
      return fmt::format("{} is {}, and is measured unopened; {}", path, format->title, remedy);
    return fmt::format("in {}, {} ({}){} measured as {}; {}", path, name, format->title,
                       count > 1 ? fmt::format(" and {} more are", formatCount(count - 1)) : " is",
                       count > 1 ? "they lie" : "it lies", remedy);
  }
  if (!contents.options.type.empty() || !reading.cuttings[0].isWhole() || contents.items.size() != 1)
    return {};
  if (const std::string name = lowercase(contents.items[0].name);
      name.ends_with(".jsonl") || name.ends_with(".ndjson"))
    return path + " is measured as one message; --records lines measures each line on its own";
  if (contents.options.opensAll && !contents.isOpened && !contents.hasSeveralFiles)
    return path + " is in no format that Packscope opens, so its bytes are measured";
  return {};
}

std::string summaryOf(const Contents& contents, const std::vector<size_t>& chosen) {
  if (chosen.empty()) return "no items";
  double bytes = 0;
  double stored = 0;
  for (const size_t i : chosen) {
    bytes += static_cast<double>(contents.items[i].bytes);
    stored += static_cast<double>(contents.items[i].storedBytes);
  }
  const double rest = chosen.size() == contents.items.size() && contents.problems.empty()
                          ? static_cast<double>(contents.inputBytes) - stored
                          : 0;
  return fmt::format("{} of {}, stored in {}{}{}", counted(chosen.size(), "item", "items"),
                     formatBytes(bytes), formatBytes(stored),
                     stored > 0 ? fmt::format(" (ratio {})", formatNumber(bytes / stored)) : "",
                     rest > 0 ? fmt::format("; {} in no item", formatBytes(rest)) : "");
}

}  // namespace packscope
