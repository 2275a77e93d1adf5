#include "ui/sidebar/sidebar.h"

#include <fmt/format.h>

#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QStackedLayout>

#include "core/base/text.h"
#include "core/words/run_words.h"
#include "ui/sidebar/codec_picker.h"
#include "ui/sidebar/dataset_picker.h"
#include "ui/sidebar/link_box.h"
#include "ui/sidebar/loss_controls.h"
#include "ui/sidebar/variant_switch.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

std::string factsOf(const Run& run) {
  std::string facts = run.isImported() ? "Measured by lzbench, which does not tell on what machine.\n"
                                       : fmt::format("Measured {}\nwith Packscope {}\n", daysMeasured(run),
                                                     run.packscopeVersion);
  for (const Run& part : run.isImported() ? std::vector<Run>() : run.byMachine()) {
    const Machine& machine = part.machine;
    const std::string site = part.rows[0].dataset->siteName();
    facts +=
        fmt::format("\n{}\n{}, {}\n{}\n", site.starts_with(machine.cpu) ? site : onHost(machine.cpu, site),
                    counted(machine.cores, "core", "cores"),
                    formatBytes(static_cast<double>(machine.memoryBytes)), machine.system);
  }
  const std::vector<DatasetPtr> datasets = run.datasets();
  constexpr size_t mostNamed = 6;
  for (const DatasetPtr& dataset : std::span(datasets).first(std::min(datasets.size(), mostNamed)))
    facts += fmt::format("\n{}\n{}\n", dataset->title, dataset->sizeText());
  return datasets.size() > mostNamed ? facts + fmt::format("\nand {} more", datasets.size() - mostNamed)
                                     : facts;
}

}  // namespace

Sidebar::Sidebar(Workbench& workbench, const Commands& commands)
    : runs_(workbench.runs),
      machines_(workbench.machines),
      stack_(new QStackedLayout),
      showing_(makeCombo("Showing")),
      runFacts_(named(makeWrappedLabel({}, "muted"), "Saved run")) {
  setObjectName("sidebar");
  setMinimumWidth(216);
  showing_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* showingRow = new QWidget;
  QHBoxLayout* row = makeRow({makeLabel("SHOWING", "heading"), showing_});
  row->setStretchFactor(showing_, 1);
  showingRow->setLayout(row);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(10, 10, 10, 10);
  layout->setSpacing(10);
  layout->addWidget(showingRow);
  layout->addLayout(stack_, 1);
  layout->addWidget(makeLinkBox(workbench.route));

  auto* datasets = new DatasetPicker(workbench, commands.openFiles, commands.moreData);
  datasets->addListAction(commands.chooseBase);
  QWidget* data = makeColumn({datasets, new LossControls(workbench)}, nullptr, 6);
  QToolButton* own =
      makeButton("Add your own codec or build…", "A plug-in, or another build of the libraries");
  own->setMenu(new QMenu(own));
  own->menu()->addActions(commands.moreCodecs);
  own->setPopupMode(QToolButton::InstantPopup);
  auto* codecs = new CodecPicker(
      workbench.codecs,
      makeColumn({makeVariantSwitch(workbench.codecs), makeRoundSwitch(workbench), own}, nullptr, 6));
  stack_->addWidget(makeColumn({named(data, "Data section"), codecs}, codecs, 12));
  connect(codecs, &CodecPicker::expanded, data, &QWidget::setHidden);
  stack_->addWidget(makeSavedRunPanel());

  connect(&runs_, &RunList::shownChanged, this, &Sidebar::showRuns);
  connect(&machines_, &MachineList::changed, this, &Sidebar::showRuns);
  connect(showing_, &QComboBox::activated, this,
          [this](int index) { runs_.show(index ? &runs_.all().at(index - 1) : nullptr); });
  showRuns();
}

QWidget* Sidebar::makeSavedRunPanel() {
  auto* close = named(new QPushButton("Close this run"), "Close saved run");
  connect(close, &QPushButton::clicked, &runs_, &RunList::closeShown);
  runFacts_->setAlignment(Qt::AlignTop);
  runFacts_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  return makeColumn({runFacts_, close}, runFacts_, 8);
}

void Sidebar::showRuns() {
  const OpenRun* shown = runs_.shown();
  showing_->clear();
  showing_->addItem(liveRunName(machines_.all().empty() ? "" : "all machines"));
  for (const OpenRun& run : runs_.all()) showing_->addItem(run.name);
  showing_->setCurrentIndex(shown ? static_cast<int>(shown - runs_.all().data()) + 1 : 0);
  showing_->parentWidget()->setHidden(runs_.all().empty());
  stack_->setCurrentIndex(shown ? 1 : 0);
  if (!shown) return;
  describingRun_.start([run = shown->run](const std::stop_token& /*stop*/) { return factsOf(run.read()); },
                       [this](const std::string& facts) { runFacts_->setText(qt(facts)); },
                       [this](const QString& message) { runFacts_->setText(message); });
}

}  // namespace packscope
