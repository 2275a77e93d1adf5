#include "ui/views/run_changes.h"

#include <algorithm>

#include "core/tables/result_tables.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

Run readWhatIsThere(const OpenRun& open) {
  Run run = open.run.read();
  if (open.isLive)
    std::erase_if(run.rows, [](const Row& row) {
      return row.status == Status::Pending || row.status == Status::Cancelled;
    });
  return run;
}

}  // namespace

RunChanges::RunChanges(const std::vector<OpenRun>& runs)
    : baseline(runs[0]), later(runs.begin() + 1, runs.end()) {
  const Run before = readWhatIsThere(baseline);
  captions << qt(captionOf(before));
  for (const OpenRun& run : later) {
    const Run after = readWhatIsThere(run);
    captions << qt(captionOf(after));
    Comparison& comparison = comparisons.emplace_back(before, after);
    // A live run measures what is ticked, so nothing has gone missing from it.
    if (run.isLive) std::erase_if(comparison.matches, std::mem_fn(&Match::isAbsent));
    if (!comparison.hasCommonRows()) comparison.matches.clear();
  }
  for (size_t step = 0; step < later.size(); ++step) {
    for (const Match& match : comparisons[step].matches)
      entries.push_back({step, &match, later[step].name + '\n' + qt(match.before.id())});
  }
}

QString RunChanges::verdict() const {
  QStringList lines;
  for (size_t step = 0; step < later.size(); ++step)
    lines << baseline.name + " → " + later[step].name + ". " + qt(summaryOf(comparisons[step]));
  return lines.join('\n');
}

QString RunChanges::warnings() const {
  constexpr size_t mostShown = 5;
  QStringList sentences;
  for (size_t step = 0; step < later.size(); ++step) {
    const std::vector<std::string> all = warningsOn(comparisons[step]);
    if (all.empty() || comparisons[step].matches.empty()) continue;
    QStringList parts;
    for (size_t i = 0; i < std::min(all.size(), mostShown); ++i) parts << qt(all[i]);
    if (all.size() > mostShown) parts << QString("and %1 more").arg(all.size() - mostShown);
    sentences << (later.size() > 1 ? "With " + later[step].name + ", " : "Mind that ") + parts.join("; ") +
                     '.';
  }
  return sentences.join(' ');
}

QString RunChanges::tooltip(const Entry& entry) const {
  const Match& match = *entry.match;
  QList<std::pair<QString, QString>> rows;
  for (const Metric metric : usuallyCompared) {
    rows.emplace_back(qt(infoOf(metric).title),
                      qt(describeValue(match.before, metric) + " → " + describeValue(match.after, metric)) +
                          ", " + qt(verdictOn(match, metric)));
  }
  rows.emplace_back(
      "Library", qt(match.before.spec.codec->versionText() + " → " + match.after.spec.codec->versionText()));
  return detailsTooltip(qt(match.before.label() + " on " + match.before.dataset->title), rows,
                        baseline.name + " → " + later[entry.step].name);
}

Table RunChanges::table() const {
  Table all;
  for (size_t step = 0; step < later.size(); ++step) {
    Table part = comparisonTable(comparisons[step]);
    all.columns = part.columns;
    for (std::vector<Cell>& row : part.rows) {
      row.insert(row.end(), {baseline.name.toStdString(), later[step].name.toStdString()});
      all.rows.push_back(std::move(row));
    }
  }
  all.columns.insert(all.columns.end(), {"before_run", "after_run"});
  return all;
}

}  // namespace packscope
