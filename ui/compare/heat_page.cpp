#include "ui/compare/heat_page.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "core/base/text.h"
#include "core/tables/result_tables.h"
#include "core/transfer/study.h"
#include "core/words/analysis_words.h"
#include "core/words/result_words.h"
#include "ui/charts/figure_view.h"
#include "ui/compare/heat_figure.h"
#include "ui/models/command_line.h"
#include "ui/parts/metric_box.h"
#include "ui/parts/result_plot.h"

namespace packscope {

HeatPage::HeatPage(Workbench& workbench)
    : Page("Heat map", workbench),
      metric_(makeMetricBox("Heat map metric")),
      bound_(makeCombo("Heat map bound")),
      everyLevel_(remembered(
          makeToggle("Every level", "A line for each configuration, in place of each codec's best"))),
      tickAll_(makeButton("Tick all datasets", "Each ticked dataset is a column")),
      verdict_(named(makeWrappedLabel({}, "verdict"), "Heat map verdict")),
      chart_(named(new FigureView, "Heat map chart")) {
  chart_->setZoomable(false);
  bound_->hide();
  auto* controls = new QWidget;
  controls->setLayout(
      makeRow({makeLabel(" Colour by", "muted"), metric_, bound_, everyLevel_, nullptr, tickAll_}));
  layOutPage(makeColumn({makeCard(controls, 6), verdict_}, nullptr, 8), makeCard(chart_));

  connect(metric_, &QComboBox::currentIndexChanged, this, &HeatPage::refreshSoon);
  connect(bound_, &QComboBox::activated, this, &HeatPage::refreshSoon);
  connect(everyLevel_, &QToolButton::toggled, this, &HeatPage::refreshSoon);
  connect(&workbench.route, &RouteChoice::changed, this, &HeatPage::refreshSoon);
  connect(tickAll_, &QToolButton::clicked, this, [&datasets = workbench.datasets] {
    std::vector<DatasetChoice> all = datasets.choices();
    for (DatasetChoice& choice : all) choice.ticked = true;
    datasets.setTicks(all);
  });
}

std::vector<RowKey> HeatPage::wantedRows() const {
  return workbench().savedRun() ? std::vector<RowKey>() : workbench().plannedRows();
}

// Rows within different bounds are no rivals, so the map is of one. Returns that.
ErrorBound HeatPage::listBounds() {
  const std::vector<ErrorBound> bounds = distinct(shownRun().keys(), &RowKey::bound);
  QStringList names;
  for (const ErrorBound& bound : bounds) names << (bound ? qt(boundPhrase(bound)) : "lossless");
  if (std::exchange(listed_, bounds) != bounds) {
    const QString before = bound_->currentText();
    bound_->clear();
    bound_->addItems(names);
    bound_->setCurrentText(before);
  }
  bound_->setVisible(bounds.size() > 1);
  return bounds.empty() ? ErrorBound() : bounds[bound_->currentIndex()];
}

void HeatPage::refresh() {
  tickAll_->setVisible(!workbench().savedRun() &&
                       workbench().datasets.ticked().size() < workbench().datasets.loaded().size());
  analyse(
      [run = shownRun(), route = workbench().route.route(), metric = metricIn(*metric_),
       byCodec = !everyLevel_->isChecked(), bound = listBounds()] {
        std::vector<Row> rows = run.read().rows;
        std::erase_if(rows, [&](const Row& row) { return row.bound != bound; });
        return std::make_shared<const HeatMap>(
            metric == Metric::LinkTime ? resultsOn(route, rows) : resultsOf(rows), metric, byCodec);
      },
      [this](std::shared_ptr<const HeatMap> map) { present(std::move(map)); });
}

void HeatPage::present(std::shared_ptr<const HeatMap> map) {
  map_ = std::move(map);
  verdict_->setText(
      hasResults()
          ? qt(verdictOn(*map_) +
               (hasLossyRows(map_->columns) ? " All are " + boundPhrase(map_->columns[0].bound) + '.' : ""))
          : "There is nothing to rank yet.");
  Figure figure = hasResults() ? heatFigure(*map_, run(), workbench().route.route(), currentTheme())
                               : emptyFigure(whyEmpty());
  figure.details = [map = map_](const QString& id) { return resultTooltip(resultInCell(*map, id)); };
  chart_->setFigure(std::move(figure));
}

Figure HeatPage::figure(const Theme& theme) const {
  return hasResults() ? heatFigure(*map_, run(), workbench().route.route(), theme) : Figure{theme};
}

LazyTable HeatPage::table() const {
  return [map = map_] { return map ? heatTable(*map) : Table(); };
}

LazyTable HeatPage::readableTable() const {
  return [map = map_] { return map ? packscope::readableTable(*map) : Table(); };
}

QString HeatPage::command() const { return benchCommandFor(workbench(), wantedRows()); }

}  // namespace packscope
