#include "core/words/result_words.h"
#include "ui/pages/controls.h"
#include "ui/pages/pages.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// Datasets against codecs: where each one wins.
class HeatPage : public Page {
 public:
  explicit HeatPage(Workbench& workbench) : Page(viewCalled("heat-map"), workbench) {
    FigureView* chart = addChart("Heat map chart");
    chart->setZoomable(false);
    bound_->hide();
    setControls({makeLabel(" Colour by", "muted"), metric_, bound_, everyLevel_, nullptr, tickAll_});
    layOutPage({addVerdict("Heat map verdict")}, makeCard(chart));
    connect(tickAll_, &QToolButton::clicked, this, [&datasets = workbench.datasets] {
      std::vector<DatasetChoice> all = datasets.choices();
      for (DatasetChoice& choice : all) choice.ticked = true;
      datasets.setTicks(all);
    });
  }

 private:
  void ask(ViewInput& input) const override {
    input.options.y = metricIn(*metric_);
    input.options.everyLevel = everyLevel_->isChecked();
    input.options.route = workbench().route.route();
    if (bound_->currentIndex() >= 0) input.options.bound = bounds_[bound_->currentIndex()];
  }

  void present() override {
    const DatasetList& datasets = workbench().datasets;
    tickAll_->setVisible(shownInput().isLive && datasets.ticked().size() < datasets.loaded().size());
    const std::vector<ErrorBound> bounds = distinct(result().results->run.rows, &RowKey::bound);
    if (bounds == bounds_) return;
    const QString before = bound_->currentText();
    bound_->clear();
    bounds_ = bounds;
    for (const ErrorBound& bound : bounds) bound_->addItem(bound ? qt(boundPhrase(bound)) : "lossless");
    bound_->setCurrentText(before);
    bound_->setVisible(bounds.size() > 1);
  }

  QComboBox* metric_ = redraws(makeMetricBox("Heat map metric"));
  QComboBox* bound_ = redraws(makeCombo("Heat map bound"));
  QToolButton* everyLevel_ = redraws(
      remembered(makeToggle("Every level", "A line for each configuration, in place of each codec's best")));
  QToolButton* tickAll_ = makeButton("Tick all datasets", "Each ticked dataset is a column");
  std::vector<ErrorBound> bounds_;  // Those of `bound_`.
};

}  // namespace

Page* makeHeatPage(Workbench& workbench) { return new HeatPage(workbench); }

}  // namespace packscope
