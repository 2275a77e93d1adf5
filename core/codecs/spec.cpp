#include "core/codecs/spec.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/codecs/filter.h"

namespace packscope {
namespace {

struct NumberRange {
  int64_t low;
  int64_t high;
};

void checkCount(uint64_t count) {
  if (count > mostSpecs)
    throw UsageError("that is more than the limit of {} configurations", formatCount(mostSpecs));
}

// `parseEnd` checks each end against what is allowed.
template <class ParseEnd>
NumberRange parseRange(std::string_view text, ParseEnd parseEnd) {
  const size_t dots = text.find("..");
  const int64_t low = parseEnd(trimmed(text.substr(0, dots)));
  const int64_t high = dots == std::string_view::npos ? low : parseEnd(trimmed(text.substr(dots + 2)));
  if (low > high) throw UsageError("the range {} runs backwards", text);
  checkCount(static_cast<uint64_t>(high) - static_cast<uint64_t>(low));
  return {low, high};
}

std::vector<int> parseLevelRange(std::string_view text, const CodecInfo& codec) {
  if (!codec.hasLevels()) {
    throw UsageError("{} has no levels{}", codec.name,
                     codec.parameters.empty()
                         ? ""
                         : fmt::format("; try {}:{}=VALUE", codec.name, codec.parameters[0].name));
  }
  const NumberRange range = parseRange(text, [&](std::string_view end) {
    const auto level = parseNumber<int64_t>(end);
    if (!level || *level < codec.minLevel || *level > codec.maxLevel) {
      throw UsageError("{} has no level '{}'; its range is {}", codec.name, end, codec.levelsText());
    }
    return *level;
  });
  return codec.levelsBetween(static_cast<int>(range.low), static_cast<int>(range.high));
}

size_t findParameter(const CodecInfo& codec, std::string_view name) {
  std::vector<std::string> names;
  for (const Parameter& parameter : codec.parameters) {
    if (parameter.name == name) return names.size();
    names.push_back(parameter.name);
  }
  if (names.empty()) throw UsageError("{} has no parameters", codec.name);
  throw UsageError("{} has no parameter '{}'; it has {}", codec.name, name, fmt::join(names, ", "));
}

int64_t parseValue(std::string_view text, const CodecInfo& codec, const Parameter& parameter) {
  const auto choice = std::ranges::find(parameter.choices, text);
  if (choice != parameter.choices.end()) return parameter.min + (choice - parameter.choices.begin());
  const auto value = parseNumber<int64_t>(text);
  if (!value || *value < parameter.min || *value > parameter.max) {
    throw UsageError("{}'s {} cannot be '{}'; its range is {}", codec.name, parameter.name, text,
                     parameter.rangeText());
  }
  return *value;
}

std::vector<Spec> sweepLevels(const Spec& base, std::string_view text) {
  std::vector<Spec> swept;
  for (const int level : parseLevelRange(text, *base.codec)) {
    swept.push_back({fmt::format("{}:{}", base.text, level), base.codec, level, base.values});
  }
  return swept;
}

std::vector<Spec> sweepParameter(const std::vector<Spec>& bases, size_t index, std::string_view text) {
  const CodecInfo& codec = *bases.front().codec;
  const Parameter& parameter = codec.parameters[index];
  const NumberRange range =
      parseRange(text, [&](std::string_view end) { return parseValue(end, codec, parameter); });
  checkCount(bases.size() * (range.high - range.low + 1));
  std::vector<Spec> swept;
  for (const Spec& base : bases) {
    for (int64_t step = 0; step <= range.high - range.low; ++step) {
      Spec& spec = swept.emplace_back(base);
      spec.values[index] = range.low + step;
      const bool single = text.find("..") == std::string_view::npos;
      spec.text += fmt::format(":{}={}", parameter.name,
                               single ? std::string(text) : parameter.spell(range.low + step));
    }
  }
  return swept;
}

size_t startOfCodec(std::string_view text) { return text.substr(0, text.find(':')).rfind('+') + 1; }

std::vector<Spec> parseOne(std::string_view text, const Catalog& catalog) {
  if (const size_t start = startOfCodec(text)) {
    std::vector<std::string> typed = split(text.substr(0, start - 1), '+');
    if (typed[0].empty()) throw UsageError("'{}' has no step before its +", text);
    const Steps steps = Steps::parse(text.substr(0, start - 1));
    // A dictionary's unit keeps its capitals.
    for (std::string& step : typed) {
      const size_t digits = std::min(step.find_first_of("0123456789"), step.size());
      step = lowercase(step.substr(0, digits)) + step.substr(digits);
    }
    std::vector<Spec> specs = parseOne(text.substr(start), catalog);
    for (Spec& spec : specs) {
      spec.steps = steps;
      spec.text = fmt::format("{}+{}", fmt::join(typed, "+"), spec.text);
    }
    return specs;
  }
  const std::vector<std::string> parts = split(lowercase(text), ':');
  const CodecPtr codec = catalog.require(parts[0]);
  std::vector<Spec> specs{{codec->name, codec, codec->defaultLevel, {}}};
  for (const Parameter& parameter : codec->parameters) specs[0].values.push_back(parameter.byDefault);

  std::set<size_t> given;
  for (size_t i = 1; i < parts.size(); ++i) {
    const std::vector<std::string> assignment = split(parts[i], '=');
    if (assignment.size() == 1 && i == 1) {
      specs = sweepLevels(specs[0], parts[i]);
      continue;
    }
    if (assignment.size() != 2) throw UsageError("in '{}', '{}' should be name=value", text, parts[i]);
    const size_t index = findParameter(*codec, assignment[0]);
    if (!given.insert(index).second) throw UsageError("'{}' sets {} twice", text, assignment[0]);
    specs = sweepParameter(specs, index, assignment[1]);
  }
  return specs;
}

}  // namespace

Spec Spec::after(const Steps& first) const {
  return {first.text() + '+' + text, codec, level, values, first};
}

std::string Spec::textWithoutSteps() const { return text.substr(startOfCodec(text)); }

Spec Spec::withoutRounding() const {
  Spec plain = *this;
  constexpr std::string_view step = "round+";
  if (std::exchange(plain.steps.rounds, false)) plain.text.erase(text.find(step), step.size());
  return plain;
}

Spec Spec::with(CodecPtr otherBuild) const {
  std::string renamed = std::string(text).replace(startOfCodec(text), codec->name.size(), otherBuild->name);
  return {std::move(renamed), std::move(otherBuild), level, values, steps};
}

std::string Spec::textWithoutBuild() const {
  if (!codec->isOtherBuild()) return text;
  return std::string(text).replace(startOfCodec(text), codec->name.size(), codec->plainName());
}

std::string Spec::label() const {
  std::string label = text;
  std::ranges::replace(label, ':', ' ');
  return label;
}

std::string Spec::canonicalText() const {
  // An imported row that an older Packscope saved has its parameters only in its text.
  if (values.empty() && text.find('=') != std::string::npos) return text;
  std::string canonical = (steps.isEmpty() ? "" : steps.text() + '+') + codec->specAt(level);
  for (size_t i = 0; i < values.size(); ++i) {
    const Parameter& parameter = codec->parameters[i];
    if (values[i] != parameter.byDefault) canonical += fmt::format(":{}={}", parameter.name, values[i]);
  }
  return canonical;
}

int Spec::threads() const {
  for (size_t i = 0; i < values.size(); ++i) {
    if (codec->parameters[i].name == "threads") return static_cast<int>(values[i]);
  }
  return 1;
}

bool Spec::takesBound() const {
  return steps.rounds ||
         (codec->takesBoundAt(level) && steps.filter.empty() && !steps.usesEarlier && !steps.narrows);
}

bool Spec::showsLevel() const {
  if (codec->namesLevel(level)) return true;
  const std::vector<std::string> parts = split(text, ':');
  return codec->hasLevels() && parts.size() > 1 && parseNumber<int>(parts[1]);
}

std::vector<Spec> parseSpecs(std::string_view text, const Catalog& catalog) {
  std::vector<Spec> specs;
  std::set<std::string> seen;
  for (const std::string& item : split(text, ',')) {
    if (item.empty()) continue;
    if (!specs.empty() && parseNumber<int>(item)) {
      throw UsageError("'{0}' needs its codec, as in {1}:{0}", item, specs.back().codec->name);
    }
    for (Spec& spec : parseOne(item, catalog)) {
      if (seen.insert(spec.text).second) specs.push_back(std::move(spec));
    }
    checkCount(specs.size());
  }
  return specs;
}

std::vector<int> parseLevels(std::string_view text, const CodecInfo& codec) {
  std::string spaced(text);
  std::ranges::replace_if(
      spaced, [](char letter) { return letter == ',' || letter == ';'; }, ' ');
  std::set<int> levels;
  for (const std::string& item : split(spaced, ' ')) {
    if (item.empty()) continue;
    for (const int level : parseLevelRange(item, codec)) levels.insert(level);
  }
  return {levels.begin(), levels.end()};
}

std::string formatLevels(const std::vector<int>& levels, const CodecInfo& codec) {
  std::vector<std::string> items;
  for (size_t first = 0, last = 0; first < levels.size(); first = ++last) {
    while (last + 1 < levels.size() && codec.levelsBetween(levels[last], levels[last + 1]) ==
                                           std::vector{levels[last], levels[last + 1]}) {
      ++last;
    }
    if (last < first + 2) last = first;
    items.push_back(last == first ? std::to_string(levels[first])
                                  : fmt::format("{}..{}", levels[first], levels[last]));
  }
  return fmt::format("{}", fmt::join(items, " "));
}

std::vector<Spec> withPlainCopy(std::vector<Spec> specs, const Catalog& catalog) {
  if (std::ranges::none_of(specs, &Spec::isPlainCopy)) specs.push_back(parseOne(copyCodec, catalog).front());
  return specs;
}

}  // namespace packscope
