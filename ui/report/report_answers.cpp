#include "ui/report/report_answers.h"

#include <fmt/format.h>

#include <span>

#include "core/analysis/error_sweep.h"
#include "core/base/text.h"
#include "core/words/advice_words.h"
#include "core/words/error_words.h"
#include "core/words/overview.h"
#include "ui/support/text.h"
#include "ui/views/advice.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

constexpr size_t mostAnswers = 40;
constexpr size_t mostAdviceCharts = 4;

// The smallest and, unless that is within a bound already, what the middle bound would gain.
Facts sizesOf(const Run& run, const std::vector<Result>& results, const ViewOptions& options) {
  Facts lines{
      {"Smallest", overviewOf(run, results, options.route, leadingChunkOf(results), options.bound).sentence}};
  const ErrorSweep sweep(results);
  if (const auto gain = options.bound ? std::nullopt : sweep.gainWithin(sweep.middleBound()))
    lines.emplace_back("With loss", verdictOn(*gain));
  return lines;
}

// That one, and those of the dataset's searches for other goals or formats.
std::vector<Question> questionsOn(const DatasetPtr& dataset, const Run& run, const Question& question) {
  std::vector<Question> questions{question};
  for (const auto& search : run.searches) {
    if (isSameDataset(search->request.dataset, dataset) && !search->request.question.hasSameAim(question))
      questions.push_back(search->request.question);
  }
  return questions;
}

}  // namespace

Answers::Answers(const Run& run, const std::vector<Result>& results, const ViewInput& input,
                 const Question& question, bool isAsked) {
  const std::vector<DatasetPtr> datasets = run.datasets();
  ViewInput one = input;
  one.options.shortlist = {};
  for (const DatasetPtr& dataset : std::span(datasets).first(std::min(datasets.size(), mostAnswers))) {
    one.dataset = dataset;
    Facts advised;
    bool needsSizes = true;
    for (const Question& asked : questionsOn(dataset, run, question)) {
      one.advice = adviceAskedOf(run, one, asked);
      const ViewResult drawn = viewCalled("advice").of(run, one);
      if (drawn.finding.empty() && !isAsked) continue;
      const std::string heading =
          headingOf(asked.goal) + (asked.format ? " as " + titleOf(*asked.format) : "");
      advised.emplace_back(heading, drawn.finding.empty() ? drawn.whyEmpty.toStdString() : drawn.finding);
      cautions.push_back(describe(asked));
      if (!asked.requirements.empty()) cautions.push_back(heading + ':' + describeRules(asked));
      if (!drawn.figure) continue;
      // A search for storage has weighed the sizes already, and with a format those of whole files.
      needsSizes &= !one.advice->search || asked.goal != Goal::Storage;
      if (advice.charts.size() == mostAdviceCharts) {
        advice.note = fmt::format("The first {} are drawn; the answers above have the rest in words.",
                                  mostAdviceCharts);
        continue;
      }
      Figure& figure = advice.charts.emplace_back(chartOf(drawn, input.options.theme())).figure;
      figure.columns = 0;
      figure.notice =
          (one.advice->isForOtherFigures ? otherFiguresText + QString(' ') : QString()) + drawn.remark;
    }

    std::vector<Result> own;
    std::ranges::copy_if(results, std::back_inserter(own),
                         [&](const Result& result) { return result.isOf(dataset); });
    Facts lines = needsSizes ? sizesOf(run, own, input.options) : Facts();
    lines.insert(isAsked || !run.searches.empty() ? lines.begin() : lines.end(), advised.begin(),
                 advised.end());
    each.push_back({datasets.size() > 1 ? dataset->title : "", lines});
  }
  cautions = distinct(cautions, std::identity());
  if (datasets.size() > mostAnswers)
    cautions.push_back(fmt::format("The first {} of {} datasets have an answer; the table has all.",
                                   mostAnswers, datasets.size()));
}

}  // namespace packscope
