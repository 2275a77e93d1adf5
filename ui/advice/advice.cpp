#include "ui/advice/advice.h"

#include "core/base/text.h"
#include "core/words/advice_words.h"
#include "core/words/run_words.h"
#include "ui/parts/result_plot.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

Findings keptWithin(Findings findings, const std::vector<ErrorBound>& bounds) {
  std::erase_if(findings.rows,
                [&](const Row& row) { return row.isLossy() && std::ranges::count(bounds, row.bound) == 0; });
  return findings;
}

QString leftOutOf(const Findings& findings) {
  std::vector<std::string> failures;
  for (const Row& row : findings.failed) failures.push_back(row.label() + " (" + row.problem + ')');
  return failures.empty() ? QString() : qt(" Left out: " + firstFew(failures, ", ", 2) + '.');
}

}  // namespace

Advice::Advice(Searches::DonePtr done, const Question& question, const std::vector<ErrorBound>& bounds)
    : search(std::move(done)), found(question, keptWithin(search->findings, bounds)) {
  const auto add = [this](const Lane& lane, bool isRuledOut) {
    const QString label = qt(labelOf(found, lane));
    entries.push_back({&lane, lane.row ? qt(lane.row->id()) : label, label, isRuledOut});
  };
  for (const size_t lane : found.ranking) add(found.study.lanes[lane], false);
  for (const Lane& lane : found.ruledOut) add(lane, true);
  if (!entries.empty() && std::ranges::count(found.ranking, 0) == 0) add(found.study.raw(), true);
  if (found.asStored) add(*found.asStored, false);
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.lane->seconds.median; });
  if (found.hasAnswer()) reach.emplace(found);

  const Run run = search->finalists.read();
  verdict = qt(about(*found.study.dataset) + adviceOn(found));
  limits = qt(limitsOf(found) + ' ' + describeSearch(found.findings)).trimmed() + leftOutOf(found.findings);
  notice = qt(noticeOn(run));
  caption = qt(describe(question) + describeRules(question) + ' ' + captionOf(run));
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
  return found.isFineAsStored ? &found.today() : &found.best();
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
