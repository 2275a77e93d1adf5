#include "ui/pages/controls.h"
#include "ui/pages/pages.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// One dataset, with one condition swept.
class SweepPage : public Page {
 public:
  // `lead` goes before the choice of a speed. The others name its widgets.
  SweepPage(const View& view, Workbench& workbench, const QString& lead, const QString& shortName,
            const QString& allLevelsName)
      : Page(view, workbench),
        speed_(
            redraws(makeMetricBox("Speed against " + view.title.toLower(),
                                  {Metric::CompressSpeed, Metric::DecompressSpeed, Metric::RoundTripSpeed}))),
        allLevels_(replans(remembered(named(
            makeToggle("All ticked levels", "In place of each codec's level that is nearest to its default"),
            allLevelsName)))) {
    layOutPage(
        {makeControls({makeLabel(lead, "muted"), speed_, allLevels_, nullptr, makeDatasetBox(workbench)}),
         addVerdict(shortName + " verdict")},
        makeCard(addChart(shortName + " chart")), makeCard(addGrid(shortName + " results")));
  }

 private:
  void ask(ViewInput& input) const override {
    input.options.x = metricIn(*speed_);
    input.ticked.allLevels = allLevels_->isChecked();
  }

  void present() override { allLevels_->setEnabled(shownInput().isLive); }

  QComboBox* speed_;
  QToolButton* allLevels_;
};

}  // namespace

Page* makeChunkPage(Workbench& workbench) {
  return new SweepPage(viewCalled("chunk-size"), workbench, " Ratio and", "Chunk", "All ticked levels");
}

Page* makeThreadPage(Workbench& workbench) {
  return new SweepPage(viewCalled("threads"), workbench, " Against threads", "Threads",
                       "All ticked levels on threads");
}

}  // namespace packscope
