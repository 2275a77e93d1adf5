#include "ui/pages/finding_list.h"

#include <fmt/format.h>

#include <QKeyEvent>
#include <QPushButton>
#include <QScrollBar>

#include "core/base/text.h"
#include "core/words/finding_words.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

class FindingRow : public QFrame {
 public:
  std::function<void()> onChosen;

 protected:
  void mousePressEvent(QMouseEvent* event) override {
    if (event->button() == Qt::LeftButton) onChosen();
  }
  void keyPressEvent(QKeyEvent* event) override {
    event->key() == Qt::Key_Space || event->key() == Qt::Key_Return ? onChosen()
                                                                    : QFrame::keyPressEvent(event);
  }
};

// An item's name may be one word that is wider than the list.
QLabel* makeYieldingLabel(const std::string& text, const char* role) {
  QLabel* label = makeWrappedLabel(qt(text), role);
  label->setMinimumWidth(1);
  return label;
}

QWidget* makeSaving(const FindingWords& words) {
  QLabel* saving =
      makeLabel(words.saving.empty() ? "–" : qt(words.saving), words.saving.empty() ? "muted" : "bold");
  QLabel* share = makeLabel(qt(words.share), "small");
  for (QLabel* label : {saving, share}) label->setAlignment(Qt::AlignRight | Qt::AlignTop);
  QWidget* column = makeColumn({saving, share}, share);
  column->setMinimumWidth(column->fontMetrics().horizontalAdvance("≈ 000.0 MB") + 4);
  column->setToolTip("What it saves of the data as it is stored");
  return column;
}

}  // namespace

FindingList::FindingList(Workbench& workbench) : workbench_(workbench), findings_(workbench.findings) {
  named(this, "Findings");
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::NoFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(&workbench, &Workbench::selectionChanged, this, &FindingList::follow);
  connect(&findings_, &DatasetFindings::changed, this, &FindingList::fill);
  fill();
}

QString FindingList::headline() const {
  if (findings_.explanation()) return qt(headlineOf(*findings_.explanation()));
  return isEarly() ? "Looking at the data…" : "";
}

bool FindingList::isEarly() const {
  const auto& explanation = findings_.explanation();
  return findings_.dataset() && findings_.failure().isEmpty() && !(explanation && explanation->isComplete);
}

void FindingList::showEvent(QShowEvent* event) {
  QScrollArea::showEvent(event);
  follow();
}

void FindingList::hideEvent(QHideEvent* event) {
  QScrollArea::hideEvent(event);
  findings_.pause();
}

void FindingList::follow() {
  if (!isVisible()) return;
  findings_.follow(workbench_.subject());
  if (!findings_.dataset()) fill();
}

QString FindingList::note() const {
  const auto& explanation = findings_.explanation();
  if (!findings_.failure().isEmpty()) return findings_.failure();
  if (!explanation) return findings_.dataset() ? "Looking for findings…" : workbench_.whyEmpty();
  if (!explanation->problems.empty())
    return qt("Could not be read: " + firstFew(explanation->problems, "; ", 2));
  if (!explanation->isComplete) return "Checking all of the data…";
  return explanation->groups.empty() ? "No findings. Explore shows what the codecs make of it." : "";
}

void FindingList::fill() {
  const auto& explanation = findings_.explanation();
  auto* rows = named(new QWidget, "Finding rows");
  auto* layout = new QVBoxLayout(rows);
  layout->setContentsMargins({});
  layout->setSpacing(1);
  if (!explanation) chosen_.clear();
  for (const FindingGroup& group :
       explanation ? std::span(explanation->groups) : std::span<const FindingGroup>())
    layout->addWidget(makeFindingRow(group));
  if (const QString text = note(); !text.isEmpty()) {
    QLabel* label = named(makeYieldingLabel(text.toStdString(), "muted"), "Findings note");
    label->setAlignment(Qt::AlignCenter);
    label->setMargin(4);
    layout->addWidget(label, 1);
  } else {
    layout->addStretch(1);
  }
  const int scrolled = verticalScrollBar()->value();
  // One of its buttons may be the cause.
  if (QWidget* before = takeWidget()) before->deleteLater();
  setWidget(rows);
  rows->setAutoFillBackground(false);
  verticalScrollBar()->setValue(scrolled);
  emit changed();
}

QWidget* FindingList::makeFindingRow(const FindingGroup& group) {
  const Explanation& explanation = *findings_.explanation();
  const FindingWords words = describe(group.findings, explanation);
  auto* row = new FindingRow;
  row->setObjectName("Finding");
  row->setAccessibleName(qt(words.claim));
  row->setAccessibleDescription(qt(words.text()));
  row->setFocusPolicy(Qt::TabFocus);
  setRole(row, row->accessibleName() == chosen_ ? "chosenFinding" : "finding");
  std::vector<size_t> items;
  for (const Finding& finding : explanation.isOfTrace ? std::span<const Finding>() : group.findings)
    items.push_back(finding.item);
  std::ranges::sort(items);
  row->onChosen = [this, row, items] { choose(row, items); };

  QLabel* evidence = makeYieldingLabel(words.evidence, "small");
  QWidget* sentences =
      makeColumn({makeYieldingLabel(words.claim + ". " + words.advice, ""), evidence}, evidence);
  QHBoxLayout* layout = makeRow({makeSaving(words), sentences}, 12);
  layout->setStretchFactor(sentences, 1);
  layout->setContentsMargins(6, 3, 6, 3);
  row->setLayout(layout);
  if (!group.trial.isPossible() || workbench_.savedRun()) return row;

  const FindingTrial& trial = group.trial;
  auto* button = named(new QPushButton("Try"), "Try");
  button->setToolTip(
      qt(fmt::format("Measure {}{} beside {}, and show it on Explore's chart", trial.specs.back(),
                     trial.bound ? " within " + trial.bound.text() : "", trial.specs[0])));
  connect(button, &QPushButton::clicked, this, [this, trial] { workbench_.tryOut(trial); });
  layout->addWidget(button, 0, Qt::AlignVCenter);
  return row;
}

void FindingList::choose(QWidget* row, const std::vector<size_t>& items) {
  chosen_ = chosen_ == row->accessibleName() ? "" : row->accessibleName();
  for (QWidget* other : widget()->findChildren<QWidget*>("Finding"))
    setRole(other, other == row && !chosen_.isEmpty() ? "chosenFinding" : "finding");
  emit itemsChosen(chosen_.isEmpty() ? std::vector<size_t>() : items);
}

}  // namespace packscope
