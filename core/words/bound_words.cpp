#include "core/words/bound_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/text.h"

namespace packscope {
namespace {

// The largest first.
std::vector<const DatasetItem*> movingItems(const ErrorBound& bound, const Dataset& dataset) {
  std::vector<const DatasetItem*> moving;
  for (const DatasetItem& item : dataset.items) {
    if (bound.forItem(item) > 0) moving.push_back(&item);
  }
  std::ranges::stable_sort(moving, std::greater(), &Item::bytes);
  return moving;
}

}  // namespace

std::string amountText(double amount, const std::string& unit) {
  return fmt::format("{:.3g}{}", amount, unit.empty() || unit == "1" ? "" : ' ' + unit);
}

std::string errorText(double error, const ErrorPlace& place, const Dataset& dataset) {
  return amountText(error, place.unit) +
         (place.item.empty() || dataset.items.size() == 1 ? "" : " in " + place.item);
}

std::string boundPhrase(const ErrorBound& bound) {
  return "lossy within " + bound.text() + (bound.isPercent && bound.rules.empty() ? " of the range" : "");
}

std::string boundPhrase(const ErrorBound& bound, const Dataset& dataset) {
  const std::vector<const DatasetItem*> moving = movingItems(bound, dataset);
  if (moving.empty() || (!bound.isPercent && moving[0]->meaning.unit.empty())) return boundPhrase(bound);
  const DatasetItem& item = *moving[0];
  return fmt::format("{} (±{})", boundPhrase(bound),
                     errorText(bound.forItem(item), {item.name, item.meaning.unit}, dataset));
}

std::string describeBound(const ErrorBound& bound, const Dataset& dataset) {
  std::vector<std::string> moves, coordinates, flags;
  for (const DatasetItem* item : movingItems(bound, dataset))
    moves.push_back(fmt::format("{} {}by {}", item->name, moves.empty() ? "may move " : "",
                                amountText(bound.forItem(*item), item->meaning.unit)));
  for (const DatasetItem& item : dataset.items) {
    if (isFloat(elementOfType(item.type)) && item.meaning.role != Meaning::Role::Values &&
        !bound.askedOf(item))
      (item.meaning.role == Meaning::Role::Flags ? flags : coordinates).push_back(item.name);
  }
  std::string text = fmt::format("Within {}, {}.", bound.text(),
                                 moves.empty() ? "no value may move" : firstFew(moves, ", ", 6));
  if (dataset.isSample() && !moves.empty() && bound.text().find('%') != std::string::npos)
    text += " That goes by the sample's ranges; a recipe takes those of the whole items.";
  if (!coordinates.empty())
    text += fmt::format(" Coordinates stay exact: {}.", firstFew(coordinates, ", ", 6));
  if (!flags.empty()) text += fmt::format(" Flags stay exact: {}.", firstFew(flags, ", ", 6));
  return text;
}

std::string describeOutliers(std::span<const DatasetItem> items) {
  std::vector<std::string> found;
  for (const DatasetItem& item : items) {
    const filters::Spread& spread = item.spread;
    if (spread.outliers == 0 || item.meaning.role != Meaning::Role::Values) continue;
    found.push_back(fmt::format("{}{} {}{:g}", items.size() > 1 ? item.name + " has " : "",
                                counted(spread.outliers, "value", "values"),
                                spread.outliers > 1 ? "such as " : "of ", spread.outlier));
  }
  if (found.empty()) return {};
  return fmt::format("Markers or outliers that nothing declares stay exact and out of the range: {}.",
                     firstFew(found, "; ", 3));
}

std::string whyNoLoss(const Dataset& dataset) {
  if (!dataset.hasFloats()) {
    const bool mayBeFloats = !dataset.isOpened && !dataset.isTrace() && !dataset.messages[0].shape.element;
    return fmt::format("It has no floats, and integers and untyped bytes stay lossless.{}",
                       mayBeFloats ? " If it is plain floats, say so, as with --type float32." : "");
  }
  const auto refused = std::ranges::max_element(dataset.items, {}, &DatasetItem::whyNotFloats);
  if (refused != dataset.items.end() && !refused->whyNotFloats.empty())
    return fmt::format(
        "It stays lossless, since {}; {}.", refused->whyNotFloats,
        refused->whyNotFloats.starts_with("it is ") ? "leave the type out" : "cut the values out of it");
  return "Its floats are coordinates or flags, or have a bound of 0, so they stay exact.";
}

std::vector<std::string> warningsOn(const std::vector<ErrorBound>& bounds,
                                    const std::vector<DatasetPtr>& datasets) {
  std::vector<std::string> warnings;
  std::map<std::string, std::vector<std::string>> namesByCause;
  std::set<std::string> seen;
  for (const DatasetPtr& dataset : datasets) {
    if (!seen.insert(dataset->name).second) continue;
    if (std::ranges::none_of(bounds, [&](const ErrorBound& bound) { return bound.reaches(*dataset); })) {
      namesByCause[whyNoLoss(*dataset)].push_back(dataset->name);
    } else if (const std::string outliers = describeOutliers(dataset->items); !outliers.empty()) {
      warnings.push_back(dataset->name + ": " + outliers);
    }
  }
  for (const auto& [cause, names] : namesByCause)
    warnings.push_back(fmt::format("--error adds no lossy row for {}. {}", firstFew(names, ", ", 4), cause));
  return warnings;
}

}  // namespace packscope
