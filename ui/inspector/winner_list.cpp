#include "ui/inspector/winner_list.h"

#include <QMouseEvent>

#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

WinnerList::WinnerList() {
  named(this, "Summary");
  auto* cards = new QVBoxLayout(this);
  cards->setContentsMargins({});
  cards->setSpacing(4);
}

void WinnerList::addCard() {
  const Card card{new QFrame, new ElidedLabel("small"), new ElidedLabel, new ElidedLabel("small"),
                  makeWrappedLabel({}, "small")};
  auto* lines = new QVBoxLayout(card.frame);
  lines->setContentsMargins(8, 3, 8, 4);
  lines->setSpacing(0);
  lines->addWidget(card.title);
  // The value gives way first, since a name that is cut would lose its bound.
  card.value->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  card.value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  QHBoxLayout* answer = makeRow({card.winner, card.value});
  answer->setStretchFactor(card.value, 1);
  lines->addLayout(answer);
  lines->addWidget(card.withoutOurs);
  card.frame->setCursor(Qt::PointingHandCursor);
  layout()->addWidget(card.frame);
  cards_.push_back(card);
}

void WinnerList::setHeadlines(std::vector<Headline> headlines) {
  headlines_ = std::move(headlines);
  setAccessibleDescription(qt(toText(headlines_)));
  setHidden(headlines_.empty());
  while (cards_.size() < headlines_.size()) addCard();
  for (size_t i = 0; i < cards_.size(); ++i) {
    const Card& card = cards_[i];
    card.frame->setVisible(i < headlines_.size());
    if (i >= headlines_.size()) continue;
    // The title's line has room for a tie, and the winner's has not.
    const Headline& line = headlines_[i];
    card.title->setText(qt(line.title) + (line.isEarly ? ", so far"
                                          : line.ties  ? QString(" (a tie of %1)").arg(line.ties + 1)
                                                       : QString()));
    setRole(card.frame, line.isEarly ? "draft" : "winner");
    setRole(card.winner, line.isEarly ? "muted" : "bold");
    card.winner->setText(qt(line.ties ? line.first : line.winner));
    card.frame->setToolTip(plainTooltip(qt(toText({line}))));
    card.value->setText(qt(line.value));
    card.withoutOurs->setText("Packscope's own codec. Best other: " + qt(line.withoutOurs));
    card.withoutOurs->setHidden(line.withoutOurs.empty());
  }
}

void WinnerList::mouseReleaseEvent(QMouseEvent* event) {
  for (size_t i = 0; i < headlines_.size(); ++i) {
    if (const std::optional<RowKey> row = headlines_[i].row;
        row && cards_[i].frame->geometry().contains(event->pos()))
      return emit clicked(*row, event->modifiers() != Qt::NoModifier || event->button() == Qt::RightButton);
  }
}

}  // namespace packscope
