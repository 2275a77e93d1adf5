#include "ui/pages/bound_bar.h"

#include "core/base/error.h"
#include "core/words/evidence_words.h"
#include "ui/support/text.h"

namespace packscope {

BoundBar::BoundBar(Workbench& workbench) : workbench_(workbench) {
  slider_->setRange(0, BoundSteps::last);
  slider_->setToolTip("Redraws the pictures within another bound. The Max error stays as it is.");
  amount_->setFixedWidth(210);
  size_->setPlaceholderText("Reach a size…");
  size_->setToolTip("Type a size such as 10 MB, or a ratio such as 8x, and press Enter to find its bound");
  size_->setFixedWidth(112);
  QHBoxLayout* row = makeRow({captionFor("Bound", slider_), slider_, amount_, suggest_, size_, apply_});
  row->setStretchFactor(slider_, 1);
  row->setContentsMargins(8, 2, 4, 2);
  setLayout(row);
  setEnabled(false);

  connect(slider_, &QSlider::valueChanged, this, [this](int step) {
    seeker_.cancel();
    showBound(steps_->at(step));
    emit slid(shown_);
  });
  connect(apply_, &QToolButton::clicked, this, [this] {
    workbench_.setLoss({{shown_}, workbench_.loss().rounds});
  });
  connect(suggest_, &QToolButton::clicked, this, &BoundBar::suggest);
  connect(size_, &QLineEdit::returnPressed, this, &BoundBar::findSize);
}

void BoundBar::setStudy(std::shared_ptr<const EvidenceStudy> study) {
  // What is being looked for would be for something else.
  if (!study || !study_ || study->row.within({}) != study_->row.within({})) seeker_.cancel();
  study_ = std::move(study);
  setEnabled(study_ && study_->array);
  if (!isEnabled()) return amount_->clear();
  steps_.emplace(study_->row.bound, study_->array->item);
  const QSignalBlocker quiet(slider_);
  slider_->setValue(steps_->nearest());
  showBound(study_->row.bound);
}

void BoundBar::showBound(const ErrorBound& bound) {
  shown_ = bound;
  const DatasetItem& item = study_->array->item;
  const ErrorBound own = bound.askedOf(item);
  amount_->setText(qt((own.isPercent ? own.text() + ", " : "") + allowanceOf(bound, item)));
  apply_->setEnabled(!workbench_.savedRun() && workbench_.loss().bounds != std::vector{bound});
  apply_->setToolTip(plainTooltip("Measure every view within " + qt(bound.text()).left(300)));
}

void BoundBar::suggest() {
  propose("Looking at the bits…", [array = study_->array](const std::stop_token& stop) {
    const SuggestedBound own(*array);
    return Proposal{own.bound > 0 ? SuggestedBounds(array->dataset, stop).all : ErrorBound(),
                    describe(own, array->item)};
  });
}

void BoundBar::findSize() try {
  const WantedSize wanted = WantedSize::parse(size_->text().toStdString());
  // Only the items that the Max error names keep a bound of their own.
  const std::vector<ErrorBound>& given = workbench_.loss().bounds;
  const RowKey row = study_->row.within(given.empty() || given[0].amount == 0 ? ErrorBound() : given[0]);
  propose("Measuring one bound after another…", [=, settings = workbench_.measurer.settings](
                                                    const std::stop_token& stop) {
    const Result found = searchBound(row, wanted, settings, stop);
    return Proposal{wanted.isMetBy(found) ? found.bound : ErrorBound(), describeSearch(found, wanted)};
  });
} catch (const UsageError& wrong) {
  emit proposed({}, "Not used: " + qt(wrong.what()) + '.');
}

void BoundBar::propose(const QString& meanwhile, std::function<Proposal(const std::stop_token&)> work) {
  emit proposed({}, meanwhile);
  seeker_.compute(
      std::move(work), [this](const Proposal& found) { emit proposed(found.bound, qt(found.why)); },
      [this](const QString& message) { emit proposed({}, "There is no bound: " + message + '.'); });
}

}  // namespace packscope
