#include "core/base/options.h"

#include "core/base/text.h"

namespace packscope {

std::string Option::key() const {
  return isPositional() ? lowercase(names) : replaced(flag().substr(2), {{"-", "_"}});
}

void Option::addTo(Words& arguments, const Words& texts) const {
  for (const std::string& text : texts) {
    if (!isPositional()) arguments.push_back(names.substr(0, names.find(',')));
    // The parser would take such a file for an option, or for a list.
    const bool needsFolder = isPositional() && text != "-" && text.find_first_of("-[") == 0;
    if (kind != Flag) arguments.push_back(needsFolder ? "./" + text : text);
  }
}

void Option::addTo(Json& object, const Words& texts) const {
  for (const std::string& text : texts) {
    Json& value = isList() ? object[key()].emplace_back() : object[key()];
    value = kind == Flag ? Json(true) : Json(std::filesystem::path(text));
  }
}

Words Option::textsIn(const Json& object) const try {
  const std::string name = key();
  if (!object.contains(name)) return {};
  if (kind == Flag) return Words(object[name].get<bool>());
  if (!isList()) return {object[name].get<std::filesystem::path>()};
  Words texts;
  for (const Json& text : arrayAt(object, name.c_str())) texts.push_back(text.get<std::filesystem::path>());
  return texts;
} catch (const Json::type_error& wrong) {
  throw UsageError("the {}", reasonOf(wrong));
}

std::function<Words()> oneOf(Words words) {
  return [words = std::move(words)] { return words; };
}

unsigned parseCount(const std::string& text, unsigned most) {
  const auto count = parseNumber<unsigned>(trimmed(text));
  if (!count || *count < 1 || *count > most)
    throw UsageError("'{}' is not a whole number from 1 to {}", text, most);
  return *count;
}

std::function<unsigned(const std::string&)> countUpTo(unsigned most) {
  return [most](const std::string& text) { return parseCount(text, most); };
}

std::string spellCount(uint64_t count) { return count ? std::to_string(count) : ""; }

std::string spellSize(uint64_t bytes) {
  constexpr uint64_t megabyte = 1'000'000;
  if (bytes % megabyte != 0 || bytes % MiB == 0)
    return bytes ? replaced(formatExactSize(bytes), {{" ", ""}}) : "";
  return bytes < 1000 * megabyte ? fmt::format("{}MB", bytes / megabyte)
                                 : fmt::format("{}GB", static_cast<double>(bytes) / 1e9);
}

std::string spellNumber(double number) { return fmt::format("{}", number); }

std::string spellDuration(Seconds time) {
  const double seconds = time.count();
  const std::string brief =
      seconds < 1e-7 ? fmt::format("{:.12g}ns", seconds * 1e9) : fmt::format("{:.12g}us", seconds * 1e6);
  return seconds > 0 && seconds < 0.1 && parseDuration(brief) == time ? brief : fmt::format("{}s", seconds);
}

std::string spellRate(double bytesPerSecond) {
  const double megabits = bytesPerSecond * 8 / 1e6;
  return megabits * 1e6 / 8 == bytesPerSecond ? fmt::format("{}Mb/s", megabits)
                                              : fmt::format("{}B/s", bytesPerSecond);
}

std::string commandLine(std::string start, const Words& arguments) {
  for (const std::string& word : arguments) start += ' ' + shellWord(word);
  return start;
}

}  // namespace packscope
