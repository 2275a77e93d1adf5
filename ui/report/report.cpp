#include "ui/report/report.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/words/overview.h"
#include "core/words/run_words.h"
#include "ui/report/repeat_command.h"
#include "ui/report/report_answers.h"
#include "ui/support/text.h"
#include "ui/views/advice.h"
#include "ui/views/result_grid.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// Dataset by dataset, with the smallest first.
Grid tableOf(const std::vector<Result>& results) {
  const auto sorted = std::make_shared<std::vector<Result>>();
  for (std::vector<Result>& rivals : acrossBounds(results)) {
    std::ranges::stable_sort(rivals, std::greater(),
                             [](const Result& result) { return result.measured() ? result.ratio() : 0; });
    sorted->insert(sorted->end(), rivals.begin(), rivals.end());
  }
  return resultGrid(sorted);
}

Report::Part partOn(const std::string& name, const Run& run, ViewInput input) {
  const bool isAsked = input.advice || run.asked;
  const Question question = input.advice ? input.advice->question
                            : run.asked  ? run.asked->question
                                         : Question{.route = input.options.route,
                                                    .requirements = input.options.shortlist.requirements};
  if (question.goal != Goal::Storage) input.options.route = question.route;
  ViewOptions each = input.options;
  each.total = false;
  const Results all(run, resultsOf(run, input, true), each);
  const std::vector<Result>& results = all.all;
  const std::vector<Result>& shown = all.shortlisted;
  if (std::ranges::none_of(shown, &Result::measured))
    throw Error("{} has no measured results to report", name);
  const Overview overview = overviewOf(run, results, each.route, leadingChunkOf(results), each.bound);
  Answers answers(run, results, input, question, isAsked);
  if (hasSeveralInputs(results)) answers.each.push_back({"All together", {{"Smallest", overview.sentence}}});
  input.options.bound = {};  // The heat map stays lossless.
  Report::Part part{.name = name,
                    .byline = bylineOf(run),
                    .answers = answers.each,
                    .headlines = overview.headlines,
                    .cautions = {noticeOn(run), overview.leftOut, describe(each.fullShortlist())},
                    .sections = sectionsOf(run, results, input),
                    .findings = findingsOf(run),
                    .table = tableOf(shown),
                    .data = dataOf(run),
                    .machine = machineOf(run),
                    .howToRepeat = howToRepeat(run),
                    .command = commandToRepeat(run, question)};
  std::ranges::move(answers.cautions, std::back_inserter(part.cautions));
  std::ranges::move(cautionsOn(results), std::back_inserter(part.cautions));
  if (!answers.advice.charts.empty())
    part.sections.insert(isAsked || !run.searches.empty() ? part.sections.begin() : part.sections.end(),
                         answers.advice);
  return part;
}

Report::Part partOnChanges(const std::vector<OpenRun>& runs, ViewInput input) {
  input.compared = runs;
  input.options.bothSpeeds = true;
  const ViewResult changes = viewCalled("changes").of(Run(), input);
  Report::Part part{.name = introductionTo(ReportTopic::Changes).name,
                    .verdicts = split(changes.verdict.toStdString(), '\n'),
                    .cautions = {changes.remark.toStdString()},
                    .table = changes.grid};
  if (changes.figure) part.sections = {{ReportTopic::Changes, {chartOf(changes, input.options.theme())}}};
  return part;
}

// Without the hidden codecs, and without the sender's folders.
void prepare(std::vector<Row>& rows, const ViewOptions& options) {
  std::erase_if(rows, [&](const Row& row) { return isHidden(options.hiddenNames, row); });
  for (Row& row : rows) row.problem = withoutFolders(row.problem);
}

// A machine that has given nothing does not cost the others their report.
std::vector<OpenRun> measuredByMachine(const std::vector<OpenRun>& runs) {
  std::vector<OpenRun> all;
  for (const OpenRun& whole : runs) {
    std::vector<OpenRun> parts = byMachine({whole});
    std::erase_if(parts, [](const OpenRun& part) {
      return std::ranges::none_of(part.run.read().rows, isMeasured, &Row::status);
    });
    if (parts.empty()) parts = {whole};
    std::ranges::move(parts, std::back_inserter(all));
  }
  return all;
}

}  // namespace

Report::Report(const std::vector<OpenRun>& given, ViewInput input) : theme(input.options.theme()) {
  input.options.bothSpeeds |= !input.options.x;
  const std::vector<OpenRun> runs = measuredByMachine(withoutHosts(given));
  if (runs.size() > 1) parts.push_back(partOnChanges(runs, input));
  // The machines of one run may well have measured different data.
  if (given.size() == 1 && !parts.empty() && parts[0].sections.empty()) parts.clear();
  Run all;  // Only to name the data and the method, never for figures.
  for (const OpenRun& open : runs) {
    Run run = open.run.read();
    prepare(run.rows, input.options);
    for (auto& search : run.searches) {
      SearchRecord copy = *search;
      prepare(copy.findings.rows, input.options);
      prepare(copy.findings.failed, input.options);
      search = std::make_shared<const SearchRecord>(std::move(copy));
    }
    parts.push_back(partOn(open.name.toStdString(), run, input));
    std::ranges::move(run.rows, std::back_inserter(all.rows));
  }
  title = reportTitleOf(all);
  method = methodOf(all.rows);
}

}  // namespace packscope
