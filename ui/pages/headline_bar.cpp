#include "ui/pages/headline_bar.h"

#include <algorithm>

#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

HeadlineBar::HeadlineBar() {
  named(this, "Summary");
  setLayout(makeRow({}, 8));
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  setHeadlines({});
}

void HeadlineBar::addCard() {
  auto* content = new QWidget;
  const Card card{makeCard(content, 0), new ElidedLabel("small"), new ElidedLabel("strong"),
                  new ElidedLabel("small"), new ElidedLabel("small")};
  card.frame->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* lines = new QVBoxLayout(content);
  lines->setContentsMargins(12, 6, 10, 6);
  lines->setSpacing(1);
  lines->addWidget(card.title);
  // The value gives way first, since a name that is cut would lose its bound.
  card.value->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  card.value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  QHBoxLayout* answer = makeRow({card.winner, card.value});
  answer->setStretchFactor(card.value, 1);
  lines->addLayout(answer);
  card.withoutOurs->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  lines->addWidget(card.withoutOurs);
  layout()->addWidget(card.frame);
  cards_.push_back(card);
}

void HeadlineBar::setHeadlines(std::vector<Headline> headlines) {
  setAccessibleDescription(qt(toText(headlines)));
  if (headlines.empty())
    headlines = {{"Smallest", "–", ""},
                 {"Fastest", "–", ""},
                 {"Fastest to decompress", "–", ""},
                 {"Best on the link", "–", ""}};
  while (cards_.size() < headlines.size()) addCard();
  const bool oursWins =
      std::ranges::any_of(headlines, [](const Headline& line) { return !line.withoutOurs.empty(); });
  for (size_t i = 0; i < cards_.size(); ++i) {
    cards_[i].frame->setVisible(i < headlines.size());
    if (i >= headlines.size()) continue;
    // The title's line has room for a tie, and the winner's has not.
    const Headline& line = headlines[i];
    cards_[i].title->setText(qt(line.title) + (line.isEarly ? ", so far"
                                               : line.ties  ? QString(" (a tie of %1)").arg(line.ties + 1)
                                                            : QString()));
    const bool isEarly = line.isEarly || line.value.empty();
    setRole(cards_[i].frame, isEarly ? "draft" : "card");
    setRole(cards_[i].winner, isEarly ? "tentative" : "strong");
    cards_[i].winner->setText(qt(line.ties ? line.first : line.winner));
    cards_[i].frame->setToolTip(plainTooltip(qt(toText({line}))));
    cards_[i].value->setText(qt(headlines[i].value));
    cards_[i].withoutOurs->setText(line.withoutOurs.empty() ? ""
                                                            : "Without our code: " + qt(line.withoutOurs));
    cards_[i].withoutOurs->setVisible(oursWins);
  }
}

}  // namespace packscope
