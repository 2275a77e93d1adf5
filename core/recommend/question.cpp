#include "core/recommend/question.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/items/element_type.h"

namespace packscope {

std::string_view nameOf(Goal goal) {
  return std::array{"transfer", "download", "storage"}.at(static_cast<size_t>(goal));
}

Goal parseGoal(std::string_view text) {
  for (const Goal goal : {Goal::Transfer, Goal::Download, Goal::Storage}) {
    if (lowercase(trimmed(text)) == nameOf(goal)) return goal;
  }
  throw UsageError("unknown goal '{}'; there are transfer, download and storage", text);
}

Seconds usualBudgetOf(Goal goal) { return Seconds(goal == Goal::Transfer ? 10 : 30); }

Route Question::modelled() const {
  if (goal == Goal::Transfer) return route;
  Route way = route;
  way.codecWeights = {0, 1};
  if (goal == Goal::Storage) {
    const double perSecond = storage.pricePerCoreHour / 3600;
    way = {.link = customLink(bytesPerTB / (storage.pricePerTBMonth * storage.months), 0),
           .bus = findBus("none"),
           .schedule = Schedule::Serial,
           .volumeBytes = route.volumeBytes ? route.volumeBytes : static_cast<uint64_t>(bytesPerTB),
           .codecWeights = {perSecond, perSecond * storage.reads}};
  }
  way.isOneWay = true;
  return way;
}

// A format applies its one setting to each array by that array's type. What has none is not shuffled as it
// was measured, so there may be only a little of it.
bool Question::allows(const RowKey& key) const {
  if (!format) return true;
  RecipeRequest request = recipeRequestOf({key});
  const Dataset& dataset = *key.dataset;
  std::map<std::string, uint64_t> bytesByType;
  for (const DatasetItem& item : dataset.items) {
    const bool goesBySize = dataset.cutting.padsChunks() && bytesOfType(item.type) == 0;
    bytesByType[goesBySize ? typeOfKind('u', item.elementBytes) : item.type] += item.measuredBytes;
  }
  if (bytesByType.empty()) bytesByType[request.type] = dataset.measuredBytes;
  return std::ranges::all_of(bytesByType, [&](const auto& typed) {
    request.type = typed.first;
    const bool isFiltered = bytesOfType(request.type) > 0 || typed.second < dataset.measuredBytes / 100;
    return canAdvise(request, *format) &&
           (isFiltered || key.spec.steps.filter.empty() || !format->isFileFormat());
  });
}

double Question::shortfallOf(const Result& result) const {
  double worst = 0;
  for (const Requirement& requirement : requirements)
    worst = std::max(worst, requirement.shortfallOf(result));
  return worst;
}

void Question::check() const {
  if (goal == Goal::Storage && std::ranges::count(requirements, Metric::LinkTime, &Requirement::metric) > 0)
    throw UsageError("storage knows no link, so it takes no rule on link-time");
}

}  // namespace packscope
