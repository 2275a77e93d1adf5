#include <QSpinBox>

#include "ui/models/batched_datasets.h"
#include "ui/pages/controls.h"
#include "ui/pages/pages.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// One dataset, with one condition swept.
class SweepPage : public Page {
 public:
  // `lead` goes before the choice of a speed. The texts name its widgets.
  SweepPage(const View& view, Workbench& workbench, QWidget* lead, const QString& shortName,
            const QString& allLevelsName)
      : Page(view, workbench),
        speed_(
            redraws(makeMetricBox("Speed against " + view.title.toLower(),
                                  {Metric::CompressSpeed, Metric::DecompressSpeed, Metric::RoundTripSpeed}))),
        allLevels_(replans(remembered(
            named(makeToggle("Every level", "Draw every ticked level of a codec, and not only one"),
                  allLevelsName)))) {
    setControls({lead, speed_, allLevels_, nullptr});
    connect(&workbench.picks, &Picks::changed, this, &Page::wantedRowsChanged);
    layOutPage({addVerdict(shortName + " verdict")}, makeCard(addChart(shortName + " chart")),
               makeCard(addGrid(shortName + " results")));
  }

 protected:
  void ask(ViewInput& input) const override {
    input.options.x = metricIn(*speed_);
    input.ticked.allLevels = allLevels_->isChecked();
    for (const Pick& pick : workbench().picks.all()) input.ticked.picked.insert(pick.name);
  }

 private:
  void present() override { allLevels_->setEnabled(shownInput().isLive); }

  QComboBox* speed_;
  QToolButton* allLevels_;
};

class BatchPage : public SweepPage {
 public:
  explicit BatchPage(Workbench& workbench, QWidget* lead = new QWidget)
      : SweepPage(viewCalled("batches"), workbench, lead, "Batches", "All ticked levels in batches"),
        batches_(workbench) {
    rate_->setRange(1, 100'000'000);
    rate_->setValue(static_cast<int>(usualLinesPerSecond));
    rate_->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    rate_->setGroupSeparatorShown(true);
    rate_->setToolTip("How fast lines come in your service. It decides how long a batch takes to fill.");
    lead->setLayout(makeRow({makeLabel(" at", "muted"), rate_, makeLabel("lines a second, for", "muted")}));
    connect(&batches_, &BatchedDatasets::arrived, this, &Page::wantedRowsChanged);
  }

  bool prepare() override { return batches_.prepare(workbench().subject()); }

 private:
  void ask(ViewInput& input) const override {
    SweepPage::ask(input);
    input.options.linesPerSecond = rate_->value();
    if (input.isLive) input.ticked.batches = batches_.of(input.dataset);
  }

  void refresh() override {
    prepare();
    Page::refresh();
  }

  BatchedDatasets batches_;
  QSpinBox* rate_ = redraws(remembered(named(new QSpinBox, "Lines a second")));
};

}  // namespace

Page* makeChunkPage(Workbench& workbench) {
  return new SweepPage(viewCalled("chunk-size"), workbench, makeLabel(" for ratio and", "muted"), "Chunk",
                       "All ticked levels");
}

Page* makeBatchPage(Workbench& workbench) { return new BatchPage(workbench); }

Page* makeThreadPage(Workbench& workbench) {
  return new SweepPage(viewCalled("threads"), workbench, makeLabel(" for", "muted"), "Threads",
                       "All ticked levels on threads");
}

}  // namespace packscope
