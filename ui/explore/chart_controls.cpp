#include "ui/explore/chart_controls.h"

#include "ui/parts/metric_box.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

AxisChoice ChartControls::AxisControls::choice() const {
  return {metricIn(*metric), logarithmic->isChecked()};
}

ChartControls::ChartControls()
    : x_(makeAxisControls("X", ExploreOptions().x.metric)),
      y_(makeAxisControls("Y", ExploreOptions().y.metric)),
      bothSpeeds_(makeToggle("Both speeds", "Compression and decompression side by side")),
      total_(makeToggle("Total", "One chart for all datasets: total bytes over total time")),
      resetZoom_(makeButton("Reset zoom", "Or double-click the chart")),
      frontierOnly_(makeToggle("Frontier only", "Hide what another result beats on both axes")),
      filter_(makeToggle("Limits", "Show only results that reach your limits, or the best few")),
      filterRow_(new FilterRow) {
  QHBoxLayout* row =
      makeRow({makeLabel("X", "heading"), x_.metric, x_.logarithmic, makeLabel(" Y", "heading"), y_.metric,
               y_.logarithmic, nullptr, resetZoom_, total_, bothSpeeds_, frontierOnly_, filter_},
              4);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(8, 4, 4, 0);
  rows->addLayout(row);
  rows->addWidget(filterRow_);
  filterRow_->hide();
  connect(filter_, &QToolButton::toggled, filterRow_, &QWidget::setVisible);
  connect(filterRow_, &FilterRow::changed, this, &ChartControls::changed);
  resetZoom_->hide();
  total_->hide();
  connect(bothSpeeds_, &QToolButton::toggled, x_.metric, &QWidget::setDisabled);
  for (QToolButton* toggle : {bothSpeeds_, total_, frontierOnly_, filter_})
    connect(remembered(toggle), &QToolButton::toggled, this, &ChartControls::changed);
  connect(resetZoom_, &QToolButton::clicked, this, &ChartControls::zoomResetWanted);
}

ChartControls::AxisControls ChartControls::makeAxisControls(const QString& name, Metric metric) {
  const AxisControls controls{
      makeMetricBox(name + " axis"),
      remembered(named(makeToggle("log", "Logarithmic scale"), name + " axis logarithmic"))};
  controls.metric->setCurrentIndex(static_cast<int>(metric));
  controls.logarithmic->setChecked(infoOf(metric).usuallyLogarithmic());
  connect(controls.metric, &QComboBox::currentIndexChanged, this, [this, controls](int index) {
    controls.logarithmic->setChecked(isBestLogarithmic(metrics()[index].metric, isLossy_));
    emit changed();
  });
  connect(controls.logarithmic, &QToolButton::toggled, this, &ChartControls::changed);
  return controls;
}

ExploreOptions ChartControls::options() const {
  return {x_.choice(),
          y_.choice(),
          bothSpeeds_->isChecked(),
          total_->isChecked(),
          {},
          {},
          frontierOnly_->isChecked(),
          filter_->isChecked() ? filterRow_->shortlist() : Shortlist()};
}

void ChartControls::setSeveralDatasets(bool several) { total_->setVisible(several); }

void ChartControls::setLossy(bool isLossy) {
  if (std::exchange(isLossy_, isLossy) == isLossy) return;
  for (const AxisControls& axis : {x_, y_}) {
    if (metricIn(*axis.metric) == Metric::Ratio) axis.logarithmic->setChecked(isLossy);
  }
}

void ChartControls::setZoomed(bool zoomed) { resetZoom_->setVisible(zoomed); }

}  // namespace packscope
