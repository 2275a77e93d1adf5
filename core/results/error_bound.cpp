#include "core/results/error_bound.h"

#include <fnmatch.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {
namespace {

ErrorBound parseAmountOfError(std::string_view text) {
  std::string_view digits = trimmed(text);
  const bool isPercent = digits.ends_with('%');
  if (isPercent) digits = trimmed(digits.substr(0, digits.size() - 1));
  const std::optional<double> amount = parseNumber<double>(digits);
  if (!amount || !std::isfinite(*amount))
    throw UsageError("'{}' is not an error bound such as 0.01, or 0.1% of the range", text);
  if (*amount < 0) throw UsageError("an error bound has to be above 0, and {} is not", trimmed(text));
  if (isPercent && *amount >= 100)
    throw UsageError("an error of {} of the range would leave nothing of the data", trimmed(text));
  return *amount == 0 ? ErrorBound() : ErrorBound{isPercent, *amount};
}

}  // namespace

bool ErrorBound::Rule::matches(const std::string& name) const {
  const std::string bare = pattern.substr(pattern.starts_with('/'));  // As HDF5's users write a path.
  return name == bare || fnmatch(bare.c_str(), name.c_str(), 0) == 0 ||
         fnmatch(("*/" + bare).c_str(), name.c_str(), 0) == 0;
}

ErrorBound ErrorBound::parse(std::string_view text) {
  ErrorBound bound;
  const std::vector<std::string> parts = split(text, ',');
  for (const std::string& part : parts) {
    const size_t sign = part.rfind('=');
    if (sign == part.npos && &part == parts.data()) {
      bound = parseAmountOfError(part);
    } else if (sign == part.npos || sign == 0) {
      throw UsageError("'{}' is not an error bound such as 0.1%,pr=1e-8: each but the first names its items",
                       text);
    } else {
      const ErrorBound own = parseAmountOfError(part.substr(sign + 1));
      bound.rules.push_back({std::string(trimmed(part.substr(0, sign))), own.isPercent, own.amount});
    }
  }
  if (parts.empty()) parseAmountOfError(text);
  if (!bound) throw UsageError("an error bound has to be above 0, and {} is not", trimmed(text));
  return bound;
}

std::string ErrorBound::text() const {
  const auto spelt = [](const auto& one) {
    return fmt::format("{}{}", one.amount, one.isPercent ? "%" : "");
  };
  std::string text = amount > 0 ? spelt(*this) : "";
  for (const Rule& rule : rules)
    text += fmt::format("{}{}={}", text.empty() ? "" : ",", rule.pattern, spelt(rule));
  return text;
}

ErrorBound::operator bool() const {
  return amount > 0 || std::ranges::any_of(rules, [](const Rule& rule) { return rule.amount > 0; });
}

ErrorBound ErrorBound::askedOf(const DatasetItem& item) const {
  if (!isFloat(elementOfType(item.type)) || !item.whyNotFloats.empty()) return {};
  const bool isValues = item.meaning.role == Meaning::Role::Values;
  const auto asStored = [&](const auto& asked) {
    return ErrorBound{asked.isPercent,
                      asked.isPercent ? asked.amount : std::min(asked.amount / item.meaning.scale, DBL_MAX)};
  };
  for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule) {
    if (!rule->matches(item.name)) continue;
    const bool isNamed = rule->pattern.find_first_of("*?[") == std::string::npos;
    return isValues || isNamed ? asStored(*rule) : ErrorBound();
  }
  return isValues ? asStored(*this) : ErrorBound();
}

bool ErrorBound::reaches(const Dataset& dataset) const {
  if (dataset.items.empty()) return amount > 0 && dataset.hasFloats();
  return std::ranges::any_of(dataset.items,
                             [this](const DatasetItem& item) { return item.messages && askedOf(item); });
}

void ErrorBound::checkRules(std::span<const DatasetItem> items) const {
  for (const Rule& rule : rules) {
    if (std::ranges::any_of(items, [&](const Item& item) { return rule.matches(item.name); })) continue;
    std::vector<std::string> names;
    for (const Item& item : items) names.push_back(item.name);
    throw UsageError("the bound for '{}' matches no item{}", rule.pattern,
                     names.empty() ? "" : "; there are " + firstFew(names, ", ", 8));
  }
}

void ErrorBound::checkRules(const std::vector<DatasetPtr>& datasets) const {
  if (rules.empty()) return;
  std::vector<DatasetItem> items;
  for (const DatasetPtr& dataset : datasets) {
    items.insert(items.end(), dataset->items.begin(), dataset->items.end());
    for (const std::string& name : dataset->rewriting.value_or(Dataset::Rewriting()).copied)
      items.push_back({{name}});
  }
  checkRules(items);
}

double ErrorBound::forRange(long double range) const {
  if (!isPercent) return range > 0 ? amount : 0;
  const long double exact = range * amount / 100;
  const auto nearest = static_cast<double>(std::min<long double>(exact, DBL_MAX));
  return nearest > exact ? std::nextafter(nearest, 0.0) : nearest;
}

void Distortion::add(const Distortion& other) {
  if (other.maxError > maxError) item = other.item;
  maxError = std::max(maxError, other.maxError);
  maxShare = std::max(maxShare, other.maxShare);
  squaredShares += other.squaredShares;
  values += other.values;
}

std::optional<double> Distortion::psnrDb() const {
  if (maxError == 0) return HUGE_VAL;
  if (values == 0) return std::nullopt;
  return -10 * std::log10(squaredShares / static_cast<double>(values));
}

}  // namespace packscope
