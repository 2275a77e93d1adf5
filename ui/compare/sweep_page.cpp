#include "ui/compare/sweep_page.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "core/analysis/chunk_sweep.h"
#include "core/tables/result_tables.h"
#include "core/words/run_words.h"
#include "ui/charts/figure_view.h"
#include "ui/models/command_line.h"
#include "ui/parts/dataset_box.h"
#include "ui/parts/metric_box.h"
#include "ui/tables/grid_view.h"

namespace packscope {

SweepPage::SweepPage(Workbench& workbench, SweepKind kind)
    : Page(kind.title, workbench),
      kind_(std::move(kind)),
      speed_(makeMetricBox("Speed against " + kind_.title.toLower(),
                           {Metric::CompressSpeed, Metric::DecompressSpeed, Metric::RoundTripSpeed})),
      allLevels_(remembered(named(
          makeToggle("All ticked levels", "In place of each codec's level that is nearest to its default"),
          kind_.allLevelsName))),
      verdict_(named(makeWrappedLabel({}, "verdict"), kind_.shortName + " verdict")),
      chart_(named(new FigureView, kind_.shortName + " chart")),
      grid_(mainGrid(new GridView(kind_.shortName + " results"))) {
  auto* controls = new QWidget;
  controls->setLayout(
      makeRow({makeLabel(kind_.lead, "muted"), speed_, allLevels_, nullptr, new DatasetBox(workbench)}));
  layOutPage(makeColumn({makeCard(controls, 6), verdict_}, nullptr, 8), makeCard(chart_), makeCard(grid_));

  connect(allLevels_, &QToolButton::toggled, this, &Page::wantedRowsChanged);
  connect(speed_, &QComboBox::currentIndexChanged, this, &SweepPage::refreshSoon);
  connect(chart_, &FigureView::hiddenChanged, this, &SweepPage::refreshSoon);
  shareSelection(chart_, grid_);
}

std::vector<RowKey> SweepPage::wantedRows() const {
  const DatasetPtr dataset = workbench().subject();
  if (workbench().savedRun() || !dataset) return {};
  const std::vector<Spec>& specs = workbench().codecs.specs();
  return workbench().loss().addTo(
      kind_.plan(workbench(), dataset, allLevels_->isChecked() ? specs : oneLevelEach(specs)));
}

Run SweepPage::runOfDataset() const {
  Run shown = run();
  std::erase_if(shown.rows,
                [dataset = workbench().subject()](const Row& row) { return row.dataset != dataset; });
  return shown;
}

void SweepPage::refresh() {
  const DatasetPtr dataset = workbench().subject();
  allLevels_->setEnabled(!workbench().savedRun());
  analyse([dataset, view = kind_.view,
           rows = runOfDataset().rows] { return dataset ? view(*dataset, resultsOf(rows)) : nullptr; },
          [this, dataset](std::shared_ptr<const SweepView> view) {
            view_ = std::move(view);
            const std::string verdict = view_ ? view_->verdict(metricIn(*speed_)) : "";
            verdict_->setText(!verdict.empty()         ? qt(about(*dataset) + verdict)
                              : workbench().savedRun() ? kind_.ifSavedHasOne
                                                       : kind_.whileTooFew);
            const Grid grid = view_ ? view_->grid() : Grid();
            Figure figure =
                hasResults()
                    ? view_->figure(runOfDataset(), metricIn(*speed_), chart_->hidden(), currentTheme())
                    : emptyFigure(workbench().savedRun() ? kind_.ifSavedHasOne : whyEmpty());
            figure.details = [grid](const QString& id) {
              return grid.tooltip(static_cast<int>(grid.ids.indexOf(id)));
            };
            chart_->setFigure(std::move(figure));
            grid_->setGrid(grid);
          });
}

Figure SweepPage::figure(const Theme& theme) const {
  if (!hasResults()) return {theme};
  return chart_->withZoom(view_->figure(runOfDataset(), metricIn(*speed_), chart_->hidden(), theme));
}

LazyTable SweepPage::table() const {
  return [rows = runOfDataset().rows] { return benchTable(resultsOf(rows)); };
}

QString SweepPage::command() const {
  const OpenRun* saved = workbench().runs.shown();
  if (!saved) return benchCommandFor(workbench(), wantedRows());
  if (saved->path.empty() || !hasResults()) return {};
  return CommandLine("packscope plot")
      .add(saved->path.string())
      .add("-o", "figure.png")
      .add("--view", fileStem().toStdString())
      .add("--dataset", workbench().subject()->label())
      .add("--x", infoOf(metricIn(*speed_)).name)
      .text();
}

}  // namespace packscope
