#include "ui/sidebar/loss_controls.h"

#include <QLineEdit>

#include "core/base/error.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

LossControls::LossControls(Workbench& workbench)
    : workbench_(workbench),
      bounds_(makeCombo("Error bounds", {"none", "1%", "0.1%", "0.01%", "1%, 0.1%, 0.01%"})),
      round_(makeToggle("round+",
                        "Also round within the bound before each ticked codec that takes none itself")),
      problem_(named(makeWrappedLabel({}, "problem"), "Bound problem")) {
  bounds_->setEditable(true);
  bounds_->setInsertPolicy(QComboBox::NoInsert);
  bounds_->setCompleter(nullptr);
  bounds_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  bounds_->setToolTip(
      plainTooltip("Also measure lossy rows, in which no float moves by more than this: 0.01 in the data's "
                   "own unit, or 0.1% of "
                   "its array's range. Type several with spaces between, and give items their own as in "
                   "0.1%, pr=1e-8, T*=0."));
  QHBoxLayout* row = makeRow({makeLabel("Max error", "muted"), bounds_, round_});
  row->setStretchFactor(bounds_, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addLayout(row);
  layout->addWidget(problem_);

  connect(bounds_, &QComboBox::activated, this, &LossControls::takeBounds);
  connect(bounds_->lineEdit(), &QLineEdit::editingFinished, this, &LossControls::takeBounds);
  connect(round_, &QToolButton::clicked, this, [this](bool on) {
    workbench_.setLoss({workbench_.loss().bounds, on});
  });
  connect(&workbench, &Workbench::selectionChanged, this, &LossControls::showLoss);
  problem_->hide();
  hide();
}

void LossControls::showLoss() {
  const Loss& loss = workbench_.loss();
  setVisible(workbench_.hasFloats());
  round_->setChecked(loss.rounds);
  // What is being typed stays.
  if (std::exchange(shown_, loss.bounds) == loss.bounds) return;
  const QString text = qt(textOf(loss.bounds));
  bounds_->setCurrentIndex(bounds_->findText(text));
  bounds_->setEditText(text);
  bounds_->lineEdit()->setCursorPosition(0);
  problem_->hide();
}

void LossControls::takeBounds() try {
  const std::vector<ErrorBound> bounds = parseBounds(bounds_->currentText().toStdString());
  for (const ErrorBound& bound : bounds) bound.checkRules(workbench_.datasets.ticked());
  workbench_.setLoss({bounds, workbench_.loss().rounds});
  shown_.reset();
  showLoss();
} catch (const UsageError& wrong) {
  problem_->setText(qt("Not used: " + std::string(wrong.what()) + '.'));
  problem_->show();
}

}  // namespace packscope
