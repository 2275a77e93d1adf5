#include <algorithm>

#include "core/tables/transfer_tables.h"
#include "core/transfer/what_if.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/support/text.h"
#include "ui/views/bandwidth_plot.h"
#include "ui/views/link_check_plot.h"
#include "ui/views/result_grid.h"
#include "ui/views/result_plot.h"
#include "ui/views/timeline_plot.h"
#include "ui/views/view.h"

namespace packscope {
namespace {

GridCell nameCell(const Study& study, const Lane& lane) {
  return {.text = qt(lane.label()),
          .marker = laneMarker(lane, currentTheme()).showing(statusOf(lane)),
          .bold = &lane == &study.best()};
}

GridCell speedupCell(const Study& study, const Lane& lane) {
  const Theme& theme = currentTheme();
  return {.text = QString::number(study.speedup(lane), 'f', 2) + "×",
          .sortValue = study.speedup(lane),
          .color = study.beatsRaw(lane)                      ? theme.good
                   : tied(lane.seconds, study.raw().seconds) ? theme.text
                                                             : theme.danger};
}

GridCell breakEvenCell(const Lane& lane) {
  const double rate = lane.breakEvenBytesPerSecond;
  return lane.row ? GridCell{rate > 0 ? qt(formatBitRate(rate)) : "never", rate} : GridCell{};
}

QString tooltipOf(const Study& study, const Lane& lane) {
  QList<std::pair<QString, QString>> rows{
      {"Time", qt(timeIn(study, lane.seconds.median))},
      {"On the wire", qt(formatBytes(lane.wireBytes * volumeFactorOf(study)))},
      {"Bottleneck", qt(lane.bottleneck)}};
  if (study.route.bus.hasGpu()) rows.emplace_back("With a local GPU", qt(timeIn(study, study.localSeconds)));
  if (lane.row) rows.emplace_back("Breaks even at", breakEvenCell(lane).text);
  if (lane.isLossy()) rows << lossRows(resultOf(*lane.row));
  return detailsTooltip(qt(lane.label()), rows);
}

// A row's id is its lane's name.
Grid laneGrid(const std::shared_ptr<const Study>& study) {
  using Of = const Lane&;
  return gridOf<Lane>(
      {study, &study->lanes},
      {{codecHeader(study->lanes, &Lane::label), [study](Of lane) { return nameCell(*study, lane); }},
       {{"Time", 74, true, "For the volume, if you gave one"},
        [study](Of lane) {
          return GridCell{qt(timeIn(*study, lane.seconds.median)), lane.seconds.median};
        }},
       {{"vs raw", 62}, [study](Of lane) { return speedupCell(*study, lane); }},
       {{"Bottleneck", 86, false},
        [](Of lane) { return GridCell{.text = qt(lane.bottleneck), .color = currentTheme().muted}; }},
       {{"Break-even", 88, true, "Above this bandwidth, raw is as fast"}, breakEvenCell}},
      [](Of lane) { return qt(lane.name()); }, [study](Of lane) { return tooltipOf(*study, lane); });
}

std::vector<RowKey> transferRows(const ViewInput& input) {
  const Ticked& ticked = input.ticked;
  const Route& route = input.options.route;
  if (!input.dataset) return {};
  const uint64_t chunkBytes = input.options.chunkBytes.value_or(defaultTransferChunk);
  std::vector<RowKey> rows = ticked.loss.addTo(planRows({input.dataset}, ticked.specs, chunkBytes));
  for (const RowKey& found : ticked.extraRows) {
    const RowKey key = found.inChunksOf(chunkBytes).onThreads(0);
    const bool isAllowed = !key.isLossy() || std::ranges::count(ticked.loss.bounds, key.bound) > 0;
    if (key.isOf(input.dataset) && isAllowed && std::ranges::count(rows, key) == 0) rows.push_back(key);
  }
  for (size_t i = 0, near = route.farEnd ? rows.size() : 0; i < near; ++i)
    rows.push_back(rows[i].with(route.farEnd));
  std::ranges::move(planScaling(rows, route.threads), std::back_inserter(rows));
  return rows;
}

// A glimpse replays a few stretches of a long trace. An earlier one lends its stretches, if they are the
// same.
std::shared_ptr<const Workload> glimpseFor(const ViewInput& input, uint64_t chunkBytes) {
  const Route& route = input.options.route;
  if (!input.isGlimpse) return nullptr;
  if (const auto earlier = studyIn<SweptStudy>(input.earlier)) {
    const Study& old = earlier->study;
    if (old.dataset == input.dataset && old.raw().chunkBytes == chunkBytes &&
        old.route.bus.hasGpu() == route.bus.hasGpu() && old.route.schedule == route.schedule)
      return old.raw().workload;
  }
  return std::make_shared<const Workload>(glimpseOf(workloadOf(*input.dataset, chunkBytes, route)));
}

std::vector<Link> otherLinksOf(const ViewInput& input) {
  std::vector<Link> links = input.links;
  std::erase_if(links, [&options = input.options](const Link& link) {
    return link.name == options.route.link.name || std::ranges::count(options.links, link.name) == 0;
  });
  return links;
}

// A curve's label hides only that curve, and its configuration still competes.
QSet<QString> withoutLabels(QSet<QString> hidden, const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    const QString label = qt(row.label()).toLower();
    hidden.remove(row.label() == row.spec.codec->name ? plainPrefix + label : label);
  }
  return hidden;
}

// A check on a real link stands in for the curves.
ViewResult withCheck(ViewResult result, const ResultsPtr& results,
                     const std::shared_ptr<const CheckedLink>& checked) {
  const wire::LinkCheck& check = checked->check;
  result.verdict = qt(about(*check.request.dataset) + verdictOn(check));
  result.isEarly = false;
  result.figure = [checked,
                   caption = qt(verdictOn(check) + ' ' + captionOf(results->run))](const Theme& theme) {
    Figure figure = checked->figure(theme);
    figure.caption = caption;
    return figure;
  };
  result.charts = [checked, charts = result.charts](const Theme& theme) {
    return QList{checked->figure(theme), charts(theme).at(1)};
  };
  result.table = [checked, &check] {
    return sendTable(check.trials(), *check.request.dataset, check.request.client);
  };
  result.readableTable = [table = result.table](const QList<int>& /*order*/) { return table(); };
  return result;
}

ViewResult drawTransfer(const ResultsPtr& results, const ViewInput& input) {
  if (!input.dataset) return {"There is nothing to send yet.", true};
  const ViewOptions& options = input.options;
  const Route& route = options.route;
  Run run = results->run;
  const QSet<QString> hidden = withoutLabels(options.hiddenNames, run.rows);
  const QString leftOut = namesLeftOut(results->all, hidden);
  std::erase_if(run.rows, [&](const Row& row) { return row.spec.isPlainCopy() || isHidden(hidden, row); });
  const uint64_t wantedChunk = options.chunkBytes.value_or(defaultTransferChunk);
  const uint64_t chunkBytes = chunkSizeAmong(run.rows, wantedChunk);
  std::erase_if(run.rows, [chunkBytes](const Row& row) { return row.chunkBytes != chunkBytes; });

  const auto swept = std::make_shared<const SweptStudy>(
      Study(input.dataset, chunkBytes, run.rows, route, glimpseFor(input, chunkBytes)), otherLinksOf(input));
  const Study& study = swept->study;
  const Lane* usual = usualLaneOf(study);
  if (!usual && !input.isLive)
    return {"There is nothing to send.", true, "This run has no codec's chunks to simulate a transfer with."};
  const auto chosen = std::ranges::find(study.lanes, options.codec, &Lane::name);
  const Lane* lane = chosen != study.lanes.end() ? &*chosen : usual ? usual : &study.raw();
  const auto timeline = input.isGlimpse ? nullptr : std::make_shared<const Timeline>(study, *lane);
  const bool isEarly = input.isGlimpse || std::ranges::count(run.rows, Status::Pending, &Row::status) > 0 ||
                       (usual && usual->row->status != Status::Ok);
  const QString verdict = qt(about(*input.dataset, isEarly) + briefVerdictOn(study));
  const bool extrapolates = lane->extrapolatesTo(route.threads) || study.best().extrapolatesTo(route.threads);
  const QString notice =
      ((extrapolates ? QString("Simulated, and extrapolated to %1 threads. ").arg(route.threads)
                     : "Simulated. ") +
       (leftOut.isEmpty() ? QString() : "Without " + leftOut + ". ") + qt(noticeOn(run)));

  ViewResult result{
      .verdict = verdict,
      .isEarly = isEarly,
      .finding = usual ? verdictOn(study) : "",
      .grid = laneGrid({swept, &study}),
      .selected = qt(lane->name()),
      .table = [swept] { return transferTable(swept->study); },
      .study = swept,
      .choices = [swept] { return choicesOf(std::shared_ptr<const Study>(swept, &swept->study)); }};
  result.charts = [=, offered = input.links,
                   lacksSize =
                       chunkBytes != wantedChunk && hasSeveralChunkSizes(results->all)](const Theme& theme) {
    Figure curves = bandwidthFigure(*swept, *lane, options.showTime, theme, offered);
    curves.notice = notice.trimmed();
    if (lacksSize)
      curves.notice += qt(" This run has no such chunk size; shown: " + chunkText(chunkBytes) + '.');
    return QList{curves,
                 timeline ? timelineFigure(*timeline, theme) : emptyFigure("Replaying all of the calls…")};
  };
  result.figure =
      [=, caption = qt(" Simulated on " + describe(route) + ". " + captionOf(run))](const Theme& theme) {
        Figure figure = bandwidthFigure(*swept, *lane, options.showTime, theme);
        const QString subject = qt(about(*swept->study.dataset));
        figure.conclusion = subject + (leftOut.isEmpty() ? QString() : "without " + leftOut + ", ") +
                            qt(conclusionOn(swept->study, swept->links));
        if (timeline) {
          figure.plots << timelineFigure(*timeline, theme).plots;
          figure.plots.back().conclusion = subject + qt(conclusionOn(swept->study, *lane));
          figure.plots.back().heightShare = 0.9;
        }
        figure.columns = 1;
        figure.title = qt(swept->study.dataset->title) +
                       (route.bus.hasGpu() ? " to a remote GPU (simulated)" : " to another host (simulated)");
        figure.notice = notice;
        figure.caption = verdict + caption;
        return figure;
      };
  return input.checkedLink ? withCheck(std::move(result), results, input.checkedLink) : result;
}

}  // namespace

View transferView() {
  return {"transfer",   "Remote GPU", View::Scope::OneDataset,
          transferRows, drawTransfer, {{ReportTopic::Transfer, 2}}};
}

}  // namespace packscope
