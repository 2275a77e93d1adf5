#include "ui/sidebar/sidebar.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <QPushButton>
#include <QStackedLayout>

#include "core/base/text.h"
#include "ui/sidebar/codec_picker.h"
#include "ui/sidebar/dataset_picker.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

constexpr QMargins margins(12, 10, 12, 10);

}  // namespace

Sidebar::Sidebar(Workbench& workbench, QMenu* addMenu)
    : workbench_(workbench),
      stack_(new QStackedLayout(this)),
      pickers_(new QVBoxLayout),
      runName_(new ElidedLabel("strong")),
      runFacts_(named(makeWrappedLabel({}, "muted"), "Saved run")) {
  setObjectName("sidebar");
  setMinimumWidth(250);
  auto* pickers = new QWidget;
  pickers->setLayout(pickers_);
  pickers_->setContentsMargins(margins);
  pickers_->setSpacing(10);
  pickers_->addWidget(new DatasetPicker(workbench.datasets, addMenu));
  pickers_->addWidget(new CodecPicker(workbench.codecs), 1);
  stack_->addWidget(pickers);
  stack_->addWidget(makeSavedRunPanel());
  connect(&workbench, &Workbench::savedRunChanged, this, &Sidebar::showSavedRun);
}

void Sidebar::setPageControls(QWidget* controls) {
  if (pageControls_) pageControls_->hide();
  pageControls_ = controls;
  if (!controls) return;
  if (pickers_->indexOf(controls) < 0) pickers_->addWidget(controls);
  controls->show();
}

QWidget* Sidebar::makeSavedRunPanel() {
  auto* close = named(new QPushButton("Close, and measure here"), "Close saved run");
  connect(close, &QPushButton::clicked, &workbench_, &Workbench::closeSavedRun);
  runFacts_->setAlignment(Qt::AlignTop);
  runFacts_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  QWidget* panel = makeColumn({makeLabel("SAVED RUN", "heading"), runName_, runFacts_, close}, runFacts_, 8);
  panel->layout()->setContentsMargins(margins);
  return panel;
}

void Sidebar::showSavedRun() {
  const Run* run = workbench_.savedRun();
  stack_->setCurrentIndex(run ? 1 : 0);
  if (!run) return;
  runName_->setText(QFileInfo(workbench_.savedRunPath()).fileName());
  std::string facts =
      fmt::format("Measured {}\nwith Packscope {}\n\n{}\n{}, {}\n{}\n", run->created, run->packscopeVersion,
                  run->machine.cpu, counted(run->machine.cores, "core", "cores"),
                  formatBytes(static_cast<double>(run->machine.memoryBytes)), run->machine.system);
  for (const DatasetPtr& dataset : run->datasets())
    facts += fmt::format("\n{}\n{}\n", dataset->title, dataset->sizeText());
  runFacts_->setText(qt(facts));
}

}  // namespace packscope
