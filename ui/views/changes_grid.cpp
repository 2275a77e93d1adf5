#include <algorithm>
#include <cmath>

#include "core/base/units.h"
#include "core/words/run_words.h"
#include "ui/support/text.h"
#include "ui/views/result_grid.h"
#include "ui/views/run_changes.h"

namespace packscope {
namespace {

using Entry = RunChanges::Entry;

GridCell figuresCell(const Match& match, Metric metric) {
  const auto text = [metric](const Result& result) {
    const auto value = valueOf(result, metric);
    return value ? qt(formatNumber(value->median, metric == Metric::Ratio ? 4 : 3)) : QString("–");
  };
  const auto after = valueOf(match.after, metric);
  return {match.change(metric).kind == Change::Kind::Same ? text(match.after)
                                                          : text(match.before) + " → " + text(match.after),
          after ? std::optional(after->median) : std::nullopt};
}

GridCell changeCell(const Match& match, Metric metric) {
  const Theme& theme = currentTheme();
  const Change change = match.change(metric);
  const double percent = change.fraction * 100;
  const QString amount = QString::asprintf("%+.*f%%",
                                           std::abs(percent) < 0.1   ? 2
                                           : std::abs(percent) < 100 ? 1
                                                                     : 0,
                                           percent);
  switch (change.kind) {
    case Change::Kind::Absent:
    case Change::Kind::Lost: return {.text = qt(verdictOn(match, metric)), .color = theme.danger};
    case Change::Kind::Same: return {.text = "same", .sortValue = 0, .color = theme.muted};
    case Change::Kind::TooFewSamples:
    case Change::Kind::WithinNoise:
      return {.text = "unsure: " + amount, .sortValue = percent, .color = theme.muted};
    default:
      return {.text = amount,
              .sortValue = percent,
              .color = change.kind == Change::Kind::Better ? theme.good : theme.danger,
              .bold = true};
  }
}

GridCell libraryCell(const Entry& entry) {
  const std::string& before = entry.match->before.spec.codec->version;
  const std::string& after = entry.match->after.spec.codec->version;
  return {.text = qt(before == after ? before : before + " → " + after),
          .color = before == after ? currentTheme().muted : QColor()};
}

std::vector<ColumnOf<Entry>> columnsFor(const RunChanges& changes) {
  const auto differ = [&](auto of) {
    return std::ranges::any_of(changes.entries, [&](const Entry& entry) {
      return entry.match->before.*of != changes.entries[0].match->before.*of;
    });
  };
  std::vector<ColumnOf<Entry>> columns{
      {codecHeader(changes.entries, [](const Entry& entry) { return entry.match->before.label(); }),
       [](const Entry& entry) { return codecCell(entry.match->after); }}};
  if (differ(&Result::dataset))
    columns.push_back({{"Dataset", 120, false},
                       [](const Entry& entry) { return GridCell{qt(entry.match->before.dataset->title)}; }});
  if (differ(&Result::chunkBytes))
    columns.push_back({{"Chunk", 70},
                       [](const Entry& entry) { return dimensionCell(entry.match->before, "chunk_bytes"); }});
  if (changes.later.size() > 1)
    columns.push_back({{"To", 124, false},
                       [&changes](const Entry& entry) { return GridCell{changes.later[entry.step].name}; }});
  for (const auto& [metric, name] : {std::pair{Metric::Ratio, "Ratio"},
                                     {Metric::CompressSpeed, "Compress"},
                                     {Metric::DecompressSpeed, "Decompress"}}) {
    const bool isRatio = metric == Metric::Ratio;
    columns.push_back({{name + QString(isRatio ? "" : " MB/s"), isRatio ? 112 : 134},
                       [metric = metric](const Entry& entry) { return figuresCell(*entry.match, metric); }});
    columns.push_back({{"Change", isRatio ? 76 : 120, true,
                        "An unsure change has too few samples, or is within the two runs' intervals once the "
                        "machine's own change of pace is allowed for"},
                       [metric = metric](const Entry& entry) { return changeCell(*entry.match, metric); }});
  }
  columns.push_back({{"Library", 70, false}, libraryCell});
  return columns;
}

}  // namespace

Grid changesGrid(const std::shared_ptr<const RunChanges>& changes) {
  return gridOf<Entry>({changes, &changes->entries}, columnsFor(*changes), &Entry::id,
                       [changes](const Entry& entry) { return changes->tooltip(entry); });
}

}  // namespace packscope
