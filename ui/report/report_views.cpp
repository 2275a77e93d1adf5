#include <map>
#include <set>
#include <span>

#include "core/base/text.h"
#include "core/words/transfer_words.h"
#include "ui/report/report.h"
#include "ui/support/text.h"
#include "ui/views/slice_figure.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

using Chart = Report::Chart;

// The rows of one dataset, or of a total.
struct Subject {
  Run run;
  std::vector<Result> results{};

  const Dataset& dataset() const { return *results[0].dataset; }

  // Those of one chunk size and number of threads. The sweeps show the others.
  std::vector<Result> leading() const {
    std::vector<Result> kept = results;
    std::erase_if(kept,
                  [bytes = leadingChunkOf(results)](const Result& one) { return one.chunkBytes != bytes; });
    return acrossBounds(kept)[0];
  }
};

// Those that have figures.
std::vector<Subject> subjectsOf(const Run& run, const std::vector<Result>& results) {
  Run withoutRows{{}, run.machine, run.created, run.packscopeVersion};
  withoutRows.request.linesPerSecond = run.request.linesPerSecond;
  std::map<DatasetPtr, size_t> positions;
  std::vector<Subject> subjects;
  for (const Result& result : results) {
    const auto [position, isNew] = positions.try_emplace(result.dataset, subjects.size());
    if (isNew) subjects.push_back({result.dataset->isTotal ? run : withoutRows});
    subjects[position->second].results.push_back(result);
  }
  for (const Row& row : run.rows) {
    if (positions.contains(row.dataset)) subjects[positions[row.dataset]].run.rows.push_back(row);
  }
  std::erase_if(subjects, [](const Subject& subject) {
    return std::ranges::none_of(subject.results, &Result::measured);
  });
  return subjects;
}

// With the cuttings of each input together.
std::vector<Subject> inputsAmong(const std::vector<Subject>& subjects) {
  std::map<std::pair<std::string, std::string>, size_t> positions;
  std::vector<Subject> inputs;
  for (const Subject& subject : subjects) {
    const auto [position, isNew] = positions.try_emplace(subject.dataset().nameAndSite(), inputs.size());
    if (isNew) {
      inputs.push_back(subject);
    } else {
      std::ranges::copy(subject.run.rows, std::back_inserter(inputs[position->second].run.rows));
      std::ranges::copy(subject.results, std::back_inserter(inputs[position->second].results));
    }
  }
  return inputs;
}

// Limits narrow the views of all datasets, and those of one show every row of it.
ViewResult drawnFor(const View& view, const Run& run, const std::vector<Result>& results, ViewInput input) {
  ViewOptions& options = input.options;
  options.total = false;
  input.listedArrays = 20;
  options.chunkBytes = leadingChunkOf(results);
  if (view.hasSubject()) {
    input.dataset = results[0].dataset;
    options.shortlist = {};
    options.frontierOnly = false;
    if (infoOf(options.xMetric()).kind != MetricInfo::Speed) options.x.reset();
  }
  return view.of(std::make_shared<const Results>(run, results, options), input);
}

std::optional<Chart> chartFor(const View& view, const Subject& subject, const ViewInput& input) {
  const ViewResult drawn =
      drawnFor(view, subject.run, view.section->isSweep ? subject.results : subject.leading(), input);
  const std::vector<Result>& shown = drawn.results->shortlisted;
  const bool isExplore = view.section->topic == ReportTopic::Explore;
  if (isExplore ? std::ranges::none_of(shown, &Result::measured) : drawn.finding.empty() || !drawn.figure)
    return {};
  Chart chart = chartOf(drawn, input.options.theme());
  // A report is passed on, so it shows the values themselves only if a slice is asked for.
  if (view.section->topic == ReportTopic::Evidence && !input.options.focus.slice)
    chart.figure.plots.remove(0, SliceFigure::pictures);
  if (isExplore) chart.figure.title += qt(suffixOf(shown[0].within({}), shown[0].chunkBytes > 0));
  return chart;
}

Report::Section sectionOfEach(const View& view, const std::vector<Subject>& subjects,
                              const ViewInput& input) {
  Report::Section section{view.section->topic};
  for (size_t i = 0; i < subjects.size() && section.note.empty(); ++i) {
    std::optional<Chart> chart = chartFor(view, subjects[i], input);
    if (chart && section.charts.size() == view.section->mostDatasets) {
      section.note = noteOnDrawn(i, subjects.size());
    } else if (chart) {
      section.charts.push_back(std::move(*chart));
    }
  }
  return section;
}

Report::Section sectionOfAll(const View& view, const Run& run, const std::vector<Subject>& subjects,
                             const ViewInput& input) {
  const size_t count = std::min(subjects.size(), view.section->mostDatasets);
  Report::Section section{view.section->topic, {}, noteOnDrawn(count, subjects.size())};
  if (count < 2) return section;
  std::vector<Result> results;
  for (size_t i = 0; i < count; ++i) std::ranges::move(subjects[i].leading(), std::back_inserter(results));
  const ViewResult drawn = drawnFor(view, run, results, input);
  if (drawn.figure && datasetsOf(drawn.results->shortlisted).size() > 1)
    section.charts = {chartOf(drawn, input.options.theme())};
  return section;
}

}  // namespace

Chart chartOf(ViewResult drawn, const Theme& theme) {
  Figure figure = drawn.withTooltips(drawn.figure(theme));
  figure.notice.remove("Simulated. ");  // So say its title and its section's note.
  return {std::move(figure), drawn.finding, drawn.leastWidth, std::move(drawn)};
}

uint64_t leadingChunkOf(const std::vector<Result>& results) {
  std::set<uint64_t> sizes;
  for (const Result& result : results) {
    if (result.measured()) sizes.insert(result.chunkBytes);
  }
  return sizes.empty() || sizes.contains(0) ? 0 : *sizes.rbegin();
}

std::vector<Report::Section> sectionsOf(const Run& run, const std::vector<Result>& results,
                                        const ViewInput& input) {
  const std::vector<Subject> subjects = subjectsOf(run, results);
  std::vector<Report::Section> sections;
  for (const View& view : views()) {
    if (!view.section) continue;
    const ReportTopic topic = view.section->topic;
    const bool isOfEach = view.hasSubject() || topic == ReportTopic::Explore;
    Report::Section section = view.scope == View::Scope::OneInput
                                  ? sectionOfEach(view, inputsAmong(subjects), input)
                              : isOfEach ? sectionOfEach(view, subjects, input)
                                         : sectionOfAll(view, run, subjects, input);
    if (topic == ReportTopic::Explore && hasSeveralInputs(results)) {
      if (input.options.total) section = {topic};
      const std::vector<Chart> ofTotals = sectionOfEach(view, subjectsOf(run, totals(results)), input).charts;
      section.charts.insert(section.charts.begin(), ofTotals.begin(), ofTotals.end());
    }
    if (topic == ReportTopic::Transfer)
      section.note = trimmed(section.note + " Simulated on " + describe(input.options.route) + '.');
    if (!section.charts.empty()) sections.push_back(std::move(section));
  }
  return sections;
}

}  // namespace packscope
