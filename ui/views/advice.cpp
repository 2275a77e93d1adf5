#include "ui/views/advice.h"

#include "core/recommend/known_rows.h"
#include "core/words/advice_words.h"
#include "ui/support/text.h"
#include "ui/views/result_plot.h"

namespace packscope {
namespace {

Findings toRank(Findings findings, const std::vector<ErrorBound>& bounds) {
  std::erase_if(findings.rows,
                [&](const Row& row) { return row.isLossy() && std::ranges::count(bounds, row.bound) == 0; });
  for (Row& row : findings.rows) row = withEvenChunks(std::move(row));
  return findings;
}

}  // namespace

std::shared_ptr<const AdviceAsked> adviceAskedOf(const Run& run, const ViewInput& input,
                                                 const Question& question) {
  const auto asked = std::make_shared<AdviceAsked>(AdviceAsked{nullptr, question});
  for (const auto& search : run.searches) {
    if (isSameDataset(search->request.dataset, input.dataset) &&
        search->request.question.hasSameAim(question))
      asked->search = std::make_shared<const FinishedSearch>(search->with(input.dataset), run);
  }
  ViewInput withSearch = input;
  withSearch.advice = asked;
  asked->isForOtherFigures =
      asked->search && asked->search->isForOtherFigures(question, boundsOfAdvice(run, withSearch));
  return asked;
}

std::vector<ErrorBound> boundsOfAdvice(const Run& run, const ViewInput& input) {
  if (input.isLive || !input.ticked.loss.bounds.empty()) return input.ticked.loss.bounds;
  if (input.options.bound) return {input.options.bound};
  const FinishedSearchPtr& search = input.advice->search;
  if (search && !(run.asked && run.asked->question.hasSameAim(search->request.question)))
    return search->request.bounds;
  return run.asked ? run.asked->bounds : std::vector<ErrorBound>();
}

StoredRun runForAdvice(const StoredRun& run, const ViewInput& input) {
  const AdviceAsked& asked = *input.advice;
  return (asked.search ? asked.search->finalists : run)
      .with(AdviceRequest{asked.question, boundsOfAdvice(run.withoutRows(), input)});
}

Advice::Advice(Findings findings, const Question& question, const std::vector<ErrorBound>& bounds)
    : found(question, toRank(std::move(findings), bounds)) {
  const auto add = [this](const Lane& lane, bool isRuledOut) {
    const QString label = qt(labelOf(found, lane));
    entries.push_back({&lane, lane.row ? qt(lane.row->id()) : label, label, isRuledOut});
  };
  for (const size_t lane : found.ranking) add(found.study.lanes[lane], false);
  for (const Lane& lane : found.ruledOut) add(lane, true);
  if (!entries.empty() && std::ranges::count(found.ranking, 0) == 0) add(found.study.raw(), true);
  if (found.storedLane) add(*found.storedLane, false);
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.lane->seconds.median; });
  if (found.hasAnswer()) reach.emplace(found);
}

const Advice::Entry* Advice::entryOf(const QString& id) const {
  const auto entry = std::ranges::find(entries, id, &Entry::id);
  return entry == entries.end() ? nullptr : &*entry;
}

const Advice::Entry& Advice::entryOf(const Lane& lane) const {
  return *std::ranges::find(entries, &lane, &Entry::lane);
}

const Lane* Advice::advised() const {
  if (!found.hasAnswer()) return nullptr;
  return found.isFineAsStored ? &found.asStored() : &found.best();
}

QString Advice::detailsOf(const QString& id) const {
  const Entry* entry = entryOf(id);
  if (!entry) return {};
  const Lane& lane = *entry->lane;
  const Result result = resultOf(lane, found.study.dataset);
  QList<std::pair<QString, QString>> rows{{isStorage() ? "Cost" : "Time", qt(costText(found, lane))}};
  if (isStorage()) {
    const auto [keeping, writing, reading] = found.storageCostOf(lane);
    for (const auto& [name, cost] :
         {std::pair{"Keeping", keeping}, {"Writing", writing}, {"Reading", reading}})
      rows.emplace_back(name, qt(formatMoney(cost)));
  } else if (!lane.bottleneck.empty()) {
    rows.emplace_back("Bottleneck", qt(lane.bottleneck));
  }
  rows.emplace_back("Ratio", qt(formatNumber(result.ratio())));
  if (lane.isLossy()) rows << lossRows(result);
  return detailsTooltip(entry->label, rows, entry->isRuledOut ? "It misses a rule." : "");
}

}  // namespace packscope
