#pragma once

#include <QWidget>

#include "core/words/result_words.h"

class QLabel;

namespace packscope {

// The winners, as a row of cards.
class HeadlineBar : public QWidget {
 public:
  HeadlineBar();

  void setHeadlines(std::vector<Headline> headlines);

 private:
  struct Card {
    QWidget* frame;
    QLabel* title;
    QLabel* winner;
    QLabel* value;
    QLabel* withoutOurs;
  };

  void addCard();

  std::vector<Card> cards_;
};

}  // namespace packscope
