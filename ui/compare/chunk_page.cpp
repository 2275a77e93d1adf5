#include "ui/compare/chunk_page.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "core/tables/result_tables.h"
#include "core/words/analysis_words.h"
#include "core/words/run_words.h"
#include "ui/charts/figure_view.h"
#include "ui/compare/chunk_figure.h"
#include "ui/models/command_line.h"
#include "ui/parts/dataset_box.h"
#include "ui/parts/metric_box.h"
#include "ui/tables/grid_view.h"

namespace packscope {

ChunkPage::ChunkPage(Workbench& workbench)
    : Page("Chunk size", workbench),
      datasets_(new DatasetBox(workbench)),
      speed_(makeMetricBox("Speed against chunk size",
                           {Metric::CompressSpeed, Metric::DecompressSpeed, Metric::RoundTripSpeed})),
      allLevels_(remembered(
          makeToggle("All ticked levels", "In place of each codec's level that is nearest to its default"))),
      verdict_(named(makeWrappedLabel({}, "verdict"), "Chunk verdict")),
      chart_(named(new FigureView, "Chunk chart")),
      grid_(mainGrid(new GridView("Chunk results"))) {
  auto* controls = new QWidget;
  controls->setLayout(makeRow({makeLabel(" Ratio and", "muted"), speed_, allLevels_, nullptr, datasets_}));
  layOutPage(makeColumn({makeCard(controls, 6), verdict_}, nullptr, 8), makeCard(chart_), makeCard(grid_));

  connect(allLevels_, &QToolButton::toggled, this, &Page::wantedRowsChanged);
  connect(speed_, &QComboBox::currentIndexChanged, this, &ChunkPage::refreshSoon);
  connect(chart_, &FigureView::hiddenChanged, this, &ChunkPage::refreshSoon);
  shareSelection(chart_, grid_);
}

std::vector<RowKey> ChunkPage::wantedRows() const {
  const DatasetPtr dataset = workbench().subject();
  if (workbench().savedRun() || !dataset) return {};
  const std::vector<Spec>& specs = workbench().codecs.specs();
  return planChunkSweep(dataset, allLevels_->isChecked() ? specs : oneLevelEach(specs));
}

Run ChunkPage::runOfDataset() const {
  Run shown = run();
  std::erase_if(shown.rows,
                [dataset = workbench().subject()](const Row& row) { return row.dataset != dataset; });
  return shown;
}

void ChunkPage::refresh() {
  const DatasetPtr dataset = workbench().subject();
  allLevels_->setEnabled(!workbench().savedRun());
  analyse(
      [dataset, rows = runOfDataset().rows] {
        return dataset ? std::make_shared<const ChunkSweep>(*dataset, resultsOf(rows)) : nullptr;
      },
      [this, dataset](std::shared_ptr<const ChunkSweep> sweep) {
        sweep_ = std::move(sweep);
        const auto cost = sweep_ ? sweep_->costOfSmallChunks(metricIn(*speed_)) : std::nullopt;
        verdict_->setText(
            cost ? qt(about(*dataset) + verdictOn(*cost))
            : workbench().savedRun()
                ? "This run has one chunk size. Repeat --chunk in 'packscope-cli bench' for several."
                : "What small chunks cost shows once a codec is measured at two sizes.");
        const Grid grid = sweep_ ? chunkGrid(sweep_) : Grid();
        Figure figure = hasResults() ? chunkFigure(*sweep_, runOfDataset(), metricIn(*speed_),
                                                   chart_->hidden(), currentTheme())
                                     : emptyFigure(whyEmpty());
        figure.details = [grid](const QString& id) {
          return grid.tooltip(static_cast<int>(grid.ids.indexOf(id)));
        };
        chart_->setFigure(std::move(figure));
        grid_->setGrid(grid);
      });
}

Figure ChunkPage::figure(const Theme& theme) const {
  if (!hasResults()) return {theme};
  return chart_->withZoom(chunkFigure(*sweep_, runOfDataset(), metricIn(*speed_), chart_->hidden(), theme));
}

LazyTable ChunkPage::table() const {
  return [rows = runOfDataset().rows] { return benchTable(resultsOf(rows)); };
}

QString ChunkPage::command() const { return benchCommandFor(workbench(), wantedRows()); }

}  // namespace packscope
