#include "ui/sidebar/loss_controls.h"

#include <QCheckBox>
#include <QLineEdit>

#include "core/base/error.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

LossControls::LossControls(Workbench& workbench)
    : workbench_(workbench),
      bounds_(makeCombo("Error bounds", {"none", "1%", "0.1%", "0.01%", "1%, 0.1%, 0.01%"})),
      problem_(named(makeWrappedLabel({}, "problem"), "Bound problem")) {
  bounds_->setEditable(true);
  bounds_->setInsertPolicy(QComboBox::NoInsert);
  bounds_->setCompleter(nullptr);
  bounds_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  bounds_->setToolTip(
      plainTooltip("Also measure lossy codecs on this data, with no value moving by more than this: 0.01 in "
                   "the data's own unit, "
                   "or 0.1% of its array's range.\nType several with spaces between. To keep the array named "
                   "lat exact, type: 0.1%, lat=0"));
  QHBoxLayout* row = makeRow({captionFor("Max error", bounds_), bounds_});
  row->setStretchFactor(bounds_, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addLayout(row);
  layout->addWidget(problem_);

  connect(bounds_, &QComboBox::activated, this, &LossControls::takeBounds);
  connect(bounds_->lineEdit(), &QLineEdit::editingFinished, this, &LossControls::takeBounds);
  connect(&workbench, &Workbench::selectionChanged, this, &LossControls::showLoss);
  problem_->hide();
  hide();
}

QWidget* makeRoundSwitch(Workbench& workbench) {
  auto* box = named(new QCheckBox("Make every codec lossy"), "round+");
  box->setToolTip(
      "Adds round+ rows, in which the values are rounded within the Max error before a lossless codec");
  box->hide();
  QObject::connect(box, &QCheckBox::clicked, &workbench, [&workbench](bool on) {
    workbench.setLoss({workbench.loss().bounds, on});
  });
  QObject::connect(&workbench, &Workbench::selectionChanged, box, [box, &workbench] {
    box->setVisible(workbench.hasFloats());
    box->setChecked(workbench.loss().rounds);
  });
  return box;
}

void LossControls::showLoss() {
  const Loss& loss = workbench_.loss();
  setVisible(workbench_.hasFloats());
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
