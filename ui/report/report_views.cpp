#include <map>
#include <span>

#include "core/base/text.h"
#include "core/words/analysis_words.h"
#include "core/words/error_words.h"
#include "core/words/transfer_words.h"
#include "ui/compare/heat_figure.h"
#include "ui/compare/sweep_view.h"
#include "ui/lossy/error_figure.h"
#include "ui/report/report.h"
#include "ui/support/text.h"
#include "ui/transfer/transfer_answer.h"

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
  const Run withoutRows{{}, run.machine, run.created, run.packscopeVersion};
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

Figure withDetails(Figure figure, const std::vector<Result>& results) {
  QHash<QString, Result> byId;
  for (const Result& result : results) byId.insert(qt(result.id()), result);
  figure.details = [byId](const QString& id) { return resultTooltip(byId[id]); };
  return figure;
}

std::optional<Chart> tradeOffChart(const Subject& subject, const Report::Options& options) {
  const std::vector<Result> results = narrowed(subject.leading(), options.explore);
  if (std::ranges::none_of(results, &Result::measured)) return {};
  ExploreOptions explore = options.explore;
  explore.y.logarithmic |= !options.keepsScale && hasLossyRows(results);
  Figure figure = exploreFigure(subject.run, results, explore, options.theme);
  figure.title += qt(suffixOf(results[0].within({}), results[0].chunkBytes > 0));
  return Chart{withDetails(std::move(figure), results)};
}

std::optional<Chart> lossyChart(const Subject& subject, const Report::Options& options) {
  const ErrorSweep sweep(subject.leading());
  const auto gain = sweep.gainWithin(sweep.middleBound());
  if (!gain) return {};
  return Chart{
      withDetails(errorFigure(sweep, subject.run, options.errorMeasure, {}, options.theme), sweep.lossy),
      verdictOn(*gain)};
}

std::optional<Chart> sweepChart(const SweepKind& kind, const Subject& subject,
                                const Report::Options& options) {
  const Metric asked = options.explore.x.metric;
  const Metric speed = infoOf(asked).kind == MetricInfo::Speed ? asked : Metric::CompressSpeed;
  const auto view = kind.view(subject.dataset(), subject.results);
  const std::string verdict = view->hasResults() ? view->verdict(speed) : "";
  if (verdict.empty()) return {};
  return Chart{withDetails(view->figure(subject.run, speed, {}, options.theme), subject.results), verdict};
}

std::optional<Chart> transferChart(const Subject& subject, const Report::Options& options) {
  const auto answer = std::make_shared<const TransferAnswer>(
      TransferAnswer::Question{subject.results[0].dataset, leadingChunkOf(subject.results),
                               options.explore.route, options.links},
      subject.run);
  if (!answer->study().bestCodec()) return {};
  Figure figure =
      answer->joined(answer->curves(options.showTime, options.theme), answer->timelineOrWait(options.theme));
  figure.notice.remove("Simulated. ");  // So say its title and the note below.
  figure.details = [answer, details = figure.details](const QString& id) { return details(id); };
  return Chart{std::move(figure), verdictOn(answer->study())};
}

std::optional<Chart> heatChart(const Run& run, std::span<const Subject> subjects,
                               const Report::Options& options) {
  std::vector<Result> results;
  for (const Subject& subject : subjects)
    std::ranges::move(narrowed(subject.leading(), options.explore), std::back_inserter(results));
  if (datasetsOf(results).size() < 2) return {};
  const auto map = std::make_shared<const HeatMap>(results, options.explore.y.metric, true);
  if (map->isBlank()) return {};
  Figure figure = heatFigure(*map, run, options.explore.route, options.theme);
  figure.details = [map](const QString& id) { return resultTooltip(resultInCell(*map, id)); };
  // The names of one file's items differ only near their ends, so they need room.
  size_t columnWidth = 76;
  for (const DatasetPtr& dataset : datasetsOf(results))
    columnWidth = std::clamp<size_t>(7 * dataset->title.size(), columnWidth, 170);
  return Chart{std::move(figure), verdictOn(*map), static_cast<int>(130 + columnWidth * map->columns.size())};
}

}  // namespace

uint64_t leadingChunkOf(const std::vector<Result>& results) {
  std::set<uint64_t> sizes;
  for (const Result& result : results) {
    if (result.measured()) sizes.insert(result.chunkBytes);
  }
  return sizes.empty() || sizes.contains(0) ? 0 : *sizes.rbegin();
}

std::vector<Report::View> viewsOf(const Run& run, const std::vector<Result>& results,
                                  const Report::Options& options) {
  const std::vector<Subject> subjects = subjectsOf(run, results);
  // A report is to be read to its end, and to fit into a mail.
  const auto viewOf = [&](ReportTopic topic, size_t most, auto chartOf) {
    Report::View view{topic};
    for (size_t i = 0; i < subjects.size() && view.note.empty(); ++i) {
      std::optional<Chart> chart = chartOf(subjects[i], options);
      if (chart && view.charts.size() == most) {
        view.note = noteOnDrawn(i, subjects.size());
      } else if (chart) {
        view.charts.push_back(std::move(*chart));
      }
    }
    return view;
  };
  const auto sweep = [](const SweepKind& kind) { return std::bind_front(sweepChart, kind); };
  std::vector<Report::View> views{viewOf(ReportTopic::Explore, 6, tradeOffChart),
                                  {ReportTopic::HeatMap},
                                  viewOf(ReportTopic::Lossy, 4, lossyChart),
                                  viewOf(ReportTopic::ChunkSize, 4, sweep(chunkSizeSweep())),
                                  viewOf(ReportTopic::Threads, 4, sweep(threadSweep())),
                                  viewOf(ReportTopic::Transfer, 2, transferChart)};
  if (hasSeveralInputs(results)) {
    if (options.explore.total) views[0] = {ReportTopic::Explore};
    auto place = views[0].charts.begin();
    for (const Subject& total : subjectsOf(run, totals(results))) {
      if (const auto chart = tradeOffChart(total, options)) place = views[0].charts.insert(place, *chart) + 1;
    }
  }
  const size_t columns = std::min<size_t>(subjects.size(), 40);
  if (const auto chart = heatChart(run, std::span(subjects).first(columns), options))
    views[1] = {ReportTopic::HeatMap, {*chart}, noteOnDrawn(columns, subjects.size())};
  views.back().note = trimmed(views.back().note + " Simulated on " + describe(options.explore.route) + '.');
  std::erase_if(views, [](const Report::View& view) { return view.charts.empty(); });
  return views;
}

}  // namespace packscope
