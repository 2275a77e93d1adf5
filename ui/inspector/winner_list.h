#pragma once

#include <QWidget>

#include "core/words/result_words.h"

class QLabel;

namespace packscope {

// Who wins at what. A click on one selects it.
class WinnerList : public QWidget {
  Q_OBJECT

 public:
  WinnerList();
  void setHeadlines(std::vector<Headline> headlines);

 signals:
  void clicked(const packscope::RowKey& winner, bool adding);

 protected:
  void mouseReleaseEvent(QMouseEvent* event) override;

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
  std::vector<Headline> headlines_;
};

}  // namespace packscope
