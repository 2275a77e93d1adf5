#include <set>

#include "core/runs/repetition.h"
#include "core/words/finding_words.h"
#include "ui/report/report.h"

namespace packscope {

std::vector<Report::Answer> findingsOf(const Run& run) {
  constexpr size_t mostInputs = 8;
  constexpr size_t mostFindings = 8;
  constexpr Seconds forEach{1.5};
  std::vector<Report::Answer> answers;
  std::set<std::string> seen;
  for (const DatasetPtr& dataset : run.datasets()) {
    if (seen.size() == mostInputs || !seen.insert(dataset->name).second) continue;
    const std::optional<ExplainedItems> items = ExplainedItems::of(withBytesAgain(dataset));
    if (!items) continue;
    const Explanation found = explain(*items, {.time = TimeSlot::ofNext(forEach)});
    if (found.groups.empty()) continue;
    Report::Answer& answer =
        answers.emplace_back(Report::Answer{titleOfInput(*dataset) + ": " + summaryOf(found)});
    for (const FindingGroup& group :
         std::span(found.groups).first(std::min(found.groups.size(), mostFindings))) {
      const FindingWords words = describe(group.findings, found);
      answer.lines.emplace_back(words.saving.empty() ? "No saving" : words.saving + " (" + words.share + ')',
                                words.text());
    }
  }
  return answers;
}

}  // namespace packscope
