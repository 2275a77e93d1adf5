#include "core/base/text.h"
#include "core/recommend/promise.h"
#include "core/words/advice_words.h"
#include "ui/support/text.h"
#include "ui/views/advice.h"
#include "ui/views/lane_plot.h"
#include "ui/views/result_grid.h"

namespace packscope {
namespace {

GridCell entryCell(const Advice& advice, const Advice::Entry& entry) {
  return {.text = entry.label,
          .marker = laneMarker(*entry.lane, currentTheme()).showing(statusOf(*entry.lane)),
          .color = entry.isRuledOut ? currentTheme().muted : QColor(),
          .bold = entry.lane == advice.advised()};
}

GridCell savingCell(const Recommendation& found, const Lane& lane) {
  const double saving = found.savingOf(lane);
  if (&lane == &found.asStored()) return {{}, saving};
  const Theme& theme = currentTheme();
  return {.text = QString::number(saving * 100, 'f', 1) + '%',
          .sortValue = saving,
          .color = tied(lane.seconds, found.asStored().seconds) ? theme.text
                   : saving > 0                                 ? theme.good
                                                                : theme.danger};
}

QString standingOf(const Advice& advice, const Advice::Entry& entry) {
  if (entry.isRuledOut) return "misses a rule";
  if (entry.lane == advice.advised()) return "advised";
  if (entry.lane == &advice.found.best()) return "the best found";
  const bool isRanked = entry.lane->row || entry.lane == &advice.found.study.raw();
  return isRanked && isTooCloseToCall(*entry.lane, advice.found.best()) ? "too close to call" : "";
}

}  // namespace

Grid adviceGrid(const AdvicePtr& advice) {
  using Of = const Advice::Entry&;
  // The grid keeps the advice alive through its entries.
  const Recommendation& found = advice->found;
  const auto figure = [&found](Metric metric) {
    return [&found, metric](Of entry) {
      const Lane& lane = *entry.lane;
      const bool isKnown = lane.row || metric == Metric::Ratio ||
                           (metric == Metric::DecompressSpeed && lane.decompressSeconds.median > 0);
      const auto value = isKnown ? valueOf(resultOf(lane, found.study.dataset), metric) : std::nullopt;
      const char* unit = metric == Metric::Ratio ? "" : " MB/s";
      return value ? GridCell{qt(formatNumber(value->median) + unit), value->median} : GridCell{};
    };
  };
  const auto part = [&found](double Recommendation::StorageCost::*which) {
    return [&found, which](Of entry) {
      const double cost = found.storageCostOf(*entry.lane).*which;
      return GridCell{cost > 0 ? qt(formatMoney(cost)) : "", cost};
    };
  };
  std::vector<ColumnOf<Advice::Entry>> columns{
      {codecHeader(advice->entries, [](Of entry) { return entry.label.toStdString(); }),
       [advice](Of entry) { return entryCell(*advice, entry); }},
      {{advice->isStorage() ? "Cost" : "Time", 76, true, "For the volume, if you gave one"},
       [&found](Of entry) {
         return GridCell{qt(costText(found, *entry.lane)), found.costOf(*entry.lane)};
       }},
      {{"Saves", 66, true, "Against the data as it is stored now"},
       [&found](Of entry) { return savingCell(found, *entry.lane); }}};
  const bool isOfFiles = canPromise(found.question, *found.study.dataset);
  if (isOfFiles) {
    columns.push_back({{"File size", 96, true, "What the format's recipe writes, or what the files take now"},
                       [&found](Of entry) {
                         const uint64_t bytes = found.fileBytesOf(*entry.lane);
                         return GridCell{qt(formatCount(bytes)), static_cast<double>(bytes)};
                       }});
  }
  if (advice->isStorage()) {
    columns.insert(columns.end(), {{{"Keeping", 72, true, "The bytes on disk", true},
                                    part(&Recommendation::StorageCost::keeping)},
                                   {{"Writing", 72, true, "CPU time to compress it once", true},
                                    part(&Recommendation::StorageCost::writing)},
                                   {{"Reading", 72, true, "CPU time for all reads", true},
                                    part(&Recommendation::StorageCost::reading)}});
  } else {
    columns.push_back({{"Chunk", 72}, [](Of entry) {
                         return entry.lane->row ? dimensionCell(*entry.lane->row, "chunk_bytes") : GridCell{};
                       }});
  }
  columns.insert(columns.end(),
                 {{{isOfFiles ? "File ratio" : "Ratio", isOfFiles ? 78 : 54}, figure(Metric::Ratio)},
                  {{"Compress", 94, true, {}, true}, figure(Metric::CompressSpeed)},
                  {{"Decompress", 104, true, {}, true}, figure(Metric::DecompressSpeed)},
                  {{"Note", 114, false}, [advice](Of entry) {
                     return GridCell{.text = standingOf(*advice, entry), .color = currentTheme().muted};
                   }}});
  return gridOf<Advice::Entry>({advice, &advice->entries}, columns, &Advice::Entry::id,
                               [advice](Of entry) { return advice->detailsOf(entry.id); });
}

}  // namespace packscope
