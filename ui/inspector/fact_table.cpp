#include "ui/inspector/fact_table.h"

#include <QGridLayout>

#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

Fact factCalled(const QString& name, const FactList& facts) {
  const auto found = std::ranges::find(facts.lines, name, &Fact::name);
  return found == facts.lines.end() ? Fact{name, "–"} : *found;
}

bool isBetter(const Fact& one, const Fact& other) {
  return one.cost && other.cost && !one.cost->isSingle && isSurelyLess(*one.cost, *other.cost);
}

}  // namespace

FactTable::FactTable(const QString& name)
    : grid_(new QGridLayout(this)), heading_(makeWrappedLabel({}, "heading")) {
  named(this, name);
  grid_->setContentsMargins({});
  grid_->setHorizontalSpacing(6);
  grid_->setVerticalSpacing(3);
  grid_->setColumnMinimumWidth(0, 78);
  grid_->setColumnStretch(1, 1);
  grid_->setColumnStretch(2, 1);
  grid_->addWidget(heading_, 0, 0, 1, 3);
}

void FactTable::setFacts(const QList<FactList>& ofEach) {
  QList<Fact> all;
  QStringList headings;
  for (const FactList& facts : ofEach) {
    if (!facts.heading.isEmpty() && !headings.contains(facts.heading)) headings << facts.heading;
    for (const Fact& fact : facts.lines) {
      if (std::ranges::count(all, fact.name, &Fact::name) == 0) all << fact;
    }
  }
  heading_->setText(headings.join("; "));
  heading_->setHidden(headings.isEmpty());
  while (lines_.size() < all.size()) {
    lines_.push_back({makeLabel({}, "small"), new ElidedLabel, new ElidedLabel});
    for (int column = 0; column < 3; ++column)
      grid_->addWidget(lines_.back()[column], static_cast<int>(lines_.size()), column);
  }
  QStringList spoken = headings;
  const bool compares = ofEach.size() > 1;
  for (qsizetype i = 0; i < lines_.size(); ++i) {
    for (QLabel* label : lines_[i]) label->setVisible(i < all.size());
    if (i >= all.size()) continue;
    const auto [name, left, right] = lines_[i];
    const Fact first = factCalled(all[i].name, ofEach.front());
    const Fact second = factCalled(all[i].name, ofEach.back());
    name->setText(all[i].name);
    name->setToolTip(all[i].meaning.isEmpty() ? QString() : plainTooltip(all[i].meaning));
    left->setText(first.text);
    right->setText(compares ? second.text : first.interval);
    const char* plain = all[i].name.isEmpty() ? "heading" : "figure";
    setRole(left, isBetter(first, second) ? "better" : plain);
    setRole(right, !compares ? "small" : isBetter(second, first) ? "better" : plain);
    spoken << (name->text() + ": " + left->text() + ' ' + right->text()).trimmed();
  }
  setAccessibleDescription(spoken.join('\n'));
  setHidden(all.isEmpty());
}

}  // namespace packscope
