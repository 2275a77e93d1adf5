#include "ui/models/command_line.h"
#include "ui/pages/controls.h"
#include "ui/pages/pages.h"
#include "ui/pages/run_choice.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// What changed from one run to others, which may be saved, imported or live.
class RunsPage : public Page {
 public:
  explicit RunsPage(Workbench& workbench)
      : Page(viewCalled("changes"), workbench), choice_(new RunChoice(workbench)) {
    setControls({choice_, nullptr});
    layOutPage({addVerdict("Runs verdict"), warnings_},
               makeCard(makeColumn({makeRowWidget({nullptr, speed_}), chart_}, chart_)), table_);
    connect(choice_, &RunChoice::changed, this, &Page::wantedRowsChanged);
    connect(&workbench.runs, &RunList::opened, this, [this, &workbench] {
      if (workbench.runs.all().size() > 1) emit frontWanted();
    });
  }

  bool isCalledFor() const override {
    return !workbench().runs.all().empty() || !workbench().machines.all().empty();
  }

  QString command() const override {
    const ViewInput asked = input();
    const std::filesystem::path& first = asked.compared[0].path;
    if (std::ranges::count(asked.compared, "", &OpenRun::path) > 0)
      return benchCommandFor(workbench(), wantedRows());
    QStringList lines;
    for (const OpenRun& run : std::span(asked.compared).subspan(1)) {
      if (run.path == first) return plotCommand(first, asked.options);
      lines << qt(commandLine("packscope-cli compare", {first, run.path}));
    }
    return lines.join('\n');
  }

 private:
  void ask(ViewInput& input) const override {
    input.options.x = metricIn(*speed_);
    input.compared = choice_->runs();
    input.whyNoRows = whyNothingCompares(input.compared);
  }

  QString whyNothingCompares(const std::vector<OpenRun>& runs) const {
    if (runs.size() < 2) return "Choose two different runs above.";
    if (std::ranges::none_of(runs, &OpenRun::isLive))
      return "These runs have no dataset, codec and chunk size in common.";
    if (workbench().measurer.isRunning()) return "Measuring…";
    if (!workbench().savedRun() && workbench().datasets.isLoading()) return workbench().whyEmpty();
    return (std::ranges::all_of(runs, &OpenRun::isLive)
                ? "These machines have not measured the same data. Press "
                : "None of that run's rows is measured now. Press ") +
           choice_->repeatText() + '.';
  }

  void present() override {
    warnings_->setText(result().remark);
    warnings_->setHidden(result().remark.isEmpty());
    table_->setVisible(hasResults());
  }

  RunChoice* choice_;
  FigureView* chart_ = addChart("Runs chart");
  QComboBox* speed_ =
      redraws(makeMetricBox("Speed to compare", {Metric::CompressSpeed, Metric::DecompressSpeed}));
  QLabel* warnings_ = named(makeWrappedLabel({}, "warning"), "Runs warnings");
  QWidget* table_ = makeCard(addGrid("Changes"));
};

}  // namespace

Page* makeRunsPage(Workbench& workbench) { return new RunsPage(workbench); }

}  // namespace packscope
