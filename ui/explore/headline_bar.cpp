#include "ui/explore/headline_bar.h"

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
                  new ElidedLabel("small")};
  card.frame->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* lines = new QVBoxLayout(content);
  lines->setContentsMargins(12, 6, 10, 6);
  lines->setSpacing(1);
  lines->addWidget(card.title);
  lines->addLayout(makeRow({card.winner, nullptr, card.value}));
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
  for (size_t i = 0; i < cards_.size(); ++i) {
    cards_[i].frame->setVisible(i < headlines.size());
    if (i >= headlines.size()) continue;
    cards_[i].title->setText(qt(headlines[i].title));
    cards_[i].winner->setText(qt(headlines[i].winner));
    cards_[i].value->setText(qt(headlines[i].value));
  }
}

}  // namespace packscope
